// Exercises the dispatcher under a launcher, and prints what it saw. See dispatcher_test.cpp.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <ctime>
#include <fstream>
#include <thread>

#include "mpi/join.hpp"
#include "parallel/dispatcher.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

void pause(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

bool on_worker = false;
std::atomic<int> unpacks = 0;

struct Numbers {
  std::vector<double> values;

  void fields(auto& archive) {
    archive(values);
    if (archive.kUnpacking) ++unpacks;
  }
};

struct Add {
  static constexpr std::string_view kName = "add";
  Shared<Numbers> numbers;
  void fields(auto& archive) { archive(numbers); }
  void add(Index task, Sums sums) const { sums.add(task % 2, numbers->values[task]); }
};

/// Each task makes a nested dispatch, and returns a result that needs a long message.
struct Nest {
  static constexpr std::string_view kName = "nest";
  Shared<Numbers> numbers;
  void fields(auto& archive) { archive(numbers); }
  [[nodiscard]] std::vector<double> run(Index task) const {
    std::vector<double> sums = Dispatcher::in_place().sum(Add{numbers}, task + 1, 2);
    sums.resize(20'000);
    return sums;
  }
};

struct Witness {
  static constexpr std::string_view kName = "witness";
  struct Account {
    pid_t process;
    int unpacks;
    double cpu_seconds;
  };
  Shared<Numbers> numbers;
  void fields(auto& archive) { archive(numbers); }
  [[nodiscard]] static Account run(Index /*task*/) {
    pause(10);
    return {getpid(), unpacks, static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
  }
};

struct Fail {
  static constexpr std::string_view kName = "fail";
  enum class Where { kFromTask7, kWorkerTask, kWorkerPrepare, kMasterPrepare } where;
  void prepare() const {
    if (where == (on_worker ? Where::kWorkerPrepare : Where::kMasterPrepare))
      throw std::bad_alloc();
  }
  [[nodiscard]] Index run(Index task) const {
    pause(5);
    if (where == Where::kFromTask7 && task >= 7) throw InputError(fmt::format("task {}", task));
    if (where == Where::kWorkerTask && on_worker) throw std::runtime_error("on a worker");
    return task;
  }
};

/// Sums a row of a matrix, and says whether the matrix lies in shared memory.
struct Peek {
  static constexpr std::string_view kName = "peek";
  SharedMatrix matrix;
  void fields(auto& archive) { archive(matrix); }
  [[nodiscard]] std::array<double, 2> run(Index task) const {
    pause(2);
    std::ifstream maps("/proc/self/maps");
    const auto address = reinterpret_cast<std::uintptr_t>(matrix->data());
    bool common = false;
    for (std::string line; std::getline(maps, line);) {
      const bool holds = std::stoull(line, nullptr, 16) <= address &&
                         address < std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
      common = common || (holds && line.find("rw-s") != std::string::npos);
    }
    return {matrix->row(task).sum(), common ? 1.0 : 0.0};
  }
};

void show_published(Dispatcher& dispatcher) {
  dispatcher.start_meter();
  fmt::print("sum,common,bytes,tasks\n");
  for (const double value : {1, 2, 3}) {  // Each matrix is freed when the next is published.
    const SharedMatrix matrix = dispatcher.publish(Matrix::Constant(100, 2000, value));
    try {
      if (value == 2) dispatcher.map(Fail{Fail::Where::kFromTask7}, 20);
    } catch (const InputError&) {
      dispatcher.read_meter();
    }
    std::array<double, 4> seen{};
    for (const auto& [sum, common] : dispatcher.map(Peek{matrix}, 100))
      seen = {seen[0] + sum, seen[1] + common};
    for (const RankUsage& rank : dispatcher.read_meter()) {
      seen[2] += rank.usage.back().bytes;
      seen[3] += rank.usage.back().tasks;
    }
    fmt::print("{}\n", fmt::join(seen, ","));
  }
}

void show_results(Dispatcher& dispatcher, const Shared<Numbers>& numbers) {
  for (const Index tasks : {0, 1, 3, 5000}) {
    fmt::print("{}\n", fmt::join(dispatcher.sum(Add{numbers}, tasks, 2), " "));
  }
  for (const auto& sums : dispatcher.map(Nest{numbers}, 40)) fmt::print("{} ", sums[1]);
}

void show_failures(Dispatcher& dispatcher) {
  using enum Fail::Where;
  for (const auto where : {kFromTask7, kWorkerTask, kWorkerPrepare, kMasterPrepare}) {
    try {
      dispatcher.map(Fail{where}, 200);
    } catch (const InputError& error) {
      fmt::print("input: {}\n", error.what());
    } catch (const std::exception& error) {
      fmt::print("other: {:.13}\n", error.what());
    }
  }
}

void show_workers(Dispatcher& dispatcher, const Shared<Numbers>& numbers) {
  std::map<pid_t, double> before;
  for (const auto& seen : dispatcher.map(Witness{numbers}, 100))
    before[seen.process] = seen.cpu_seconds;
  pause(1000);
  int most_unpacks = 0;
  double most_cpu = 0;
  for (const auto& seen : dispatcher.map(Witness{numbers}, 100)) {
    most_unpacks = std::max(most_unpacks, seen.unpacks);
    most_cpu = std::max(most_cpu, seen.cpu_seconds - before[seen.process]);
  }
  fmt::print("processes,unpacks,cpu\n{},{},{}\n", before.size(), most_unpacks, most_cpu);
}

void probe(std::string_view what, int threads) {
  const auto network = join_ranks();
  on_worker = network && network->rank() != 0;
  if (on_worker) return Dispatcher::serve(*network);
  Dispatcher dispatcher(threads, network.get());
  Numbers values;
  for (int i = 1; i <= 5000; ++i) values.values.push_back(1.0 / i / i);
  const auto numbers = share(std::move(values));
  if (what == "workers") return show_workers(dispatcher, numbers);
  if (what == "published") return show_published(dispatcher);
  if (what == "failures") show_failures(dispatcher);
  show_results(dispatcher, numbers);
}

}  // namespace
}  // namespace prospect

// NOLINTNEXTLINE(bugprone-exception-escape): a crash fails the test, as it should.
int main(int /*argc*/, char** argv) { prospect::probe(argv[1], std::stoi(argv[2])); }
