#include "parallel/failure.hpp"

#include <new>
#include <stdexcept>

#include "prospect/error.hpp"

namespace prospect {

Failure Failure::current(Index task) {
  try {
    throw;
  } catch (const InputError& error) {
    return {task, kBadInput, error.what()};
  } catch (const Cancelled&) {
    return {task, kStopped, "stopped; the same command goes on from the checkpoint"};
  } catch (const std::bad_alloc&) {
    return {task, 1,
            "out of memory; use fewer ranks on each node, or a smaller problem (rows, particles, "
            "resolution)"};
  } catch (const std::exception& error) {
    return {task, 1, error.what()};
  } catch (...) {
    return {task, 1, "an exception of unknown type was thrown"};
  }
}

void Failure::raise() const {
  if (status == kBadInput) throw InputError(message);
  if (status == kStopped) throw Cancelled();
  throw std::runtime_error(message);
}

}  // namespace prospect
