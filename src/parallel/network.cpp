#include "parallel/network.hpp"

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

#include "parallel/launch.hpp"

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

/// MPI_Wait would burn a core.
void wait_quietly(MPI_Request& request) {
  for (Backoff backoff; !finished(request);) backoff.pause();
}

void broadcast_in_pieces(std::span<std::byte> bytes, MPI_Comm among) {
  for (std::size_t done = 0; done < bytes.size(); done += kPiece) {
    check(MPI_Bcast(&bytes[done], to_count(std::min(kPiece, bytes.size() - done)), MPI_BYTE, 0,
                    among));
  }
}

/// Returns once every rank has come. It goes before a collective that would spin while it waited.
void meet_quietly() {
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Ibarrier(MPI_COMM_WORLD, &request));
  wait_quietly(request);
}

/// Open MPI backs shared windows with files here. Touching a page that does not fit is fatal.
bool node_has_room(std::size_t bytes) {
  std::error_code error;
  const auto space = std::filesystem::space("/dev/shm", error);
  return !error && space.available / 4 * 3 > bytes;
}

/// Collective: whether the condition holds on every rank of `among`.
bool holds_on_all(bool condition, MPI_Comm among) {
  int all = condition ? 1 : 0;
  check(MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, among));
  return all != 0;
}

/// Collective: this rank's default thread count, given the other ranks on its node.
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

}  // namespace

struct Network::Transfers {
  struct Transfer {
    Message message;
    MPI_Request request = MPI_REQUEST_NULL;
  };
  std::list<Transfer> outgoing;
  std::list<Transfer> incoming;
};

struct Network::Node {
  MPI_Comm ranks = MPI_COMM_NULL;
  MPI_Comm leaders = MPI_COMM_NULL;  ///< The first rank of each node; null on the others.
  std::map<Index, MPI_Win> windows;
  bool refused = false;  ///< Whether MPI has refused a window. It prints an error at each try.
};

std::unique_ptr<Network> Network::join() {
  const Launch launch = detect_launch();
  std::unique_ptr<Network> network(launch.tasks != 1 && launch.has_pmi ? new Network : nullptr);
  // Under a PMI that it does not speak, Open MPI 5 gives each task a world of its own.
  require_connected(launch, network ? network->size() : 1);
  return network;
}

Network::Network() : transfers_(std::make_unique<Transfers>()), node_(std::make_unique<Node>()) {
  int provided = 0;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
  check(MPI_Comm_rank(MPI_COMM_WORLD, &rank_));
  check(MPI_Comm_size(MPI_COMM_WORLD, &size_));
  check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node_->ranks));
  int place = 0;
  check(MPI_Comm_rank(node_->ranks, &place));
  check(MPI_Comm_split(MPI_COMM_WORLD, place == 0 ? 0 : MPI_UNDEFINED, 0, &node_->leaders));
  core_share_ = share_of_node(node_->ranks);
}

Network::~Network() { MPI_Finalize(); }

void Network::count_sent(std::size_t bytes) {
  traffic_.bytes += bytes;
  ++traffic_.messages;
}

void Network::broadcast(Bytes& bytes) {
  // Workers do their idle waiting on the size. Once it is through, all ranks are present.
  std::uint64_t size = bytes.size();
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Ibcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD, &request));
  wait_quietly(request);
  if (rank_ != 0) bytes.resize(size);
  broadcast_in_pieces(bytes, MPI_COMM_WORLD);
  if (rank_ == 0) count_sent(size);
}

const double* Network::share_on_nodes(Index number, std::size_t count,
                                      const std::function<void(double*)>& fill) {
  const std::size_t size = count * sizeof(double);
  const bool leads = node_->leaders != MPI_COMM_NULL;
  if (node_->refused || !holds_on_all(!leads || node_has_room(size), MPI_COMM_WORLD))
    return nullptr;

  MPI_Win window = MPI_WIN_NULL;
  double* base = allocate_shared(node_->ranks, leads ? size : 0, window);
  if (!holds_on_all(base != nullptr, MPI_COMM_WORLD)) {
    node_->refused = true;
    if (window != MPI_WIN_NULL) check(MPI_Win_free(&window));
    return nullptr;
  }
  node_->windows[number] = window;
  if (rank_ == 0) {
    fill(base);
    count_sent(size);
  }
  if (leads) broadcast_in_pieces(std::as_writable_bytes(std::span(base, count)), node_->leaders);
  meet_quietly();
  check(MPI_Win_fence(0, window));
  return base;
}

void Network::free_shared(const std::vector<Index>& kept) {
  for (auto entry = node_->windows.begin(); entry != node_->windows.end();) {
    if (std::ranges::binary_search(kept, entry->first)) {
      ++entry;
      continue;
    }
    check(MPI_Win_free(&entry->second));
    entry = node_->windows.erase(entry);
  }
}

void Network::sum_on_master(std::span<std::int64_t> values) {
  if (rank_ != 0 && !values.empty()) count_sent(values.size_bytes());
  for (std::size_t done = 0; done < values.size(); done += kPiece) {
    std::int64_t* piece = &values[done];
    check(MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : piece, rank_ == 0 ? piece : nullptr,
                     to_count(std::min(kPiece, values.size() - done)), MPI_INT64_T, MPI_SUM, 0,
                     MPI_COMM_WORLD));
  }
}

void Network::send(int rank, Bytes bytes) {
  auto& [message, request] = transfers_->outgoing.emplace_back();
  count_sent(bytes.size());
  message = {rank_, std::move(bytes)};
  check(MPI_Isend(message.bytes.data(), to_count(message.bytes.size()), MPI_BYTE, rank, 0,
                  MPI_COMM_WORLD, &request));
}

std::optional<Network::Message> Network::receive() {
  auto& [outgoing, incoming] = *transfers_;
  while (!outgoing.empty() && finished(outgoing.front().request)) outgoing.pop_front();

  // Open MPI's probe looks before it makes progress, so a first miss proves nothing.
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
    auto& [message, request] = incoming.emplace_back();
    message = {status.MPI_SOURCE, Bytes(count)};
    check(MPI_Imrecv(message.bytes.data(), count, MPI_BYTE, &handle, &request));
  }

  for (auto transfer = incoming.begin(); transfer != incoming.end(); ++transfer) {
    if (!finished(transfer->request)) continue;
    Message message = std::move(transfer->message);
    incoming.erase(transfer);
    return message;
  }
  return std::nullopt;
}

void Network::flush() {
  for (auto& transfer : transfers_->outgoing) wait_quietly(transfer.request);
  transfers_->outgoing.clear();
}

void Network::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace prospect
