#include "model/repeats.hpp"

#include <string_view>
#include <unordered_set>

namespace prospect {

std::vector<std::size_t> row_keys(const MatrixView& rows) {
  std::vector<std::size_t> keys;
  std::vector<float> single(rows.cols());
  for (const auto& row : rows.rowwise()) {
    // Adding 0 turns -0 into 0.
    std::ranges::transform(row, single.begin(), [](double x) {
      return static_cast<float>(std::clamp(x, -1e38, 1e38)) + 0.0F;
    });
    keys.push_back(std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(single.data()), single.size() * sizeof(float)}));
  }
  return keys;
}

double repeat_rate(const std::vector<std::size_t>& pool, const Rows& fitted) {
  const Rows distinct = united(fitted, {});
  std::unordered_multiset<std::size_t> keys;
  for (const Index row : distinct) keys.insert(pool[row]);
  double repeats = 0;
  for (Index row = 0; row < std::ssize(pool); ++row)
    repeats +=
        keys.count(pool[row]) > (std::ranges::binary_search(distinct, row) ? 1U : 0U) ? 1 : 0;
  return repeats / static_cast<double>(pool.size());
}

Rows repeated_rows(const MatrixView& rows, const MatrixView& fitted) {
  const std::vector<std::size_t> known = row_keys(fitted);
  const std::unordered_set<std::size_t> among(known.begin(), known.end());
  const std::vector<std::size_t> keys = row_keys(rows);
  Rows repeated = consecutive(rows.rows());
  std::erase_if(repeated, [&](Index row) { return !among.contains(keys[row]); });
  return repeated;
}

}  // namespace prospect
