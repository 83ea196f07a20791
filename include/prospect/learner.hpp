// The centre of prospect: an object that holds the labels so far, and says what to label next.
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

/// Something that can be labelled. In a pool it is one row, and in a pair space two. In a box it is
/// a point. In a stream it is a point too, and `rows` then holds its number in the stream.
struct Query {
  std::vector<std::int64_t> rows{};
  std::vector<double> point{};  ///< The features, in the caller's units.

  static Query row(std::int64_t row) { return {{row}}; }
  static Query pair(std::int64_t first, std::int64_t second) { return {{first, second}}; }
  static Query at(std::vector<double> point) { return {{}, std::move(point)}; }

  bool operator==(const Query&) const = default;
};

/// A query with its label.
struct Answer {
  Query query;
  std::int64_t label = 0;  ///< The class. For a pair, 1 means that the first item is preferred.
  /// The number that was measured, if the problem has Numbers. The Learner then sets the class.
  std::optional<double> value{};
};

/// A query that the strategy has scored.
struct Pick {
  Query query;
  double score = 0;  ///< Higher is better.
  /// The present probability of the positive class. With many classes it is that of the decision.
  double p = 0;
  std::vector<double> probabilities{};  ///< The present probability of each class.
  /// The mean risk that is expected once this query is labelled. Only the lookahead sets it.
  std::optional<double> risk{};
  /// Where answers are numbers, these are as in Predictions.
  std::optional<double> value{};
  std::optional<double> value_sd{};
};

/// The share of the targets that are positive, such as a probability of failure.
struct Share {
  double value = 0;  ///< The share that the model calls positive.
  /// These bound a 95% interval for the targets' true share. It covers the model's doubt only.
  double low = 0;
  double high = 0;
  /// The standard error that the share has because the targets are themselves a random sample.
  double sample_error = 0;
};

/// How far a search for positives has come.
struct Recall {
  std::int64_t found = 0;  ///< The number of rows that are labelled positive.
  /// They are at least this share of all the positives, at the confidence that was asked for.
  double established = 0;
};

/// What the model expects of one label, whichever strategy chose the query.
struct Appraisal {
  std::vector<double> probabilities{};  ///< The present probability of each class.
  std::int64_t decision = 0;            ///< The class of least expected cost.
  double saving = 0;                    ///< How far the label is expected to lower the risk.
};

/// An item's place in the order of preference.
struct Standing {
  std::int64_t row = 0;
  double utility = 0;  ///< The posterior mean.
  /// The standard deviation of the utility less the items' mean, as no comparison shows that mean.
  double sd = 0;
  /// Ranks count from 1, and the true one lies between these two with a probability of 90%.
  std::int64_t best_rank = 0;
  std::int64_t worst_rank = 0;
};

/// A Learner's state at one moment, without its problem.
struct Snapshot {
  /// They are in the order in which they were told, Problem::labels first.
  std::vector<Answer> answers{};
  std::vector<Query> pending{};
  std::vector<Query> skipped{};
  /// The fit to those answers and the position in a stream. If it is null, restore() fits again,
  /// so the lists are all that a caller needs to keep between processes.
  std::shared_ptr<const FitRecord> fit{};
  std::vector<Query> crashed{};
};

/// One learning problem, with its answers so far and the model that is fitted to them. Every member
/// function that throws leaves the Learner as it was. Bad input throws InputError, and a cancelled
/// call throws Cancelled. The results do not depend on the Runtime.
///
/// Use a Learner on one thread at a time, its const functions too. A copy is cheap, shares the pool
/// and goes its own way, which makes it the tool for trying something out.
class Learner {
 public:
  /// Checks and scales the problem. The first fit waits until something needs it.
  explicit Learner(Problem problem, const Options& options = {}, Runtime runtime = {});
  Learner(const Learner& other);
  Learner(Learner&& other) noexcept;
  Learner& operator=(Learner other) noexcept;
  ~Learner();

  // Asking.

  /// Chooses `count` queries, by default Options::batch, and makes them pending. Each is chosen in
  /// the knowledge that the earlier ones will be answered. There are fewer if no more are left.
  std::vector<Pick> ask(std::optional<std::int64_t> count = {});

  /// Scores every row that ask() could choose, and returns them best first. Nothing becomes
  /// pending. The space must be a pool.
  [[nodiscard]] std::vector<Pick> rank() const;

  /// Does what rank() does for those among `rows` that ask() could choose.
  [[nodiscard]] std::vector<Pick> rank(std::span<const std::int64_t> rows) const;

  /// Decides whether the first of `rows`, which is the next row of a stream, is worth a label. If
  /// so it is returned and becomes pending. Any further rows are those that will be offered next;
  /// to give them is quicker, and changes no decision. A `verdict` overrules the Learner's own, as
  /// when the budget is spent.
  std::optional<Pick> offer(const Features& rows, std::optional<bool> verdict = {});

  // Answering.

  /// Takes in all of the answers and fits again, or takes in none. A query need not have been asked
  /// for, and may be answered more than once. It is then neither pending nor skipped.
  void tell(std::span<const Answer> answers);
  void tell(const Query& query, std::int64_t label);

  /// Takes in a numeric answer, which must be finite. The problem must have Numbers.
  void tell_value(const Query& query, double value);

  /// Does what skip() does, for a query on which the oracle crashed. In a pool or a box, a learned
  /// model then avoids queries like it.
  void tell_crash(const Query& query);

  /// Gives up on a query: it is no longer pending, and is not asked for again.
  void skip(const Query& query);

  /// Takes back the last answer, whose query becomes the first that is pending. Throws InputError
  /// if there is no answer.
  void undo();

  /// These replace the pending or the skipped queries, for when queries were sent out or given up
  /// on elsewhere.
  void set_pending(std::vector<Query> queries);
  void set_skipped(std::vector<Query> queries);
  /// Replaces the list of those skipped queries on which the oracle crashed.
  void set_crashed(std::vector<Query> queries);

  /// Adds a class that has no label yet, and returns its number. Every wrong decision must cost 1.
  std::int64_t add_class();

  // The state.

  [[nodiscard]] const std::vector<Answer>& answers() const;
  [[nodiscard]] const std::vector<Query>& pending() const;
  [[nodiscard]] const std::vector<Query>& skipped() const;

  /// Returns the number of a stream's rows that have passed, and 0 for any other space.
  [[nodiscard]] std::int64_t seen() const;

  /// Returns the present state, for restore(). It fits the model first if that is still to be done.
  [[nodiscard]] Snapshot snapshot() const;

  /// Takes on a snapshot of a Learner of the same problem and options, and from then on gives that
  /// Learner's results to the last bit.
  void restore(Snapshot snapshot);

  // What has been learned.

  /// Returns the model of the answers so far. Later answers do not change it.
  [[nodiscard]] Model model() const;

  /// Predicts the rows of the space itself: the pool, the sample or the items.
  [[nodiscard]] Predictions predict() const;

  /// Returns the mean cost that the model expects of a decision at a target. If the goal is to
  /// find, it is the share of the unlabelled rows that the model expects to be positive.
  [[nodiscard]] double risk() const;
  /// Returns the number of targets that risk() is the mean over.
  [[nodiscard]] std::int64_t targets() const;

  /// Returns the share of the targets that are positive, or of all rows of a pool that has no other
  /// targets. The problem must have Numbers with a threshold.
  [[nodiscard]] Share share() const;

  /// Returns the recall among the rows of a pool that are not excluded. It rests on the order in
  /// which the answers were told, and on the rows being no poorer in positives than random ones. It
  /// does not rest on the model. Problem::labels count as found, but have no order.
  [[nodiscard]] Recall recall(double confidence = 0.95) const;

  /// Returns whether the labels say enough for risk() or share() to be a reason to stop. They must
  /// include two classes, and of two the model must call some row positive. Numbers must be 20.
  [[nodiscard]] bool risk_is_informed() const;

  /// Returns whether ask() looks for another class among the rows least like the labelled ones, and
  /// not for the best score. The lookahead of a learned model does so while three or more labels
  /// all agree, and a search for positives until it has one.
  [[nodiscard]] bool seeks_second_class() const;

  /// Returns what the model expects of this query's label. It takes no account of pending queries.
  [[nodiscard]] Appraisal appraise(const Query& query) const;

  /// Returns every item, the most preferred first. The space must be one of pairs.
  [[nodiscard]] std::vector<Standing> standings() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace prospect
