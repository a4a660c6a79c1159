#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <spikemine/recording.hpp>

namespace spikemine::datasets {

/// Numbers channels in the order they are first met. A text reader asks once per spike, and a standard map would take
/// longer than the rest of the row.
class channel_table {
 public:
  channel_id id_of(std::string_view label, std::string_view well) {
    const std::uint64_t key = key_of(label, well);
    const std::size_t place = place_of(key, label, well);
    return slots_[place].id != vacant ? slots_[place].id : add(place, key, label, well);
  }

  bool contains(std::string_view label, std::string_view well) const {
    return slots_[place_of(key_of(label, well), label, well)].id != vacant;
  }

  channel& operator[](channel_id id) { return channels_[id]; }
  std::size_t size() const { return channels_.size(); }
  std::vector<channel> release() && { return std::move(channels_); }

 private:
  static constexpr channel_id vacant = ~channel_id{0};

  static constexpr std::uint64_t hashed = std::uint64_t{1} << 63;

  struct slot {
    std::uint64_t key = 0;
    channel_id id = vacant;
  };

  /// A short label with no well is its own key. Any other key is a hash, and is marked so.
  static std::uint64_t key_of(std::string_view label, std::string_view well) {
    std::uint64_t key = label.size();
    if (label.size() < sizeof(key) && well.empty()) {
      for (const unsigned char c : label) key = key << 8 | c;
      return key;
    }
    for (const unsigned char c : label) key = key * 257 + c;
    for (const unsigned char c : well) key = key * 263 + c;
    return key | hashed;
  }

  std::size_t first_place(std::uint64_t key) const {
    return ((key ^ key >> 29) * 0x9e3779b97f4a7c15 >> 36) & (slots_.size() - 1);
  }

  /// The channel's slot, or the vacant one that it would get.
  std::size_t place_of(std::uint64_t key, std::string_view label, std::string_view well) const {
    std::size_t place = first_place(key);
    for (; slots_[place].id != vacant; place = (place + 1) & (slots_.size() - 1)) {
      const channel_id id = slots_[place].id;
      if (slots_[place].key == key &&
          ((key & hashed) == 0 || (channels_[id].label == label && channels_[id].well == well)))
        break;
    }
    return place;
  }

  channel_id add(std::size_t place, std::uint64_t key, std::string_view label, std::string_view well);

  std::vector<channel> channels_;
  std::vector<slot> slots_ = std::vector<slot>(1024);  // open addressing; a power of two
};

}  // namespace spikemine::datasets
