// In this kind of run, the queries are rows that pass by once. A query has the row's number and its
// features.
#pragma once

#include <map>

#include "run/learner_experiment.hpp"
#include "run/stream_numbering.hpp"
#include "run/verdicts.hpp"
#include "table/stream_reader.hpp"

namespace prospect {

/// Returns the Learner of a stream at that pace, whose sample is the inputs' table. It takes their
/// features.
Learner take_stream_learner(Inputs& inputs, StreamSpace pace, const Runtime& runtime);

/// Returns the options that set the pace.
Identity identify(const StreamSpace& pace);

/// A StreamExperiment is also the oracle for labels that come in the stream, on a row or on a later
/// line.
class StreamExperiment : public LearnerExperiment, public Oracle {
 public:
  /// Each row's verdict is written as soon as a kill could neither reuse its number nor, if it is
  /// accepted, forget the row. The reader and the sink must outlive the experiment.
  StreamExperiment(Inputs& inputs, StreamReader& reader, const StreamSpace& pace,
                   VerdictSink& verdicts, const AnswerOptions& options, const Runtime& runtime);

  [[nodiscard]] FileKind kind() const override { return FileKind::kStream; }
  [[nodiscard]] Identity identity() const override;

  /// If an input begins with the same row as an earlier one, it is a replay, and the rows that were
  /// decided get their verdicts again. Any other input goes on after the last row decided.
  void restore(const Document& stored, const History& history, Index learned) override;
  void store(Document& document, bool last) override;
  void saved() override;
  void set_saver(const std::function<void()>& save) override { save_ = save; }

  /// Reads on until a row is accepted. The batch is empty if an answer or the end comes first.
  std::vector<Entry> choose(const History& history) override;
  Question pose(const Entry& entry) override;
  void learn(Entry& entry) override;

  /// Reads the rest of the stream, and rejects each row that is still undecided.
  void finish() override;

  [[nodiscard]] Index capacity() const override { return pace_.budget; }
  void ask(const std::string& call, const Question& question) override;
  std::vector<Reply> answers() override;

 private:
  /// Held is what is kept of an accepted row until its label is learned.
  struct Held {
    std::string text;   ///< The header and the row, for an oracle command.
    std::string label;  ///< The label that came on the row, if any.
  };

  /// Waits for the next line, and returns false at the end. If a signal or a faulty line ends the
  /// input, the run is saved before that is thrown.
  bool has_next();

  /// Saves the run, and reserves the numbers of the rows to come.
  void save_and_reserve();

  /// Deals with the next line, and returns its entry if it is a row that is accepted.
  std::optional<Entry> advance(bool may_accept);

  /// Answers the row's open call with the line's label. A faulty label is noted, and the call stays
  /// open.
  void take_label(Index row, const StreamLine& line);

  /// Returns the position of the next row, which lies before Learner::seen() if its input is a
  /// replay.
  Index position_of(const StreamLine& line);

  /// Throws InputError if a replayed row is known to differ from the earlier one at that position.
  void check_repeat(Index position, const StreamLine& line) const;

  /// Throws InputError, naming the line, if it has a label that cannot be understood.
  void check_label(const StreamLine& line) const;

  /// Offers a new row to the learner, and returns its entry if it is accepted.
  std::optional<Entry> consider(const StreamLine& next, bool may_accept);

  /// Returns the features of the rows that have been read ahead, up to the first late label.
  Matrix rows_ahead();

  [[nodiscard]] bool is_sound(const Query& query) const override;

  StreamReader& reader_;
  StreamSpace pace_;  ///< The stream's rate or length, and its budget, without the sample.
  VerdictSink& verdicts_;
  Shared<FitRecord> stored_;  ///< A replay must match the latest rows of this stored fit.
  Index columns_;
  StreamNumbering numbering_;
  std::function<void()> save_;
  std::optional<Verdict> unsaved_;  ///< This verdict is written after the next save.
  bool reserving_ = false;          ///< It is set while a save reserves numbers.

  bool opened_ = false;        ///< It is set once the sink has been opened.
  std::optional<Index> next_;  ///< The next row's position, once a row has come.
  bool repeats_ = false;       ///< It is set if the latest row had been decided before.
  std::map<Index, std::vector<double>> accepted_;  ///< The accepted rows' features, by number.
  std::map<Index, Held> held_;                     ///< The accepted rows that are not yet learned.
  std::map<Index, std::string> calls_;             ///< The open calls' names, by row number.
  std::vector<Reply> ready_;  ///< The replies that answers() has yet to return.
};

}  // namespace prospect
