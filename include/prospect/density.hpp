// Query densities. The learner picks the parameters of a density q; the world draws an input x with
// density proportional to q(x) p(x), and labels it. docs/densities.md has the method, and
// examples/lifetimes a whole model.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "prospect/options.hpp"
#include "prospect/settings.hpp"

namespace prospect::density {

using Values = std::span<const double>;

/// The parameters of one query density.
using Query = std::vector<double>;

struct Record {
  Query query;
  std::vector<double> x;
  std::optional<bool> y;  ///< Empty if the item was not labelled.
};

/// A model must take all its randomness from here. Successive calls may be the coordinates of one
/// quasi-random point, so draw what matters most first.
class Draws {
 public:
  virtual ~Draws() = default;
  virtual double uniform() = 0;  ///< On (0, 1).
  double normal();
};

/// Many values of theta.
struct Particles {
  const double* values = nullptr;
  std::int64_t count = 0;

  /// Parameter i of each.
  [[nodiscard]] Values parameter(std::int64_t i) const {
    return {values + i * count, static_cast<std::size_t>(count)};
  }
};

/// A rule for integrating: its points one after another, and a weight for each.
struct Nodes {
  std::vector<double> points;
  std::vector<double> weights;
  bool discrete = false;  ///< Whether nothing lies between the points.
};

enum class Risk {
  kJoint,         ///< The expected cost of the best decisions.
  kLabelAverage,  ///< The thesis's main text: it ignores what an input says about theta.
};

/// A model's own way to the figures of the general lookahead, on its own grid and quadrature.
class Shortcut {
 public:
  virtual ~Shortcut() = default;

  /// The predicted mass of class 0 and of class 1 at each node of the passive quadrature.
  [[nodiscard]] virtual std::vector<std::array<double, 2>> masses() const = 0;

  /// How far one record from this query is expected to lower the risk.
  [[nodiscard]] virtual double gain(Values query) const = 0;
};

/// The joint density of an input and its label given parameters theta, a prior over theta, and a
/// family of queries. Every function may be called from several threads at once. A log of zero is
/// -infinity. Later versions may add optional functions.
class Model {
 public:
  /// Their numbers are the dimensions. Inputs and query parameters name the columns of files.
  struct Names {
    std::vector<std::string> parameters;
    std::vector<std::string> inputs;
    std::vector<std::string> query;
  };

  virtual ~Model() = default;

  [[nodiscard]] virtual Names names() const = 0;

  virtual void sample_prior(Draws& draws, std::span<double> theta) const = 0;

  /// Of any theta, also one outside the prior's support. Entropies need it normalised.
  [[nodiscard]] virtual double log_prior(Values theta) const = 0;

  /// log p(x, y | theta).
  [[nodiscard]] virtual double log_joint(Values x, bool y, Values theta) const = 0;

  /// log q(x). It need not be normalised.
  [[nodiscard]] virtual double log_q(Values x, Values query) const = 0;

  /// log Z, where Z is the integral of that same q(x) times p(x | theta).
  [[nodiscard]] virtual double log_normaliser(Values theta, Values query) const = 0;

  /// Draws x with density q(x) p(x | theta) / Z, and returns its label.
  virtual bool sample(Values theta, Values query, Draws& draws, std::span<double> x) const = 0;

  /// The query whose q is constant.
  [[nodiscard]] virtual Query passive() const = 0;

  /// The queries to choose from.
  [[nodiscard]] virtual std::vector<Query> candidates(std::int64_t resolution) const = 0;

  // The rest is optional.

  /// Why this is no query, and what would be; empty if it is one.
  [[nodiscard]] virtual std::string fault(Values query) const;

  /// The one input that a point query asks for; empty for any other. The three functions of a query
  /// above are never called for a point.
  [[nodiscard]] virtual std::vector<double> point(Values query) const;

  /// Unless the user gives others.
  [[nodiscard]] virtual Costs costs() const;

  /// log_joint() at each particle, where most of the time goes.
  virtual void log_joints(Values x, bool y, const Particles& particles,
                          std::span<double> logs) const;

  /// Cells of theta and their volumes, which serve better than particles for a few parameters.
  [[nodiscard]] virtual Nodes grid(std::int64_t resolution) const;

  /// For a cell that the input x cuts, so that its centre does not speak for it: the centres of its
  /// pieces and their shares of it. Empty for any other.
  [[nodiscard]] virtual Nodes split_cell(Values centre, Values x, std::int64_t resolution) const;

  /// Whether the grid is wide and fine enough for a posterior of these moments. Particles take over
  /// once it is not.
  [[nodiscard]] virtual bool grid_holds(Values mean, Values sd, std::int64_t resolution) const;

  /// Inputs, with weights that include q(x), which serve better than sampled ones in one dimension.
  /// They must ascend. Inputs are drawn instead while these miss some of the predicted mass.
  [[nodiscard]] virtual Nodes quadrature(Values query, std::int64_t resolution) const;

  /// For the optimiser: the queries as the image of a unit cube of this many dimensions.
  [[nodiscard]] virtual std::int64_t search_dimensions() const;
  [[nodiscard]] virtual Query query_at(Values unit) const;

  /// For a parametric posterior: to and from coordinates that have no bounds. The first returns
  /// log |d free / d theta|.
  [[nodiscard]] virtual double unconstrain(std::span<double> theta) const;
  virtual void constrain(std::span<double> free) const;

  /// For a posterior on some cells of grid(resolution). Null if there is none.
  [[nodiscard]] virtual std::unique_ptr<Shortcut> shortcut(const Particles& cells, Values weights,
                                                           std::int64_t resolution,
                                                           const Costs& costs, Risk risk) const;
};

struct ModelInfo {
  std::string name;
  std::string help;  ///< One line, for --help.
  /// Throws InputError on a setting that it cannot use.
  std::function<std::unique_ptr<Model>(const Settings&)> make;
  std::vector<Parameter> parameters{};
};

/// Call it before anything else of prospect's, on every rank. Throws InputError if the name is
/// taken.
void register_model(ModelInfo info);

/// Each is the option of `prospect density` of the same name.
struct Options {
  enum class Criterion { kRisk, kEntropy };
  enum class Posterior { kAuto, kGrid, kParticles, kGaussian, kMixture };
  enum class Search { kList, kOptimise };

  std::string model;  ///< A registered name, then any parameters: "strata:features=10".
  std::optional<Costs> costs{};
  Risk risk = Risk::kJoint;
  Criterion criterion = Criterion::kRisk;
  Posterior posterior = Posterior::kAuto;
  Search search = Search::kList;
  bool plug_in = false;
  bool plain = false;
  std::int64_t resolution = 200;
  std::int64_t particles = 4096;
  std::int64_t outcome_nodes = 400;
  std::int64_t evaluation_nodes = 128;
  std::uint64_t seed = 0;
};

struct Suggestion {
  Query query;
  double risk = 0;                  ///< Expected once its record is known.
  double gain = 0;                  ///< The present risk, less that.
  std::optional<double> entropy{};  ///< Under that criterion: the posterior's, expected, in nats.
};

/// The best query after these records, on the threads of this process (0: every core). Throws
/// InputError.
Suggestion suggest(const std::vector<Record>& records, const Options& options, int threads = 0);

}  // namespace prospect::density
