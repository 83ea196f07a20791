#include "parallel/dispatcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/backoff.hpp"
#include "base/stop.hpp"
#include "parallel/cores.hpp"
#include "parallel/network.hpp"
#include "parallel/protocol.hpp"

namespace prospect {

/// A matrix that is being published: its number among the Shared values, and its shape.
struct PublishedMatrix {
  Index number = 0;
  Index rows = 0;
  Index cols = 0;
};

/// The master's broadcast of what the workers are to do next. A job's context follows it.
struct Dispatcher::Announcement {
  enum class Kind { kJob, kEachRank, kPublish, kReadMeter, kRelease };

  Kind kind = Kind::kJob;
  std::string name{};
  Index sums = 0;
  PublishedMatrix matrix{};  ///< Only kPublish uses it.
  int threads = 0;
  bool metered = false;
  std::vector<Index> kept{};  ///< The sorted numbers of the Shared values that the master has.

  void fields(auto& archive) { archive(kind, name, sums, matrix, threads, metered, kept); }
};

namespace {

constexpr std::string_view kPublishing = "publishing";

/// Returns each job's loader by name. It is null for a name that two jobs have claimed.
auto& loaders() {
  static std::map<std::string_view, Task (*)(Unpacker&)> by_name;
  return by_name;
}

int resolve_threads(int wanted, const Network* network) {
  if (wanted > 0) return wanted;
  return network != nullptr ? network->core_share() : available_cores();
}

/// Returns the pool for a job. If `start` throws, the pool holds that failure, so that the rank
/// still goes through the protocol and no other rank waits for it.
TaskPool make_task_pool(const std::function<Task()>& start, Index sums, Meter& meter) {
  try {
    Task task;
    meter.measure_overhead([&] { task = start(); });
    return {meter.metered(std::move(task)), sums};
  } catch (...) {
    return {Failure::current(-1), sums};
  }
}

/// One rank's part of a gather.
struct RankResult {
  Bytes bytes;
  std::optional<Failure> failure;
  Stop stop = stop_requested();

  static RankResult of(const std::function<Bytes()>& make) {
    try {
      return {make(), {}};
    } catch (...) {
      return {{}, Failure::current(0)};
    }
  }

  void fields(auto& archive) { archive(bytes, failure, stop); }
};

/// Collective: returns the matrix in each node's shared memory, or null if there is no room.
SharedMatrix share_on_nodes(Network& network, const PublishedMatrix& matrix,
                            const std::function<void(double*)>& fill) {
  const auto [number, rows, cols] = matrix;
  const double* data = network.share_on_nodes(number, rows * cols, fill);
  return data != nullptr ? share(MappedMatrix(data, rows, cols, nullptr)) : nullptr;
}

}  // namespace

std::string_view Dispatcher::register_job(std::string_view name, Loader loader) noexcept {
  const auto [entry, is_new] = loaders().try_emplace(name, loader);
  if (!is_new && entry->second != loader) entry->second = nullptr;
  return name;
}

Dispatcher::Dispatcher(int threads, Network* network) : threads_(threads), network_(network) {}

Dispatcher::~Dispatcher() {
  if (ranks() == 1 || !network_->in_step()) return;
  try {
    sent_.numbers.clear();
    announce({Announcement::Kind::kRelease});
  } catch (...) {
    network_->abort(1);
  }
}

Dispatcher& Dispatcher::in_place() {
  static Dispatcher alone(1);
  return alone;
}

int Dispatcher::ranks() const { return network_ != nullptr ? network_->size() : 1; }

int Dispatcher::cores() const { return ranks() * resolve_threads(threads_, network_); }

void Dispatcher::announce(Announcement announcement, const std::function<void(Packer&)>& pack) {
  std::erase_if(sent_.numbers, [](const auto& entry) { return entry.first.expired(); });
  for (const auto& entry : sent_.numbers) announcement.kept.push_back(entry.second);
  std::ranges::sort(announcement.kept);
  announcement.threads = threads_;
  announcement.metered = meter_.on();
  SentValues sent = sent_;  // Nothing counts as sent if packing throws.
  Packer context(sent);
  context.put(announcement);
  if (pack) meter_.measure_overhead([&] { pack(context); });
  Bytes bytes = context.take();
  network_->set_in_step(false);
  network_->broadcast(bytes);
  network_->free_shared(announcement.kept);
  sent_ = std::move(sent);
  if (announcement.kind == Announcement::Kind::kRelease) network_->set_in_step(true);
}

SharedMatrix Dispatcher::publish(SharedMatrix values) {
  constexpr Index kFewestEntries = Index{1} << 17U;  // Below this, a copy for each rank is quicker.
  if (ranks() == 1 || TaskPool::in_task() || values->size() < kFewestEntries) return values;
  const PublishedMatrix matrix{++sent_.count, values->rows(), values->cols()};
  SharedMatrix published;
  meter_.measure(kPublishing, 0, network_, [&] {
    announce({.kind = Announcement::Kind::kPublish, .matrix = matrix});
    published = share_on_nodes(*network_, matrix, [&](double* place) {
      meter_.measure_overhead([&] { std::copy_n(values->data(), values->size(), place); });
    });
    network_->set_in_step(true);
  });
  if (!published) return values;
  sent_.numbers[published] = published_.emplace_back(matrix.number);
  return published;
}

std::vector<Bytes> Dispatcher::gather(const std::function<Bytes()>& own) {
  std::vector<RankResult> replies(ranks());
  replies[0] = RankResult::of(own);
  Backoff backoff;
  for (int missing = ranks() - 1; missing > 0; backoff.pause()) {
    for (; const auto message = network_->receive(); --missing)
      replies[message->source] = unpack<RankResult>(message->bytes);
  }
  if (ranks() > 1) network_->set_in_step(true);
  std::vector<Bytes> all;
  for (RankResult& reply : replies) {
    request_stop(reply.stop);
    if (reply.failure) reply.failure->raise();
    all.push_back(std::move(reply.bytes));
  }
  return all;
}

std::vector<Bytes> Dispatcher::run_on_each_rank(const Plan& plan) {
  if (ranks() > 1 && !network_->in_step()) throw std::logic_error("the ranks are out of step");
  if (ranks() > 1) announce({Announcement::Kind::kEachRank, std::string(plan.name)}, plan.pack);
  return gather([&] { return plan.start()(0, {}); });
}

std::vector<RankUsage> Dispatcher::read_meter() {
  if (ranks() > 1) announce({Announcement::Kind::kReadMeter});
  std::vector<RankUsage> all;
  for (const Bytes& bytes :
       gather([&] { return pack(meter_.take(resolve_threads(threads_, network_))); }))
    all.push_back(unpack<RankUsage>(bytes));
  return all;
}

std::vector<double> Dispatcher::dispatch(const Plan& plan, const Deliver& deliver) {
  if (loaders().at(plan.name) == nullptr) {
    throw std::logic_error(fmt::format("two jobs are named '{}'", plan.name));
  }
  Meter off;
  Meter& meter = TaskPool::in_task() ? off : meter_;
  std::vector<double> sums;
  meter.measure(plan.name, plan.pairs, network_, [&] { sums = run_job(plan, deliver, meter); });
  return sums;
}

std::vector<double> Dispatcher::run_job(const Plan& plan, const Deliver& deliver, Meter& meter) {
  const bool nested = TaskPool::in_task();
  const bool alone = nested || plan.tasks < 2;
  Network* network = alone || ranks() == 1 ? nullptr : network_;
  const auto threads = alone ? 1 : std::min<Index>(resolve_threads(threads_, network_), plan.tasks);
  if (network != nullptr) announce({.name = std::string(plan.name), .sums = plan.sums}, plan.pack);

  TaskPool task_pool = make_task_pool(plan.start, plan.sums, meter);
  task_pool.add({0, plan.tasks});
  Index done = 0;
  if (progress_ && !nested && plan.tasks > 0) progress_(plan.name, 0, plan.tasks);
  const auto record = [&](const Report& report) {
    if (!report.results.empty()) {
      meter.measure_overhead([&] {
        for (const auto& [task, bytes] : report.results) deliver(task, bytes);
      });
    }
    done += report.finished;
    if (progress_ && !nested && report.finished > 0) progress_(plan.name, done, plan.tasks);
  };
  const auto failure = run_master(task_pool, static_cast<int>(threads), network, record);
  if (network != nullptr) network->set_in_step(true);
  if (failure && network != nullptr) {
    // A worker may have failed before it had unpacked every Shared value, so later jobs send them
    // again. Published matrices arrive by another route.
    std::erase_if(sent_.numbers, [&](const auto& entry) {
      return !std::ranges::binary_search(published_, entry.second);
    });
  }
  if (failure) failure->raise();

  if (std::ranges::count(task_pool.sums(), Sums::kOverflow) > 0)
    throw std::overflow_error(fmt::format("a sum left the range from -8 to 8 while {}", plan.name));
  std::vector<double> sums;
  meter.measure_overhead([&] {
    sums.reserve(plan.sums);
    for (const auto sum : task_pool.sums())
      sums.push_back(static_cast<double>(sum) * Sums::kQuantum);
  });
  return sums;
}

void Dispatcher::serve(Network& network) {
  ReceivedValues received;
  Meter meter;
  const auto reply = [&](const std::function<Bytes()>& make) {
    network.send(0, pack(RankResult::of(make)));
    network.flush();
  };
  while (true) {
    Bytes bytes;
    network.broadcast(bytes);
    Unpacker context(bytes, received);
    const auto next = context.get<Announcement>();
    std::erase_if(received, [&](const auto& entry) {
      return !std::ranges::binary_search(next.kept, entry.first);
    });
    network.free_shared(next.kept);
    meter.set_on(next.metered);
    const int threads = resolve_threads(next.threads, &network);
    switch (next.kind) {
      case Announcement::Kind::kJob:
        meter.measure(next.name, 0, &network, [&] {
          TaskPool task_pool =
              make_task_pool([&] { return loaders().at(next.name)(context); }, next.sums, meter);
          bytes = Bytes();  // Frees the packed context while the tasks run.
          run_worker(task_pool, threads, network);
        });
        break;
      case Announcement::Kind::kPublish:
        received[next.matrix.number] = share_on_nodes(network, next.matrix, {});
        break;
      case Announcement::Kind::kReadMeter:
        reply([&] { return pack(meter.take(threads)); });
        break;
      case Announcement::Kind::kEachRank:
        reply([&] { return loaders().at(next.name)(context)(network.rank(), {}); });
        break;
      case Announcement::Kind::kRelease:
        return;
    }
  }
}

}  // namespace prospect
