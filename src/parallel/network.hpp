// What the dispatcher needs of the ranks of a job. The engine knows only this interface, and
// mpi/mpi_network.cpp implements it.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "parallel/archive.hpp"

namespace prospect {

/// Rank 0 is the master. Only the main thread may use a network, and no wait in it spins. A
/// collective function must be called on every rank.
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

  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Returns this rank's default thread count, as share_of_cores() gives it.
  [[nodiscard]] virtual int core_share() const = 0;

  /// Returns what this rank has sent so far.
  [[nodiscard]] virtual Traffic traffic() const = 0;

  /// Collective: gives every rank the master's bytes.
  virtual void broadcast(Bytes& bytes) = 0;

  /// Collective: merges every rank's values into the master's, as Sums::merge() does.
  virtual void sum_on_master(std::span<std::int64_t> values) = 0;

  /// Collective: puts `count` values, which the master's `fill` writes, in memory that the ranks of
  /// each node have in common, where they stay until free_shared(). Returns null if some node has
  /// no room for them, or no such memory.
  virtual const double* share_on_nodes(Index number, std::size_t count,
                                       const std::function<void(double*)>& fill) = 0;

  /// Collective: frees what was shared under any number that is not in `kept`, which must be
  /// sorted.
  virtual void free_shared(const std::vector<Index>& kept) = 0;

  /// Starts to send, and returns at once. The bytes leave during later calls to receive() or
  /// flush().
  virtual void send(int rank, Bytes bytes) = 0;

  /// Returns a message that has arrived whole, if there is one.
  virtual std::optional<Message> receive() = 0;

  /// Waits until everything sent has left.
  virtual void flush() = 0;

  /// Ends every rank with this exit code. It does not return.
  virtual void abort(int status) = 0;

  /// Returns false from the start of an exchange among the ranks until its end. If an exception
  /// broke the exchange off, it stays false, and only abort() can end the job.
  [[nodiscard]] bool in_step() const { return in_step_; }
  void set_in_step(bool in_step) { in_step_ = in_step; }

 private:
  bool in_step_ = true;
};

}  // namespace prospect
