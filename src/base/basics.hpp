// The basic types, and the functions on lists of rows. None of them needs linear algebra.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace prospect {

using Index = std::int64_t;
/// A list of row numbers, or of other indices.
using Rows = std::vector<Index>;

/// Receives remarks meant for the user. The library itself never prints.
using Notes = std::function<void(const std::string&)>;

/// An immutable value. In a job's context it crosses the network once, however often it is used.
template <class T>
using Shared = std::shared_ptr<const T>;

/// Moves or copies a value into a Shared.
template <class T>
Shared<std::decay_t<T>> share(T&& value) {
  return std::make_shared<const std::decay_t<T>>(std::forward<T>(value));
}

/// Returns count / size, rounded up.
constexpr Index divide_up(Index count, Index size) { return (count + size - 1) / size; }

/// Returns first, first + 1, ..., first + count - 1.
inline Rows consecutive(Index count, Index first = 0) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

/// Returns `rows` less those in `removed`. `rows` must ascend; `removed` may be in any order.
inline Rows without(Rows rows, Rows removed) {
  if (removed.empty()) return rows;
  std::ranges::sort(removed);
  auto next = removed.begin();
  std::erase_if(rows, [&](Index row) {
    while (next != removed.end() && *next < row) ++next;
    return next != removed.end() && *next == row;
  });
  return rows;
}

/// Returns each row of either list once, in ascending order. Neither list need be sorted.
inline Rows united(Rows rows, const Rows& more) {
  rows.insert(rows.end(), more.begin(), more.end());
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

}  // namespace prospect
