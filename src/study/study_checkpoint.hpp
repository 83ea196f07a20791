// The file of a study of any kind is resumed, saved now and then, and merged in the same way.
#pragma once

#include "parallel/dispatcher.hpp"
#include "store/checkpoint.hpp"

namespace prospect {

/// These options say which runs to make, and where to keep them.
struct Runs {
  Index count = 20;
  Index part = 0;  ///< Run r is made only if r modulo `parts` is this.
  Index parts = 1;
  std::optional<std::string> checkpoint;
};

/// Under curves/ and top/ a study's file has matrices with a row for each run, which is NaN until
/// that run is made. A resumed file keeps its format version and all that the job does not replace.
class StudyCheckpoint {
 public:
  /// Throws InputError if the file is of another study, or has more runs.
  StudyCheckpoint(const Runs& runs, FileKind kind, const Identity& identity, int ranks);

  [[nodiscard]] bool resumed() const { return checkpoint_ && checkpoint_->stored(); }
  Document& document() { return document_; }

  /// Runs the job's tasks, and gives each result to `take`. About once a second, and however it
  /// ends, `store` brings the document up to date and it is saved.
  template <class Job, class Take>
  void fill(Dispatcher& dispatcher, Job job, Index tasks, Take take,
            const std::function<void()>& store) {
    save(store);
    if (tasks > 0) dispatcher.report_progress(Job::kName, 0, tasks);
    try {
      dispatcher.each(std::move(job), tasks, [&](Index task, const auto& result) {
        take(task, result);
        if (wall_seconds() - saved_ > 1) save(store);
      });
    } catch (...) {
      save(store);
      throw;
    }
    save(store);
  }

  /// Calls `store` and saves the document. It does neither if the study has no checkpoint.
  void save(const std::function<void()>& store);

 private:
  std::optional<Checkpoint> checkpoint_;
  Document document_;
  double saved_ = 0;  ///< The time of the latest save, from wall_seconds().
};

struct RunCount {
  Index made;  ///< The runs that are complete.
  Index runs;  ///< All the runs that the file has room for.
};

/// Counts a study's runs. A run is made once each strategy has a cost for it.
RunCount count_runs(const Document& study);

/// Adds the runs of the parts to the file at `path`, which need not exist. Throws InputError unless
/// all are of one study.
RunCount merge_studies(const std::vector<std::string>& parts, const std::string& path);

}  // namespace prospect
