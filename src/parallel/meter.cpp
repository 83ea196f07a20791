#include "parallel/meter.hpp"

#include <ctime>
#include <fstream>

#include "parallel/network.hpp"

namespace prospect {
namespace {

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// Returns the bytes on the line "KEY: N kB" of a file in /proc, or 0 if there is none.
double bytes_in(const char* path, std::string_view key) {
  std::ifstream file(path);
  double kilobytes = 0;
  for (std::string word; file >> word;) {
    if (word == key && file >> kilobytes) break;
  }
  return 1024 * kilobytes;
}

}  // namespace

double wall_seconds() { return seconds_on(CLOCK_MONOTONIC); }

double cpu_seconds() { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

void Meter::measure(std::string_view phase, Index pairs, const Network* network,
                    const std::function<void()>& dispatch) {
  if (!on_) return dispatch();
  const auto index = std::ranges::find(all_.phases, phase) - all_.phases.begin();
  if (index == std::ssize(all_.phases)) {
    all_.phases.emplace_back(phase);
    all_.usage.emplace_back();
  }
  present_ = &all_.usage[index];
  const auto sent = [&] { return network != nullptr ? network->traffic() : Network::Traffic(); };
  const Network::Traffic before = sent();
  const double began = wall_seconds();
  const double cpu_before = cpu_seconds();
  dispatch();
  cpu_inside_ += cpu_seconds() - cpu_before;
  present_->wall += wall_seconds() - began;
  present_->dispatches += 1;
  present_->pairs += static_cast<double>(pairs);
  present_->bytes += static_cast<double>(sent().bytes - before.bytes);
  present_->messages += static_cast<double>(sent().messages - before.messages);
}

void Meter::measure_overhead(const std::function<void()>& work) {
  if (!on_) return work();
  const double began = cpu_seconds();
  work();
  present_->other_cpu += cpu_seconds() - began;
}

Task Meter::metered(Task task) {
  if (!on_) return task;
  return [this, task = std::move(task)](Index number, std::span<std::int64_t> sums) {
    const double began = wall_seconds();
    const double cpu_before = cpu_seconds();
    Bytes result = task(number, sums);
    const std::lock_guard lock(mutex_);
    present_->task_cpu += cpu_seconds() - cpu_before;
    present_->busy += wall_seconds() - began;
    present_->tasks += 1;
    return result;
  };
}

RankUsage Meter::take(Index threads) {
  all_.threads = threads;
  all_.peak_bytes = bytes_in("/proc/self/status", "VmHWM:");
  all_.pss_bytes = bytes_in("/proc/self/smaps_rollup", "Pss:");
  return std::exchange(all_, {});
}

}  // namespace prospect
