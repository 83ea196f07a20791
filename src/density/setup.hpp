#pragma once

#include <limits>

#include "base/basics.hpp"
#include "base/catalogue.hpp"
#include "prospect/density.hpp"

namespace prospect::density {

constexpr double kLogZero = -std::numeric_limits<double>::infinity();

// In the order of their enumerations.
constexpr std::array<std::string_view, 2> kRiskNames = {"joint", "label-average"};
constexpr std::array<std::string_view, 2> kCriterionNames = {"risk", "entropy"};
constexpr std::array<std::string_view, 5> kPosteriorNames = {"auto", "grid", "particles",
                                                             "gaussian", "mixture"};
constexpr std::array<std::string_view, 2> kSearchNames = {"list", "optimise"};

struct Models {
  static constexpr const char* kNoun = "model";
  static constexpr const char* kPlural = "models";

  /// The built-in ones, then the registered ones.
  static std::vector<ModelInfo>& all();
};

using ModelSpec = Spec<Models>;

// Each is defined in the model's own file.
ModelInfo high_low_model();
ModelInfo three_gaussians_model();
ModelInfo pie_model();
ModelInfo strata_model();

/// Options that have been checked and completed, and their model. Each rank makes its own model.
struct Setup {
  Options options;  ///< With its costs, and a posterior that is not kAuto.
  Shared<Model> model;
  Model::Names names;

  /// Throws InputError.
  static Setup of(Options options);

  [[nodiscard]] const Costs& costs() const { return *options.costs; }
  [[nodiscard]] Index parameters() const { return std::ssize(names.parameters); }
  [[nodiscard]] Index inputs() const { return std::ssize(names.inputs); }

  /// Throws InputError, which says why but not where, unless the model knows this query.
  void check(const Query& query) const;

  /// Likewise, unless the record lies within its own query.
  void check(const Record& record) const;

  /// log L(record | theta), less log q(x), which no theta affects.
  [[nodiscard]] double log_likelihood(const Record& record, Values theta) const;

  /// What the world at theta answers to a query.
  [[nodiscard]] Record draw(Values theta, const Query& query, Draws& draws) const;

  void fields(auto& archive) {
    Options& o = options;
    archive(o.model, o.costs, o.risk, o.criterion, o.posterior, o.search, o.plug_in, o.plain,
            o.resolution, o.particles, o.outcome_nodes, o.evaluation_nodes, o.seed);
    if (!model) *this = of(options);
  }
};

/// Draws from a Rng or a Sobol.
template <class Source>
class DrawsFrom : public Draws {
 public:
  explicit DrawsFrom(Source& source) : source_(source) {}
  double uniform() override { return source_.uniform(); }

 private:
  Source& source_;
};

/// log(exp(a) + exp(b)).
double log_sum(double a, double b);

/// The integral of |g|, given its mass at each node. Where g changes sign between two nodes of a
/// quadrature on a line, it is taken to be linear: the plain sum would err by where the kink falls,
/// which is enough to move a flat optimum.
double absolute_mass(const double* masses, const Nodes& nodes);

/// Whether `count` midpoints within `reach` of `centre` can carry a bell of this mean and sd.
bool covers(double centre, double reach, Index count, double mean, double sd);

/// The midpoint rule on [least, most].
Nodes midpoints(double least, double most, Index count);

}  // namespace prospect::density
