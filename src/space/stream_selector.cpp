#include "space/stream_selector.hpp"

#include <bit>
#include <cmath>

#include "base/random.hpp"
#include "store/matrices.hpp"

namespace prospect {
namespace {

constexpr Index kWindow = 768;
constexpr Index kStride = 256;

/// The reference rows change only at milestones: powers of two, and then every kStride rows.
Index since_milestone(Index seen) {
  return seen < kStride ? seen - static_cast<Index>(std::bit_floor(static_cast<std::size_t>(seen)))
                        : seen % kStride;
}

}  // namespace

double Pace::share(Index seen, Index accepted) const {
  const auto real = [](Index count) { return static_cast<double>(count); };
  if (length) return real(budget - accepted) / real(std::max<Index>(*length - seen, 1));
  return rate >= 1 ? 1 : rate * std::exp2((rate * real(seen) - real(accepted)) / 2);
}

StreamSelector::StreamSelector(const Inputs& inputs, Dispatcher& dispatcher)
    : inputs_(inputs), dispatcher_(dispatcher) {
  const MappedMatrix& pool = *inputs.pool;
  const Rows rows = without(consecutive(pool.rows()), rows_of(inputs.labels));
  Rng rng(stream_seed(0, "window"));
  for (const Index i : rng.sample(std::ssize(rows), std::min(kWindow, std::ssize(rows))))
    window_.emplace_back(pool.row(rows[i]));
}

Matrix StreamSelector::reference(bool yardstick) const {
  Rows rows = consecutive(std::ssize(window_) - since_milestone(seen_));
  std::erase_if(rows, [&](Index i) { return (i % 3 == 2) != yardstick; });
  Matrix chosen(rows.size(), inputs_.pool->cols());
  for (Index i = 0; i < chosen.rows(); ++i) chosen.row(i) = window_[rows[i]];
  return chosen;
}

void StreamSelector::aim(Learner& learner) const {
  Matrix targets = reference(false);
  if (!inputs_.targets && targets.rows() > 0) learner.set_targets(freeze(std::move(targets)));
}

void StreamSelector::forget_scores() {
  yardstick_.reset();
  scores_.clear();
}

std::pair<double, double> StreamSelector::rank(const Strategy& strategy, Learner& learner,
                                               const std::function<Matrix()>& ahead,
                                               const Matrix& waiting) {
  // Only a smooth strategy is known to score a row the same in any company.
  const bool together = dynamic_cast<const Smooth*>(&strategy) != nullptr;
  const auto score = [&](const MatrixView& rows, Index number) {
    learner.step();
    Learner wider = learner;
    const Rows awaited = wider.add_rows(waiting);
    const Index first = wider.pool().rows();
    wider.add_rows(rows);
    Step step = wider.step(awaited);
    if (!together) step.seed = stream_seed(step.seed, "arrival", 0, number);
    std::vector<double> scores(rows.rows());
    for (const Suggestion& one : score_all(strategy, step, dispatcher_))
      scores[one.row - first] = one.score;
    return scores;
  };
  if (!yardstick_) yardstick_ = score(reference(true), -1);
  if (scores_.empty()) {
    const Matrix rows = ahead();
    std::ranges::copy(score(rows.topRows(together ? rows.rows() : 1), seen_),
                      std::back_inserter(scores_));
  }

  const double own = scores_.front();
  double above = 0;
  double level = 1;
  for (const double other : *yardstick_) {
    if (other == own || std::abs(other - own) <= 1e-9 * std::abs(own) + 1e-15) {
      ++level;
    } else if (other > own) {
      ++above;
    }
  }
  const double u = Rng(stream_seed(inputs_.options.seed, "tie", 0, seen_)).uniform();
  return {own, (above + u * level) / static_cast<double>(yardstick_->size() + 1)};
}

void StreamSelector::pass(const Vector& row, Learner& learner) {
  window_.push_back(row);
  if (!scores_.empty()) scores_.pop_front();
  if (since_milestone(++seen_) > 0) return;
  while (std::ssize(window_) > kWindow) window_.pop_front();
  aim(learner);
  forget_scores();
}

void StreamSelector::store(Document& document) const {
  Matrix rows(window_.size(), inputs_.pool->cols());
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i) = window_[i];
  document.set("stream/seen", seen_);
  document.set("stream/window", to_array(rows));
}

void StreamSelector::restore(const Document& document, Learner& learner) {
  const Matrix rows = to_matrix(document.matrix<double>("stream/window", inputs_.pool->cols()));
  seen_ = document.get<Index>("stream/seen");
  document.require(seen_ >= 0 && since_milestone(seen_) <= rows.rows(), "stream/seen");
  window_.clear();
  for (const auto& row : rows.rowwise()) window_.emplace_back(row);
  aim(learner);
}

}  // namespace prospect
