#include "cli/mpi/hand_out.hpp"

#include <mpi.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <numeric>
#include <thread>

#include <spikemine/error.hpp>

#include "core/checksum.hpp"

namespace spikemine::cli {
namespace {

// A rank asks for work with its last outcome, if it has one, and the answer is an index into the batch's paths.
constexpr int none_left = -1;

/// Waits without spinning, as MPI's own calls would, on a core that has recordings to do.
std::optional<MPI_Status> await_message(int source, const std::stop_token& stop = {}) {
  while (!stop.stop_requested()) {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(source, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
    if (arrived != 0) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return std::nullopt;
}

void check_same_inputs(const batch& work) {
  std::string names;
  for (const std::string& path : work.paths()) names += path + '\0';
  const std::string own = sha256_of_text(names);
  std::string first = own;
  MPI_Bcast(first.data(), static_cast<int>(first.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
  if (own != first) throw input_error("the ranks see different recordings; put them on a file system that all share");
}

std::vector<int> largest_first(const batch& work) {
  const std::vector<std::string> paths = work.paths();
  std::vector<std::uintmax_t> sizes(paths.size());
  std::error_code is_folder;  // which then counts as the largest
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = std::filesystem::file_size(paths[i], is_folder);
  std::vector<int> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int index) { return sizes[index]; });
  return order;
}

/// Rank 0 works like the others, while a second thread answers them.
std::vector<std::string> lead(batch& work, int ranks) {
  const std::vector<int> order = largest_first(work);
  std::atomic<std::size_t> taken = 0;
  const auto next = [&] {
    const std::size_t turn = taken++;
    return turn < order.size() ? order[turn] : none_left;
  };
  std::vector<std::string> outcomes(order.size());
  std::jthread answering([&](const std::stop_token& stop) {
    std::vector<int> given(ranks);
    for (int working = ranks - 1; working > 0;) {
      const auto status = await_message(MPI_ANY_SOURCE, stop);
      if (!status) return;
      int length = 0;
      MPI_Get_count(&*status, MPI_CHAR, &length);
      std::string text(length, '\0');
      MPI_Recv(text.data(), length, MPI_CHAR, status->MPI_SOURCE, status->MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      int& index = given[status->MPI_SOURCE];
      if (!text.empty()) outcomes[index] = std::move(text);
      index = next();
      MPI_Send(&index, 1, MPI_INT, status->MPI_SOURCE, 0, MPI_COMM_WORLD);
      if (index == none_left) --working;
    }
  });
  for (int index = next(); index != none_left; index = next()) outcomes[index] = work.process(index);
  answering.join();
  return outcomes;
}

void follow(batch& work) {
  for (std::string text;;) {
    MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    await_message(0);
    int index = none_left;
    MPI_Recv(&index, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (index == none_left) return;
    text = work.process(index);
  }
}

}  // namespace

std::optional<std::vector<std::string>> hand_out(batch& work) {
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (rank == 0) work.start();  // the others wait for it in the next call
  check_same_inputs(work);
  if (rank == 0) return lead(work, ranks);
  follow(work);
  return std::nullopt;
}

}  // namespace spikemine::cli
