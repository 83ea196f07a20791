#include "space/points.hpp"

#include "model/features.hpp"

namespace prospect {

Rows append_points(const std::vector<Query>& queries, Index columns, PoolState& state) {
  Matrix points(queries.size(), columns);
  for (Index i = 0; i < points.rows(); ++i) std::ranges::copy(queries[i].point, &points(i, 0));
  return state.append(state.scaling->apply(points));
}

Answer PointSpace::checked(Answer answer) const {
  const std::vector<double>& point = answer.query.point;
  if (point.empty()) throw InputError("a query of this space is a point; make it with Query::at()");
  prospect::checked({point, std::ssize(point)}, "a query's point", columns_);
  return answer;
}

}  // namespace prospect
