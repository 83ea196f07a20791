#include "study/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/generate.hpp"
#include "table/scaling.hpp"

namespace prospect {
namespace {

constexpr Index kGeneratedTestRows = 1000;

Labelled generated(const Design& design, Index rows, Purpose purpose, Rng& rng) {
  Table table = generate(*find_generator(design.generator), rows, design.features, rng, purpose);
  Labelled data{std::move(table.features), Vector(rows)};
  for (Index row = 0; row < rows; ++row) data.signs[row] = table.labels[row] == "1" ? 1 : -1;
  return data;
}

/// In random order, so that ties between rows favour no part of the table.
Labelled split(const Design& design, Index run, Rng& rng, Labelled& test) {
  const Rows known = design.known();
  const Rows& eligible =
      design.folds.empty() ? known : design.folds[run % std::ssize(design.folds)];
  Rows pool = rng.sample(std::ssize(eligible), std::min(design.pool_size, std::ssize(eligible)));
  for (Index& row : pool) row = eligible[row];
  // A rare class may have been missed, and the run must start from a label of each.
  Rows other = eligible;
  std::erase_if(other,
                [&](Index row) { return design.data.signs[row] == design.data.signs[pool[0]]; });
  if (!design.data.subset(pool).has_both_classes()) {
    pool[rng.below(std::ssize(pool))] = other[rng.below(std::ssize(other))];
  }
  test = design.test.size() > 0
             ? design.test
             : design.data.subset(without(known, design.folds.empty() ? pool : eligible));
  if (design.test_size && *design.test_size < test.size())
    test = test.subset(rng.sample(test.size(), *design.test_size));
  return design.data.subset(pool);
}

}  // namespace

Rows Design::known() const {
  Rows rows = consecutive(data.size());
  std::erase_if(rows, [&](Index row) { return data.signs[row] == 0; });
  return rows;
}

void Design::validate() const {
  if (!generator.empty()) return;
  const Rows rows = known();
  if (!data.subset(rows).has_both_classes()) {
    throw InputError(
        fmt::format("the table has {} labels, not of both classes; a study needs a labelled table",
                    rows.size()));
  }
  Index largest_fold = 0;
  for (const Rows& fold : folds) largest_fold = std::max(largest_fold, std::ssize(fold));
  const Index usable = std::ssize(rows) - (test.size() > 0 ? 0 : 1);
  if (largest_fold > usable) {
    throw InputError("a fold holds every labelled row, so none is left to test on; give --test");
  }
  if (usable < 3) {
    throw InputError(fmt::format(
        "the table has {} labelled rows; a study needs 3 for its pool, and more to test on",
        rows.size()));
  }
  if (const Index most = folds.empty() ? usable : largest_fold; pool_size > most) {
    throw InputError(fmt::format("--pool-size is {}, but {}; choose 3 to {}", pool_size,
                                 folds.empty()
                                     ? fmt::format("the table has {} labelled rows", rows.size())
                                     : "no fold is that large",
                                 most));
  }
}

Trial draw_trial(const Design& design, const ModelOptions& model, std::uint64_t seed, Index run) {
  Rng rng(stream_seed(seed, "trial", run));
  Labelled pool;
  Labelled test;
  Trial trial;
  if (design.generator.empty()) {
    pool = split(design, run, rng, test);
  } else {
    while (!pool.has_both_classes())
      pool = generated(design, design.pool_size, Purpose::kPool, rng);
    test = generated(design, design.test_size.value_or(kGeneratedTestRows), Purpose::kTest, rng);
    const auto& probability = find_generator(design.generator)->probability;
    trial.bayes = Vector::NullaryExpr(test.size(),
                                      [&](Index row) { return probability(&test.inputs(row, 0)); });
  }

  for (Index row = 0; row < pool.size(); ++row) trial.truth.push_back({row, pool.signs[row] > 0});
  for (const bool positive : {false, true}) {
    std::vector<Observation> of_class = trial.truth;
    std::erase_if(of_class, [&](const Observation& one) { return one.positive != positive; });
    trial.start.push_back(of_class[rng.below(std::ssize(of_class))]);
  }
  if (design.cold_start) trial.start.clear();
  const Scaling scaling = Scaling::of(pool.inputs, model);
  trial.pool = freeze(scaling.apply(std::move(pool.inputs)));
  trial.test = freeze(scaling.apply(std::move(test.inputs)));
  trial.test_signs = std::move(test.signs);
  return trial;
}

Labelled hindsight_rows(const Design& design, const ModelOptions& model, std::uint64_t seed,
                        Index count) {
  Rng rng(stream_seed(seed, "hindsight"));
  Labelled data = design.generator.empty() ? design.data.subset(design.known())
                                           : generated(design, count, Purpose::kPool, rng);
  data.inputs = Scaling::of(data.inputs, model).apply(data.inputs);
  return data;
}

std::vector<Rows> read_folds(const std::string& path, const Labelled& data) {
  std::vector<Rows> folds;
  Index number = 0;
  for (std::string line : read_lines(path)) {
    const std::string place = fmt::format("{}:{}", printable(path), ++number);
    std::ranges::replace_if(
        line, [](char c) { return c == ';' || c == '\t' || c == ' ' || c == '"'; }, ',');
    Rows fold;
    for (const std::string& cell : split(line, ',')) {
      if (cell.empty()) continue;
      const double row = parse_number(cell).value_or(-1);
      if (!(row >= 0 && row < static_cast<double>(data.size())) || row != std::floor(row)) {
        throw InputError(fmt::format("{}: {} is no row of the table; list rows from 0 to {}", place,
                                     quote(cell), data.size() - 1));
      }
      if (data.signs[std::llround(row)] != 0) fold.push_back(std::llround(row));
    }
    if (fold.empty()) continue;
    std::ranges::sort(fold);
    if (const auto twice = std::ranges::adjacent_find(fold); twice != fold.end()) {
      throw InputError(fmt::format("{}: row {} is listed twice; list each once", place, *twice));
    }
    if (!data.subset(fold).has_both_classes()) {
      throw InputError(
          fmt::format("{}: the fold has one class only; it needs rows of both", place));
    }
    folds.push_back(std::move(fold));
  }
  if (folds.empty()) {
    throw InputError(
        fmt::format("{} is empty; give a line of row numbers for each fold", printable(path)));
  }
  return folds;
}

}  // namespace prospect
