// Active learning with query densities, for when one can choose how to sample but not the point
// itself. The learner picks the parameters of a density q; the world draws an input x with density
// proportional to q(x) p(x), and labels it. docs/densities.md has the method, and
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

/// A view of one vector: an input x, the model's parameters theta, or a query.
using Values = std::span<const double>;

/// The parameters of one query density.
using Query = std::vector<double>;

/// One observation: the query that was made, the input that the world drew for it, and its label.
struct Record {
  Query query;
  std::vector<double> x;
  std::optional<bool> y;  ///< The label, or empty if the input was not labelled.
};

/// A source of random numbers, from which a model must take all its randomness. Successive calls
/// may return the coordinates of one quasi-random point, so draw the most important variables
/// first.
class Draws {
 public:
  virtual ~Draws() = default;
  virtual double uniform() = 0;  ///< Returns a number in the open interval (0, 1).
  /// Returns a standard normal number. It consumes one uniform number.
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

/// A quadrature rule: some points, with a weight for each.
struct Nodes {
  std::vector<double> points;  ///< The coordinates, one point after another.
  std::vector<double> weights;
  bool discrete = false;  ///< Whether the points are the only possible values.
};

/// How the risk of a posterior is defined.
enum class Risk {
  /// The expected cost of the best decisions.
  kJoint,
  /// The definition in the main text of Fredlund (2011), which ignores what an input says about
  /// theta.
  kLabelAverage,
};

/// A model's own, faster computation of what the general lookahead would give for one posterior, on
/// the model's grid and quadrature. Model::shortcut() makes it.
class Shortcut {
 public:
  virtual ~Shortcut() = default;

  /// Returns the predicted mass of class 0 and of class 1 at each node of the passive query's
  /// quadrature.
  [[nodiscard]] virtual std::vector<std::array<double, 2>> masses() const = 0;

  /// Returns how far one record from this query is expected to lower the risk.
  [[nodiscard]] virtual double gain(Values query) const = 0;
};

/// A parametric model: the joint density of an input and its label given parameters theta, a prior
/// over theta, and a family of queries. Every function may be called from several threads at once.
/// Return -infinity for the log of zero. Later versions may add optional functions.
class Model {
 public:
  /// The names of the coordinates of theta, of x and of a query. The lengths of the lists set the
  /// three dimensions. `inputs` and `query` also name the columns of files.
  struct Names {
    std::vector<std::string> parameters;
    std::vector<std::string> inputs;
    std::vector<std::string> query;
  };

  virtual ~Model() = default;

  [[nodiscard]] virtual Names names() const = 0;

  /// Sets `theta` to a draw from the prior.
  virtual void sample_prior(Draws& draws, std::span<double> theta) const = 0;

  /// Returns the log of the prior density. It must accept any theta, even one outside the prior's
  /// support. Entropies are right only if the density is normalised.
  [[nodiscard]] virtual double log_prior(Values theta) const = 0;

  /// Returns log p(x, y | theta).
  [[nodiscard]] virtual double log_joint(Values x, bool y, Values theta) const = 0;

  /// Returns log q(x) for this query. q need not be normalised.
  [[nodiscard]] virtual double log_q(Values x, Values query) const = 0;

  /// Returns log Z, where Z is the integral of that same q(x) times p(x | theta).
  [[nodiscard]] virtual double log_normaliser(Values theta, Values query) const = 0;

  /// Sets `x` to a draw with density q(x) p(x | theta) / Z, and returns its label.
  virtual bool sample(Values theta, Values query, Draws& draws, std::span<double> x) const = 0;

  /// Returns the query whose q is constant, which is plain random sampling.
  [[nodiscard]] virtual Query passive() const = 0;

  /// Returns the queries to choose from. `resolution`, here and below, is Options::resolution.
  [[nodiscard]] virtual std::vector<Query> candidates(std::int64_t resolution) const = 0;

  // The remaining functions are optional.

  /// Returns "" if the query is valid, as every query is by default. Otherwise returns the last
  /// clause of an error message, which should say what would be valid.
  [[nodiscard]] virtual std::string fault(Values query) const;

  /// Returns the one input that a point query asks for, and an empty list for any other query.
  /// log_q(), log_normaliser() and sample() are never called for a point query.
  [[nodiscard]] virtual std::vector<double> point(Values query) const;

  /// Returns the misclassification costs that apply unless Options::costs is set.
  [[nodiscard]] virtual Costs costs() const;

  /// Sets logs[i] to log_joint() at particle i. This takes most of the running time, so it is worth
  /// overriding with a loop that is faster than the default one.
  virtual void log_joints(Values x, bool y, const Particles& particles,
                          std::span<double> logs) const;

  /// Returns a grid over theta: the centres of its cells, with their volumes as weights. With few
  /// parameters a grid works better than particles. By default there is none.
  [[nodiscard]] virtual Nodes grid(std::int64_t resolution) const;

  /// Splits the grid cell at `centre` if the input x cuts it, so that the likelihood at the centre
  /// does not hold for the whole cell. Returns the centres of the pieces, with their fractions of
  /// the cell as weights, or no nodes if the cell is not cut.
  [[nodiscard]] virtual Nodes split_cell(Values centre, Values x, std::int64_t resolution) const;

  /// Returns whether the grid is wide and fine enough for a posterior with this mean and standard
  /// deviation. Once it is not, the posterior switches to particles. By default it always is.
  [[nodiscard]] virtual bool grid_holds(Values mean, Values sd, std::int64_t resolution) const;

  /// Returns a quadrature rule over the inputs, whose weights include q(x). The points must ascend.
  /// In one dimension a rule works better than sampled inputs. Inputs are sampled if there is no
  /// rule, which is the default, or if the rule misses some of the predicted mass.
  [[nodiscard]] virtual Nodes quadrature(Values query, std::int64_t resolution) const;

  /// Search::kOptimise treats the queries as the image of a unit cube. Returns the cube's
  /// dimension. The default, 0, means that the model does not support that search.
  [[nodiscard]] virtual std::int64_t search_dimensions() const;
  /// Returns the query at a point of that cube.
  [[nodiscard]] virtual Query query_at(Values unit) const;

  /// Maps theta in place to unbounded coordinates, for a Gaussian or mixture posterior, and returns
  /// the log Jacobian, log |d free / d theta|. The default is the identity.
  [[nodiscard]] virtual double unconstrain(std::span<double> theta) const;
  /// Inverts unconstrain(), in place.
  virtual void constrain(std::span<double> free) const;

  /// Returns a shortcut for the posterior that has these weights on some cells of grid(resolution),
  /// or null if the model has none.
  [[nodiscard]] virtual std::unique_ptr<Shortcut> shortcut(const Particles& cells, Values weights,
                                                           std::int64_t resolution,
                                                           const Costs& costs, Risk risk) const;
};

/// The description of a model, for register_model().
struct ModelInfo {
  std::string name;
  std::string help;  ///< A one-line description, which --help prints.
  /// Makes the model, given a value for each parameter. It should throw InputError on a value that
  /// it cannot use.
  std::function<std::unique_ptr<Model>(const Settings&)> make;
  std::vector<Parameter> parameters{};
};

/// Makes a model available by its name. Call it on every rank, before any other use of prospect.
/// Throws InputError if the name is taken or contains a space, comma, colon or '=', or if `make` is
/// empty.
void register_model(ModelInfo info);

/// The options of suggest(). They correspond to the options of the command `prospect density`.
struct Options {
  /// What a query should minimise: the expected risk, or the posterior's expected entropy.
  enum class Criterion { kRisk, kEntropy };
  /// The representation of the posterior over theta. kAuto is the model's grid if it has one, and
  /// otherwise particles.
  enum class Posterior { kAuto, kGrid, kParticles, kGaussian, kMixture };
  /// How the best query is found. kList tries Model::candidates(), and kOptimise searches all
  /// queries.
  enum class Search { kList, kOptimise };

  std::string model;             ///< A registered name, then any parameters: "strata:features=10".
  std::optional<Costs> costs{};  ///< If this is not set, the model's own costs apply.
  Risk risk = Risk::kJoint;
  Criterion criterion = Criterion::kRisk;
  Posterior posterior = Posterior::kAuto;
  Search search = Search::kList;
  bool plug_in = false;           ///< Whether to predict outcomes from the posterior's mode alone.
  bool plain = false;             ///< Whether to ignore the model's Shortcut.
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
  double gain = 0;  ///< The current risk minus `risk`.
  /// The posterior's expected entropy, in nats. It is set only under Criterion::kEntropy.
  std::optional<double> entropy{};
};

/// Returns the best query to make after these records. It works on `threads` threads of this
/// process, or on every core if that is 0. Throws InputError if an option is not valid, or if a
/// record is malformed, outside its own query or impossible under the model.
Suggestion suggest(const std::vector<Record>& records, const Options& options, int threads = 0);

}  // namespace prospect::density
