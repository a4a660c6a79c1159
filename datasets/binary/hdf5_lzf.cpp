// LZF, the compression that h5py brings along and the HDF5 library lacks. A stream is runs of literal bytes and
// references back into what has been unpacked.

#include <algorithm>
#include <span>

#include "datasets/binary/hdf5_library.hpp"

namespace spikemine::datasets::hdf5 {
namespace {

constexpr H5Z_filter_t lzf_filter = 32000;

/// Gives the unpacked length, or 0 if the stream is damaged. With a null `out` it only measures.
std::size_t unpack(std::span<const unsigned char> in, unsigned char* out) {
  constexpr unsigned length_shift = 5;
  constexpr unsigned low_bits = (1U << length_shift) - 1;
  constexpr std::size_t long_reference = 7;
  std::size_t size = 0;
  for (std::size_t at = 0; at < in.size();) {
    const unsigned control = in[at++];
    std::size_t length = control >> length_shift;
    if (length == 0) {
      length = control + 1;
      if (length > in.size() - at) return 0;
      if (out != nullptr) std::copy_n(&in[at], length, out + size);
      at += length;
      size += length;
      continue;
    }
    if (length == long_reference && at < in.size()) length += in[at++];
    length += 2;
    if (at == in.size()) return 0;
    const std::size_t distance = ((control & low_bits) << 8 | in[at++]) + 1;
    if (distance > size) return 0;
    for (std::size_t i = size; out != nullptr && i < size + length; ++i) out[i] = out[i - distance];
    size += length;
  }
  return size;
}

std::size_t filter(unsigned flags, std::size_t, const unsigned*, std::size_t bytes, std::size_t* room, void** buffer) {
  const std::span packed(static_cast<const unsigned char*>(*buffer), bytes);
  const std::size_t size = (flags & H5Z_FLAG_REVERSE) != 0 ? unpack(packed, nullptr) : 0;
  void* unpacked = size > 0 ? H5allocate_memory(size, false) : nullptr;
  if (unpacked == nullptr) return 0;
  unpack(packed, static_cast<unsigned char*>(unpacked));
  H5free_memory(*buffer);
  *buffer = unpacked;
  *room = size;
  return size;
}

}  // namespace

void register_lzf() {
  const H5Z_class2_t lzf{
      .version = H5Z_CLASS_T_VERS, .id = lzf_filter, .decoder_present = 1, .name = "lzf", .filter = filter};
  H5Zregister(&lzf);
}

}  // namespace spikemine::datasets::hdf5
