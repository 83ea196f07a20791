#include "space/points.hpp"

#include "model/features.hpp"

namespace prospect {

Answer PointSpace::checked(Answer answer) const {
  const std::vector<double>& point = answer.query.point;
  if (point.empty()) throw InputError("a query of this space is a point; make it with Query::at()");
  prospect::checked({point, std::ssize(point)}, "a query's point", columns_);
  return answer;
}

}  // namespace prospect
