// The approximate posterior of one Gaussian process: how it is fitted, updated and evaluated. There
// are n labelled rows of d features.
#pragma once

#include <span>

#include "gp/ep.hpp"
#include "gp/labelled.hpp"
#include "gp/prior.hpp"
#include "gp/tiles.hpp"

namespace prospect {

/// The covariance of f given n observations,
///
///   c(x, q) = k(x, q) - (W k_x) . (W k_q),    k_x = K(basis, x).
///
/// It takes O(n^2 + n d) to keep and to send.
struct PosteriorCovariance {
  Prior prior;
  /// The labelled rows that the members below refer to: all of them, unless the posterior is
  /// sparse. Then they are its inducing rows and those added since, and n in any cost stands for
  /// their number.
  Rows basis;
  PaddedMatrix<double> whitener;  ///< W^T, see Factor.
  Vector centre;                  ///< Distances are taken from this point among the labels.
  Points<double> inputs;          ///< The basis, in the form that tiles read.

  /// Sets the basis, the centre and the inputs, given all of the labelled rows.
  void set_basis(const Matrix& labelled, Rows rows);
};

/// The Gaussian that EP puts on f. It is a function of the prior, the labels and the sites,
/// so one rebuilt from stored sites has the same bits.
struct Posterior : PosteriorCovariance {
  Labelled data;
  Sites sites;
  /// EP has run on the first `swept` labels, and with_site() has added the rest.
  Index swept = 0;
  Vector alpha;  ///< The posterior mean at x is the prior's plus K(x, basis) alpha.
  double log_evidence = 0;
  EpSummary summary;

  /// Returns the number of inducing rows, or 0 if the posterior is not sparse.
  [[nodiscard]] Index inducing() const {
    return std::ssize(basis) == data.size() ? 0 : std::ssize(basis) - (data.size() - swept);
  }

  void fields(auto& archive) {
    archive(prior, data, sites, swept, basis, alpha, whitener, centre, inputs, log_evidence,
            summary);
  }
};

/// Returns the posterior for `data`, at O(n^3) a sweep. It runs EP from `start`, which may hold the
/// sites of only the first rows, or none.
Posterior fit(Prior prior, Labelled data, Sites start = {}, const EpOptions& options = {});

/// Returns the posterior that these sites give. It runs no EP, and takes O(n^3).
Posterior from_sites(Prior prior, Labelled data, Sites sites, Index inducing = 0);

/// Returns the posterior after one update of a new site, for `row` of `table` with the label
/// `sign`. The old sites stay, so W only gains a row: O(n^2 + n d), against O(n^3) to factorise
/// again.
Posterior with_site(Posterior posterior, const MatrixView& table, Index row, double sign);

/// Returns k between the basis (down) and some rows of `table` (across). It takes O(n d) a
/// row, and a few hundred rows at a time stay in cache.
PaddedMatrix<double> cross_covariance(const PosteriorCovariance& posterior, const MatrixView& table,
                                      std::span<const Index> rows);

/// Returns the moments of f at some rows, given their cross_covariance() in the first n lines of
/// `k`. `variance` holds their variances under the first `known` sites, which must not have changed
/// since. It takes O(n (n - known)) a row.
Projection project(const Posterior& posterior, const PaddedMatrix<double>& k, Index known,
                   Vector variance);

/// Returns the moments of f at some rows of `table`, in O(n^2 + n d) a row.
inline Projection project(const Posterior& posterior, const MatrixView& table,
                          std::span<const Index> rows) {
  return project(posterior, cross_covariance(posterior, table, rows), 0,
                 posterior.prior.covariance.variances(table, rows));
}

/// Returns the panel of some rows of `table`, whose posterior variances of f are `variance`. The
/// role says whose noise the correlations include: the event's, or the likelihood's.
Panel<double> make_panel(const Posterior& posterior, const MatrixView& table,
                         std::span<const Index> rows, const Vector& variance, Form form,
                         Role role = Role::kTarget);

/// The plain twin of project() and correlation_tile(), for the rows of `x`.
class PlainProjection {
 public:
  PlainProjection(const Posterior& posterior, Matrix x);

  [[nodiscard]] const Prior& prior() const { return prior_; }
  [[nodiscard]] const Vector& mean() const { return mean_; }
  [[nodiscard]] const Vector& variance() const { return variance_; }

  /// Returns the posterior covariance c between each of these rows and row `q` of `other`.
  [[nodiscard]] Vector covariance(const PlainProjection& other, Index q) const;

 private:
  Prior prior_;
  Matrix x_;
  Matrix whitened_;
  Vector mean_;
  Vector variance_;
};

}  // namespace prospect
