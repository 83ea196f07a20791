#include "study/design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "model/scaling.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/generate.hpp"
#include "table/held_tables.hpp"
#include "table/text_file.hpp"

namespace prospect {
namespace {

constexpr Index kGeneratedTestRows = 1000;

Examples generated(const Design& design, Index rows, Purpose purpose, Rng& rng) {
  Table table = generate(*find_generator(design.generator), rows, design.features, rng, purpose);
  Examples data{std::move(table.features), {}};
  for (const std::string& label : table.labels) data.classes.push_back(label == "1" ? 1 : 0);
  return data;
}

/// The pool is in random order, so that ties between rows favour no part of the table. Only the
/// rows that a fold starts from come first.
Examples split(const Design& design, Index run, Rng& rng, Examples& test) {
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

Rows Design::known() const {
  Rows rows = consecutive(data.size());
  std::erase_if(rows, [&](Index row) { return data.classes[row] < 0; });
  return rows;
}

void Design::validate() const {
  Index smallest_pool = pool_size;
  for (const Rows& fold : folds) smallest_pool = std::min(smallest_pool, std::ssize(fold));
  if (start >= smallest_pool) {
    throw InputError(fmt::format("--start is {}, but a pool has only {} rows; choose 0 to {}",
                                 *start, smallest_pool, smallest_pool - 1));
  }
  if (!generator.empty()) return;
  const Rows rows = known();
  if (data.distinct_classes() < 2) {
    throw InputError(
        fmt::format("the table has {} labels, not of both classes; a study needs a labelled table",
                    rows.size()));
  }
  if (pool_size <= data.distinct_classes()) {
    throw InputError(fmt::format("a pool of {} is too small for {} classes; raise --pool-size",
                                 pool_size, data.distinct_classes()));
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
  Examples pool;
  Examples test;
  Trial trial;
  if (design.generator.empty()) {
    pool = split(design, run, rng, test);
  } else {
    while (pool.distinct_classes() < 2)
      pool = generated(design, design.pool_size, Purpose::kPool, rng);
    test = generated(design, design.test_size.value_or(kGeneratedTestRows), Purpose::kTest, rng);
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
                                           : generated(design, count, Purpose::kPool, rng);
  data.inputs = Scaling::of(data.inputs, model).apply(data.inputs);
  return data;
}

std::vector<Rows> read_folds(const std::string& path, const Examples& data,
                             const Reading& reading) {
  const auto held = held_frame(path, reading);
  const std::string text =
      held ? held->rows : decode_text(printable(path), read_file(path), reading);
  std::vector<Rows> folds;
  Index number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    std::string line(take_line(rest));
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
      if (data.classes[std::llround(row)] >= 0) fold.push_back(std::llround(row));
    }
    if (fold.empty()) continue;
    Rows sorted = fold;
    std::ranges::sort(sorted);
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
      throw InputError(fmt::format("{}: row {} is listed twice; list each once", place, *twice));
    }
    if (data.subset(fold).distinct_classes() < 2) {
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
