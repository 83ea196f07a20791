// An oracle is where a run's labels come from.
#pragma once

#include <optional>
#include <utility>

#include "run/history.hpp"

namespace prospect {

/// A Question is a query with all that a command or a person needs in order to answer it.
struct Question {
  Query query;
  std::string name;                      ///< The stem of its calls' names, such as "row-7".
  std::string input{};                   ///< The CSV, with a header, that a command reads.
  std::vector<std::string> variables{};  ///< "NAME=value" for a command's environment.
  std::string shown_class{};             ///< The class whose probability a person is shown.
  double p = Entry::kUnknown;            ///< The present probability of `shown_class`.
  double risk = Entry::kUnknown;         ///< The present mean expected cost.
  double saving = Entry::kUnknown;       ///< The fall in risk that the label should bring.
  Index step = 0;                        ///< The number that its label would have, from 1.
  bool can_undo = false;
  std::optional<Recall> recall{};  ///< A person who searches for positives is shown this.
};

/// A Reply is the outcome of one call of an oracle.
struct Reply {
  enum class Kind {
    kLabel,
    kFailure,  ///< The call may be tried again.
    kSkip,     ///< This query cannot be answered.
    kUndo,     ///< The last answer is to be taken back.
    kQuit,
  };

  Kind kind;
  std::string text{};    ///< The answer, or why the call failed.
  std::string errors{};  ///< The end of a command's error output.
  std::string call{};    ///< The name that Oracle::reserve() gave the call.
  double seconds = Entry::kUnknown;
  bool disk_full = false;  ///< If set, the call ran out of space, and its query is not to blame.

  void fields(auto& archive) { archive(kind, text, errors, call, seconds, disk_full); }
};

/// An Oracle answers questions through named calls, of which several may be open at once.
class Oracle {
 public:
  virtual ~Oracle() = default;

  /// Returns how many calls may be open at once.
  [[nodiscard]] virtual Index capacity() const { return 1; }

  /// Returns whether an answer can be had again for nothing, and so need not be saved at once.
  [[nodiscard]] virtual bool free() const { return false; }

  /// Returns a name for a new call. The run saves it before the call starts.
  virtual std::string reserve(const Question& question) { return question.name; }

  /// Starts the call of that name. Its reply comes from answers().
  virtual void ask(const std::string& call, const Question& question) = 0;

  /// Waits until some open calls have ended, and returns their replies. Throws Cancelled.
  virtual std::vector<Reply> answers() = 0;

  /// Returns the answer to a call of an earlier start, if it came but was never recorded.
  virtual std::optional<Reply> recover(const std::string& /*call*/) { return {}; }
};

/// A DirectOracle answers each question as it is asked.
class DirectOracle : public Oracle {
 public:
  DirectOracle(std::function<Reply(const Question&)> answer, bool is_free)
      : answer_(std::move(answer)), free_(is_free) {}

  [[nodiscard]] bool free() const override { return free_; }
  void ask(const std::string& call, const Question& question) override {
    ready_.emplace_back(answer_(question)).call = call;
  }
  std::vector<Reply> answers() override { return std::exchange(ready_, {}); }

 private:
  std::function<Reply(const Question&)> answer_;
  bool free_;
  std::vector<Reply> ready_;
};

}  // namespace prospect
