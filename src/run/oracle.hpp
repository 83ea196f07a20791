// Where a run's labels come from.
#pragma once

#include <optional>
#include <utility>

#include "run/history.hpp"

namespace prospect {

struct Question {
  Query query;
  std::string name;                      ///< A few letters and digits, to name its calls by.
  std::string input{};                   ///< For a command: a header and a line of CSV,
  std::vector<std::string> variables{};  ///< and "NAME=value" for its environment.
  std::string shown_class{};             ///< For a person: a class,
  double p = Entry::kUnknown;            ///< its present probability,
  double risk = Entry::kUnknown;         ///< the present mean expected cost,
  double saving = Entry::kUnknown;       ///< and how far the label is expected to lower that.
  Index step = 0;                        ///< The number that its label would have, from 1.
  bool can_undo = false;
};

struct Reply {
  enum class Kind {
    kLabel,
    kFailure,  ///< The call may be tried again.
    kSkip,     ///< This query cannot be answered.
    kUndo,     ///< Take back the last answer.
    kQuit,
  };

  Kind kind;
  std::string text{};    ///< The answer, or why the call failed.
  std::string errors{};  ///< The end of a command's error output.
  std::string call{};
  double seconds = Entry::kUnknown;
  bool disk_full = false;  ///< The call ran out of space, so a failure is not the query's fault.

  void fields(auto& archive) { archive(kind, text, errors, call, seconds, disk_full); }
};

class Oracle {
 public:
  virtual ~Oracle() = default;

  /// How many calls may be open at once.
  [[nodiscard]] virtual Index capacity() const { return 1; }

  /// Whether an answer can be had again for nothing, and so need not be saved at once.
  [[nodiscard]] virtual bool free() const { return false; }

  /// A name for a new call. The run saves it before the call starts.
  virtual std::string reserve(const Question& question) { return question.name; }

  virtual void ask(const std::string& call, const Question& question) = 0;

  /// Waits until some open calls have ended. Throws Cancelled.
  virtual std::vector<Reply> answers() = 0;

  /// The answer to a call of an earlier start, if it came but was never recorded.
  virtual std::optional<Reply> recover(const std::string& /*call*/) { return {}; }
};

/// One that answers each question as it is asked.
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
