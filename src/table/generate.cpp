#include "table/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace prospect {
namespace {

struct Blob {
  double x;
  double y;
  double weight;
  bool positive;
};

Generator blobs(std::string name, std::string help, double variance, std::vector<Blob> all) {
  const auto draw = [variance, all = std::move(all)](Matrix& rows, Rng& rng) {
    std::vector<bool> positive;
    for (auto row : rows.rowwise()) {
      auto blob = all.begin();
      for (double u = rng.uniform(); u > blob->weight && blob + 1 != all.end(); ++blob) {
        u -= blob->weight;
      }
      row[0] = blob->x + std::sqrt(variance) * rng.normal();
      row[1] = blob->y + std::sqrt(variance) * rng.normal();
      positive.push_back(blob->positive);
    }
    return positive;
  };
  return {std::move(name), std::move(help), 2, 250, draw};
}

// Breiman, Friedman, Olshen and Stone (1984): a random blend of two of three triangular waves.
constexpr Index kWaveLength = 21;
constexpr std::array<std::array<Index, 2>, 3> kWavePeaks = {{{11, 15}, {11, 7}, {15, 7}}};

double wave(Index peak, Index column) {
  return static_cast<double>(std::max<Index>(6 - std::abs(column + 1 - peak), 0));
}

std::vector<bool> draw_waveform(Matrix& rows, Rng& rng) {
  std::vector<bool> positive;
  for (auto row : rows.rowwise()) {
    const Index kind = rng.below(3);
    const auto [a, b] = kWavePeaks[kind];
    const double u = rng.uniform();
    for (Index i = 0; i < kWaveLength; ++i)
      row[i] = u * wave(a, i) + (1 - u) * wave(b, i) + rng.normal();
    positive.push_back(kind == 0);
  }
  return positive;
}

}  // namespace

const std::vector<Generator>& generators() {
  static const std::vector<Generator> all = {
      blobs("two-gaussians", "one Gaussian for each class", 1,
            {{-1, 1, 0.5, true}, {1, -1, 0.5, false}}),
      blobs("ripley", "Ripley's two Gaussians for each class", 0.03,
            {{-0.7, 0.3, 0.25, true},
             {0.3, 0.3, 0.25, true},
             {-0.3, 0.7, 0.25, false},
             {0.4, 0.7, 0.25, false}}),
      blobs("new-ripley", "ripley with a further, distant positive cluster", 0.03,
            {{-0.7, 0.3, 0.17, true},
             {0.3, 0.3, 0.17, true},
             {1, 1, 0.16, true},
             {-0.3, 0.7, 0.25, false},
             {0.4, 0.7, 0.25, false}}),
      {"waveform", "noisy blends of triangular waves, 21 features", kWaveLength, 400,
       draw_waveform},
  };
  return all;
}

const Generator* find_generator(std::string_view name) {
  const auto found = std::ranges::find(generators(), name, &Generator::name);
  return found != generators().end() ? &*found : nullptr;
}

Table generate(const Generator& generator, Index rows, Index features, Rng& rng) {
  Table table;
  table.name = generator.name;
  table.features.resize(rows, features);
  for (Index i = 1; i <= features; ++i) table.feature_names.push_back(fmt::format("x{}", i));
  for (const bool positive : generator.draw(table.features, rng)) {
    table.labels.emplace_back(positive ? "1" : "0");
  }
  for (auto row : table.features.rowwise()) {
    for (Index i = generator.features; i < features; ++i) row[i] = rng.normal();
  }
  return table;
}

void keep_labels(Table& table, Index count, Rng& rng) {
  Rows order = rng.sample(table.rows(), table.rows());
  const auto other = std::ranges::find_if(
      order, [&](Index row) { return table.labels[row] != table.labels[order[0]]; });
  if (count >= 2 && other != order.end() && other - order.begin() >= count) {
    std::iter_swap(order.begin() + 1, other);
  }
  for (Index i = count; i < table.rows(); ++i) table.labels[order[i]].clear();
}

}  // namespace prospect
