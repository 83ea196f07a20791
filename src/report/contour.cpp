#include "report/contour.hpp"

#include <compare>
#include <map>
#include <tuple>

namespace prospect {
namespace {

/// An Edge of the grid leads from (row, column) one step down, or else one step across.
struct Edge {
  Index row;
  Index column;
  bool down;

  bool operator==(const Edge&) const = default;
  bool operator<(const Edge& other) const {
    return std::tie(row, column, down) < std::tie(other.row, other.column, other.down);
  }
};

std::pair<double, double> ends(const Matrix& field, const Edge& edge) {
  return {field(edge.row, edge.column),
          edge.down ? field(edge.row + 1, edge.column) : field(edge.row, edge.column + 1)};
}

/// Returns the point of the edge at which the field is zero, by linear interpolation.
Point crossing(const Matrix& field, const Edge& edge) {
  const auto [from, to] = ends(field, edge);
  Point point = {static_cast<double>(edge.row), static_cast<double>(edge.column)};
  point[edge.down ? 0 : 1] += from / (from - to);
  return point;
}

/// Returns each edge that the contour crosses, with the one or two edges that it leads to from
/// there.
std::map<Edge, std::vector<Edge>> link_edges(const Matrix& field) {
  std::map<Edge, std::vector<Edge>> links;
  for (Index i = 0; i + 1 < field.rows(); ++i) {
    for (Index j = 0; j + 1 < field.cols(); ++j) {
      std::vector<Edge> crossed;
      for (const Edge edge :
           {Edge{i, j, false}, {i, j + 1, true}, {i + 1, j, false}, {i, j, true}}) {
        const auto [from, to] = ends(field, edge);
        if ((from >= 0) != (to >= 0)) crossed.push_back(edge);
      }
      for (std::size_t k = 0; k < crossed.size(); ++k) links[crossed[k]].push_back(crossed[k ^ 1U]);
    }
  }
  return links;
}

}  // namespace

std::vector<Polyline> zero_contours(const Matrix& field) {
  auto links = link_edges(field);
  std::vector<Polyline> lines;
  // Open lines are traced first, from their ends. What is left are closed loops.
  for (const std::size_t degree : {1, 2}) {
    for (const auto& [start, onward] : links) {
      if (onward.size() != degree) continue;
      Polyline line = {crossing(field, start)};
      for (Edge at = start; !links[at].empty();) {
        const Edge next = links[at].back();
        links[at].pop_back();
        std::erase(links[next], at);
        line.push_back(crossing(field, at = next));
      }
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

}  // namespace prospect
