// Cell (i, j) holds alpha in the i-th of n steps and beta in the j-th. At the edge e / n, class 0
// is possible where i >= e and class 1 where j < e. So every entry of G = A D is a few sums over
// corners of the grid.
#include "density/high_low_sums.hpp"

#include <mutex>

#include "base/matrix.hpp"
#include "density/quadrature.hpp"

namespace prospect::density {
namespace {

using Field = Eigen::ArrayXd;  // A value for each cell.

/// A function of the cell and an edge e: a field, which may be cut down to the cells with alpha
/// above the edge, or beta below it, or both.
struct Term {
  Field field;
  bool above;
  bool below;
};

using Terms = std::vector<Term>;

/// The sums of a field over every corner {i >= s, j < t} of the grid. A side that is not cut takes
/// no room.
class Corners {
 public:
  Corners(const Field& field, const Eigen::ArrayXi& i, const Eigen::ArrayXi& j, Index n, bool by_s,
          bool by_t)
      : sums_(Matrix::Zero(by_s ? n + 1 : 1, by_t ? n + 1 : 1)) {
    for (Index cell = 0; cell < field.size();) {
      double sum = 0;  // A run of cells that go to one place is summed in a register.
      double& place = sums_(by_s ? i[cell] : 0, by_t ? j[cell] + 1 : 0);
      do {
        sum += field[cell++];
      } while (!by_t && cell < field.size() && i[cell] == i[cell - 1]);
      place += sum;
    }
    for (Index s = sums_.rows() - 1; s >= 0; --s) {
      auto row = sums_.row(s);
      const Index last = std::min(by_s ? s + 1 : n, sums_.cols() - 1);  // No cell has j > i.
      std::partial_sum(row.data(), row.data() + last + 1, row.data());
      row.tail(row.size() - last - 1).setConstant(row[last]);
      if (s + 1 < sums_.rows()) row += sums_.row(s + 1);
    }
  }

  /// Adds, for each edge e, the sum over the cells that `asked` keeps at edge k and `judged` at e.
  void add(const Term& asked, Index k, const Term& judged, Vector& g) const {
    const Index n = g.size() - 1;
    const Index s = asked.above ? k : 0;
    const Index t = asked.below ? k : sums_.cols() - 1;
    if (judged.above) {
      for (Index e = 0; e <= n; ++e)
        g[e] += sums_(std::max(s, e), judged.below ? std::min(t, e) : t);
    } else {
      g.head(t) += sums_.row(s).head(t).transpose();
      g.tail(n + 1 - t).array() += sums_(s, t);
    }
  }

 private:
  Matrix sums_;
};

class CornerSums : public Shortcut {
 public:
  CornerSums(double share, const Particles& cells, Values weights, Index n, const Costs& costs,
             Risk risk)
      : n_(n),
        edges_(edge_nodes(0, 1, n)),
        weights_(Eigen::Map<const Field>(weights.data(), cells.count)) {
    const Eigen::Map<const Field> alpha(cells.parameter(0).data(), cells.count);
    const Eigen::Map<const Field> beta(cells.parameter(1).data(), cells.count);
    i_ = (alpha * n).cast<int>();
    j_ = (beta * n).cast<int>();
    joint_ = {{(1 - share) / alpha, true, false}, {share / (1 - beta), false, true}};
    // P(label | x, theta): 1 where only its class is possible, and r or 1 - r in the overlap.
    const Field r = joint_[1].field / (joint_[0].field + joint_[1].field);
    const Field one = Field::Ones(cells.count);
    labels_ = {{{{one, true, false}, {-r, true, true}}, {{one, false, true}, {r - 1, true, true}}}};

    scales_ = Eigen::Map<const Vector>(edges_.weights.data(), n + 1);
    means_ = {mean_of({joint_[0]}), mean_of({joint_[1]})};
    const auto [fp, fn] = costs;
    cost_differences_ = {{fp * joint_[0].field, true, false}, {-fn * joint_[1].field, false, true}};
    if (risk == Risk::kLabelAverage) {
      scales_.array() *= (means_[0] + means_[1]).array();
      means_ = {mean_of(labels_[0]), mean_of(labels_[1])};
      cost_differences_ = {
          {fp * one, true, false}, {-fn * one, false, true}, {fn * (1 - r) - fp * r, true, true}};
    }
    const Vector advantages = (fp * means_[0] - fn * means_[1]).cwiseProduct(scales_);
    before_ = absolute_mass(advantages.data(), edges_);
  }

  [[nodiscard]] std::vector<std::array<double, 2>> masses() const override {
    std::vector<std::array<double, 2>> all;
    for (Index e = 0; e <= n_; ++e)
      all.push_back({scales_[e] * means_[0][e], scales_[e] * means_[1][e]});
    return all;
  }

  [[nodiscard]] double gain(Values query) const override {
    return std::max(0.0, (query[0] == query[1] ? after_point(query[0]) : after_interval(query)) -
                             before_) /
           2;
  }

 private:
  /// Returns the posterior mean of the terms' sum at each edge.
  [[nodiscard]] Vector mean_of(const Terms& terms) const {
    Vector mean = Vector::Zero(n_ + 1);
    for (const Term& term : terms)
      Corners(weights_ * term.field, i_, j_, n_, term.above, term.below)
          .add({{}, false, false}, 0, term, mean);
    return mean;
  }

  /// Returns the sum over e of |G_ke| for each of `count` edges k, from `first` on. `outcome` is
  /// the likelihood of the outcome at such an edge.
  [[nodiscard]] Vector absolute_sums(const Terms& outcome, Index first, Index count) const {
    std::vector<Corners> tables;
    for (const Term& a : outcome) {
      for (const Term& d : cost_differences_)
        tables.emplace_back(weights_ * a.field * d.field, i_, j_, n_, a.above || d.above,
                            a.below || d.below);
    }
    Vector sums(count);
    Vector g(n_ + 1);
    for (Index k = 0; k < count; ++k) {
      g.setZero();
      auto table = tables.begin();
      for (const Term& a : outcome) {
        for (const Term& d : cost_differences_) table++->add(a, first + k, d, g);
      }
      g.array() *= scales_.array();
      sums[k] = absolute_mass(g.data(), edges_);
    }
    return sums;
  }

  /// Returns the sum of |G_ke| for the point query x. Between two edges it is interpolated.
  [[nodiscard]] double after_point(double x) const {
    std::call_once(once_, [&] {
      points_ = absolute_sums(labels_[0], 0, n_ + 1) + absolute_sums(labels_[1], 0, n_ + 1);
    });
    const double at = x * static_cast<double>(n_);
    const Index k = std::min(static_cast<Index>(at), n_ - 1);
    return std::lerp(points_[k], points_[k + 1], at - static_cast<double>(k));
  }

  /// Returns the sum of |G_ke| for an interval query.
  [[nodiscard]] double after_interval(Values query) const {
    const Nodes nodes = edge_nodes(query[0], query[1], n_);
    const Index first = std::lround(nodes.points[0] * static_cast<double>(n_));
    const Eigen::Map<const Vector> widths(nodes.weights.data(), std::ssize(nodes.weights));
    Vector up_to = Vector::Zero(n_ + 1);  // The weight of the edges up to each.
    up_to.segment(first, widths.size()) = widths;
    std::partial_sum(up_to.begin(), up_to.end(), up_to.begin());
    Field over_z(weights_.size());
    for (Index cell = 0; cell < over_z.size(); ++cell) {
      over_z[cell] = 1 / (joint_[0].field[cell] * up_to[i_[cell]] +
                          joint_[1].field[cell] * (up_to[n_] - up_to[j_[cell]]));
    }
    double sum = 0;
    for (const Term& term : joint_)
      sum += absolute_sums({{term.field * over_z, term.above, term.below}}, first, widths.size())
                 .dot(widths);
    return sum;
  }

  Index n_;
  Nodes edges_;
  Field weights_;
  Eigen::ArrayXi i_;             ///< The step of each cell's alpha.
  Eigen::ArrayXi j_;             ///< The step of each cell's beta.
  Terms joint_;                  ///< p(x, y | theta), a term for each y.
  std::array<Terms, 2> labels_;  ///< P(y | x, theta).
  Terms cost_differences_;       ///< D, before the weights of the cell and of the edge.
  Vector scales_;                ///< The weight of each edge.
  std::array<Vector, 2> means_;  ///< Each class's prediction at each edge, before that weight.
  double before_ = 0;            ///< The sum over e of |sum over k of G_ke|.
  mutable std::once_flag once_;
  mutable Vector points_;  ///< after_point() at each edge. The first call computes them all.
};

}  // namespace

Nodes edge_nodes(double lo, double hi, Index n) {
  const auto cells = static_cast<double>(n);
  Nodes nodes;
  for (Index e = std::lround(lo * cells); e <= std::lround(hi * cells); ++e) {
    const auto edge = static_cast<double>(e);
    nodes.points.push_back(edge / cells);
    nodes.weights.push_back(
        std::max(std::min(hi, (edge + 0.5) / cells) - std::max(lo, (edge - 0.5) / cells), 1e-30));
  }
  return nodes;
}

std::unique_ptr<Shortcut> corner_sums(double positive_share, const Particles& cells, Values weights,
                                      Index n, const Costs& costs, Risk risk) {
  return std::make_unique<CornerSums>(positive_share, cells, weights, n, costs, risk);
}

}  // namespace prospect::density
