#include "study/trial.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "model/scaling.hpp"
#include "table/generate.hpp"

namespace prospect {
namespace {

constexpr Index kGeneratedTestRows = 1000;

Examples generate_examples(const Design& design, Index rows, Purpose purpose, Rng& rng) {
  Table table = generate(*find_generator(design.generator), rows, design.features, rng, purpose);
  Examples data{std::move(table.features), {}};
  for (const std::string& label : table.labels) data.classes.push_back(label == "1" ? 1 : 0);
  return data;
}

/// Returns a run's pool from the design's table, and sets `test` to its test rows. The pool is in
/// random order, so that ties between rows favour no part of the table. Only the rows that a fold
/// starts from come first.
Examples split_table(const Design& design, Index run, Rng& rng, Examples& test) {
  const Rows known = design.known();
  const Rows& listed = design.folds.empty() ? known : design.folds[run % std::ssize(design.folds)];
  const Rows eligible = united(listed, {});
  Rows pool = rng.sample(std::ssize(eligible), std::min(design.pool_size, std::ssize(eligible)));
  for (Index& row : pool) row = eligible[row];
  const Index given = design.folds.empty() ? 0 : design.start.value_or(0);
  for (Index i = 0; i < given; ++i) {
    if (const auto place = std::ranges::find(pool, listed[i]); place != pool.end())
      *place = pool[i];
    pool[i] = listed[i];
  }

  // A rare class may have been missed, and the run must be able to find a label of each.
  const auto class_of = [&](Index row) { return design.data.classes[row]; };
  for (Index missed = 0; missed < design.costs.classes(); ++missed) {
    if (std::ranges::count(pool, missed, class_of) > 0) continue;
    Rows others = eligible;
    std::erase_if(others, [&](Index row) { return class_of(row) != missed; });
    if (others.empty()) continue;
    const Index row = others[rng.below(std::ssize(others))];
    const auto is_spare = [&](Index other) {
      return std::ranges::count(pool, class_of(other), class_of) > 1;
    };
    if (std::none_of(pool.begin() + given, pool.end(), is_spare)) continue;
    Index place = 0;
    do {
      place = rng.below(std::ssize(pool));
    } while (place < given || !is_spare(pool[place]));
    pool[place] = row;
  }
  test = design.test.size() > 0
             ? design.test
             : design.data.subset(without(known, design.folds.empty() ? pool : eligible));
  if (design.test_size && *design.test_size < test.size())
    test = test.subset(rng.sample(test.size(), *design.test_size));
  return design.data.subset(pool);
}

}  // namespace

Trial draw_trial(const Design& design, const ModelOptions& model, std::uint64_t seed, Index run) {
  Rng rng(stream_seed(seed, "trial", run));
  Examples pool;
  Examples test;
  Trial trial;
  if (design.generator.empty()) {
    pool = split_table(design, run, rng, test);
  } else {
    while (pool.distinct_classes() < 2)
      pool = generate_examples(design, design.pool_size, Purpose::kPool, rng);
    test = generate_examples(design, design.test_size.value_or(kGeneratedTestRows), Purpose::kTest,
                             rng);
    const auto& probability = find_generator(design.generator)->probability;
    trial.bayes = Vector::NullaryExpr(test.size(),
                                      [&](Index row) { return probability(&test.inputs(row, 0)); });
  }

  for (Index row = 0; row < pool.size(); ++row) trial.truth.push_back({row, pool.classes[row]});
  for (Index value = 0; value < design.costs.classes(); ++value) {
    std::vector<Label> of_class = trial.truth;
    std::erase_if(of_class, [&](const Label& one) { return one.value != value; });
    if (!of_class.empty()) trial.start.push_back(of_class[rng.below(std::ssize(of_class))]);
  }
  if (design.start) trial.start.assign(trial.truth.begin(), trial.truth.begin() + *design.start);
  const Scaling scaling = Scaling::of(pool.inputs, model);
  trial.pool = freeze(scaling.apply(pool.inputs));
  trial.unscaled_pool = std::move(pool.inputs);
  trial.test = freeze(scaling.apply(std::move(test.inputs)));
  trial.test_classes = std::move(test.classes);
  trial.costs = design.costs;
  if (pool.values.size() > 0) trial.numbers = {design.threshold, design.positive};
  trial.values = std::move(pool.values);
  trial.test_values = std::move(test.values);
  return trial;
}

Examples hindsight_rows(const Design& design, const ModelOptions& model, std::uint64_t seed,
                        Index count) {
  Rng rng(stream_seed(seed, "hindsight"));
  Examples data = design.generator.empty() ? design.data.subset(design.known())
                                           : generate_examples(design, count, Purpose::kPool, rng);
  data.inputs = Scaling::of(data.inputs, model).apply(data.inputs);
  return data;
}

}  // namespace prospect
