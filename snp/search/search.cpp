#include "snp/search/search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "snp/search/widths.hpp"

namespace spikemine::snp {
namespace {

/// Calls `visit(part)` for the parts of a batch until one gives a bound.
std::optional<search_end> for_each_part(const batch& whole, std::uint64_t size, const auto& visit) {
  for (batch part = whole; part.first < whole.last; part.first += size) {
    part.last = std::min(whole.last, part.first + size);
    if (const std::optional<search_end> bound = visit(part)) return bound;
  }
  return std::nullopt;
}

}  // namespace

void search::run(const network& system, const question& asked, const search_bounds& bounds, const work_site& site,
                 const std::function<void(search&)>& drive) {
  if (bounds.max_states == 0U) throw input_error("a search has at least one state, so the most states cannot be 0");
  const rule_tables tables = compile_rules(system, table_detail::rules, site.host);
  std::vector<std::uint8_t> count_bits = guess_count_bits(system, tables, bounds.max_depth, site.host);
  for (int widenings = 0;;) {
    const state_layout layout(system, tables, asked, count_bits);
    try {
      search attempt(layout, layout.starts(), asked.empty(), bounds, site);
      return drive(attempt);
    } catch (const restart& cause) {
      // Counts that grow one after another must not each cost a search.
      if (++widenings > 2) {
        for (std::uint8_t& bits : count_bits) bits = std::min(bits + 1U, layout.most_count_bits());
      }
      layout.widen(count_bits, cause.carries, cause.step);
    }
  }
}

search::search(const state_layout& layout, std::span<const word> starts, bool marks_rules, const search_bounds& bounds,
               const work_site& site)
    : layout_(layout),
      bounds_(bounds),
      expect_(site.expect),
      host_(site.host),
      device_(site.device),
      loops_(device_.make_expander(layout.words())),
      memory_(device_) {
  view_.system = layout.place(memory_);
  view_.marks = marks_rules ? memory_.zeroed<std::uint32_t>(layout.mark_count()) : nullptr;
  view_.carries = memory_.zeroed<word>(layout.words());
  view_.totals = memory_.allocate<search_totals>(1);
  totals_.states = level_starts_[1] = starts.size() / layout.words();
  device_.write(totals_, view_.totals);

  // A batch needs room for all its successors to be new. With its arrays, that takes an eighth of the budget at most.
  const std::uint64_t state_bytes = layout.words() * sizeof(word);
  const std::uint64_t best = loops_->best_batch_size() / divide_up(layout.words(), 16U);
  batch_size_ = std::max<std::uint64_t>(std::min(device_.available() / 8 / (state_bytes + 40), best), 1);
  view_.offsets = memory_.allocate<std::uint64_t>(batch_size_ + 1);
  view_.found = memory_.allocate<found_entry>(batch_size_);
  view_.sibling_sets = memory_.allocate<std::uint32_t>(2 * batch_size_);

  const std::uint64_t spare_bytes = batch_size_ + state_bytes + 8192;  // for what the loops take in passing
  store_.emplace(device_, *loops_, layout.words(), spare_bytes);
  store_->start_with(starts);
  view_.store = store_->view();
}

void search::for_each_window(std::uint32_t level, const std::function<void(window)>& visit) const {
  const std::uint64_t end = level_starts_[level + 1];
  for (std::uint64_t first = level_starts_[level]; first < end; first += batch_size_) {
    host_.check_stop();
    visit({first, static_cast<std::uint32_t>(std::min<std::uint64_t>(batch_size_, end - first))});
  }
}

std::uint64_t search::survey(window parents, bool list_goals) {
  loops_->survey(view_, parents, list_goals);
  return device_.read(view_.offsets + parents.size);
}

void search::take_found(window parents, const std::function<void(found_entry, const word*)>& visit) {
  const std::uint64_t count = device_.read(&view_.totals->found);
  if (count == 0) return;
  device_.zero(&view_.totals->found, sizeof count);
  std::vector<found_entry> entries = device_.read(view_.found, count);
  std::ranges::sort(entries, {}, &found_entry::packed);
  std::vector<std::uint64_t> numbers(count);
  for (std::size_t i = 0; i < count; ++i) numbers[i] = parents.first_state + entries[i].parent();
  const std::vector<word> states = store_->gather(numbers);
  for (std::size_t i = 0; i < count; ++i) visit(entries[i], &states[i * layout_.words()]);
}

bool search::next_level(const goal_handler& on_goal) {
  // After a bound is met the level is still surveyed to its end, so that its goals and halting states are all known.
  std::optional<search_end> bound;
  if (last_level() == bounds_.max_depth) bound = search_end::max_depth;
  bool goes_on = false;
  for_each_window(last_level(), [&](window parents) {
    const std::uint64_t successors = survey(parents, on_goal != nullptr);
    goes_on = goes_on || successors > 0;
    if (on_goal) {
      take_found(parents, [&](found_entry, const word* goal) {
        if (on_goal(goal)) bound = search_end::found;
      });
    }
    if (!bound) bound = expand(parents, successors);
  });
  totals_ = device_.read(view_.totals);
  if (bound && goes_on) {
    end_ = *bound;
    return false;
  }
  edges_ = totals_.edges;
  if (totals_.states == states()) {
    end_ = search_end::complete;
    return false;
  }
  level_starts_.push_back(totals_.states);
  return true;
}

void search::end_here(search_end cause) {
  for_each_window(last_level(), [&](window parents) { survey(parents, false); });
  totals_ = device_.read(view_.totals);
  end_ = cause;
}

batch search::batch_from(window parents, std::uint32_t first_parent, std::uint64_t successors) {
  if (successors <= batch_size_) return {0, parents.size, 0, successors};
  return loops_->batch_from(view_, parents, first_parent, batch_size_);
}

std::optional<search_end> search::expand(window parents, std::uint64_t successors) {
  for (batch work; work.last < successors;) {
    work = batch_from(parents, work.last_parent, successors);
    const std::optional<search_end> bound = work.size() > batch_size_
                                                ? expand_in_parts(parents, work)
                                                : store_successors(parents, work, edge_counting::by_sibling_sets);
    if (bound) return bound;
  }
  return std::nullopt;
}

std::optional<search_end> search::expand_in_parts(window parents, const batch& whole) {
  const std::uint64_t states_before = totals_.states;
  const auto store_part = [&](const batch& part) { return store_successors(parents, part, edge_counting::none); };
  if (const auto bound = for_each_part(whole, batch_size_, store_part)) return bound;
  if (whole.size() == successor_limit) {
    throw limit_error(fmt::format("a state has over {} spiking vectors", with_commas(successor_limit - 1)));
  }
  if (totals_.states - states_before == whole.size()) {  // all were new, and so distinct
    device_.write(totals_.edges + whole.size(), &view_.totals->edges);
    totals_.edges += whole.size();
    return std::nullopt;
  }
  // Now that the table stays as it is, a second pass can count the slots that they reach.
  arena passing(device_);
  view_.slot_bits = passing.zeroed<std::uint32_t>(view_.store.slot_count / 32 + 1);
  return for_each_part(whole, batch_size_, [&](const batch& part) -> std::optional<search_end> {
    loops_->expand(view_, parents, part, edge_counting::by_slot_bits);
    totals_ = device_.read(view_.totals);
    report_progress();
    return std::nullopt;
  });
}

std::optional<search_end> search::store_successors(window parents, const batch& work, edge_counting counting) {
  if (!store_->make_room(totals_.states, work.size())) return search_end::memory;
  view_.store = store_->view();
  if (counting == edge_counting::by_sibling_sets) {
    device_.zero(view_.sibling_sets, 2 * work.size() * sizeof(std::uint32_t));
  }
  loops_->expand(view_, parents, work, counting);
  totals_ = device_.read(view_.totals);
  if (totals_.overflowed != 0) throw restart{device_.read(view_.carries, layout_.words()), last_level() + 1ULL};
  if (bounds_.max_states && totals_.states > *bounds_.max_states) return search_end::max_states;
  report_progress();
  return std::nullopt;
}

void search::report_progress() {
  const double seconds = watch_.seconds();
  if (seconds < reported_seconds_ + 0.05) return;
  reported_seconds_ = seconds;
  host_.progress(fmt::format("level {}: {}", with_commas(last_level() + 1), counted(totals_.states, "state")));
  // Nobody knows how far it will go. Expect a few times the work so far; but a GPU gains nothing on narrow levels.
  if (totals_.states / (last_level() + 1) > 1000) expect_(4 * seconds);
}

std::vector<arrival> search::arrivals(std::uint32_t level, const packed_state& target) {
  arena passing(device_);
  const word* placed = passing.mirror(target);
  std::vector<arrival> found;
  for_each_window(level, [&](window parents) {
    const std::uint64_t successors = survey(parents, false);
    for (batch work; work.last < successors;) {
      work = batch_from(parents, work.last_parent, successors);
      for_each_part(work, batch_size_, [&](const batch& part) -> std::optional<search_end> {
        loops_->match(view_, parents, part, placed);
        take_found(parents, [&](found_entry entry, const word* from) {
          found.push_back({{from, from + layout_.words()}, entry.choice()});
        });
        if (found.size() > host_.memory_budget() / (256 + 64 * layout_.words())) {
          throw limit_error("too many steps lead to that state for the memory budget; raise --memory-limit");
        }
        return std::nullopt;
      });
    }
  });
  std::ranges::sort(found);
  return found;
}

std::vector<rule_number> search::unused_rules() {
  if (view_.marks == nullptr) return {};
  return layout_.unused_rules(device_.read(view_.marks, layout_.mark_count()));
}

}  // namespace spikemine::snp
