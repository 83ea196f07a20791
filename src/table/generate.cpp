#include "table/generate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.hpp"
#include "numerics/normal.hpp"

namespace prospect {
namespace {

/// One component of a mixture of round Gaussians in the plane.
struct Blob {
  double x;
  double y;
  double weight;
  bool positive;
};

Generator blobs(std::string name, std::string help, double variance, const std::vector<Blob>& all) {
  const auto draw = [variance, all](Matrix& rows, Rng& rng, Purpose /*purpose*/) {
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
  const auto probability = [variance, all](const double* row) {
    std::array<double, 2> density{};
    for (const auto& [x, y, weight, positive] : all) {
      density[positive ? 1 : 0] +=
          weight * normal_pdf(std::hypot(row[0] - x, row[1] - y) / std::sqrt(variance));
    }
    return density[1] / (density[0] + density[1]);
  };
  return {std::move(name), std::move(help), 2, 250, draw, probability};
}

// Breiman, Friedman, Olshen and Stone (1984): a random blend of two of three triangular waves.
constexpr Index kWaveLength = 21;
constexpr std::array<std::array<Index, 2>, 3> kWavePeaks = {{{11, 15}, {11, 7}, {15, 7}}};

double wave(Index peak, Index column) {
  return static_cast<double>(std::max<Index>(6 - std::abs(column + 1 - peak), 0));
}

std::vector<bool> draw_waveform(Matrix& rows, Rng& rng, Purpose /*purpose*/) {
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

/// Each class is a Gaussian smeared along a segment, so its density is normal across the segment
/// and a difference of Phi along it.
double waveform_probability(const double* row) {
  std::array<double, 3> density{};
  for (std::size_t kind = 0; kind < density.size(); ++kind) {
    const auto [a, b] = kWavePeaks[kind];
    const Vector from = Vector::NullaryExpr(kWaveLength, [b = b](Index i) { return wave(b, i); });
    const Vector to = Vector::NullaryExpr(kWaveLength, [a = a](Index i) { return wave(a, i); });
    const Vector x = Eigen::Map<const Vector>(row, kWaveLength) - from;
    const double length = (to - from).norm();
    const double along = x.dot(to - from) / length;
    density[kind] = std::exp((along * along - x.squaredNorm()) / 2) *
                    (normal_cdf(along) - normal_cdf(along - length)) / length;
  }
  return density[0] / (density[0] + density[1] + density[2]);
}

// The three hard cases of Houlsby, Huszar, Ghahramani and Lengyel (2011).

/// The smallest square grid on [0, 1]^2 that has at least `count` points.
struct Lattice {
  explicit Lattice(Index count)
      : side(std::max<Index>(std::llround(std::ceil(std::sqrt(static_cast<double>(count)))), 2)) {}

  [[nodiscard]] Index size() const { return side * side; }
  [[nodiscard]] Eigen::Array2d point(Index i) const {
    const std::ldiv_t cell = std::ldiv(i, side);
    return Eigen::Array2d(static_cast<double>(cell.quot), static_cast<double>(cell.rem)) /
           static_cast<double>(side - 1);
  }

  Index side;
};

/// Returns a generator of points that are uniform on [0, 30]^2, and positive from x = 15 on. For
/// every 30 of them a pool has 81 more on a grid of side 4 from (corner, corner). If `noisy`, the
/// grid's labels are random.
Generator block(std::string name, std::string help, double corner, bool noisy) {
  const auto draw = [=](Matrix& rows, Rng& rng, Purpose purpose) {
    const Index in_block = purpose == Purpose::kPool ? rows.rows() * 81 / 111 : 0;
    const Lattice lattice(in_block);
    const Rows points = rng.sample(lattice.size(), in_block);
    std::vector<bool> positive(rows.rows());
    Index placed = 0;
    for (const Index row : rng.sample(rows.rows(), rows.rows())) {
      const bool gridded = placed < in_block;
      if (gridded) rows.row(row).head(2) = corner + 4 * lattice.point(points[placed++]);
      for (Index i = 0; i < 2 && !gridded; ++i) rows(row, i) = 30 * rng.uniform();
      positive[row] = gridded && noisy ? rng.uniform() < 0.5 : rows(row, 0) >= 15;
    }
    return positive;
  };
  return {std::move(name), std::move(help), 2, 111, draw, [](const double* row) {
            return row[0] >= 15 ? 1.0 : 0.0;
          }};
}

double checkerboard_probability(const double* row) {
  return std::fmod(std::floor(row[0] / 8) + std::floor(row[1] / 8), 2);
}

/// Draws 4 x 4 square islands of side 3, whose corners are 8 apart.
std::vector<bool> draw_checkerboard(Matrix& rows, Rng& rng, Purpose /*purpose*/) {
  const Lattice islands(16);
  const Lattice within(divide_up(rows.rows(), islands.size()));
  std::vector<bool> positive;
  for (const Index point : rng.sample(islands.size() * within.size(), rows.rows())) {
    auto row = rows.row(std::ssize(positive));
    row.head(2) = (24 * islands.point(point / within.size())).round() +
                  3 * within.point(point % within.size());
    positive.push_back(checkerboard_probability(row.data()) > 0);
  }
  return positive;
}

// A mock screening library. A compound is one of 50 scaffolds with three of 200 groups attached.
// Each such part sets its own key bit and some shared ones; a compound is likely to be active only
// if both its scaffold and one of its groups are.
constexpr Index kBits = 2048;
constexpr Index kScaffolds = 50;
constexpr Index kGroups = 200;

double fingerprint_probability(const double* row) {
  const auto any = [&](Index first, Index count) {
    return std::count(row + first, row + first + count, 1) > 0;
  };
  return any(0, 4) && any(kScaffolds, 20) ? 0.85 : 0.002;
}

std::vector<bool> draw_fingerprints(Matrix& rows, Rng& rng, Purpose /*purpose*/) {
  constexpr Index kKeys = kScaffolds + kGroups;
  Rng library(stream_seed(0, "fingerprint parts"));
  std::vector<Rows> shared;
  for (Index part = 0; part < kKeys; ++part)
    shared.push_back(library.sample(kBits - kKeys, part < kScaffolds ? 20 : 7));
  rows.setZero();
  std::vector<bool> positive;
  for (auto row : rows.rowwise()) {
    for (int i = 0; i < 4; ++i) {
      const Index part = i == 0 ? rng.below(kScaffolds) : kScaffolds + rng.below(kGroups);
      row[part] = 1;
      for (const Index bit : shared[part]) row[kKeys + bit] = 1;
      row[kKeys + rng.below(kBits - kKeys)] = 1;
    }
    positive.push_back(rng.uniform() < fingerprint_probability(row.data()));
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
      {"waveform", "noisy blends of triangular waves, 21 features", kWaveLength, 400, draw_waveform,
       waveform_probability},
      block("noisy-block", "a dense block of random labels astride the boundary", 13, true),
      block("corner-block", "a dense block of one class, far from the boundary", 1, false),
      {"checkerboard", "16 islands of alternating classes", 2, 256, draw_checkerboard,
       checkerboard_probability},
      {"fingerprints", "sparse 2,048-bit mock compounds, 2% of them active", kBits, 2000,
       draw_fingerprints, fingerprint_probability},
  };
  return all;
}

const Generator* find_generator(std::string_view name) {
  const auto found = std::ranges::find(generators(), name, &Generator::name);
  return found != generators().end() ? &*found : nullptr;
}

Table generate(const Generator& generator, Index rows, Index features, Rng& rng, Purpose purpose) {
  Table table;
  table.name = generator.name;
  require_room(static_cast<double>(rows), static_cast<double>(features), table.name);
  table.features.resize(rows, features);
  for (Index i = 1; i <= features; ++i) table.columns.push_back({fmt::format("x{}", i)});
  for (const bool positive : generator.draw(table.features, rng, purpose)) {
    table.labels.emplace_back(positive ? "1" : "0");
  }
  for (auto row : table.features.rowwise()) {
    for (Index i = generator.features; i < features; ++i) row[i] = rng.normal();
  }
  return table;
}

void keep_labels(Table& table, Index count, Rng& rng) {
  // A prefix of a shuffle does not depend on its length, so a short one serves unless it has one
  // class.
  Rows order = Rng(rng).sample(table.rows(), count);
  const auto differs = [&](Index row) { return table.labels[row] != table.labels[order[0]]; };
  if (count >= 2 && std::ranges::none_of(order, differs)) {
    const Rows all = rng.sample(table.rows(), table.rows());
    if (const auto other = std::ranges::find_if(all, differs); other != all.end())
      order[1] = *other;
  }
  for (const Index row : without(consecutive(table.rows()), order)) table.labels[row].clear();
}

}  // namespace prospect
