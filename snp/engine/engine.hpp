#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/job.hpp"

namespace spikemine::snp {

class stepper;
class ensemble_runner;
class expander;
class case_runner;
struct case_view;
struct run_view;
struct ensemble_view;

/// A device: its memory, and the inner loops that it runs. The algorithms around those are written once.
/// Operations take effect in the order of the calls.
class engine {
 public:
  virtual ~engine() = default;

  /// Bytes of the memory budget that are left.
  virtual std::uint64_t available() const = 0;

  /// Uninitialised. Throws `limit_error` rather than pass the budget.
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;

  /// Host memory where the device can read it. The original must stay in place, since it may be all there is.
  virtual std::shared_ptr<const void> mirror(const void* host, std::size_t bytes) = 0;

  /// Between the host and the device, either way. It is done when it returns.
  virtual void copy(const void* from, void* to, std::size_t bytes) = 0;

  virtual void zero(void* memory, std::size_t bytes) = 0;

  virtual std::unique_ptr<stepper> make_stepper(const run_view& run) = 0;
  virtual std::unique_ptr<ensemble_runner> make_ensemble_runner(const ensemble_view& ensemble) = 0;
  virtual std::unique_ptr<expander> make_expander(std::uint32_t words_per_state) = 0;
  virtual std::unique_ptr<case_runner> make_case_runner(const case_view& claim) = 0;

  template <class T>
  std::vector<T> read(const T* from, std::size_t count) {
    std::vector<T> values(count);
    copy(from, values.data(), count * sizeof(T));
    return values;
  }

  template <class T>
  T read(const T* from) {
    T value;
    copy(from, &value, sizeof(T));
    return value;
  }

  template <class T>
  void write(const T& value, T* to) {
    copy(static_cast<const void*>(&value), static_cast<void*>(to), sizeof(T));
  }
};

std::unique_ptr<engine> make_cpu_engine(job& host);

/// Where an algorithm runs.
struct work_site {
  engine& device;
  job& host;
  /// Hears how many seconds are left of work that suits a GPU. It may throw, to start the algorithm again on one.
  std::function<void(double seconds)> expect;
};

/// Owns arrays on a device, so that views can hold plain pointers.
class arena {
 public:
  explicit arena(engine& device) : device_(device) {}

  template <class T>
  T* allocate(std::size_t count) {
    std::shared_ptr<void> memory = device_.allocate(count * sizeof(T));
    held_.push_back(memory);
    return static_cast<T*>(memory.get());
  }

  template <class T>
  T* zeroed(std::size_t count) {
    T* memory = allocate<T>(count);
    device_.zero(memory, count * sizeof(T));
    return memory;
  }

  /// Null if there are no values. They must outlive the arena.
  template <class T>
  const T* mirror(const std::vector<T>& values) {
    if (values.empty()) return nullptr;
    return static_cast<const T*>(held_.emplace_back(device_.mirror(values.data(), values.size() * sizeof(T))).get());
  }

  /// Like `mirror`, for values that nothing else keeps.
  template <class T>
  const T* adopt(std::vector<T> values) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
    held_.push_back(kept);
    return mirror(*kept);
  }

 private:
  engine& device_;
  std::vector<std::shared_ptr<const void>> held_;
};

}  // namespace spikemine::snp
