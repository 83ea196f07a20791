#include "report/picture.hpp"

#include <cmath>

#include "base/random.hpp"
#include "model/fitted_model.hpp"

namespace prospect {
namespace {

constexpr Index kGridSide = 56;

Point point_of(const Table& table, Index row) {
  return {table.features(row, 0), table.features(row, 1)};
}

/// Converts a point from grid coordinates to the user's units.
Point from_grid(const Picture& picture, Point at) {
  for (const int axis : {0, 1}) {
    at[axis] = std::lerp(picture.least[axis], picture.most[axis], at[axis] / (kGridSide - 1));
  }
  return at;
}

/// Returns the model's decision boundary within the picture's box, in the user's units.
std::vector<Polyline> boundary(const Picture& picture, const Model& model) {
  Matrix grid(kGridSide * kGridSide, 2);
  for (Index i = 0; i < kGridSide; ++i) {
    for (Index j = 0; j < kGridSide; ++j) {
      const Point at = from_grid(picture, {static_cast<double>(i), static_cast<double>(j)});
      grid.row(i * kGridSide + j) << at[0], at[1];
    }
  }
  // Model::predict() would refuse the grid if the features must be bits, so it is bypassed.
  const FittedModel& fitted = model.fitted();
  std::vector<Polyline> lines =
      decision_boundary(fitted.predict(freeze(fitted.scaling->apply(grid)), Dispatcher::in_place()),
                        fitted.costs, kGridSide);
  for (Polyline& line : lines) {
    for (Point& point : line) point = from_grid(picture, point);
  }
  return lines;
}

/// A RowBuilder is a matrix that grows a row at a time.
struct RowBuilder : Array<double> {
  explicit RowBuilder(Index width) : Array<double>{{}, 0, width} {}

  template <class... Number>
  void add(Number... numbers) {
    (values.push_back(static_cast<double>(numbers)), ...);
    ++rows;
  }
};

/// Calls visit(row) for each row of a matrix of that width.
template <class Visit>
void each_row(const Document& document, const layout::Reals& field, Index width, Visit visit) {
  const auto& array = document.matrix(field, width);
  for (Index i = 0; i < array.rows; ++i) visit(array.row(i));
}

}  // namespace

std::vector<Polyline> decision_boundary(const Predictions& on_grid, const CostMatrix& costs,
                                        Index side) {
  std::vector<Polyline> lines;
  for (const Index positive : positives_of(on_grid.classes)) {
    const Matrix lead = Matrix::NullaryExpr(side, side, [&](Index i, Index j) {
      Vector expected = costs.expected(
          Eigen::Map<const Vector>(on_grid.of(i * side + j).data(), on_grid.classes));
      const double own = std::exchange(expected[positive], HUGE_VAL);
      return expected.minCoeff() - own;
    });
    std::ranges::move(zero_contours(lead), std::back_inserter(lines));
  }
  return lines;
}

Picture Picture::of(const Table& table) {
  Picture picture;
  picture.axes = table.feature_names();
  for (const int axis : {0, 1}) {
    const double least = table.features.col(axis).minCoeff();
    const double most = table.features.col(axis).maxCoeff();
    const double border = most > least ? (most - least) / 25 : 1 + std::abs(most);
    picture.least[axis] = least - border;
    picture.most[axis] = most + border;
  }
  picture.rows =
      Rng(stream_seed(0, "picture")).sample(table.rows(), std::min(kMostPoints, table.rows()));
  std::ranges::sort(picture.rows);
  for (const Index row : picture.rows) picture.points.push_back(point_of(table, row));
  return picture;
}

void Picture::add_frame(const Table& table, Learner learner, Index number, const Rows& batch) {
  if (batch.empty() || std::ssize(frames) == kMostFrames) return;
  marks.clear();
  for (const Answer& answer : learner.answers())
    marks.push_back({point_of(table, answer.query.rows[0]), answer.label});
  Frame frame{number, std::ssize(marks), std::vector(rows.size(), std::nan("")), {}, {}, batch[0]};
  for (const Index row : batch) frame.queries.push_back(point_of(table, row));

  const Model model = learner.model();
  frame.boundaries[kPresent] = boundary(*this, model);
  if (model.classes() == 2) {
    frame.boundaries[kIfNegative] = boundary(*this, model.given(frame.queries[0], 0));
    frame.boundaries[kIfPositive] = boundary(*this, model.given(frame.queries[0], 1));
  }

  learner.set_pending({});  // Imagining their answers again would double the cost of choosing.
  for (const Pick& pick : learner.rank(rows))
    frame.scores[std::ranges::lower_bound(rows, pick.query.rows[0]) - rows.begin()] = pick.score;
  frames.push_back(std::move(frame));
}

void Picture::store(Document& document) const {
  RowBuilder shown(3);
  RowBuilder known(3);
  RowBuilder steps(2);
  RowBuilder queries(3);
  RowBuilder vertices(5);
  Rows asked;
  Array<double> scores{{}, std::ssize(frames), std::ssize(points)};
  for (std::size_t i = 0; i < points.size(); ++i) shown.add(rows[i], points[i][0], points[i][1]);
  for (const auto& [at, value] : marks) known.add(value, at[0], at[1]);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Frame& frame = frames[i];
    steps.add(frame.step, frame.labels);
    asked.push_back(frame.row);
    scores.values.insert(scores.values.end(), frame.scores.begin(), frame.scores.end());
    for (const Point& at : frame.queries) queries.add(i, at[0], at[1]);
    for (int kind = 0; kind < kBoundaries; ++kind) {
      for (const Polyline& line : frame.boundaries[kind]) {
        for (const Point& at : line) vertices.add(i, kind, &at == line.data(), at[0], at[1]);
      }
    }
  }
  document.set(layout::picture::kAxes, axes);
  document.set(layout::picture::kBox, {{least[0], least[1], most[0], most[1]}});
  document.set(layout::picture::kPoints, shown);
  document.set(layout::picture::kLabels, known);
  document.set(layout::picture::kFrames, steps);
  document.set(layout::picture::kAsked, {asked});
  document.set(layout::picture::kScores, scores);
  document.set(layout::picture::kQueries, queries);
  document.set(layout::picture::kBoundaries, vertices);
}

std::optional<Picture> Picture::load(const Document& document) {
  if (!document.has(layout::picture::kAxes)) return {};
  const auto checked_index = [&](double value, std::size_t count) {
    document.require(value >= 0 && value < static_cast<double>(count), layout::picture::kGroup);
    return static_cast<Index>(value);
  };
  const auto& box = document.list(layout::picture::kBox, 4);
  Picture picture{
      document.list(layout::picture::kAxes, 2), {box[0], box[1]}, {box[2], box[3]}, {}, {}, {}, {}};
  std::vector<Frame>& frames = picture.frames;

  each_row(document, layout::picture::kPoints, 3, [&](const double* line) {
    picture.rows.push_back(std::llround(line[0]));
    picture.points.push_back({line[1], line[2]});
  });
  each_row(document, layout::picture::kLabels, 3, [&](const double* line) {
    picture.marks.push_back(
        {{line[1], line[2]}, checked_index(line[0], document.get(layout::kClasses).size())});
  });
  each_row(document, layout::picture::kFrames, 2, [&](const double* line) {
    frames.push_back(
        {std::llround(line[0]), checked_index(line[1], picture.marks.size() + 1), {}, {}, {}});
  });
  const auto& scores =
      document.array(layout::picture::kScores, std::ssize(frames), std::ssize(picture.points));
  for (Index i = 0; i < scores.rows; ++i) frames[i].scores.assign(scores.row(i), scores.row(i + 1));
  for (Index i = 0; i < scores.rows && document.has(layout::picture::kAsked); ++i) {
    frames[i].row = document.list(layout::picture::kAsked, scores.rows)[i];
  }
  each_row(document, layout::picture::kQueries, 3, [&](const double* line) {
    frames[checked_index(line[0], frames.size())].queries.push_back({line[1], line[2]});
  });
  each_row(document, layout::picture::kBoundaries, 5, [&](const double* line) {
    auto& lines = frames[checked_index(line[0], frames.size())]
                      .boundaries[checked_index(line[1], kBoundaries)];
    if (line[2] != 0 || lines.empty()) lines.emplace_back();
    lines.back().push_back({line[3], line[4]});
  });
  return picture;
}

}  // namespace prospect
