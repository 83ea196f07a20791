// The Learner, prospect's main class. It holds the labels so far, fits a model to them, and chooses
// what to label next.
//
//   prospect::Learner learner({prospect::PoolSpace{{features, columns}}});
//   for (int step = 0; step < 50; ++step) {
//     const prospect::Query query = learner.ask().at(0).query;
//     learner.tell(query, my_oracle(query.rows[0]));
//   }
//   const prospect::Model model = learner.model();
//
// docs/library.md goes through batches, many classes, boxes, pairs and streams.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "prospect/error.hpp"
#include "prospect/model.hpp"
#include "prospect/options.hpp"
#include "prospect/problem.hpp"
#include "prospect/runtime.hpp"

namespace prospect {

struct FitRecord;

/// Something that can be labelled: one row of a pool, two rows of a pair space, or a point of a box
/// or of a stream. Rows are numbered from 0.
struct Query {
  /// The row or the two rows. A query from Learner::offer() holds the row's position in the stream.
  std::vector<std::int64_t> rows{};
  std::vector<double> point{};  ///< The point's features, in the caller's units.

  static Query row(std::int64_t row) { return {{row}}; }
  static Query pair(std::int64_t first, std::int64_t second) { return {{first, second}}; }
  static Query at(std::vector<double> point) { return {{}, std::move(point)}; }

  bool operator==(const Query&) const = default;
};

/// A query with its label.
struct Answer {
  Query query;
  std::int64_t label = 0;  ///< The class. For a pair, 1 means that the first item is preferred.
  /// The measured number, if the problem has Numbers. The Learner then derives `label` from it.
  std::optional<double> value{};
};

/// A query that the strategy has scored.
struct Pick {
  Query query;
  double score = 0;  ///< The strategy's score for the query. Higher is better.
  /// The current probability of class 1. With more than two classes, it is the probability of the
  /// class that the model would decide on.
  double p = 0;
  std::vector<double> probabilities{};  ///< The current probability of each class.
  /// The risk (the mean loss at a target) that the strategy expects to remain once this query is
  /// labelled. Only "expected-cost" sets it, and not under GoalKind::kFind.
  std::optional<double> risk{};
  /// The predicted answer, without its noise. It is set only if the problem has Numbers.
  std::optional<double> value{};
  std::optional<double> value_sd{};  ///< The posterior standard deviation of `value`.
};

/// An estimate of the fraction of the targets that are positive, such as a probability of failure.
struct Share {
  double value = 0;  ///< The weighted fraction of the targets that the model calls positive.
  /// `low` and `high` bound a 95% credible interval for the targets' true fraction. The interval
  /// covers the model's uncertainty, but not `sample_error`.
  double low = 0;
  double high = 0;
  /// The standard error that `value` has because the targets are themselves a random sample.
  double sample_error = 0;
};

/// How far a search for positives has come.
struct Recall {
  std::int64_t found = 0;  ///< The number of rows that are labelled positive.
  /// A lower bound on the fraction of all positives that have been found, at the requested
  /// confidence.
  double established = 0;
};

/// What the model expects of one label, whichever strategy chose the query.
struct Appraisal {
  std::vector<double> probabilities{};  ///< The current probability of each class.
  std::int64_t decision = 0;            ///< The class of least expected cost.
  double saving = 0;                    ///< How far the label is expected to lower the risk.
};

/// An item's place in the order of preference.
struct Standing {
  std::int64_t row = 0;
  double utility = 0;  ///< The posterior mean of the item's utility.
  /// The posterior standard deviation of u - mean(u), where u is the item's utility and the mean is
  /// over all items. The mean is subtracted because comparisons cannot reveal it.
  double sd = 0;
  /// `best_rank` and `worst_rank` bound a 90% credible interval for the item's rank. The most
  /// preferred item has rank 1.
  std::int64_t best_rank = 0;
  std::int64_t worst_rank = 0;
};

/// A Learner's state at one moment. It includes neither the problem nor the options.
struct Snapshot {
  /// All answers: first those that came with the Problem, then the others in the order told.
  std::vector<Answer> answers{};
  std::vector<Query> pending{};  ///< The queries that await an answer.
  std::vector<Query> skipped{};  ///< The queries that were given up on.
  /// An opaque record of the fitted model and of the position in a stream. If it is null, the model
  /// is fitted again after restore(), so the lists are all that a caller must store to continue in
  /// another process. A stream's position is then lost.
  std::shared_ptr<const FitRecord> fit{};
  std::vector<Query> crashed{};  ///< The skipped queries on which the oracle crashed.
};

/// One learning problem, with its answers so far and the model that is fitted to them. A query is
/// pending from when ask() or offer() returns it until it is answered or skipped.
///
/// Bad input throws InputError, and a cancelled call throws Cancelled. A member function that
/// throws leaves the Learner unchanged. The results do not depend on the Runtime.
///
/// Use a Learner on one thread at a time. That includes its const functions, which may fit the
/// model and cache it. A copy is cheap, because it shares the pool, and is independent of the
/// original, so use one to try out an answer.
class Learner {
 public:
  /// Checks and scales the problem. The first fit is deferred until a call needs the model.
  explicit Learner(Problem problem, const Options& options = {}, Runtime runtime = {});
  Learner(const Learner& other);
  Learner(Learner&& other) noexcept;
  Learner& operator=(Learner other) noexcept;
  ~Learner();

  // Asking.

  /// Chooses `count` queries, by default Options::batch, and makes them pending. Each choice allows
  /// for the answers that the pending queries and the earlier picks will bring. Returns fewer, or
  /// none, if the space runs out of queries. For a stream, use offer() instead.
  std::vector<Pick> ask(std::optional<std::int64_t> count = {});

  /// Scores every row that is not labelled, pending, skipped or excluded, and returns those rows
  /// best first. Nothing becomes pending, and unlike ask() it keeps the rows that are likely to
  /// crash. The space must be a pool.
  [[nodiscard]] std::vector<Pick> rank() const;

  /// Like rank(), but scores only the rows that are among `rows`.
  [[nodiscard]] std::vector<Pick> rank(std::span<const std::int64_t> rows) const;

  /// Decides whether the next row of a stream, which is the first of `rows`, is worth a label. If
  /// so, returns it and makes it pending; pass the returned query to tell() as it is.
  ///
  /// A call consumes only that one row. Any further rows are those that will be offered next:
  /// giving them is faster, and changes no decision. If `verdict` is set, it accepts or rejects the
  /// row whatever its score, as a caller may need to once the budget is spent.
  std::optional<Pick> offer(const Features& rows, std::optional<bool> verdict = {});

  // Answering.

  /// Adds the answers and refits the model. If any answer is not valid, none is added. A query need
  /// not have been asked for, and may be answered more than once. Once answered, it is neither
  /// pending nor skipped.
  void tell(std::span<const Answer> answers);
  /// Adds one answer, which is a class.
  void tell(const Query& query, std::int64_t label);

  /// Adds one numeric answer, which must be finite. The problem must have Numbers.
  void tell_value(const Query& query, double value);

  /// Skips a query on which the oracle crashed. In a pool or a box, ask() then also avoids similar
  /// queries, unless the hyperparameters are fixed or the strategy does not use the model.
  void tell_crash(const Query& query);

  /// Gives up on a query: it is no longer pending, and is not asked for again.
  void skip(const Query& query);

  /// Removes the last answer, and puts its query at the front of the pending ones. The model is
  /// then fitted from scratch. Throws InputError if there is no answer.
  void undo();

  /// Replaces the pending queries, for a caller that keeps track of them itself.
  void set_pending(std::vector<Query> queries);
  /// Replaces the skipped queries.
  void set_skipped(std::vector<Query> queries);
  /// Replaces the queries on which the oracle crashed. They should be among the skipped ones.
  void set_crashed(std::vector<Query> queries);

  /// Adds a class that has no label yet, and returns its number. Throws InputError if the problem
  /// has pairs or Numbers, or unless every wrong decision costs 1.
  std::int64_t add_class();

  // The state.

  [[nodiscard]] const std::vector<Answer>& answers() const;
  [[nodiscard]] const std::vector<Query>& pending() const;
  [[nodiscard]] const std::vector<Query>& skipped() const;

  /// Returns the number of rows that offer() has consumed, which is 0 unless the space is a stream.
  [[nodiscard]] std::int64_t seen() const;

  /// Returns the current state, for restore(). Fits the model first if that has been deferred.
  [[nodiscard]] Snapshot snapshot() const;

  /// Replaces the state by a snapshot from a Learner with the same problem and options. If the
  /// snapshot has its `fit`, later results equal that Learner's to the last bit.
  void restore(Snapshot snapshot);

  // What has been learned.

  /// Returns the model that is fitted to the answers so far. Later answers do not change it.
  [[nodiscard]] Model model() const;

  /// Predicts the rows of the space itself: the pool, the sample or the items.
  [[nodiscard]] Predictions predict() const;

  /// Returns the loss that the model expects at a target, averaged over the targets. The loss is
  /// the cost of the best decision under GoalKind::kClassify, and the squared error under kRegress.
  /// Under kFind the result is the expected fraction of the targets that are positive.
  [[nodiscard]] double risk() const;
  /// Returns the number of targets over which risk() averages.
  [[nodiscard]] std::int64_t targets() const;

  /// Estimates the fraction of the targets that are positive. For a pool without Problem::targets,
  /// it is the fraction of all its rows, labelled or not. The problem must have Numbers with a
  /// threshold.
  [[nodiscard]] Share share() const;

  /// Returns the recall among the rows of a pool that are not excluded. `confidence` must be at
  /// least 0.5 and below 1.
  ///
  /// The bound does not rely on the model. It uses the order in which the answers were told, and
  /// assumes that the chosen rows are positive at least as often as random ones. Problem::labels
  /// count as found, but as they have no order, they give no evidence on what is left.
  [[nodiscard]] Recall recall(double confidence = 0.95) const;

  /// Returns whether the answers say enough for risk() or share() to justify stopping:
  ///
  ///   kClassify: two classes are labelled and, if the problem has only two, the model calls some
  ///              target positive. With Numbers there must also be at least 20 answers.
  ///   kRegress:  there are at least 20 answers.
  ///   kFind:     the sought class and another one are labelled.
  [[nodiscard]] bool risk_is_informed() const;

  /// Returns whether ask() is exploring for another class, by choosing the row farthest from the
  /// labelled ones instead of the best score. The "expected-cost" strategy does so while there are
  /// three or more labels and all agree, if the hyperparameters are learned. Under GoalKind::kFind
  /// it does so until it has a positive. It never does for pairs or Numbers.
  [[nodiscard]] bool seeks_second_class() const;

  /// Returns what the model expects of this query's label. Pending queries are ignored.
  [[nodiscard]] Appraisal appraise(const Query& query) const;

  /// Returns every item, the most preferred first. The space must be a PairSpace.
  [[nodiscard]] std::vector<Standing> standings() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace prospect
