// What all of the query-density code shares: the registry of models, the checked options, and
// arithmetic on logarithms.
#pragma once

#include <limits>

#include "base/basics.hpp"
#include "base/catalogue.hpp"
#include "prospect/density.hpp"

namespace prospect::density {

constexpr double kLogZero = -std::numeric_limits<double>::infinity();

// These are the names of the options' values, in the order of their enumerations.
constexpr std::array<std::string_view, 2> kRiskNames = {"joint", "label-average"};
constexpr std::array<std::string_view, 2> kCriterionNames = {"risk", "entropy"};
constexpr std::array<std::string_view, 5> kPosteriorNames = {"auto", "grid", "particles",
                                                             "gaussian", "mixture"};
constexpr std::array<std::string_view, 2> kSearchNames = {"list", "optimise"};

/// The catalogue of density models, in the form that Spec reads: see base/catalogue.hpp.
struct Models {
  static constexpr const char* kNoun = "model";
  static constexpr const char* kPlural = "models";

  /// Returns the built-in models, and then the registered ones.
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
  Options options;  ///< Its costs are set, and its posterior is not kAuto.
  Shared<Model> model;
  Model::Names names;

  /// Makes the model and fills in the defaults. Throws InputError if an option is out of range, or
  /// asks for something that the model lacks.
  static Setup of(Options options);

  [[nodiscard]] const Costs& costs() const { return *options.costs; }
  [[nodiscard]] Index parameters() const { return std::ssize(names.parameters); }
  [[nodiscard]] Index inputs() const { return std::ssize(names.inputs); }

  /// Throws InputError, which says why but not where, unless the model knows this query.
  void check(const Query& query) const;

  /// Throws such an InputError unless the record's query is valid, and its x is an input that lies
  /// within that query.
  void check(const Record& record) const;

  /// Returns log L(record | theta), less log q(x), which no theta affects.
  [[nodiscard]] double log_likelihood(const Record& record, Values theta) const;

  /// Draws the record with which a world of parameters theta answers a query.
  [[nodiscard]] Record draw(Values theta, const Query& query, Draws& draws) const;

  void fields(auto& archive) {
    Options& o = options;
    archive(o.model, o.costs, o.risk, o.criterion, o.posterior, o.search, o.plug_in, o.plain,
            o.resolution, o.particles, o.outcome_nodes, o.evaluation_nodes, o.seed);
    if (!model) *this = of(options);
  }
};

/// The Draws that take their numbers from a Rng or a Sobol, which must outlive them.
template <class Source>
class DrawsFrom : public Draws {
 public:
  explicit DrawsFrom(Source& source) : source_(source) {}
  double uniform() override { return source_.uniform(); }

 private:
  Source& source_;
};

/// Returns log(exp(a) + exp(b)), without overflow.
double log_sum(double a, double b);

}  // namespace prospect::density
