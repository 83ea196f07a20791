// The bindings of Campaign. Python passes queries as two nested lists, with the rows of each query
// or with its point, one of which is empty. Results go back as dicts of NumPy arrays.
#include <fmt/format.h>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "native/binding.hpp"
#include "native/campaign.hpp"

namespace prospect::python {
namespace {

template <class T>
using Lines = std::vector<std::vector<T>>;

std::vector<Query> queries_of(const Lines<Index>& rows, const Lines<double>& points) {
  std::vector<Query> queries;
  for (const std::vector<Index>& line : rows) queries.push_back({line});
  for (const std::vector<double>& line : points) queries.push_back(Query::at(line));
  return queries;
}

/// Returns a NumPy array of what `get` gives for each item.
nb::object gather(const auto& items, auto get) {
  std::vector<std::remove_cvref_t<decltype(std::invoke(get, items[0]))>> values(items.size());
  std::ranges::transform(items, values.begin(), get);
  return to_numpy(std::move(values));
}

/// Returns the flat `rows` and `points` of the items' queries, and their scores.
nb::dict query_columns(const auto& items) {
  std::vector<Index> rows;
  std::vector<double> points;
  for (const auto& item : items) {
    std::ranges::copy(item.query.rows, std::back_inserter(rows));
    std::ranges::copy(item.query.point, std::back_inserter(points));
  }
  nb::dict columns;
  columns["rows"] = to_numpy(std::move(rows));
  columns["points"] = to_numpy(std::move(points));
  columns["score"] = gather(items, [](const auto& item) { return item.score; });
  return columns;
}

nb::dict pick_columns(const std::vector<Pick>& picks) {
  nb::dict columns = query_columns(picks);
  columns["p"] = gather(picks, &Pick::p);
  for (const auto& [name, member] :
       {std::pair{"risk", &Pick::risk}, {"value", &Pick::value}, {"value_sd", &Pick::value_sd}}) {
    if (!picks.empty() && picks[0].*member)
      columns[name] = gather(picks, [figure = member](const Pick& pick) {
        return (pick.*figure).value_or(std::nan(""));
      });
  }
  return columns;
}

nb::dict history_columns(const Campaign& campaign) {
  const History& history = campaign.history();
  nb::dict columns = query_columns(history);
  columns["state"] =
      gather(history, [](const Entry& entry) { return static_cast<Index>(entry.state); });
  columns["label"] = gather(history, [&](const Entry& entry) {
    return campaign.classes().classify(entry.label).value_or(-1);
  });
  columns["value"] = gather(history, &Entry::value);
  columns["risk"] = gather(history, &Entry::risk);
  return columns;
}

nb::dict standing_columns(const Campaign& campaign) {
  const std::vector<Standing> all = without_gil([&] { return campaign.learner().standings(); });
  nb::dict columns;
  columns["row"] = gather(all, &Standing::row);
  columns["utility"] = gather(all, &Standing::utility);
  columns["sd"] = gather(all, &Standing::sd);
  columns["best_rank"] = gather(all, &Standing::best_rank);
  columns["worst_rank"] = gather(all, &Standing::worst_rank);
  return columns;
}

/// Returns a checkpoint's `kind`, `options` and `classes`, and the `keywords` that Python stored.
nb::dict describe_checkpoint(const std::string& path) {
  const Document stored = without_gil([&] { return read_checkpoint(path); });
  if (!stored.has(layout::history::kState) || !stored.has(layout::kClasses))
    throw InputError(fmt::format("{} holds a {}; give the file of a run", printable(path),
                                 name_of(stored.kind())));
  nb::dict options;
  for (const auto& [field, value] : identity_of(stored)) {
    if (field.text.starts_with(layout::kOptions.text) && !value.empty())
      options[field.text.substr(layout::kOptions.text.size()).c_str()] = value;
  }
  nb::dict facts;
  facts["kind"] = name_of(stored.kind());
  facts["options"] = options;
  facts["classes"] = stored.get(layout::kClasses);
  facts["keywords"] = stored.get_or(layout::kPythonKeywords, "{}");
  return facts;
}

std::unique_ptr<Campaign> open_campaign(const std::string& kind, const Request& request,
                                        const Rows& excluded, CallMonitor& monitor) {
  return as_command(request, monitor, [&](const Context& context) {
    return std::make_unique<Campaign>(one_of<FileKind>("kind", kind, kFileKindNames), context,
                                      excluded, monitor.runtime());
  });
}

}  // namespace

void bind_campaign(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> no_gil;
  module.def("describe_checkpoint", &describe_checkpoint);
  module.def("open_campaign", &open_campaign);

  nb::class_<Campaign>(module, "Campaign")
      .def(
          "ask",
          [](Campaign& self, std::optional<Index> count) {
            return pick_columns(without_gil([&] { return self.ask(count); }));
          },
          nb::arg().none())
      .def("offer",
           [](Campaign& self, const Request& request, CallMonitor& monitor) {
             return pick_columns(as_command(
                 request, monitor, [&](const Context& context) { return self.offer(context); }));
           })
      .def(
          "rank",
          [](const Campaign& self, const std::optional<Rows>& rows) {
            return pick_columns(without_gil(
                [&] { return rows ? self.learner().rank(*rows) : self.learner().rank(); }));
          },
          nb::arg().none())
      .def(
          "tell",
          [](Campaign& self, const Lines<Index>& rows, const Lines<double>& points,
             const Texts& answers) { self.tell(queries_of(rows, points), answers); },
          no_gil)
      .def(
          "set_aside",
          [](Campaign& self, const Lines<Index>& rows, const Lines<double>& points, bool crashed) {
            self.set_aside(queries_of(rows, points), crashed);
          },
          no_gil)
      .def(
          "set_pending",
          [](Campaign& self, const Lines<Index>& rows, const Lines<double>& points) {
            self.set_pending(queries_of(rows, points));
          },
          no_gil)
      .def("appraise",
           [](const Campaign& self, const Lines<Index>& rows, const Lines<double>& points) {
             const Appraisal one = without_gil(
                 [&] { return self.learner().appraise(queries_of(rows, points).at(0)); });
             return nb::make_tuple(to_numpy(one.probabilities), one.decision, one.saving);
           })
      .def("draw_audit", &Campaign::draw_audit, no_gil)
      .def("undo", &Campaign::undo, no_gil)
      .def("save", &Campaign::save, no_gil)
      .def("model", &Campaign::model, no_gil)
      .def(
          "risk", [](const Campaign& self) { return self.learner().risk(); }, no_gil)
      .def("predict",
           [](const Campaign& self) {
             return to_dict(without_gil([&] { return self.learner().predict(); }));
           })
      .def("share",
           [](Campaign& self) {
             const auto [value, low, high, sample_error] =
                 without_gil([&] { return self.share(); });
             return nb::make_tuple(value, low, high, sample_error);
           })
      .def("recall",
           [](const Campaign& self, double confidence) {
             const auto [found, established] =
                 without_gil([&] { return self.learner().recall(confidence); });
             return nb::make_tuple(found, established);
           })
      .def("standings", &standing_columns)
      .def("history", &history_columns)
      .def("classify", [](const Campaign& self,
                          const std::string& label) { return self.classes().classify(label); })
      .def_prop_ro("classes", [](const Campaign& self) { return self.classes().names; })
      .def_prop_ro("features",
                   [](const Campaign& self) { return self.inputs().table.feature_names(); })
      .def_prop_ro("label_column",
                   [](const Campaign& self) { return self.inputs().table.label_name; })
      .def_prop_ro("reads_numbers",
                   [](const Campaign& self) { return self.inputs().numbers.has_value(); })
      .def_prop_ro("has_classes", [](const Campaign& self) { return self.inputs().has_classes(); });
}

}  // namespace prospect::python
