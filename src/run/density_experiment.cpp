#include "run/density_experiment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "run/density_picture.hpp"
#include "table/density_files.hpp"

namespace prospect::density {
namespace {

/// The detail of an entry whose answer the posterior could not take in. Two answers that come
/// together may each be possible, and yet not both.
constexpr std::string_view kConflict = "left out: impossible given the answers that came with it";

}  // namespace

Identity identify(const Setup& setup, const std::vector<Query>& candidates) {
  const Options& options = setup.options;
  const auto named = [](const auto& names, auto value) {
    return std::string(names.at(static_cast<std::size_t>(value)));
  };
  std::vector<double> listed;
  for (const Query& query : candidates) listed.insert(listed.end(), query.begin(), query.end());
  return {{layout::option("model"), options.model},
          {layout::option("cost-fp"), fmt::to_string(setup.costs().false_positive)},
          {layout::option("cost-fn"), fmt::to_string(setup.costs().false_negative)},
          {layout::option("risk"), named(kRiskNames, options.risk)},
          {layout::option("criterion"), named(kCriterionNames, options.criterion)},
          {layout::option("posterior"), named(kPosteriorNames, options.posterior)},
          {layout::option("search"), named(kSearchNames, options.search)},
          {layout::option("plug-in"), options.plug_in ? "true" : ""},
          {layout::option("plain"), options.plain ? "true" : ""},
          {layout::option("resolution"), fmt::to_string(options.resolution)},
          {layout::option("particles"), fmt::to_string(options.particles)},
          {layout::option("outcome-nodes"), fmt::to_string(options.outcome_nodes)},
          {layout::option("evaluation-nodes"), fmt::to_string(options.evaluation_nodes)},
          {layout::option("seed"), fmt::to_string(options.seed)},
          {layout::input("candidates"), fingerprint_of(listed)}};
}

Identity DensityExperiment::identity() const {
  Identity identity = identify(posterior_.setup(), candidates_);
  Document records(kind());
  store_records(posterior_, records);
  identity[layout::input("records")] =
      fingerprint_of(records.get(layout::density::kRecords).values);
  return identity;
}

void DensityExperiment::restore(const Document& stored, const History& history, Index learned) {
  for (const Entry& entry : history)
    stored.require(entry.query.point.size() == posterior_.setup().names.query.size(),
                   layout::history::kParameters);
  for (const Entry& entry : std::span(history).first(learned)) {
    if (entry.state == Entry::State::kLabelled && entry.detail != kConflict) {
      posterior_.observe(parse_answer(entry.query.point, entry.label, posterior_.setup()),
                         dispatcher_);
    }
  }
}

void DensityExperiment::store(Document& document, bool last) {
  if (last) return store_picture(posterior_, candidates_, dispatcher_, document);
  store_records(posterior_, document);
}

const QuerySearch& DensityExperiment::step() { return step_ ? *step_ : step_.emplace(posterior_); }

// The same density may well be worth asking again while its first answer is awaited, so waiting
// queries are ignored. One that was set aside is chosen again only if no other is left.
std::vector<Entry> DensityExperiment::choose(const History& history) {
  const auto ranked =
      step().best(candidates_, count(history, Entry::State::kFailed) + 1, dispatcher_);
  const auto found = std::ranges::find_if(ranked, [&](const Suggestion& one) {
    return std::ranges::none_of(history, [&](const Entry& entry) {
      return entry.state == Entry::State::kFailed && entry.query.point == one.query;
    });
  });
  const Suggestion& best = found != ranked.end() ? *found : ranked[0];
  return {{{{}, best.query}, merit(best)}};
}

Question DensityExperiment::pose(const Entry& entry) {
  const Query& query = entry.query.point;
  return {.query = entry.query,
          .name = fmt::format("after-{}", posterior_.records().size()),
          .input = fmt::format("{}\n{}\n", fmt::join(posterior_.setup().names.query, ","),
                               fmt::join(query, ",")),
          .saving = step().lookahead().assess(query).gain};
}

std::optional<std::string> DensityExperiment::understand(const Entry& entry,
                                                         const std::string& answer) const {
  posterior_.check(parse_answer(entry.query.point, answer, posterior_.setup()));
  return answer;
}

void DensityExperiment::learn(Entry& entry) {
  try {
    posterior_.observe(parse_answer(entry.query.point, entry.label, posterior_.setup()),
                       dispatcher_);
  } catch (const InputError&) {
    entry.detail = kConflict;
  }
  step_.reset();
  entry.risk = step().lookahead().present_risk();
}

}  // namespace prospect::density
