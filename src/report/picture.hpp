// A Picture is what a report draws of a run on two features. It is kept in the checkpoint, in the
// user's units.
#pragma once

#include "report/contour.hpp"
#include "store/store.hpp"
#include "table/inputs.hpp"

namespace prospect {

struct Picture {
  // Every label rewrites the checkpoint, so its picture must stay small.
  static constexpr Index kMostPoints = 600;
  static constexpr Index kMostFrames = 50;

  enum Boundary { kPresent, kIfNegative, kIfPositive, kBoundaries };

  struct Mark {
    Point at;
    Index value;  ///< The label's class.
  };

  /// A Frame is the moment at which a batch was chosen.
  struct Frame {
    Index step = 0;              ///< The number of the batch's first query, from 1.
    Index labels = 0;            ///< How many of `marks` were known.
    std::vector<double> scores;  ///< Each point's score, or NaN if it was no candidate.
    std::vector<Point> queries;
    /// These are the decision boundary at that moment and, with two classes, the boundary after
    /// each answer to the first query.
    std::array<std::vector<Polyline>, kBoundaries> boundaries;
    Index row = -1;  ///< The row of the first query, or -1 if the file does not record it.
  };

  Texts axes;  ///< The two features' names.
  /// The corners of the box that is drawn.
  Point least{};
  Point most{};
  Rows rows;  ///< The rows that are shown, ascending: all of the pool, or kMostPoints of it.
  std::vector<Point> points;  ///< Those rows' features.
  std::vector<Mark> marks;    ///< The labels, in the order in which they became known.
  std::vector<Frame> frames;

  /// Returns the picture of a table of two features, as yet with no frame.
  static Picture of(const Table& table);

  /// Records the choice of `batch` as step `number`, unless there are kMostFrames already.
  void add_frame(const Table& table, Learner learner, Index number, const Rows& batch);

  /// These write and read the group /picture. load() returns nothing if the file has none.
  void store(Document& document) const;
  static std::optional<Picture> load(const Document& document);
};

/// Returns the lines where the decision changes over a square grid of `side` x `side` rows, in grid
/// coordinates.
std::vector<Polyline> decision_boundary(const Predictions& on_grid, const CostMatrix& costs,
                                        Index side);

}  // namespace prospect
