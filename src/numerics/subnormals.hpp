#pragma once

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace prospect {

/// Treats subnormal numbers as zero on this thread while the object lives. Covariances of distant
/// rows underflow, and on x86 each such operation would cost as much as a hundred ordinary ones.
class FlushSubnormals {
 public:
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

#if defined(__SSE2__)
  FlushSubnormals() { _mm_setcsr(saved_ | kFlushResults | kFlushInputs); }
  ~FlushSubnormals() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kFlushResults = 0x8000;
  static constexpr unsigned kFlushInputs = 0x40;
  unsigned saved_ = _mm_getcsr();
#else
  FlushSubnormals() {}  // NOLINT(modernize-use-equals-default): not trivial, so never "unused".
#endif
};

}  // namespace prospect
