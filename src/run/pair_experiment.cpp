#include "run/pair_experiment.hpp"

#include <fmt/format.h>

#include "base/fingerprint.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "numerics/ranking.hpp"
#include "space/standings.hpp"

namespace prospect {

Learner take_pair_learner(Inputs& items, const Runtime& runtime) {
  if (items.table.rows() < 2)
    throw InputError(items.table.name + " has one item; it takes two to compare");
  return Learner({PairSpace{take_features(items.table)}}, items.options, runtime);
}

Identity PairExperiment::identity() const {
  Identity identity = LearnerExperiment::identity();
  Rows rows;
  for (const auto& [pair, first_won, value] : known())
    rows.insert(rows.end(), {pair.rows[1 - first_won], pair.rows[first_won]});
  identity[layout::input("judgements")] = fingerprint(rows);
  identity[layout::input("utilities")] = options().replay() ? fingerprint(utilities_) : "";
  return identity;
}

void PairExperiment::store(Document& document, bool last) {
  constexpr Index kLeaders = 20;
  LearnerExperiment::store(document, last);
  if (!last) return;
  const Vector utility = estimated_utilities();
  Texts names;
  std::vector<double> values;
  for (const Index row : rank(span_of(utility), kLeaders)) {
    names.push_back(inputs().table.name_of(row));
    values.push_back(utility[row]);
  }
  document.set(layout::kLeaderNames, names);
  document.set(layout::kLeaderUtility, {values});
}

Vector PairExperiment::estimated_utilities() {
  const std::vector<double> utilities = learner().predict().latent_mean;
  return Eigen::Map<const Vector>(utilities.data(), std::ssize(utilities));
}

bool PairExperiment::is_sound(const Query& query) const {
  const Rows& rows = query.rows;
  return rows.size() == 2 && 0 <= rows[0] && rows[0] < rows[1] && rows[1] < inputs().table.rows();
}

Question PairExperiment::pose(const Entry& entry) {
  const Rows& rows = entry.query.rows;
  return appraise(
      entry.query, fmt::format("rows-{}-{}", rows[0], rows[1]), rows_as_csv(inputs().table, rows),
      {fmt::format("PROSPECT_ROW_A={}", rows[0]), fmt::format("PROSPECT_ROW_B={}", rows[1])});
}

std::optional<std::string> PairExperiment::understand(const Entry& entry,
                                                      const std::string& answer) const {
  if (options().replay()) return answer;
  const auto name = [&](Index i) { return inputs().table.name_of(entry.query.rows[i]); };
  const std::string key = label_key(answer);
  // An id that is spelled exactly so comes before one that differs in case or number format.
  const Texts& ids = inputs().table.ids;
  const bool exact = std::ranges::count(ids, answer) > 0;
  const auto is_named = [&](const std::string& id) {
    return exact ? id == answer : label_key(id) == key;
  };
  const bool first = is_named(name(0));
  if (first != is_named(name(1))) return first ? "a" : "b";
  const bool is_id = std::ranges::any_of(ids, is_named);
  if (!is_id && (key == "first" || key == "a")) return "a";
  if (!is_id && (key == "second" || key == "b")) return "b";
  if (std::ranges::count(options().skip_labels, key, label_key) > 0) return {};
  if (is_id && !first) {
    throw InputError(fmt::format("its answer {} is the id of another item; print {} or {}",
                                 quote(answer), quote(name(0)), quote(name(1))));
  }
  throw InputError(fmt::format("its answer {} names no one winner; print first, second, {} or {}",
                               quote(answer), quote(name(0)), quote(name(1))));
}

void PairExperiment::learn(Entry& entry) {
  LearnerExperiment::learn(entry);
  if (utilities_.size() == 0) return;
  entry.accuracy = rank_correlation(estimated_utilities(), utilities_);
}

DirectOracle PairExperiment::replay_oracle() const {
  const auto answer = [this](const Question& question) {
    double lead = utilities_[question.query.rows[0]] - utilities_[question.query.rows[1]];
    if (lead == 0) lead = Rng(stream_seed(inputs().options.seed, "tie", 0, question.step)).normal();
    return Reply{Reply::Kind::kLabel, lead > 0 ? "a" : "b"};
  };
  return {answer, true};
}

}  // namespace prospect
