// The two sides of one dispatch.
//
//   master                                worker
//     broadcasts the job's context   ->
//     the first TaskRange, unasked   ->
//                                    <-   Request: a report, and how many more tasks it wants
//     TaskRange, possibly empty      ->   (repeated; one request is open at a time)
//     kFinished, once all reported   ->
//     reduces the sums               <-
//
// A worker asks while it still holds work, so a master that is inside a task starves nobody.
#pragma once

#include "parallel/network.hpp"
#include "parallel/task_pool.hpp"

namespace prospect {

/// Hands out the tasks in the pool's queue, and runs its share of them. `record` gets every report,
/// on this thread. Returns the first failure, if any. `network` may be null.
std::optional<Failure> run_master(TaskPool& task_pool, int threads, Network* network,
                                  const std::function<void(const Report&)>& record);

/// Asks for tasks and runs them until the master says that the job is finished.
void run_worker(TaskPool& task_pool, int threads, Network& network);

}  // namespace prospect
