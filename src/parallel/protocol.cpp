#include "parallel/protocol.hpp"

#include <algorithm>
#include <cmath>

#include "base/backoff.hpp"
#include "base/stop.hpp"
#include "parallel/meter.hpp"

namespace prospect {
namespace {

/// A worker's message to the master: what it has finished, and how many more tasks it wants.
struct Request {
  Report report;
  Index wanted = 0;  ///< If this is 0, the master does not answer.
  Index threads = 0;
  bool last = false;             ///< Whether this is the worker's last message of the job.
  Stop stop = stop_requested();  ///< Passed on, as a launcher may signal only some ranks.

  void fields(auto& archive) { archive(report, wanted, threads, last, stop); }
};

/// The message by which the master ends a job.
constexpr TaskRange kFinished{-1, 0};

/// A grant of tasks is at most this many times what was asked for, because a request to stop has to
/// wait until the worker has finished them.
constexpr Index kMostGrantFactor = 32;

/// A worker asks for this many seconds of work at a time: enough to hide a round trip, and more
/// with more ranks, so that the master gets at most 10,000 requests a second.
double grant_seconds(int ranks) { return std::max(4e-3, 1e-4 * ranks); }

}  // namespace

std::optional<Failure> run_master(TaskPool& task_pool, int threads, Network* network,
                                  const std::function<void(const Report&)>& record) {
  const int ranks = network != nullptr ? network->size() : 1;
  Index unreported = task_pool.queued();
  int asking = ranks - 1;  // Workers that will send another request.
  const auto absorb = [&](const Report& report) {
    unreported -= report.finished;
    if (report.failure) task_pool.fail(*report.failure);
    try {
      record(report);
    } catch (...) {
      task_pool.fail(Failure::current(-1));
    }
  };

  // Each worker gets its first tasks unasked, as its request could arrive after the master has
  // begun a long task. It gets at most an equal share with the later workers and the master.
  for (int rank = 1; rank < ranks; ++rank) {
    const Index share = std::min<Index>(threads, task_pool.queued() / (ranks - rank + 1));
    network->send(rank, pack(share > 0 ? task_pool.remove(share) : TaskRange{}));
  }

  Backoff backoff;
  task_pool.work(threads, [&](bool idle) {
    const Index before = unreported;
    absorb(task_pool.take_report());
    while (const auto message = ranks > 1 ? network->receive() : std::nullopt) {
      const auto request = unpack<Request>(message->bytes);
      if (request.wanted > 0) {
        // Grants shrink towards the end, so that all ranks finish together.
        const Index fair = std::max(request.threads, task_pool.queued() / (Index{3} * ranks));
        // Jobs that only add to sums get longer grants: neighbouring tasks share what a rank has
        // prepared, and there are no results that the master waits for.
        const Index most = (task_pool.sums().empty() ? 1 : kMostGrantFactor) * request.wanted;
        const Index wanted = std::clamp(fair / 2, request.wanted, most);
        network->send(message->source, pack(task_pool.remove(std::min(wanted, fair))));
      }
      if (request.last) --asking;
      request_stop(request.stop);
      absorb(request.report);
    }
    if (unreported == 0 && asking == 0) return false;
    if (idle && unreported == before) {
      backoff.pause();
    } else {
      backoff.reset();
    }
    return true;
  });

  for (int rank = 1; rank < ranks; ++rank) network->send(rank, pack(kFinished));
  if (ranks > 1) {
    network->flush();
    network->sum_on_master(task_pool.sums());
  }
  return task_pool.take_report().failure;
}

void run_worker(TaskPool& task_pool, int threads, Network& network) {
  const double began = wall_seconds();
  Index granted = 0;
  Index reported = 0;
  Index last_grant = threads;
  bool waiting = true;     // The first tasks, or the answer to a request, have not come yet.
  bool exhausted = false;  // The master has no more tasks.
  bool sent_last = false;  // The last report has been sent.
  Backoff backoff;

  task_pool.work(threads, [&](bool idle) {
    if (const auto message = network.receive()) {
      const auto range = unpack<TaskRange>(message->bytes);
      if (range.first == kFinished.first) return false;
      task_pool.add(range);
      granted += last_grant = range.count;
      exhausted = range.count == 0;
      waiting = idle = false;
      backoff.reset();
    }
    if (!waiting && !sent_last && task_pool.queued() <= last_grant) {
      Request request{task_pool.take_report()};
      reported += request.report.finished;
      sent_last = exhausted && reported == granted;
      waiting = !exhausted;
      request.threads = threads;
      request.last = sent_last;
      if (waiting) {
        const double rate = static_cast<double>(reported) / std::max(wall_seconds() - began, 1e-6);
        // It asks for at least two tasks a thread, as the master answers only between its own
        // tasks.
        request.wanted =
            std::max<Index>(2 * threads, std::llround(rate * grant_seconds(network.size())));
      }
      if (waiting || sent_last || request.report.finished > 0) network.send(0, pack(request));
    }
    if (idle) backoff.pause();
    return true;
  });

  network.flush();
  network.sum_on_master(task_pool.sums());
}

}  // namespace prospect
