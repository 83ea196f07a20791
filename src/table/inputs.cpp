// Turns Inputs into a Problem and a Learner. load_inputs.cpp reads them from the files.
#include "table/inputs.hpp"

#include <cmath>

#include "goal/recall.hpp"
#include "model/features.hpp"

namespace prospect {

Features take_features(Table& table) {
  Features features =
      given_away(table.features.cols() == 2 ? table.features : std::exchange(table.features, {}));
  features.place = [&table](Index row) { return table.place(row); };
  return features;
}

Rows Inputs::open_rows() const {
  return without(consecutive(table.rows()), united(rows_of(labels), excluded));
}

Recall Inputs::recall(double confidence) const {
  // A row's turn is its first place in `arrivals`, or -1 if no label file names it.
  Rows turns(table.rows(), -1);
  for (Index i = std::ssize(arrivals) - 1; i >= 0; --i) turns[arrivals[i]] = i;
  // If a row's labels disagree, the cautious reading is that the positive one came last.
  Rows disputed;
  for (std::size_t i = 1; i < labels.size(); ++i) {
    if (labels[i].row == labels[i - 1].row && labels[i].value != labels[i - 1].value)
      disputed.push_back(labels[i].row);
  }
  for (Index i = 0; i < std::ssize(arrivals); ++i) {
    if (std::ranges::binary_search(disputed, arrivals[i])) turns[arrivals[i]] = i;
  }
  const Rows unread = united(open_rows(), without(inconclusive, united(rows_of(labels), {})));
  std::vector<Label> ordered = labels;
  const auto turn = [&](const Label& label) { return turns[label.row]; };
  std::ranges::stable_sort(ordered, {}, turn);
  return establish_recall(ordered, std::ranges::count(ordered, -1, turn),
                          options.positive_class.value_or(1), std::ssize(unread), confidence);
}

Scaling Inputs::scaling() const {
  return Scaling::of(table.features, options.model, bounds ? bounds->logged() : Rows());
}

Problem Inputs::take_problem() {
  const auto cost_values = span_of(costs.values);
  Problem problem{.space = PoolSpace(),
                  .classes = classes.size(),
                  .costs = {cost_values.begin(), cost_values.end()},
                  .labels = labels,
                  .excluded = excluded,
                  .targets = targets ? take_features(*targets) : Features()};
  if (learns_values()) {
    problem.numbers = numbers->numbers;
    problem.weights = weights;
    problem.labels.clear();
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (std::isfinite(values[i])) {
        problem.numbers->known.push_back({labels[i].row, values[i]});
      } else {
        problem.labels.push_back(labels[i]);
      }
    }
  }
  if (bounds) {
    problem.space =
        BoxSpace{bounds->sides, take_features(table), box_is_drawn && numbers ? numbers->draws : 0};
  } else {
    problem.space = PoolSpace{take_features(table)};
  }
  return problem;
}

Learner Inputs::take_learner(const Runtime& runtime) {
  Learner learner(take_problem(), options, runtime);
  std::vector<Query> queries(pending.size());
  std::ranges::transform(pending, queries.begin(), Query::row);
  learner.set_pending(std::move(queries));
  return learner;
}

}  // namespace prospect
