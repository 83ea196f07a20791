#pragma once

#include "space/space.hpp"

namespace prospect {

/// What a box and a stream have in common: a query is a point, and becomes a new row of the state.
class PointSpace : public Space {
 public:
  explicit PointSpace(Index columns) : columns_(columns) {}

  [[nodiscard]] Answer checked(Answer answer) const override;

  Rows place(const std::vector<Query>& queries, PoolState& state) const override {
    return state.append(state.scaling->apply(points_of(queries, columns_)));
  }

 private:
  Index columns_;
};

}  // namespace prospect
