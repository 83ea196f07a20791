#include "base/stop.hpp"

#include <utility>

namespace prospect {
namespace {

thread_local StopScope::Level* thread_level = nullptr;

}  // namespace

StopScope::StopScope(Level* level) : outer_(std::exchange(thread_level, level)) {}

StopScope::~StopScope() { thread_level = outer_; }

StopScope::Level* StopScope::current() { return thread_level; }

void request_stop(Stop stop, StopScope::Level* level) {
  if (level == nullptr) return;
  const int wanted = static_cast<int>(stop);
  for (int now = *level; now < wanted && !level->compare_exchange_weak(now, wanted);) continue;
}

Stop stop_requested() {
  return thread_level == nullptr ? Stop::kNone : static_cast<Stop>(thread_level->load());
}

}  // namespace prospect
