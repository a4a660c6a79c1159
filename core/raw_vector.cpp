#include "core/raw_vector.hpp"

#include <sys/mman.h>

#include <memory>

#include "core/thread_pool.hpp"

namespace spikemine {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = 2 << 20;

/// A huge page is cleared whole, which small blocks would not repay.
constexpr bool is_large(std::size_t bytes) { return bytes >= 4 * huge_page; }

}  // namespace

void* allocate_raw(std::size_t bytes) {
  if (!is_large(bytes)) return ::operator new(bytes, std::align_val_t{cache_line});
  void* memory = ::operator new(bytes, std::align_val_t{huge_page});
  madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // only a hint
  return memory;
}

void advise_huge_pages(void* memory, std::size_t bytes) {
  if (std::align(huge_page, huge_page, memory, bytes) == nullptr) return;
  madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

void touch_pages(void* memory, std::size_t bytes, thread_pool& threads) {
  constexpr std::size_t page = 4096;
  threads.for_ranges(bytes, 64 * page, [&](std::size_t begin, std::size_t end, unsigned) {
    for (std::size_t at = begin; at < end; at += page) static_cast<char*>(memory)[at] = 0;
  });
}

void release_raw(void* memory, std::size_t bytes) noexcept {
  ::operator delete(memory, std::align_val_t{is_large(bytes) ? huge_page : cache_line});
}

}  // namespace spikemine
