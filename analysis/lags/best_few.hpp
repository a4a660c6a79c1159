#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace spikemine::analysis {

/// Keeps the items with the most merit, of any number that are added; the earlier of equals is the better.
template <class Item>
class best_few {
 public:
  explicit best_few(std::size_t count) : count_(count) {}

  void add(const Item& item, double merit) {
    ++added_;
    if (merit <= too_little_) return;
    items_.emplace_back(merit, item);
    if (items_.size() > 2 * count_) trim();
  }

  bool has_dropped_any() const { return added_ > count_; }

  /// The best first.
  std::vector<Item> take() && {
    trim();
    std::vector<Item> best;
    for (auto& [merit, item] : items_) best.push_back(std::move(item));
    return best;
  }

 private:
  void trim() {
    std::ranges::stable_sort(items_, std::greater(), &std::pair<double, Item>::first);
    if (items_.size() <= count_) return;
    too_little_ = items_[count_].first;
    items_.resize(count_);
  }

  std::size_t count_;
  std::size_t added_ = 0;
  double too_little_ = -HUGE_VAL;
  std::vector<std::pair<double, Item>> items_;
};

}  // namespace spikemine::analysis
