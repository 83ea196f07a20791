// Query densities. The learner picks the parameters of a density q; the world draws an input x with
// density proportional to q(x) p(x), and labels it. docs/densities.md has the method, and
// examples/lifetimes a whole model.
//
//   namespace density = prospect::density;
//   // The interval from 0 to 1 was asked for, and gave x = 0.3 of class 0.
//   const std::vector<density::Record> records = {{.query = {0, 1}, .x = {0.3}, .y = false}};
//   const density::Suggestion next = density::suggest(records, {.model = "high-low"});
//   std::cout << "ask from " << next.query[0] << " to " << next.query[1] << '\n';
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

/// One observation: the query that was made, the input that the world drew for it, and its label.
struct Record {
  Query query;
  std::vector<double> x;
  std::optional<bool> y;  ///< It is empty if the item was not labelled.
};

/// A source of random numbers. A model must take all its randomness from here. Successive calls may
/// be the coordinates of one quasi-random point, so draw what matters most first.
class Draws {
 public:
  virtual ~Draws() = default;
  virtual double uniform() = 0;  ///< Returns a number in the open interval (0, 1).
  /// Returns a standard normal number. It uses up one uniform number.
  double normal();
};

/// A view of `count` values of theta, stored parameter by parameter.
struct Particles {
  const double* values = nullptr;
  std::int64_t count = 0;

  /// Returns parameter i of every particle.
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

/// How the risk of a posterior is defined.
enum class Risk {
  kJoint,         ///< The expected cost of the best decisions.
  kLabelAverage,  ///< The thesis's main text: it ignores what an input says about theta.
};

/// A model's own way to the figures of the general lookahead, on its own grid and quadrature.
class Shortcut {
 public:
  virtual ~Shortcut() = default;

  /// Returns the predicted mass of class 0 and of class 1 at each node of the passive quadrature.
  [[nodiscard]] virtual std::vector<std::array<double, 2>> masses() const = 0;

  /// Returns how far one record from this query is expected to lower the risk.
  [[nodiscard]] virtual double gain(Values query) const = 0;
};

/// The joint density of an input and its label given parameters theta, a prior over theta, and a
/// family of queries. Every function may be called from several threads at once. A log of zero is
/// -infinity. Later versions may add optional functions.
class Model {
 public:
  /// The names of the coordinates of theta, of x and of a query. The lengths of the lists set the
  /// dimensions of the three. Inputs and query parameters name the columns of files.
  struct Names {
    std::vector<std::string> parameters;
    std::vector<std::string> inputs;
    std::vector<std::string> query;
  };

  virtual ~Model() = default;

  [[nodiscard]] virtual Names names() const = 0;

  /// Sets `theta` to a draw from the prior.
  virtual void sample_prior(Draws& draws, std::span<double> theta) const = 0;

  /// Returns the log of the prior density. It must accept any theta, also one outside the prior's
  /// support. Entropies need it normalised.
  [[nodiscard]] virtual double log_prior(Values theta) const = 0;

  /// Returns log p(x, y | theta).
  [[nodiscard]] virtual double log_joint(Values x, bool y, Values theta) const = 0;

  /// Returns log q(x) for this query. q need not be normalised.
  [[nodiscard]] virtual double log_q(Values x, Values query) const = 0;

  /// Returns log Z, where Z is the integral of that same q(x) times p(x | theta).
  [[nodiscard]] virtual double log_normaliser(Values theta, Values query) const = 0;

  /// Draws x with density q(x) p(x | theta) / Z, and returns its label.
  virtual bool sample(Values theta, Values query, Draws& draws, std::span<double> x) const = 0;

  /// Returns the query whose q is constant, which is plain random sampling.
  [[nodiscard]] virtual Query passive() const = 0;

  /// Returns the queries to choose from. `resolution`, here and below, is Options::resolution.
  [[nodiscard]] virtual std::vector<Query> candidates(std::int64_t resolution) const = 0;

  // The rest is optional.

  /// Returns "" if the query is valid, as every query is by default. Otherwise it returns the end
  /// of an error message, which says what would be valid.
  [[nodiscard]] virtual std::string fault(Values query) const;

  /// Returns the one input that a point query asks for, and an empty list for any other query.
  /// log_q(), log_normaliser() and sample() are never called for a point query.
  [[nodiscard]] virtual std::vector<double> point(Values query) const;

  /// Returns the misclassification costs that apply unless Options::costs is set.
  [[nodiscard]] virtual Costs costs() const;

  /// Sets logs[i] to log_joint() at particle i. Most of the time goes here, so a loop that is
  /// faster than the default one pays.
  virtual void log_joints(Values x, bool y, const Particles& particles,
                          std::span<double> logs) const;

  /// Returns the centres of some cells of theta, with their volumes as weights. A grid serves
  /// better than particles for a few parameters. By default there is none.
  [[nodiscard]] virtual Nodes grid(std::int64_t resolution) const;

  /// If the input x cuts the cell at `centre`, so that the likelihood there does not hold for all
  /// of it, returns the centres of its pieces and their shares of it. Otherwise it returns no
  /// nodes.
  [[nodiscard]] virtual Nodes split_cell(Values centre, Values x, std::int64_t resolution) const;

  /// Returns whether the grid is wide and fine enough for a posterior of these moments. Particles
  /// take over once it is not.
  [[nodiscard]] virtual bool grid_holds(Values mean, Values sd, std::int64_t resolution) const;

  /// Returns inputs, with weights that include q(x), which serve better than sampled ones in one
  /// dimension. They must ascend. Inputs are drawn instead while these miss some of the predicted
  /// mass.
  [[nodiscard]] virtual Nodes quadrature(Values query, std::int64_t resolution) const;

  /// Search::kOptimise sees the queries as the image of a unit cube. These return the number of its
  /// dimensions, which is 0 if there is no such cube, and the query at one of its points.
  [[nodiscard]] virtual std::int64_t search_dimensions() const;
  [[nodiscard]] virtual Query query_at(Values unit) const;

  /// These map theta in place to coordinates that have no bounds, and back, for a Gaussian or
  /// mixture posterior. unconstrain() returns log |d free / d theta|. By default they change
  /// nothing.
  [[nodiscard]] virtual double unconstrain(std::span<double> theta) const;
  virtual void constrain(std::span<double> free) const;

  /// Returns a shortcut for the posterior that has these weights on some cells of grid(resolution),
  /// or null if the model has none.
  [[nodiscard]] virtual std::unique_ptr<Shortcut> shortcut(const Particles& cells, Values weights,
                                                           std::int64_t resolution,
                                                           const Costs& costs, Risk risk) const;
};

/// What register_model() needs to know of a model.
struct ModelInfo {
  std::string name;
  std::string help;  ///< One line, for --help.
  /// Makes the model, given a value for each parameter. It throws InputError on a setting that it
  /// cannot use.
  std::function<std::unique_ptr<Model>(const Settings&)> make;
  std::vector<Parameter> parameters{};
};

/// Makes a model available by its name. Call it before anything else of prospect's, on every rank.
/// Throws InputError if the name is taken or has a space, comma, colon or '=', or if `make` is
/// empty.
void register_model(ModelInfo info);

/// The settings of suggest(). Each is the option of `prospect density` of the same name.
struct Options {
  enum class Criterion { kRisk, kEntropy };
  enum class Posterior { kAuto, kGrid, kParticles, kGaussian, kMixture };
  enum class Search { kList, kOptimise };

  std::string model;             ///< A registered name, then any parameters: "strata:features=10".
  std::optional<Costs> costs{};  ///< If this is not set, the model's own costs apply.
  Risk risk = Risk::kJoint;
  Criterion criterion = Criterion::kRisk;
  Posterior posterior = Posterior::kAuto;  ///< kAuto is the model's grid, or else particles.
  Search search = Search::kList;  ///< kList tries the candidates; kOptimise searches all queries.
  bool plug_in = false;           ///< Predict outcomes from the posterior's mode alone.
  bool plain = false;             ///< Use the general lookahead, and not the model's Shortcut.
  std::int64_t resolution = 200;  ///< How fine the model's grid and quadrature are.
  std::int64_t particles = 4096;  ///< The number of particles, where there is no grid.
  /// Where the model has no quadrature, this many answers are imagined for each query.
  std::int64_t outcome_nodes = 400;
  /// Where the model has no quadrature, decisions are judged at this many drawn inputs.
  std::int64_t evaluation_nodes = 128;
  std::uint64_t seed = 0;
};

/// A query, with what one record from it is expected to achieve.
struct Suggestion {
  Query query;
  double risk = 0;  ///< The risk that is expected once its record is known.
  double gain = 0;  ///< The present risk, less that.
  /// The posterior's expected entropy, in nats. It is set only under Criterion::kEntropy.
  std::optional<double> entropy{};
};

/// Returns the best query after these records. It works on `threads` threads of this process, or
/// with 0 on every core. Throws InputError if an option is not valid, or if a record is malformed,
/// outside its own query or impossible under the model.
Suggestion suggest(const std::vector<Record>& records, const Options& options, int threads = 0);

}  // namespace prospect::density
