#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/text.hpp"
#include "snp/formats/plingua/interpreter.hpp"
#include "snp/formats/reading.hpp"

namespace spikemine::snp {
namespace {

using plingua::interpreter;
using plingua::statement;

constexpr std::size_t most_arc_warnings = 3;

/// Refuses a program that expands too far, before any of it is built.
void check_size(const plingua::program& parsed, const reader_context& context) {
  double neurons = 0;
  double rules = 0;
  double synapses = 0;
  const auto count = [&](const statement& each, double times) {
    const double labels = times * static_cast<double>(each.labels.size());
    if (each.type == statement::kind::neurons) neurons += labels;
    if (each.type == statement::kind::rule) rules += times;
    if (each.type == statement::kind::synapses) synapses += labels / 2;
    context.builder.check_room(neurons, rules, synapses);
  };
  interpreter(parsed, context.parameters, interpreter::purpose::count, context.host, count).run();
}

/// What the directives say of the mode.
struct mode_settings {
  std::uint32_t asynchronous = 0;
  std::uint32_t sequential = 0;
  std::uint32_t bound = 0;
  std::vector<std::vector<neuron_id>> local_sets;

  firing_mode mode() const {
    if (asynchronous > 0 && sequential > 0) {
      throw input_error("a system that is both asynchronous (@masynch) and sequential (@mseq) is not supported");
    }
    if (asynchronous == 2 && bound == 0) {
      throw input_error(
          "@masynch = 2 is the bounded mode, and needs @mboundall. If it is meant as in old versions of pLinguaCore, "
          "with @mvalid, write @masynch = 1");
    }
    // The enumeration has the modes in the order of the directives' values.
    return static_cast<firing_mode>(
        sequential > 0 ? static_cast<std::uint32_t>(firing_mode::sequential) + sequential - 1 : asynchronous);
  }
};

/// As in pLinguaCore, a label may be used before it is declared. It may be declared twice, and then names both neurons.
class system_maker {
 public:
  system_maker(const plingua::program& parsed, const reader_context& context)
      : context_(context),
        builder_(context.builder),
        declaring_(parsed, context.parameters, interpreter::purpose::declare, context.host,
                   [this](const statement& each, double) { declare(each); }),
        running_(parsed, context.parameters, interpreter::purpose::build, context.host,
                 [this](const statement& each, double) { perform(each); }) {}

  void make() {
    declaring_.run();
    running_.run();
    if (!train_.empty() && inputs_.size() != 1) {
      throw input_error(fmt::format("@minst needs one input neuron, and @min names {}", inputs_.size()));
    }
    for (const neuron_id input : inputs_) {
      builder_.add_synapse(builder_.add_input(builder_.names()[input], train_), input);
    }
    const firing_mode mode = settings_.mode();
    if (settings_.bound > 0 && mode != firing_mode::bounded)
      context_.warn("@mboundall has no effect without @masynch = 2");
    if (!settings_.local_sets.empty() && mode != firing_mode::locally_synchronous) {
      context_.warn("@mlocset has no effect without @masynch = 3");
    }
    builder_.set_mode(mode, settings_.bound, std::move(settings_.local_sets));
  }

 private:
  enum class oddity { fraction, step_twice, input_replaced, valid_end };

  void declare(const statement& each) {
    for (const plingua::label& label : each.labels) {
      const std::string name = declaring_.spell(label);
      if (name.empty()) throw input_error("a neuron's label is empty");
      neurons_[name].push_back(builder_.add_neuron(name));
    }
  }

  void perform(const statement& each) {
    using enum statement::kind;
    line_ = each.line;
    switch (each.type) {
      case neurons:
        declared_ += each.labels.size();
        break;
      case synapses:
        for (std::size_t i = 0; i < each.labels.size(); i += 2) connect(each.labels[i], each.labels[i + 1]);
        break;
      case spikes:
        return set_spikes(each);
      case inputs:
        return set_inputs(each);
      case input_spikes:
        for (std::size_t i = 0; i < each.values.size(); i += 2) set_input_spikes(each.values[i], each.values[i + 1]);
        break;
      case outputs:
        for (const plingua::label& label : each.labels) add_outputs(label);
        break;
      case rule:
        return add_rule(each);
      case valid_end:
        return warn_once(oddity::valid_end, "@mvalid is not checked; ask snp explore --find \"halting and x == 1\"");
      default:
        set_mode(each);
    }
  }

  void set_mode(const statement& each) {
    const auto setting = [&](const char* name, std::uint32_t least, std::uint32_t most) {
      const std::uint32_t value = count(each.values[0], name);
      if (value >= least && value <= most) return value;
      throw input_error(fmt::format("{} is {}, but must be from {} to {}", name, value, least, with_commas(most)));
    };
    if (each.type == statement::kind::asynchronous) settings_.asynchronous = setting("@masynch", 0, 3);
    if (each.type == statement::kind::sequential) settings_.sequential = setting("@mseq", 0, 5);
    if (each.type == statement::kind::bound) settings_.bound = setting("@mboundall", 2, max_spikes);
    if (each.type != statement::kind::local_sets) return;
    if (!each.adds) settings_.local_sets.clear();
    auto label = each.labels.begin();
    for (const std::uint32_t size : each.set_sizes) {
      std::vector<neuron_id>& set = settings_.local_sets.emplace_back();
      for (const auto end = label + size; label != end; ++label) std::ranges::copy(find(*label), back_inserter(set));
      set_parts_ += 4 + static_cast<double>(set.size());
      builder_.check_room(0, 0, set_parts_);  // they take less than as many synapses
    }
  }

  void set_spikes(const statement& each) {
    const std::int64_t given = total_of(each.held, "the count");
    for (const neuron_id neuron : find(each.labels[0])) {
      builder_.set_count(neuron,
                         checked_signed_count((each.adds ? builder_.count_of(neuron) : 0) + given, "the count"));
    }
  }

  void add_rule(const statement& each) {
    if (each.labels.size() > 1 && running_.spell(each.labels[0]) != running_.spell(each.labels[1])) {
      throw input_error("both sides of a rule must have the same label");
    }
    const std::span<const neuron_id> owners = find(each.labels[0]);
    const guard_id guard = each.text.empty() ? exact_count : builder_.add_guard(each.text, guard_syntax::java);
    const snp::rule added{guard, total_of(each.held, "the spikes consumed"),
                          total_of(each.produced, "the spikes produced"), count(each.values[0], "the delay")};
    for (const neuron_id neuron : owners) builder_.add_rule(neuron, added);
  }

  void add_outputs(const plingua::label& label) {
    for (const neuron_id neuron : declared_so_far(find(label))) builder_.add_output(neuron);
  }

  void connect(const plingua::label& from, const plingua::label& to) {
    const std::string target_name = running_.spell(to);
    if (target_name == "environment" && !neurons_.contains(target_name)) return add_outputs(from);
    for (const neuron_id source : declared_so_far(find(from))) {
      for (const neuron_id target : declared_so_far(find(target_name))) builder_.add_synapse(source, target);
    }
  }

  void set_inputs(const statement& each) {
    if (!each.adds) {
      if (!inputs_.empty() || !train_.empty()) {
        warn_once(oddity::input_replaced, "as in pLinguaCore, \"@min =\" drops the input and the @minst before it");
      }
      inputs_.clear();
      train_.clear();
      given_steps_.clear();
    }
    for (const plingua::label& label : each.labels) inputs_.insert(find(label)[0]);
  }

  void set_input_spikes(const plingua::expression& when, const plingua::expression& spikes) {
    const std::uint32_t step = count(when, "the step");
    if (step == 0) throw input_error("the step is 0, but steps count from 1");
    check_train_length(step);
    if (step > train_.size()) {
      train_.resize(step);
      given_steps_.resize(step);
    }
    if (given_steps_[step - 1]) {
      warn_once(oddity::step_twice,
                fmt::format("@minst gives step {} twice; as in pLinguaCore, the last counts", step));
    }
    given_steps_[step - 1] = true;
    train_[step - 1] = count(spikes, "the count");
  }

  signed_count total_of(std::span<const plingua::spike_term> terms, std::string_view what) {
    std::int64_t total = 0;
    for (const plingua::spike_term& term : terms) {
      const std::string_view object = running_.text_of(term.object);
      if (object != "a" && object != "_a")
        throw input_error(in_quotes(object) + " is not a spike (a) or an anti-spike (_a)");
      if (object != running_.text_of(terms[0].object))
        throw input_error("spikes and anti-spikes cannot stand together");
      total += count(term.times, what);
    }
    const auto size = static_cast<signed_count>(checked_count(total, what));
    return !terms.empty() && running_.text_of(terms[0].object) == "_a" ? -size : size;
  }

  spike_count count(const plingua::expression& formula, std::string_view what) {
    const plingua::number value = running_.evaluate(formula);
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return checked_count(*whole, what);
    const spike_count cut = checked_count(static_cast<std::int64_t>(plingua::as_real(value)), what);
    warn_once(oddity::fraction, fmt::format("{} is {}, and is cut to {}", what, plingua::number_text(value), cut));
    return cut;
  }

  std::span<const neuron_id> find(const plingua::label& label) { return find(running_.spell(label)); }

  std::span<const neuron_id> find(const std::string& name) const {
    const auto found = neurons_.find(name);
    if (found != neurons_.end()) return found->second;
    throw input_error(
        fmt::format("{} is not a neuron of @mu{}", in_quotes(name), did_you_mean(name, builder_.names())));
  }

  /// An arc does not reach a later neuron with the same label, unless there is no other.
  std::span<const neuron_id> declared_so_far(std::span<const neuron_id> named) const {
    const std::size_t earlier = std::ranges::lower_bound(named, declared_) - named.begin();
    return earlier == 0 ? named : named.first(earlier);
  }

  void warn_once(oddity kind, std::string_view message) {
    if (warned_.insert(kind).second) context_.warn(fmt::format("line {}: {}", line_, message));
  }

  const reader_context& context_;
  network_builder& builder_;
  interpreter declaring_;
  interpreter running_;
  std::unordered_map<std::string, std::vector<neuron_id>> neurons_;
  std::size_t declared_ = 0;
  std::uint32_t line_ = 0;
  std::set<oddity> warned_;
  std::set<neuron_id> inputs_;
  std::vector<spike_count> train_;
  std::vector<bool> given_steps_;
  mode_settings settings_;
  double set_parts_ = 0;
};

}  // namespace

void read_plingua(std::string_view text, const reader_context& context) {
  const plingua::program parsed = plingua::parse_program(text, context.parameters, context.host.memory_budget());
  for (const std::string& warning : parsed.warnings) context.warn(warning);
  check_size(parsed, context);
  system_maker(parsed, context).make();
  context.builder.merge_repeated_synapses([warn = context.warn, last = std::string(), warned = std::size_t{0}](
                                              std::string_view source, std::string_view target) mutable {
    if (warned > most_arc_warnings) return;
    const std::string arc = fmt::format("the arc from {} to {}", in_quotes(source), in_quotes(target));
    if (std::exchange(last, arc) == arc) return;
    warn(++warned > most_arc_warnings ? "further arcs are repeated"
                                      : arc + " is repeated; in P-Lingua it is one synapse");
  });
}

}  // namespace spikemine::snp
