#pragma once

#include <span>

#include "base/labels.hpp"
#include "gp/ep.hpp"
#include "gp/prior.hpp"
#include "gp/tiles.hpp"

namespace prospect {

/// What has been observed.
struct Labelled {
  Matrix inputs;  ///< n x d.
  Vector signs;   ///< +1 for the positive class, -1 for the negative.

  [[nodiscard]] Index size() const { return signs.size(); }
  [[nodiscard]] bool has_both_classes() const;
  [[nodiscard]] Labelled subset(const Rows& rows) const;
  void append(const MatrixView& table, Index row, double sign);

  void fields(auto& archive) { archive(inputs, signs); }
};

/// The same for any number of classes.
struct Examples {
  Matrix inputs;
  Rows classes;  ///< -1 for a row that has none.

  static Examples of(const MatrixView& table, const std::vector<Label>& labels);

  [[nodiscard]] Index size() const { return std::ssize(classes); }
  [[nodiscard]] Index distinct_classes() const;
  [[nodiscard]] Examples subset(const Rows& rows) const;

  /// With the sign 0 where there is no class.
  [[nodiscard]] Labelled against_rest(Index positive) const;

  void fields(auto& archive) { archive(inputs, classes); }
};

/// The class that each classifier calls positive. Two classes need only one.
inline Rows positives_of(Index classes) { return classes == 2 ? Rows{1} : consecutive(classes); }

/// The Gaussian that EP puts on f. A function of the prior, the inputs and the sites alone, so one
/// rebuilt from stored sites has the same bits. O(n^2 + n d) to keep and to send.
struct Posterior {
  Prior prior;
  Labelled data;
  Sites sites;
  Vector alpha;                   ///< mu_x = mean + K(x, labelled) alpha.
  PaddedMatrix<double> whitener;  ///< W^T, see Factor.
  Vector centre;                  ///< Of the labelled rows. Distances are taken from here.
  Points<double> inputs;          ///< The labelled rows.
  double log_evidence = 0;
  EpSummary summary;

  void fields(auto& archive) {
    archive(prior, data, sites, alpha, whitener, centre, inputs, log_evidence, summary);
  }
};

/// Runs EP from `start`, which may hold the sites of only the first rows, or none.
Posterior fit(Prior prior, Labelled data, Sites start = {}, const EpOptions& options = {});

/// The posterior that these sites give, with no EP.
Posterior from_sites(Prior prior, Labelled data, Sites sites);

/// The posterior after one update of a new site, for `row` of `table` with the label `sign`. The
/// old sites stay, so W only gains a row: O(n^2 + n d), against O(n^3) to factorise again.
Posterior with_site(const Posterior& posterior, const MatrixView& table, Index row, double sign);

struct Projection {
  Vector mean;
  Vector variance;
};

/// k between the labelled rows (down) and some rows of `table` (across). O(n d) a row; a few
/// hundred rows at a time stay in cache.
PaddedMatrix<double> cross_covariance(const Posterior& posterior, const MatrixView& table,
                                      std::span<const Index> rows);

/// The latent moments of some rows from the first n lines of that, given their variances under the
/// first `known` sites, which are unchanged. O(n (n - known)) a row.
Projection project(const Posterior& posterior, const PaddedMatrix<double>& k, Index known,
                   Vector variance);

inline Projection project(const Posterior& posterior, const MatrixView& table,
                          std::span<const Index> rows) {
  return project(posterior, cross_covariance(posterior, table, rows), 0,
                 posterior.prior.covariance.variances(table, rows));
}

/// For rows whose variances are known.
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

  /// c between each of these rows and row `q` of `other`.
  [[nodiscard]] Vector covariance(const PlainProjection& other, Index q) const;

 private:
  Prior prior_;
  Matrix x_;
  Matrix whitened_;
  Vector mean_;
  Vector variance_;
};

}  // namespace prospect
