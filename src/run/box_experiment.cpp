#include "run/box_experiment.hpp"

#include <fmt/format.h>

#include "base/random.hpp"
#include "store/matrices.hpp"
#include "strategy/climb.hpp"
#include "strategy/cold_start.hpp"

namespace prospect {
namespace {

constexpr Index kSobolStarts = 192;
constexpr Index kTargetStarts = 64;
constexpr Index kClimbs = 6;

/// A learner with some points added as its only candidates.
class Audition {
 public:
  Audition(const Inputs& inputs, Learner learner, const Matrix& points, const Rows& waiting)
      : first_(learner.pool().rows()) {
    const Matrix scaled = inputs.scaling.apply(points);
    const Rows known = consecutive(first_);
    Rows fresh = consecutive(points.rows());
    std::erase_if(fresh, [&](Index i) {
      const auto same = [&](Index row) { return learner.pool().row(row) == scaled.row(i); };
      return std::ranges::any_of(known, same);
    });
    points_ = points(fresh, kAll);
    learner.add_rows(scaled(fresh, kAll));
    step_ = learner.step(waiting, known);
  }

  [[nodiscard]] const Step& step() const { return step_; }
  [[nodiscard]] Vector point(Index row) const { return points_.row(row - first_); }

 private:
  Index first_;
  Matrix points_;
  Step step_;
};

Matrix starting_points(const Inputs& inputs, const Step& step, std::uint64_t seed) {
  const MappedMatrix& targets = *step.targets;
  const Rows some = Rng(seed).sample(targets.rows(), std::min(kTargetStarts, targets.rows()));
  Matrix points(kSobolStarts + std::ssize(some), targets.cols());
  points << inputs.bounds->sample(kSobolStarts, seed),
      inputs.bounds->confine(inputs.scaling.undo(targets(some, kAll)));
  return points;
}

/// The best starts, and where they climb to.
Matrix finalists(const Inputs& inputs, const Strategy& strategy, const Audition& audition,
                 Dispatcher& dispatcher) {
  Rows starts;
  for (const Suggestion& one : score_all(strategy, audition.step(), dispatcher, kClimbs))
    starts.push_back(one.row);
  const Matrix corners = inputs.scaling.apply(inputs.bounds->corners);
  const Box box{{corners.row(0).begin(), corners.row(0).end()},
                {corners.row(1).begin(), corners.row(1).end()}};
  Matrix points(starts.size() + 1, corners.cols());
  points << inputs.bounds->confine(inputs.scaling.undo(
      climb(dynamic_cast<const Smooth&>(strategy), audition.step(), starts, box, dispatcher))),
      audition.point(starts[0]).transpose();
  return points;
}

}  // namespace

std::vector<Proposal> propose(const Inputs& inputs, const Strategy& strategy, Learner learner,
                              const Matrix& waiting, Dispatcher& dispatcher) {
  const Step now = learner.step();
  const bool climbs =
      dynamic_cast<const Smooth*>(&strategy) != nullptr && !seeks_second_class(strategy, now);
  const Rows skipped = learner.add_rows(Matrix((*inputs.pool)(inputs.excluded, kAll)));
  Rows awaited = united(skipped, learner.add_rows(inputs.scaling.apply(waiting)));
  std::vector<Proposal> batch;
  while (std::ssize(batch) < inputs.options.batch) {
    const std::uint64_t seed = stream_seed(now.seed, "starts", 0, std::ssize(awaited));
    Audition audition(inputs, learner, starting_points(inputs, now, seed), awaited);
    if (candidate_rows(audition.step()).empty()) break;
    if (climbs)
      audition = {inputs, learner, finalists(inputs, strategy, audition, dispatcher), awaited};
    const Suggestion pick = choose(strategy, audition.step(), 1, dispatcher)[0];
    batch.push_back({audition.point(pick.row), pick,
                     class_probabilities(audition.step().classifiers, pick.row)});
    awaited.push_back(learner.add_rows(audition.step().pool->row(pick.row))[0]);
  }
  return batch;
}

Identity BoxExperiment::identity() const {
  const Bounds& bounds = *inputs().bounds;
  Identity identity = LearnerExperiment::identity();
  std::string& text = identity["options/bounds"];
  for (Index i = 0; i < bounds.size(); ++i) {
    text += fmt::format("{}{} {} {} {}", i > 0 ? "; " : "", bounds.names[i], bounds.corners(0, i),
                        bounds.corners(1, i),
                        Bounds::kScaleNames.at(static_cast<std::size_t>(bounds.scales[i])));
  }
  return identity;
}

void BoxExperiment::store(Document& document, bool last) {
  LearnerExperiment::store(document, last);
  inputs().bounds->store(document);
  document.set("bounds/offset", to_array(inputs().scaling.offset.transpose()));
  document.set("bounds/unit", to_array(inputs().scaling.unit.transpose()));
}

Scaling load_scaling(const Document& document, const Bounds& bounds) {
  const auto line = [&](const char* name) -> Vector {
    return to_matrix(document.array<double>(name, 1, bounds.size())).transpose();
  };
  return {line("bounds/offset"), line("bounds/unit"), {}, bounds.logged()};
}

// A point that was set aside counts as waiting for good, or its neighbour would be asked for next.
std::vector<Entry> BoxExperiment::choose(const History& history) {
  const Matrix waiting = points_of(history, inputs().bounds->size(), true);
  learner().step();
  std::vector<Entry> entries;
  for (const Proposal& one : propose(inputs(), strategy(), learner(), waiting, dispatcher()))
    entries.push_back({{{}, {one.point.begin(), one.point.end()}}, one.suggestion.score});
  return entries;
}

Question BoxExperiment::pose(const Entry& entry) {
  CsvWriter csv;
  for (const std::string& name : inputs().bounds->names) csv.verbatim(name);
  csv.end_row();
  for (const double value : entry.query.point) csv << value;
  csv.end_row();
  return appraise(entry.query, fmt::format("after-{}", learner().labels().size()), csv.take());
}

}  // namespace prospect
