// The thin layer over MPI. Only the main thread may use it, and no wait in it spins.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "base/backoff.hpp"
#include "parallel/archive.hpp"
#include "parallel/cores.hpp"

namespace prospect {

/// The ranks of this job, and the lifetime of MPI. Rank 0 is the master.
class Network {
 public:
  struct Message {
    int source;
    Bytes bytes;
  };

  struct Traffic {
    std::size_t bytes = 0;
    std::size_t messages = 0;
  };

  /// Starts MPI if a launcher started this process as one of several, and returns null if it is
  /// alone. Throws InputError under a launcher that MPI cannot talk to: see parallel/launch.hpp.
  static std::unique_ptr<Network> join();

  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// This rank's default thread count, as share_of_cores() gives it.
  [[nodiscard]] int core_share() const { return core_share_; }

  /// Collective: every rank gets the master's bytes.
  void broadcast(Bytes& bytes);

  /// Collective: the master's values become the sums over all ranks.
  void sum_on_master(std::span<std::int64_t> values);

  /// Collective: puts `count` values, which the master's `fill` writes, in memory that the ranks of
  /// each node have in common, where they stay until free_shared(). Null if some node has no room
  /// for them, or if MPI offers no shared memory there.
  const double* share_on_nodes(Index number, std::size_t count,
                               const std::function<void(double*)>& fill);

  /// Collective: frees what was published under any number but these, which ascend.
  void free_shared(const std::vector<Index>& kept);

  /// What this rank has sent.
  [[nodiscard]] Traffic traffic() const { return traffic_; }

  /// Returns at once; the bytes leave during later calls to receive() or flush().
  void send(int rank, Bytes bytes);

  /// A message that has arrived whole, if there is one.
  std::optional<Message> receive();

  /// Waits until everything sent has left.
  void flush();

  /// False from the start of an exchange until its end, and so for good if it was broken off. Only
  /// abort() can then end the job.
  [[nodiscard]] bool in_step() const { return in_step_; }
  void set_in_step(bool in_step) { in_step_ = in_step; }

  /// Ends every rank.
  [[noreturn]] static void abort(int status);

 private:
  struct Transfers;
  struct Node;

  Network();

  void count_sent(std::size_t bytes);

  int rank_ = 0;
  int size_ = 1;
  int core_share_ = 1;
  bool in_step_ = true;
  Traffic traffic_;
  std::unique_ptr<Transfers> transfers_;
  std::unique_ptr<Node> node_;
};

}  // namespace prospect
