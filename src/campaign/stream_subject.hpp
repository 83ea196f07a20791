// A run whose queries are rows that pass by once. A query has the row's number and its features.
#pragma once

#include <map>

#include "campaign/classifier_subject.hpp"
#include "campaign/gate.hpp"
#include "table/arrivals.hpp"

namespace prospect {

/// It is also the oracle for labels that come in the stream: on a row, or on a later line.
class StreamSubject : public ClassifierSubject, public Oracle {
 public:
  static constexpr const char* kKind = "stream";

  /// Is told of every row, as soon as it is decided.
  using Verdicts = std::function<void(Index row, const std::string& id, bool accepted)>;

  StreamSubject(const Inputs& inputs, Arrivals& arrivals, const Pace& pace, Verdicts verdicts,
                const AnswerOptions& options, Dispatcher& dispatcher, const Notes& notes);

  [[nodiscard]] std::string kind() const override { return kKind; }
  [[nodiscard]] Identity identity() const override;
  void start() override;

  /// An input that starts with the same row as an earlier one is taken to be that again, and the
  /// rows that were decided get their verdicts again. Any other goes on from the last row decided.
  void restore(const Document& stored, const History& history, Index learned) override;
  void store(Document& document, bool last) override;

  /// Reads on until a row is accepted. Empty if an answer or the end comes first.
  std::vector<Entry> choose(const History& history) override;
  Question pose(const Entry& entry) override;
  void learn(Entry& entry) override;

  /// Drops the rest of the stream.
  void finish() override;

  [[nodiscard]] Index capacity() const override { return pace_.budget; }
  void ask(const std::string& call, const Question& question) override;
  std::vector<Answer> answers() override;

 private:
  /// What is kept of an accepted row until its label is learned.
  struct Held {
    std::string text;
    std::string label;
  };

  /// Deals with the next line, and accepts it only if there are `waiting` rows to rank it with.
  std::optional<Entry> advance(const std::optional<Matrix>& waiting);
  void take_label(Index row, const Arrival& arrival);
  Index first_number(const Arrival& first);
  void check_repeat(Index row, const Arrival& arrival) const;
  void check_label(const Arrival& arrival) const;
  std::optional<Entry> consider(const Arrival& next, const Matrix& waiting);
  [[nodiscard]] Vector scaled(const Arrival& arrival) const;
  Matrix rows_ahead();

  Arrivals& arrivals_;
  Pace pace_;
  Verdicts verdicts_;
  Notes remarks_;
  Gate gate_;
  Texts first_rows_;           ///< The fingerprint of each input's first row,
  Rows starts_;                ///< and that row's number.
  std::optional<Index> next_;  ///< The number of the next row, once the first has come.
  bool repeats_ = false;       ///< Whether the latest row had been decided before.
  std::map<Index, std::vector<double>> accepted_;  ///< Their features, by row.
  std::map<Index, Held> held_;                     ///< By row.
  std::map<Index, std::string> calls_;             ///< Those that are open, by row.
  std::vector<Answer> ready_;
};

}  // namespace prospect
