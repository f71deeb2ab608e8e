// Fresh memory costs a page fault for each page that is first written, which
// for a large vector rivals the work done on it.
#ifndef ISOROC_MEMORY_H
#define ISOROC_MEMORY_H

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace isoroc {

// Asks for 512 times larger pages. It is only a hint, and only Linux takes it.
inline void prefer_huge_pages([[maybe_unused]] void* start,
                              [[maybe_unused]] std::size_t bytes) {
#if defined(__linux__) && defined(MADV_HUGEPAGE)
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  if (bytes >= 2 * kHugePage &&
      std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace isoroc

#endif
