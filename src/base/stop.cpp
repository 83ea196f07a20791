#include "base/stop.hpp"

#include <utility>

namespace prospect {
namespace {

thread_local StopScope::Level* obeyed = nullptr;

}  // namespace

StopScope::StopScope(Level* level) : outer_(std::exchange(obeyed, level)) {}

StopScope::~StopScope() { obeyed = outer_; }

StopScope::Level* StopScope::current() { return obeyed; }

void request_stop(Stop stop, StopScope::Level* level) {
  if (level == nullptr) return;
  const int wanted = static_cast<int>(stop);
  for (int now = *level; now < wanted && !level->compare_exchange_weak(now, wanted);) continue;
}

Stop stop_requested() {
  return obeyed == nullptr ? Stop::kNone : static_cast<Stop>(obeyed->load());
}

}  // namespace prospect
