#include "space/stream_selector.hpp"

#include <bit>

#include "base/random.hpp"
#include "space/points.hpp"

namespace prospect {
namespace {

constexpr Index kWindow = 768;  ///< The most rows that the window keeps at a milestone.
constexpr Index kStride = 256;

/// Returns the number of rows since the last milestone. The milestones are the powers of two, and
/// then every kStride rows.
Index since_milestone(Index seen) {
  return seen < kStride ? seen - static_cast<Index>(std::bit_floor(static_cast<std::size_t>(seen)))
                        : seen % kStride;
}

/// Returns a pick for each of the scaled `rows`, in their order. `number` varies the seed for a
/// strategy that draws random numbers.
std::vector<Pick> score_rows(const MatrixView& rows, Index number, const AskRequest& request) {
  PoolState state = request.state;
  state.pending = append_points(request.pending, state.scaling->offset.size(), state);
  const Index first = state.pool->rows();
  state.append(rows);
  state.predict(request.dispatcher);
  if (!request.strategy.traits().smooth) state.seed = stream_seed(state.seed, "arrival", 0, number);
  std::vector<Pick> picks(rows.rows());
  for (const ScoredRow& one : score_all(request.strategy, state, request.dispatcher))
    picks[one.row - first] = pick_of({}, one, state);
  return picks;
}

}  // namespace

StreamSelector::StreamSelector(const StreamSpace& stream, const ScaledProblem& problem,
                               const Rows& labelled, bool own_targets, std::uint64_t seed)
    : rate_(stream.rate),
      length_(stream.length),
      budget_(stream.budget),
      own_targets_(own_targets),
      seed_(seed),
      width_(problem.rows->cols()) {
  const Rows rows = without(consecutive(problem.rows->rows()), labelled);
  Rng rng(stream_seed(0, "window"));
  for (const Index i : rng.sample(std::ssize(rows), std::min(kWindow, std::ssize(rows))))
    window_.emplace_back(problem.rows->row(rows[i]));
}

Index StreamSelector::rows_to_milestone() const {
  return std::clamp<Index>(seen_ - since_milestone(seen_), 1, kStride) - since_milestone(seen_);
}

Matrix StreamSelector::recent_rows(bool every_third) const {
  Rows rows = consecutive(std::ssize(window_) - since_milestone(seen_));
  std::erase_if(rows, [&](Index i) { return (i % 3 == 2) != every_third; });
  Matrix chosen(rows.size(), width_);
  for (Index i = 0; i < chosen.rows(); ++i) chosen.row(i) = window_[rows[i]];
  return chosen;
}

void StreamSelector::set_targets(PoolState& state) const {
  Matrix targets = recent_rows(false);
  if (!own_targets_ && targets.rows() > 0) state.set_targets(freeze(std::move(targets)));
}

double StreamSelector::share_to_accept() const {
  const auto real = [](Index count) { return static_cast<double>(count); };
  if (length_ > 0) return real(budget_ - accepted_) / real(std::max<Index>(length_ - seen_, 1));
  return rate_ >= 1 ? 1 : rate_ * std::exp2((rate_ * real(seen_) - real(accepted_)) / 2);
}

double StreamSelector::share_above(double score, double tolerance) const {
  double above = 0;
  double tied = 1;
  for (const double other : *reference_scores_) {
    if (other == score || std::abs(other - score) <= 1e-9 * std::abs(score) + tolerance) {
      ++tied;
    } else if (other > score) {
      ++above;
    }
  }
  const double u = Rng(stream_seed(seed_, "tie", 0, seen_)).uniform();
  return (above + u * tied) / static_cast<double>(reference_scores_->size() + 1);
}

void StreamSelector::forget_scores() {
  reference_scores_.reset();
  scored_.clear();
}

std::pair<Pick, bool> StreamSelector::judge(const Matrix& row, const MatrixView& ahead,
                                            const AskRequest& request) {
  if (!reference_scores_) {
    const std::vector<Pick> picks = score_rows(recent_rows(true), -1, request);
    std::ranges::transform(picks, std::back_inserter(reference_scores_.emplace()), &Pick::score);
  }
  const auto& smooth = request.strategy.traits().smooth;
  if (scored_.empty() || scored_.front().first != row.row(0).transpose()) {
    // Only a smooth strategy's score is known not to depend on the other candidates.
    const Matrix rows = smooth ? request.state.scaling->apply(ahead) : row;
    scored_.clear();
    for (Pick& pick : score_rows(rows, seen_, request))
      scored_.emplace_back(rows.row(std::ssize(scored_)), std::move(pick));
  }
  const Pick& pick = scored_.front().second;
  const double tolerance = 1e-15 * (smooth ? smooth->scale(request.state.costs) : 1);
  return {pick, share_above(pick.score, tolerance) < share_to_accept()};
}

void StreamSelector::pass(const Vector& row, bool accepted, PoolState& state) {
  window_.push_back(row);
  if (!scored_.empty()) scored_.pop_front();
  if (accepted) {
    ++accepted_;
    forget_scores();
  }
  if (since_milestone(++seen_) > 0) return;
  while (std::ssize(window_) > kWindow) window_.pop_front();
  set_targets(state);
  forget_scores();
}

StreamPosition StreamSelector::position() const {
  StreamPosition position{seen_, accepted_, Matrix(window_.size(), width_)};
  for (Index i = 0; i < position.window.rows(); ++i) position.window.row(i) = window_[i];
  return position;
}

void StreamSelector::restore(const StreamPosition& position) {
  if (position.window.cols() != width_ || position.seen < 0 ||
      since_milestone(position.seen) > position.window.rows())
    throw InputError("the stored position does not fit this stream; give the same table");
  seen_ = position.seen;
  accepted_ = position.accepted;
  window_.clear();
  for (const auto& row : position.window.rowwise()) window_.emplace_back(row);
  forget_scores();
}

}  // namespace prospect
