#include "parallel/dispatcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "parallel/network.hpp"
#include "parallel/protocol.hpp"

namespace prospect {
namespace {

/// What precedes a job's context. An empty broadcast instead releases the workers.
struct Announcement {
  std::string name;
  Index sums = 0;
  int threads = 0;
  std::vector<Index> kept;  ///< The Shared values that the master still has.

  void fields(auto& archive) { archive(name, sums, threads, kept); }
};

/// Null for a name that two jobs have claimed.
auto& loaders() {
  static std::map<std::string_view, Task (*)(Unpacker&)> by_name;
  return by_name;
}

int resolve_threads(int wanted, const Network* network) {
  if (wanted > 0) return wanted;
  return network != nullptr ? network->core_share() : available_cores();
}

/// A rank that cannot start a job still goes through the protocol, so that nobody waits for it.
Crew make_crew(const std::function<Task()>& start, Index sums) {
  try {
    return {start(), sums};
  } catch (...) {
    return {Failure::current(-1), sums};
  }
}

}  // namespace

std::string_view Dispatcher::enrol(std::string_view name, Loader loader) noexcept {
  const auto [entry, is_new] = loaders().try_emplace(name, loader);
  if (!is_new && entry->second != loader) entry->second = nullptr;
  return name;
}

Dispatcher::Dispatcher(int threads, Network* network) : threads_(threads), network_(network) {}

Dispatcher::~Dispatcher() {
  if (ranks() == 1 || !network_->in_step()) return;
  try {
    Bytes release;
    network_->broadcast(release);
  } catch (...) {
    Network::abort(1);
  }
}

Dispatcher& Dispatcher::in_place() {
  static Dispatcher alone(1);
  return alone;
}

int Dispatcher::ranks() const { return network_ != nullptr ? network_->size() : 1; }

void Dispatcher::announce(const Plan& plan) {
  std::erase_if(sent_.numbers, [](const auto& entry) { return entry.first.expired(); });
  Announcement announcement{std::string(plan.name), plan.sums, threads_, {}};
  for (const auto& entry : sent_.numbers) announcement.kept.push_back(entry.second);
  std::ranges::sort(announcement.kept);

  SentValues sent = sent_;  // Nothing counts as sent if packing throws.
  Packer context(sent);
  context.put(announcement);
  plan.pack(context);
  Bytes bytes = context.take();
  network_->set_in_step(false);
  network_->broadcast(bytes);
  sent_ = std::move(sent);
}

std::vector<double> Dispatcher::dispatch(const Plan& plan, const Deliver& deliver) {
  if (loaders().at(plan.name) == nullptr) {
    throw std::logic_error(fmt::format("two jobs are named '{}'", plan.name));
  }
  const bool nested = Crew::in_task();
  const bool alone = nested || plan.tasks < 2;
  Network* network = alone || ranks() == 1 ? nullptr : network_;
  const auto threads = alone ? 1 : std::min<Index>(resolve_threads(threads_, network_), plan.tasks);

  if (network != nullptr) announce(plan);
  Crew crew = make_crew(plan.start, plan.sums);
  crew.add({0, plan.tasks});
  Index done = 0;
  const auto record = [&](const Report& report) {
    for (const auto& [task, bytes] : report.results) deliver(task, bytes);
    done += report.finished;
    if (progress_ && !nested && report.finished > 0) progress_(plan.name, done, plan.tasks);
  };
  const auto failure = lead(crew, static_cast<int>(threads), network, record);
  if (network != nullptr) network->set_in_step(true);
  if (failure) {
    if (network != nullptr)
      sent_.numbers.clear();  // A worker may have failed before it held them all.
    failure->raise();
  }

  std::vector<double> sums;
  sums.reserve(plan.sums);
  for (const auto sum : crew.sums()) sums.push_back(static_cast<double>(sum) * Sums::kQuantum);
  return sums;
}

void Dispatcher::serve(Network& network) {
  ReceivedValues received;
  while (true) {
    Bytes bytes;
    network.broadcast(bytes);
    if (bytes.empty()) return;
    Unpacker context(bytes, received);
    const auto job = context.get<Announcement>();
    std::erase_if(received, [&](const auto& entry) {
      return !std::ranges::binary_search(job.kept, entry.first);
    });
    Crew crew = make_crew([&] { return loaders().at(job.name)(context); }, job.sums);
    bytes = Bytes();
    follow(crew, resolve_threads(job.threads, &network), network);
  }
}

}  // namespace prospect
