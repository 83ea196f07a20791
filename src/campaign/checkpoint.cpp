#include "campaign/checkpoint.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

constexpr std::string_view kOptions = "options/";
constexpr std::string_view kPool = "pool/";

std::string text_of(const std::optional<double>& value) {
  return value ? fmt::format("{}", *value) : "";
}

[[noreturn]] void refuse_difference(const std::string& path, const std::string& name,
                                    const std::string& stored, const std::string& given) {
  const auto shown = [](const std::string& value) {
    return value.empty() ? "unset" : quote(value);
  };
  throw InputError(
      name.starts_with(kOptions)
          ? fmt::format(
                "{} was made with --{} {}, but it is now {}; go back to that value, or give "
                "another --checkpoint",
                printable(path), name.substr(kOptions.size()), shown(stored), shown(given))
          : fmt::format("{} was made from a table with other {} ({}; now {}); give that table and "
                        "the same column options, or another --checkpoint",
                        printable(path), name.substr(kPool.size()), shown(stored), shown(given)));
}

template <class Part>
Array<double> stack(const std::vector<Learner::Fit>& fits, Part part) {
  Array<double> array{{}, std::ssize(fits), part(fits[0]).size()};
  for (const Learner::Fit& fit : fits) {
    array.values.insert(array.values.end(), part(fit).begin(), part(fit).end());
  }
  return array;
}

/// Calls visit(name, number) for each single number of a fit.
template <class Fit, class Visit>
void each_number(Fit& fit, Visit visit) {
  visit("model/weight", fit.weight);
  visit("model/signal_variance", fit.prior.signal_variance);
  visit("model/mean", fit.prior.mean);
  visit("model/offset_variance", fit.prior.offset_variance);
}

}  // namespace

Identity identify(const Options& options) {
  const ModelOptions& model = options.model;
  return {{"options/scale", model.standardise ? "standard" : "none"},
          {"options/length-scale", fmt::format("{}", fmt::join(model.length_scale, ","))},
          {"options/signal-variance", text_of(model.signal_variance)},
          {"options/mean", text_of(model.mean)},
          {"options/cost-fp", text_of(options.costs.false_positive)},
          {"options/cost-fn", text_of(options.costs.false_negative)},
          {"options/batch", std::to_string(options.batch)},
          {"options/seed", std::to_string(options.seed)}};
}

Document start_document(const std::string& kind, const Identity& identity, int ranks) {
  Document document(kind);
  document.set("ranks", Index{ranks});
  for (const auto& [name, value] : identity) document.set(name, value);
  return document;
}

std::optional<Document> resume_document(const std::string& path, const std::string& kind,
                                        const Identity& identity) {
  std::error_code ignored;
  // An empty file, as mktemp leaves one, holds nothing to lose.
  if (!std::filesystem::exists(path, ignored) || std::filesystem::is_empty(path, ignored))
    return {};
  Document document = Document::read(path);
  if (document.kind() != kind) {
    throw InputError(fmt::format("{} holds a {}, not a {}; give another --checkpoint",
                                 printable(path), printable(document.kind()), kind));
  }
  Identity both = identity;
  for (const auto& [name, value] : document.values()) {
    if (name.starts_with(kOptions) || name.starts_with(kPool)) both.try_emplace(name);
  }
  for (const auto& [name, given] : both) {
    const std::string stored = document.has(name) ? document.get<std::string>(name) : "";
    if (stored != given) refuse_difference(path, name, stored, given);
  }
  return document;
}

void store_fits(const std::vector<Learner::Fit>& fits, Document& document) {
  using Fit = Learner::Fit;
  std::map<std::string, std::vector<double>> numbers;
  for (const Fit& fit : fits) {
    each_number(fit, [&](const char* name, double value) { numbers[name].push_back(value); });
  }
  for (const auto& [name, values] : numbers) document.set(name, Array<double>{values});
  document.set("model/length_scale",
               stack(
                   fits, [](const Fit& fit) -> auto& { return fit.prior.length_scale; }));
  document.set("model/site_tau", stack(
                                     fits, [](const Fit& fit) -> auto& { return fit.sites.tau; }));
  document.set("model/site_nu", stack(
                                    fits, [](const Fit& fit) -> auto& { return fit.sites.nu; }));
}

std::vector<Learner::Fit> load_fits(const Document& document, Index features, Index labels) {
  const Index count = document.get<Array<double>>("model/weight").rows;
  document.require(count > 0, "model/weight");
  std::vector<Learner::Fit> fits(count);
  for (Index i = 0; i < count; ++i) {
    const auto row = [&](const char* name, Index size) {
      return Eigen::Map<const Vector>(document.array<double>(name, count, size).row(i), size);
    };
    each_number(fits[i], [&](const char* name, double& value) {
      value = document.array<double>(name, count).values[i];
    });
    fits[i].prior.length_scale = row("model/length_scale", features);
    fits[i].sites = {row("model/site_tau", labels), row("model/site_nu", labels)};
  }
  return fits;
}

}  // namespace prospect
