#include "run/signals.hpp"

#include <sys/time.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <optional>

namespace prospect {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<StopScope::Level*> program_level = nullptr;
std::atomic<Stop> usr1_means = Stop::kNow;
std::optional<Clock::time_point> deadline;

void on_signal(int number) {
  request_stop(number == SIGUSR1 ? usr1_means.load() : Stop::kNow, program_level);
}

}  // namespace

const CancelToken& program_token() {
  // The token is never destroyed, because a signal may come during exit.
  static const CancelToken* const token = new CancelToken;
  return *token;
}

void catch_stop_signals(Stop on_usr1) {
  program_level = StopScope::level_of(program_token());
  usr1_means = on_usr1;
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGUSR1, SIGTERM, SIGINT, SIGHUP, SIGALRM}) {
    struct sigaction before {};
    sigaction(number, nullptr, &before);
    // Under nohup, HUP is ignored from the start, and stays so.
    if (number != SIGHUP || before.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
}

void stop_after(double seconds) {
  const std::chrono::microseconds span(std::llround(std::fmax(1, 1e6 * std::fmin(seconds, 1e8))));
  deadline = Clock::now() + span;
  const itimerval timer{{}, {span.count() / 1'000'000, span.count() % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

double seconds_left() {
  return deadline ? std::chrono::duration<double>(*deadline - Clock::now()).count() : HUGE_VAL;
}

}  // namespace prospect
