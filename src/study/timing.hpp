// One query, timed phase by phase on every rank. A scaling study is a list of these.
#pragma once

#include "parallel/dispatcher.hpp"
#include "store/store.hpp"
#include "table/inputs.hpp"

namespace prospect {

struct Timing {
  /// The phases that are no dispatch: the whole, and the two parts that the master does alone.
  static constexpr std::string_view kQuery = "query";
  static constexpr std::string_view kFitting = "fitting";
  static constexpr std::string_view kChoosing = "choosing";

  std::string problem;  ///< The table's name, the labels, the model and the strategy.
  Index rows = 0;
  bool weak = false;  ///< Whether the rows were scaled with the cores.
  Index components = 0;
  Index picked = 0;
  double score = 0;
  std::vector<RankUsage> ranks;  ///< All with the same phases, kQuery first.

  [[nodiscard]] Index cores() const;
  [[nodiscard]] double seconds(Index phase = 0) const { return ranks[0].usage[phase].wall; }

  /// The time that a rank's threads, summed, spent on nothing of use in a phase.
  [[nodiscard]] double idle(Index rank, Index phase = 0) const;
};

/// Fits, predicts and chooses a batch `repeats` times, and keeps the one of median time.
Timing time_query(Inputs inputs, Index repeats, Dispatcher& dispatcher);

/// As groups /timings/I of a document of the kind "scaling".
void append_timing(const Timing& timing, Document& document);
std::vector<Timing> load_timings(const Document& document);

}  // namespace prospect
