// The parts that a box and a stream share, as the queries of both are points.
#pragma once

#include "space/space.hpp"

namespace prospect {

/// Scales the queries' points, which have `columns` features, and appends them to the state's pool.
/// Returns their rows.
Rows append_points(const std::vector<Query>& queries, Index columns, PoolState& state);

/// A space in which a query is a point, which becomes a new row of the state.
class PointSpace : public Space {
 public:
  explicit PointSpace(Index columns) : columns_(columns) {}

  [[nodiscard]] Answer checked(Answer answer) const override;

  Rows place(const std::vector<Query>& queries, PoolState& state) const override {
    return append_points(queries, columns_, state);
  }

 private:
  Index columns_;
};

}  // namespace prospect
