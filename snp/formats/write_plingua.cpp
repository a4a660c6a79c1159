#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "core/text.hpp"
#include "snp/formats/reading.hpp"
#include "snp/formats/write.hpp"
#include "snp/model/modes.hpp"

namespace spikemine::snp {
namespace {

bool is_stem_letter(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether pLinguaCore would take it for a neuron's name.
bool is_identifier(std::string_view stem) {
  const std::string lower = lower_case(stem);
  return !stem.empty() && !is_digit(stem[0]) && is_stem_letter(stem[0]) && lower != "def" && lower != "let" &&
         lower != "call" && stem != "environment";
}

/// Whether a reader would give this very name: a whole number, or a stem and perhaps whole numbers in braces.
bool is_label(std::string_view name) {
  const std::size_t stem = std::ranges::find_if_not(name, is_stem_letter) - name.begin();
  if (!name.empty() && std::ranges::all_of(name, is_digit)) return true;
  if (!is_identifier(name.substr(0, stem))) return false;
  if (stem == name.size()) return true;
  std::string respelt;
  for (const std::string_view index : split(name.substr(stem), "{,}")) {
    if (index.size() > 18 || index.find_first_not_of("0123456789") != std::string_view::npos) return false;
    respelt += fmt::format("{}{}", respelt.empty() ? '{' : ',', parse_integer(index, "an index"));
  }
  return !respelt.empty() && respelt + "}" == name.substr(stem);
}

std::vector<std::string> labels_for(const network& system, const job& host) {
  std::vector<std::string> labels = system.names;
  if (std::ranges::all_of(labels, is_label)) return labels;
  std::unordered_set<std::string> taken(labels.begin(), labels.end());
  std::size_t renamed = 0;
  std::string example;
  for (std::string& label : labels) {
    if (is_label(label)) continue;
    std::string stem = label;
    std::erase(stem, '}');
    std::ranges::replace_if(stem, std::not_fn(is_stem_letter), '_');
    if (!is_identifier(stem) || !is_stem_letter(label[0])) stem.insert(0, "n");
    std::string fresh = stem;
    for (int copy = 2; !taken.insert(fresh).second; ++copy) fresh = fmt::format("{}_{}", stem, copy);
    if (renamed++ == 0) example = fmt::format("{} is now {}", in_quotes(label), in_quotes(fresh));
    label = fresh;
  }
  host.warn(fmt::format("P-Lingua cannot express {}: {}", counted(renamed, "name"), example));
  return labels;
}

[[noreturn]] void refuse(const network& system, std::string_view what) {
  throw input_error(
      fmt::format("P-Lingua cannot express {}{}", what, system.is_general() ? "" : "; WebSnapse JSON can"));
}

/// P-Lingua's input goes to one neuron, which has no other, and only one input can have a train.
void check_expressible(const network& system) {
  std::unordered_set<neuron_id> fed;
  for (source_id source = 0; source < system.source_count(); ++source) {
    const bool is_input = source >= system.neuron_count();
    const std::string& name = is_input ? system.inputs[source - system.neuron_count()].name : system.names[source];
    if (is_input && system.synapse_starts[source + 1] - system.synapse_starts[source] != 1) {
      refuse(system, fmt::format("the input {}, which does not feed exactly one neuron", in_quotes(name)));
    }
    system.for_each_synapse(source, [&](synapse link) {
      if (is_input && !fed.insert(link.target).second) {
        refuse(system, fmt::format("two inputs into the neuron {}", in_quotes(system.names[link.target])));
      }
      if (link.weight == 1) return;
      refuse(system, fmt::format("the weight {} of the synapse from {} to {}", link.weight, in_quotes(name),
                                 in_quotes(system.names[link.target])));
    });
  }
  if (system.inputs.size() > 1 && system.input_length() > 0) refuse(system, "trains for more than one input");
}

std::string plingua_spikes(signed_count count) {
  if (count == 0) return "#";
  const char* letter = count < 0 ? "_a" : "a";
  return magnitude(count) == 1 ? letter : fmt::format("{}*{}", letter, magnitude(count));
}

/// To Java, _a{2} repeats only the last letter.
std::string with_bracketed_anti_spikes(std::string_view guard) {
  std::string text;
  for (std::size_t i = 0; i < guard.size(); ++i) {
    if (guard.substr(i).starts_with("(_a)")) {
      text += "(_a)";
      i += 3;
    } else if (guard.substr(i).starts_with("_a")) {
      text += "(_a)";
      ++i;
    } else {
      text += guard[i];
    }
  }
  return text;
}

std::string in_java_syntax(const network& system, const guard& written) {
  if (written.syntax == guard_syntax::java) return with_bracketed_anti_spikes(written.text);
  std::string text;
  for (const std::string& part : guard_alternatives(written.counts, guard_syntax::java))
    text += (text.empty() ? "" : "|") + part;
  try {
    compile_guard(text, guard_syntax::java);
  } catch (const input_error&) {
    refuse(system, fmt::format("the guard {} in few enough parts to read back", in_quotes(written.text)));
  }
  return text;
}

/// As each follows its rule.
std::vector<std::string> guard_texts(const network& system) {
  std::vector<std::string> texts(system.guards.size());
  for (guard_id id = exact_count + 1; id < texts.size(); ++id)
    texts[id] = " \"" + in_java_syntax(system, system.guards[id]) + '"';
  return texts;
}

void warn_of_extensions(const network& system, const job& host) {
  const auto beyond_plinguacore = [](const rule& each) {
    return magnitude(each.produced) > magnitude(each.consumed) || (each.produced == 0 && each.delay > 0);
  };
  if (std::ranges::any_of(system.rules, beyond_plinguacore)) {
    host.warn(
        "pLinguaCore refuses rules that produce more than they consume or that forget with a delay; "
        "spikemine reads them");
  }
  if (system.inputs.size() > 1) host.warn("pLinguaCore refuses a second input; spikemine reads it");
}

void write_mode(const network& system, const std::vector<std::string>& labels, const text_sink& write) {
  const auto number = static_cast<int>(system.mode);
  if (system.mode == firing_mode::bounded) write(fmt::format("  @mboundall = {};\n", system.bound));
  if (system.mode == firing_mode::locally_synchronous) {  // pLinguaCore needs the sets before the mode
    std::string sets;
    for (const std::vector<neuron_id>& set : system.local_sets) {
      std::string members;
      for (const neuron_id neuron : set) members += (members.empty() ? "" : ",") + labels[neuron];
      sets += fmt::format("{}{{{}}}", sets.empty() ? "" : ", ", members);
    }
    write(fmt::format("  @mlocset = {{{}}};\n", sets));
  }
  if (is_asynchronous(system.mode)) write(fmt::format("  @masynch = {};\n", number));
  if (is_sequential(system.mode))
    write(fmt::format("  @mseq = {};\n", number - static_cast<int>(firing_mode::sequential) + 1));
}

void write_inputs(const network& system, const std::vector<std::string>& labels, const text_sink& write,
                  const job& host) {
  for (std::size_t i = 0; i < system.inputs.size(); ++i) {
    const input& own = system.inputs[i];
    const std::string& target = labels[system.targets[system.synapse_starts[system.neuron_count() + i]]];
    if (target != own.name) {
      host.warn(fmt::format("P-Lingua names an input after its neuron: {} is now {}", in_quotes(own.name),
                            in_quotes(target)));
    }
    write(fmt::format("  @min {} {};\n", i == 0 ? "=" : "+=", target));
    for (std::size_t step = 1; step <= own.train.size(); ++step) {
      // A last 0 keeps the train's length.
      if (own.train[step - 1] == 0 && step < own.train.size()) continue;
      write(fmt::format("  @minst += ({},{});\n", step, own.train[step - 1]));
    }
  }
}

}  // namespace

void write_plingua(const network& system, const text_sink& write, const job& host) {
  check_expressible(system);
  const std::vector<std::string> guards = guard_texts(system);
  const std::vector<std::string> labels = labels_for(system, host);
  warn_of_extensions(system, host);

  write("@model<spiking_psystems>\n\ndef main()\n{\n");
  for (neuron_id i = 0; i < labels.size(); ++i) write(fmt::format("  @mu {} {};\n", i == 0 ? "=" : "+=", labels[i]));
  write_mode(system, labels, write);
  write_inputs(system, labels, write, host);
  for (const neuron_id output : system.outputs) {
    write(fmt::format("  @mout {} {};\n", output == system.outputs[0] ? "=" : "+=", labels[output]));
  }
  for (neuron_id neuron = 0; neuron < labels.size(); ++neuron) {
    host.check_stop();
    const std::string& label = labels[neuron];
    std::string text;
    if (const signed_count count = signed_at(system.initial, system.initial_anti, neuron); count != 0) {
      text += fmt::format("  @ms({}) = {};\n", label, plingua_spikes(count));
    }
    system.for_each_synapse(
        neuron, [&](synapse link) { text += fmt::format("  @marcs += ({},{});\n", label, labels[link.target]); });
    for (const rule& each : system.rules_of(neuron)) {
      // Without a guard, pLinguaCore never finds two or more anti-spikes.
      const bool spelt_out = each.guard == exact_count && each.consumed < -1;
      const std::string guard = spelt_out ? fmt::format(" \"(_a){{{}}}\"", -each.consumed) : guards[each.guard];
      text += fmt::format("  [{} --> {}]'{}{}{};\n", plingua_spikes(each.consumed), plingua_spikes(each.produced),
                          label, guard, each.delay == 0 ? "" : fmt::format(" :: {}", each.delay));
    }
    if (!text.empty()) write("\n" + text);
  }
  write("}\n");
}

}  // namespace spikemine::snp
