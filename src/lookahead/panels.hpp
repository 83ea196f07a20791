// The panels that a rank's tiles read, made where they are needed.
#pragma once

#include <mutex>

#include "lookahead/lookahead.hpp"
#include "lookahead/series.hpp"

namespace prospect {

/// One panel of rows, ready for a pair kernel. S is RowTerms or Series, as in Tile.
template <class S>
struct Prepared {
  std::vector<Panel<typename S::Number>> panels;  ///< One panel for each component.
  S terms;
};

/// Keeps the last few panels of one set, so its memory does not grow with the pool. Any thread may
/// call get().
template <class S>
class PanelCache {
 public:
  static constexpr Index kMostKept = 64;

  /// Serves the problem's rows in that role, and keeps `kept` panels. A Series in the whitened form
  /// is a bound, and so includes the errors of rounding.
  PanelCache(const Lookahead& problem, Role role, Form form, Index kept)
      : problem_(problem), role_(role), form_(form), slots_(kept) {}

  /// Returns panel number `index`. Without `keep` it is made afresh, and displaces no other.
  Shared<Prepared<S>> get(Index index, bool keep = true) const;

 private:
  struct Slot {
    std::mutex mutex;
    Index index = -1;
    Shared<Prepared<S>> panel;
  };

  [[nodiscard]] Prepared<S> prepare(Index index) const;

  const Lookahead& problem_;
  Role role_;
  Form form_;
  mutable std::vector<Slot> slots_;
};

}  // namespace prospect
