// Runs the numbered tasks of a job on every thread of every rank.
//
// A job is a value: its fields are the context, sent to the workers once.
//
//   struct Squares {
//     static constexpr std::string_view kName = "squaring";   // Unique; shown as progress.
//     Shared<Vector> x;
//     void fields(auto& archive) { archive(x); }
//     void prepare();                                         // Optional; once on each rank.
//     Index pairs() const;                                    // Optional; for the meter.
//     double run(Index task) const;                           // For map() and each(), or
//     void add(Index task, Sums sums) const;                  // for sum(). On any thread.
//   };
//
// Results are stored by task number and sums are exact integers, so neither depends on who ran
// what. One job's output becomes the next one's input by way of a Shared field.
#pragma once

#include <functional>
#include <string_view>

#include "parallel/archive.hpp"
#include "parallel/meter.hpp"
#include "parallel/sums.hpp"
#include "parallel/task_pool.hpp"

namespace prospect {

class Network;

class Dispatcher {
 public:
  using Progress = std::function<void(std::string_view job, Index done, Index total)>;

  /// Without a network, everything runs in this process. With one, this must be the master, and
  /// every other rank must be in serve(). `threads` is for each rank; 0 means its share of cores.
  explicit Dispatcher(int threads = 0, Network* network = nullptr);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  /// Releases the workers.
  ~Dispatcher();

  /// Returns a dispatcher that runs every task on the calling thread. Use it inside a task, or
  /// wherever no other thread should take part.
  static Dispatcher& in_place();

  /// Runs the master's jobs on a worker rank, and returns when the master's Dispatcher is
  /// destroyed.
  static void serve(Network& network);

  void set_threads(int threads) { threads_ = threads; }
  void set_progress(Progress progress) { progress_ = std::move(progress); }
  /// Reports the progress of work that the master does between jobs.
  void report_progress(std::string_view work, Index done, Index total) const {
    if (progress_) progress_(work, done, total);
  }
  [[nodiscard]] int ranks() const;

  /// Copies a large matrix into each node's shared memory, so that its ranks need one copy between
  /// them. A small matrix, or one that does not fit there, is returned as it is. Jobs use the
  /// result like any Shared value. It must not outlive the dispatcher.
  SharedMatrix publish(SharedMatrix values);
  SharedMatrix publish(Matrix values) { return publish(freeze(std::move(values))); }

  /// Starts to record the time and traffic of each dispatch, on every rank.
  void start_meter() { meter_.set_on(true); }

  /// Returns the CPU time of this thread, less that of metered dispatches.
  [[nodiscard]] double cpu_between_jobs() const { return cpu_seconds() - meter_.cpu_inside(); }

  /// Returns the number of threads on all ranks, assuming that each has as many as this one.
  [[nodiscard]] int cores() const;

  /// Returns what each rank has spent since start_meter(), or since the last call.
  std::vector<RankUsage> read_meter();

  // If a task throws, on any rank, the functions below throw its message on the master once all
  // ranks are idle again. Called from inside a task, each(), map() and sum() run in place.

  /// Calls `take(task, result)` on this thread as the results arrive, in no fixed order.
  template <class Job, class Take>
  void each(Job job, Index tasks, Take take) {
    using Result = decltype(job.run(0));
    dispatch(plan(job, tasks, 0),
             [&](Index task, const Bytes& bytes) { take(task, unpack<Result>(bytes)); });
  }

  /// Runs the tasks, and returns their results in task order.
  template <class Job>
  auto map(Job job, Index tasks) {
    std::vector<decltype(job.run(0))> results(tasks);
    each(std::move(job), tasks,
         [&](Index task, auto result) { results[task] = std::move(result); });
    return results;
  }

  /// Runs task number r on the main thread of rank r, for every rank. It is for work that belongs
  /// to a rank, such as its child processes, and a request to stop does not keep it from running.
  template <class Job>
  auto everywhere(Job job) {
    std::vector<decltype(job.run(0))> results;
    for (const Bytes& bytes : run_on_each_rank(plan(job, ranks(), 0)))
      results.push_back(unpack<decltype(job.run(0))>(bytes));
    return results;
  }

  /// Returns the `count` sums that the tasks add to. Throws std::overflow_error if one leaves the
  /// range of Sums.
  template <class Job>
  std::vector<double> sum(Job job, Index tasks, Index count) {
    return dispatch(plan(job, tasks, count), {});
  }

 private:
  struct Announcement;
  using Loader = Task (*)(Unpacker&);
  using Deliver = std::function<void(Index task, const Bytes& bytes)>;

  /// A job with its type erased. `start` moves from the job, so any call of `pack` must come first.
  struct Plan {
    std::string_view name;
    Index tasks;
    Index sums;
    Index pairs;
    std::function<void(Packer&)> pack;
    std::function<Task()> start;
  };

  template <class Job>
  static Task start(Job job) {
    const auto ready = std::make_shared<Job>(std::move(job));
    if constexpr (requires { ready->prepare(); }) ready->prepare();
    return [ready](Index task, [[maybe_unused]] std::span<std::int64_t> sums) {
      if constexpr (requires { ready->run(task); }) {
        return pack(std::as_const(*ready).run(task));
      } else {
        std::as_const(*ready).add(task, Sums(sums));
        return Bytes();
      }
    };
  }

  template <class Job>
  static Task load(Unpacker& context) {
    return start(context.get<Job>());
  }

  static std::string_view register_job(std::string_view name, Loader loader) noexcept;

  /// The job's name. Using this variable, as plan() does, registers the job's loader before main()
  /// on every rank.
  template <class Job>
  static inline const std::string_view kRegistered = register_job(Job::kName, &load<Job>);

  template <class Job>
  static Plan plan(Job& job, Index tasks, Index sums) {
    Index pairs = 0;
    if constexpr (requires { job.pairs(); }) pairs = job.pairs();
    return {kRegistered<Job>,
            tasks,
            sums,
            pairs,
            [&job](Packer& context) { context.put(job); },
            [&job] { return start(std::move(job)); }};
  }

  std::vector<double> dispatch(const Plan& plan, const Deliver& deliver);
  std::vector<double> run_job(const Plan& plan, const Deliver& deliver, Meter& meter);
  std::vector<Bytes> run_on_each_rank(const Plan& plan);

  /// Returns the result of `own` and then each worker's reply, by rank. Throws the failure of the
  /// lowest rank that has one.
  std::vector<Bytes> gather(const std::function<Bytes()>& own);

  /// Broadcasts the announcement and whatever `pack` adds, and frees the Shared values that the
  /// master has dropped. The ranks are then out of step until the caller ends the exchange.
  void announce(Announcement announcement, const std::function<void(Packer&)>& pack = {});

  int threads_;
  Network* network_;
  SentValues sent_;
  std::vector<Index> published_;  ///< The numbers in sent_ of the matrices that were published.
  Meter meter_;
  Progress progress_;
};

}  // namespace prospect
