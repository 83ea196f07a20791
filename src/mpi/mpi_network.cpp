// The only code that includes mpi.h.
#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <list>
#include <map>
#include <stdexcept>
#include <utility>

#include "base/backoff.hpp"
#include "mpi/join.hpp"
#include "mpi/launch.hpp"
#include "parallel/cores.hpp"
#include "parallel/sums.hpp"

namespace prospect {
namespace {

/// MPI counts are `int`, so collectives move at most this many elements at a time.
constexpr std::size_t kPiece = std::size_t{1} << 27U;

void check(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw std::runtime_error(fmt::format("MPI failed: {}", text.data()));
}

int to_count(std::size_t size) {
  if (!std::in_range<int>(size)) throw std::length_error("a message between ranks exceeds 2 GiB");
  return static_cast<int>(size);
}

bool finished(MPI_Request& request) {
  int done = 0;
  check(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
  return done != 0;
}

/// Waits for a request by polling with sleeps, because MPI_Wait would keep a core busy.
void sleeping_wait(MPI_Request& request) {
  for (Backoff backoff; !finished(request);) backoff.pause();
}

void broadcast_in_pieces(std::span<std::byte> bytes, MPI_Comm among) {
  for (std::size_t done = 0; done < bytes.size(); done += kPiece) {
    check(MPI_Bcast(&bytes[done], to_count(std::min(kPiece, bytes.size() - done)), MPI_BYTE, 0,
                    among));
  }
}

/// A barrier that sleeps while it waits. Call it before a collective that would spin instead.
void sleeping_barrier() {
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Ibarrier(MPI_COMM_WORLD, &request));
  sleeping_wait(request);
}

/// Returns whether the bytes fit in three quarters of the space left in /dev/shm. Open MPI backs
/// shared windows with files there, and touching a page that does not fit kills the process.
bool node_has_room(std::size_t bytes) {
  std::error_code error;
  const auto space = std::filesystem::space("/dev/shm", error);
  return !error && space.available / 4 * 3 > bytes;
}

/// Collective: returns whether the condition holds on every rank of `among`.
bool holds_on_all(bool condition, MPI_Comm among) {
  int all = condition ? 1 : 0;
  check(MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, among));
  return all != 0;
}

/// Collective: returns this rank's default thread count, given the other ranks on its node.
int share_of_node(MPI_Comm node) {
  std::vector<int> users = allowed_cores();
  check(MPI_Allreduce(MPI_IN_PLACE, users.data(), to_count(users.size()), MPI_INT, MPI_SUM, node));
  int ranks = 1;
  check(MPI_Comm_size(node, &ranks));
  return share_of_cores(users, ranks);
}

/// Collective: allocates `bytes` on the node's first rank, and returns their address on this one.
/// It returns null where the chosen MPI component has no shared windows, as with OMPI_MCA_osc=ucx:
/// such a component refuses either the window or the address. `window` stays null in the first
/// case.
double* allocate_shared(MPI_Comm node, std::size_t bytes, MPI_Win& window) {
  double* base = nullptr;
  auto extent = static_cast<MPI_Aint>(bytes);
  int unit = sizeof(double);
  const int code = MPI_Win_allocate_shared(extent, unit, MPI_INFO_NULL, node, &base, &window);
  if (!holds_on_all(code == MPI_SUCCESS, node)) {
    window = MPI_WIN_NULL;  // Only all the ranks together could free it.
    return nullptr;
  }
  check(MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN));
  return MPI_Win_shared_query(window, 0, &extent, &unit, &base) == MPI_SUCCESS ? base : nullptr;
}

/// Sums::merge() as an MPI reduction. Unlike MPI_SUM, it preserves Sums::kOverflow.
// NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's.
void merge_sums(void* theirs, void* ours, int* count, MPI_Datatype* /*type*/) {
  const auto size = static_cast<std::size_t>(*count);
  Sums({static_cast<std::int64_t*>(ours), size}).merge({static_cast<std::int64_t*>(theirs), size});
}

/// The Network over MPI_COMM_WORLD. Its constructor initialises MPI, and its destructor finalises
/// it.
class MpiNetwork final : public Network {
 public:
  MpiNetwork();
  ~MpiNetwork() override { MPI_Finalize(); }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int core_share() const override { return core_share_; }
  [[nodiscard]] Traffic traffic() const override { return traffic_; }
  void broadcast(Bytes& bytes) override;
  void sum_on_master(std::span<std::int64_t> values) override;
  const double* share_on_nodes(Index number, std::size_t count,
                               const std::function<void(double*)>& fill) override;
  void free_shared(const std::vector<Index>& kept) override;
  void send(int rank, Bytes bytes) override;
  std::optional<Message> receive() override;
  void flush() override;
  void abort(int status) override;

 private:
  struct Transfer {
    Message message;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void count_sent(std::size_t bytes);

  int rank_ = 0;
  int size_ = 1;
  int core_share_ = 1;
  Traffic traffic_;
  std::list<Transfer> outgoing_;
  std::list<Transfer> incoming_;
  MPI_Op merge_ = MPI_OP_NULL;
  MPI_Comm node_ = MPI_COMM_NULL;     ///< The ranks that share memory with this one.
  MPI_Comm leaders_ = MPI_COMM_NULL;  ///< The first rank of each node. It is null on the others.
  std::map<Index, MPI_Win> windows_;  ///< The shared windows, by the numbers of share_on_nodes().
  /// Once MPI has refused a shared window, no other is tried, as each refusal prints an error.
  bool window_refused_ = false;
};

MpiNetwork::MpiNetwork() {
  int provided = 0;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
  check(MPI_Comm_rank(MPI_COMM_WORLD, &rank_));
  check(MPI_Comm_size(MPI_COMM_WORLD, &size_));
  check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node_));
  int place = 0;
  check(MPI_Comm_rank(node_, &place));
  check(MPI_Comm_split(MPI_COMM_WORLD, place == 0 ? 0 : MPI_UNDEFINED, 0, &leaders_));
  core_share_ = share_of_node(node_);
  check(MPI_Op_create(merge_sums, 1, &merge_));
}

void MpiNetwork::count_sent(std::size_t bytes) {
  traffic_.bytes += bytes;
  ++traffic_.messages;
}

void MpiNetwork::broadcast(Bytes& bytes) {
  // Idle workers wait here, so the size is broadcast without spinning. The blocking broadcast of
  // the bytes follows at once on every rank.
  std::uint64_t size = bytes.size();
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Ibcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD, &request));
  sleeping_wait(request);
  if (rank_ != 0) bytes.resize(size);
  broadcast_in_pieces(bytes, MPI_COMM_WORLD);
  if (rank_ == 0) count_sent(size);
}

const double* MpiNetwork::share_on_nodes(Index number, std::size_t count,
                                         const std::function<void(double*)>& fill) {
  const std::size_t size = count * sizeof(double);
  const bool leads = leaders_ != MPI_COMM_NULL;
  if (window_refused_ || !holds_on_all(!leads || node_has_room(size), MPI_COMM_WORLD))
    return nullptr;

  MPI_Win window = MPI_WIN_NULL;
  double* base = allocate_shared(node_, leads ? size : 0, window);
  if (!holds_on_all(base != nullptr, MPI_COMM_WORLD)) {
    window_refused_ = true;
    if (window != MPI_WIN_NULL) check(MPI_Win_free(&window));
    return nullptr;
  }
  windows_[number] = window;
  if (rank_ == 0) {
    fill(base);
    count_sent(size);
  }
  if (leads) broadcast_in_pieces(std::as_writable_bytes(std::span(base, count)), leaders_);
  sleeping_barrier();
  check(MPI_Win_fence(0, window));
  return base;
}

void MpiNetwork::free_shared(const std::vector<Index>& kept) {
  for (auto entry = windows_.begin(); entry != windows_.end();) {
    if (std::ranges::binary_search(kept, entry->first)) {
      ++entry;
      continue;
    }
    check(MPI_Win_free(&entry->second));
    entry = windows_.erase(entry);
  }
}

void MpiNetwork::sum_on_master(std::span<std::int64_t> values) {
  if (rank_ != 0 && !values.empty()) count_sent(values.size_bytes());
  for (std::size_t done = 0; done < values.size(); done += kPiece) {
    std::int64_t* piece = &values[done];
    check(MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : piece, rank_ == 0 ? piece : nullptr,
                     to_count(std::min(kPiece, values.size() - done)), MPI_INT64_T, merge_, 0,
                     MPI_COMM_WORLD));
  }
}

void MpiNetwork::send(int rank, Bytes bytes) {
  auto& [message, request] = outgoing_.emplace_back();
  count_sent(bytes.size());
  message = {rank_, std::move(bytes)};
  check(MPI_Isend(message.bytes.data(), to_count(message.bytes.size()), MPI_BYTE, rank, 0,
                  MPI_COMM_WORLD, &request));
}

std::optional<Network::Message> MpiNetwork::receive() {
  while (!outgoing_.empty() && finished(outgoing_.front().request)) outgoing_.pop_front();

  // Open MPI's probe looks for a message before it advances any transfer, so it takes two misses to
  // show that none has arrived.
  for (int misses = 0; misses < 2;) {
    int found = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status;
    check(MPI_Improbe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &handle, &status));
    if (found == 0) {
      ++misses;
      continue;
    }
    // A long message needs its sender's help, and the sender may be busy: do not wait for it.
    int count = 0;
    check(MPI_Get_count(&status, MPI_BYTE, &count));
    auto& [message, request] = incoming_.emplace_back();
    message = {status.MPI_SOURCE, Bytes(count)};
    check(MPI_Imrecv(message.bytes.data(), count, MPI_BYTE, &handle, &request));
  }

  for (auto transfer = incoming_.begin(); transfer != incoming_.end(); ++transfer) {
    if (!finished(transfer->request)) continue;
    Message message = std::move(transfer->message);
    incoming_.erase(transfer);
    return message;
  }
  return std::nullopt;
}

void MpiNetwork::flush() {
  for (auto& transfer : outgoing_) sleeping_wait(transfer.request);
  outgoing_.clear();
}

void MpiNetwork::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace

std::unique_ptr<Network> join_ranks() {
  const Launch launch = detect_launch();
  auto network = launch.tasks != 1 && launch.has_pmi ? std::make_unique<MpiNetwork>() : nullptr;
  // Under a PMI that it does not speak, Open MPI 5 gives each task a world of its own.
  require_connected(launch, network ? network->size() : 1);
  return network;
}

}  // namespace prospect
