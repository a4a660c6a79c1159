#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace spikemine {

class thread_pool;

/// Memory aligned to a cache line. Large blocks ask for huge pages, which makes first touching them much cheaper.
void* allocate_raw(std::size_t bytes);
void release_raw(void* memory, std::size_t bytes) noexcept;

template <class T>
struct raw_allocator {
  using value_type = T;

  raw_allocator() = default;
  template <class U>
  explicit raw_allocator(const raw_allocator<U>&) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_raw(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) { release_raw(memory, count * sizeof(T)); }

  /// Without parentheses, plain data is left as it is.
  void construct(T* place) { ::new (place) T; }

  bool operator==(const raw_allocator&) const = default;
};

/// A vector that does not fill the elements it adds, so that threads can be the first to touch their own parts.
template <class T>
using raw_vector = std::vector<T, raw_allocator<T>>;

/// Asks for huge pages within fresh memory of any alignment.
void advise_huge_pages(void* memory, std::size_t bytes);

/// Zeros, in huge pages if the system grants them: to touch small ones takes as long as to convert as many times.
template <class Number>
std::vector<Number> large_vector(std::size_t size) {
  std::vector<Number> numbers;
  numbers.reserve(size);
  advise_huge_pages(numbers.data(), size * sizeof(Number));
  numbers.resize(size);
  return numbers;
}

/// Writes to every page of fresh memory from all threads. In a virtual machine, one thread takes a millisecond a
/// megabyte.
void touch_pages(void* memory, std::size_t bytes, thread_pool& threads);

/// Reserves room in an empty vector that one thread is going to fill.
template <class T>
void reserve_warm(raw_vector<T>& values, std::size_t size, thread_pool& threads) {
  values.resize(size);
  touch_pages(values.data(), size * sizeof(T), threads);
  values.clear();
}

}  // namespace spikemine
