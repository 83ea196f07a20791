#include "cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace prospect {
namespace {

std::string clock_time(double seconds) {
  const auto whole = std::llround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

std::string Progress::Step::count() const {
  if (total > 0) return fmt::format("{} {}/{}", what, done, total);
  return done > 0 ? fmt::format("{} {}", what, done) : what;
}

void Progress::report(std::string_view what, Index done, Index total, std::string_view detail,
                      double now) {
  auto step = std::ranges::find(steps_, what, &Step::what);
  if (step == steps_.end() || done < step->done) {
    steps_.erase(step, steps_.end());
    step = steps_.insert(steps_.end(), Step{std::string(what), done, now, done, now});
  }
  if (done > step->done) step->advanced = now;
  step->done = done;
  step->total = total;
  step->detail = detail;
  steps_.erase(total > 0 && done >= total ? step : step + 1, steps_.end());
}

std::optional<std::string> Progress::line(double now) {
  constexpr double kDelay = 3;
  const double spent = now - began_;
  if (spent < kDelay || (!terminal_ && now - shown_ < std::clamp(spent / 3, kDelay, 60.0)))
    return {};
  shown_ = now;
  if (steps_.empty()) return fmt::format("working, {} so far", clock_time(spent));

  const Step& step = steps_[0];
  std::string text = step.count();
  if (step.total > 0 && step.done > step.first_done) {
    const double each =
        (step.advanced - step.began) / static_cast<double>(step.done - step.first_done);
    const double left =
        each * static_cast<double>(step.total - step.done) - std::min(each, now - step.advanced);
    text += fmt::format(", {} left", clock_time(std::max(left, 1.0)));
  }
  text += fmt::format(", {} so far", clock_time(spent));
  if (!step.detail.empty()) text += ", " + step.detail;
  if (steps_.size() > 1) text += "; " + steps_.back().count();
  return text;
}

}  // namespace prospect
