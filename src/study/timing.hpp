// A Timing is one query, timed phase by phase on every rank. A scaling study is a list of these.
#pragma once

#include "parallel/dispatcher.hpp"
#include "store/store.hpp"
#include "table/inputs.hpp"

namespace prospect {

struct Timing {
  /// The first three phases are the whole query, and the two parts that the master does alone. Each
  /// further phase is one kind of dispatched job.
  static constexpr std::string_view kQuery = "query";
  static constexpr std::string_view kFitting = "fitting";
  static constexpr std::string_view kChoosing = "choosing";

  std::string problem;  ///< A description of the table, the labels, the model and the strategy.
  Index rows = 0;
  bool weak = false;             ///< It is set if the rows were scaled with the cores.
  Index components = 0;          ///< The number of covariances in the fitted model.
  Index picked = 0;              ///< The first row that was chosen.
  double score = 0;              ///< That row's score.
  std::vector<RankUsage> ranks;  ///< All have the same phases, with kQuery first.

  [[nodiscard]] Index cores() const;
  [[nodiscard]] double seconds(Index phase = 0) const { return ranks[0].usage[phase].wall; }

  /// Returns the seconds that a rank's threads were idle in a phase, summed over the threads.
  [[nodiscard]] double idle(Index rank, Index phase = 0) const;
};

/// Fits, predicts and chooses a batch `repeats` times, and returns the timing of median length.
Timing time_query(Inputs inputs, Index repeats, Dispatcher& dispatcher);

/// These write and read the groups /timings/I of a document of the kind "scaling".
void append_timing(const Timing& timing, Document& document);
std::vector<Timing> load_timings(const Document& document);

}  // namespace prospect
