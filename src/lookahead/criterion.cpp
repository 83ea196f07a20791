#include "lookahead/criterion.hpp"

#include <algorithm>

#include "numerics/normal.hpp"

namespace prospect {

double Criterion::risk(double p, double not_p) const {
  if (loss == Loss::kBrier) return p * not_p;
  if (loss == Loss::kLog) return entropy_bits(p, not_p);
  return std::min(costs.false_negative * p, costs.false_positive * not_p);
}

double Criterion::unit() const {
  return loss == Loss::kCost ? costs.false_positive + costs.false_negative : 1;
}

double margin(const Costs& costs, double p, double not_p) {
  return (costs.false_negative * p - costs.false_positive * not_p) /
         (costs.false_positive + costs.false_negative);
}

}  // namespace prospect
