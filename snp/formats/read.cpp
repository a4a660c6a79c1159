#include "snp/formats/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <unordered_map>

#include "core/text.hpp"
#include "snp/formats/reading.hpp"

namespace spikemine::snp {
namespace {

struct text_format {
  std::string_view name;
  void (*read)(std::string_view, const reader_context&);
};

constexpr std::array text_formats{text_format{"websnapse-json", read_websnapse_json},
                                  text_format{"websnapse-yaml", read_websnapse_yaml},
                                  text_format{"websnapse-xml", read_websnapse_xml},
                                  text_format{"plingua", read_plingua},
                                  text_format{"cusnp", read_cusnp},
                                  text_format{"oclsnp", read_oclsnp}};

constexpr std::string_view matrix_format = "snpgpu";
constexpr std::array<std::string_view, 4> matrix_extensions{".M", ".C0", ".R", ".Rx"};

constexpr std::size_t most_guard_warnings = 5;

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view detect_format(std::string_view text) {
  text = trim(text);
  if (text.empty()) throw input_error("the file is empty");
  if (text[0] == '{' || text[0] == '[') return "websnapse-json";
  if (text[0] == '<') return "websnapse-xml";
  if (text[0] >= '0' && text[0] <= '9') return looks_like_oclsnp(text) ? "oclsnp" : "cusnp";
  if (has(text, "@model") || has(text, "@mu")) return "plingua";
  if (has(text, "neurons:") || has(text, "nodes:")) return "websnapse-yaml";
  if (has(text, "Environment") && has(text, "{")) {
    const bool anti_spikes = has(text, " -a") || has(text, "(-a") || has(text, "/-a");
    throw input_error(fmt::format("this is a UPSimulator model, and its {}",
                                  anti_spikes ? "anti-spikes are read only from P-Lingua"
                                              : "channels (a target for each rule) are not supported"));
  }
  if (text[0] == '@' || text[0] == '/' || text.starts_with("def ")) return "plingua";
  throw input_error("this is not a model in a known format; if it is one, name the format with --input-format");
}

/// The second "x" becomes "x#2".
void make_names_distinct(std::vector<std::string>& names) {
  std::unordered_map<std::string, std::uint32_t> uses;
  uses.reserve(names.size());
  for (const std::string& name : names) uses.emplace(name, 0);
  for (std::string& name : names) {
    std::uint32_t& used = uses.at(name);
    if (++used == 1) continue;
    while (!uses.emplace(fmt::format("{}#{}", name, used), 1).second) ++used;
    name += fmt::format("#{}", used);
  }
}

void warn_of_dead_guards(const network& system, const reader_context& context) {
  std::vector<bool> seen(system.list_count());
  std::size_t found = 0;
  for (neuron_id neuron = 0; neuron < system.neuron_count(); ++neuron) {
    if (seen[system.list_of[neuron]]) continue;
    seen[system.list_of[neuron]] = true;
    for (const rule& each : system.rules_of(neuron)) {
      if (each.guard == exact_count || system.guards[each.guard].counts.has_member_from(magnitude(each.consumed)))
        continue;
      if (++found > most_guard_warnings) continue;
      context.warn(fmt::format("a rule of neuron {} can never apply: its guard {} admits no count of {} or more",
                               in_quotes(system.names[neuron]), in_quotes(system.guards[each.guard].text),
                               magnitude(each.consumed)));
    }
  }
  if (found > most_guard_warnings) context.warn(counted(found - most_guard_warnings, "more rule") + " can never apply");
}

}  // namespace

std::vector<std::string> readable_formats() {
  std::vector<std::string> names;
  names.reserve(text_formats.size() + 1);
  for (const text_format& each : text_formats) names.emplace_back(each.name);
  names.emplace_back(matrix_format);
  return names;
}

std::vector<std::string> matrix_files(const std::string& path, std::string_view format) {
  const bool named_so = std::ranges::any_of(matrix_extensions, [&](auto end) { return path.ends_with(end); });
  if (format.empty() ? !named_so : format != matrix_format) return {};
  const auto beside = [&](const char* extension) { return std::filesystem::path(path).replace_extension(extension); };
  return {beside(".M"), beside(".C0"), beside(".Rx")};
}

network read_network(const std::string& path, std::string_view format, const text_loader& load, const job& host,
                     const std::map<std::string, double>& parameters) {
  const std::string name = path == "-" ? "standard input" : path;
  network_builder builder(host.memory_budget());
  const reader_context context{
      builder, host, [&](const std::string& message) { host.warn(fmt::format("{}: {}", printable(name), message)); },
      parameters};
  const auto refuse_parameters = [&] {
    if (!parameters.empty()) throw input_error("only a P-Lingua model has parameters");
  };
  if (const std::vector<std::string> files = matrix_files(path, format); !files.empty()) {
    refuse_parameters();
    const std::array<named_text, 3> texts{
        {{files[0], load(files[0])}, {files[1], load(files[1])}, {files[2], load(files[2])}}};
    read_snpgpu(texts[0], texts[1], texts[2], builder);
  } else {
    const std::string text = load(path);
    in_file(name, [&] {
      const auto* chosen =
          std::ranges::find(text_formats, format.empty() ? detect_format(text) : format, &text_format::name);
      if (chosen == text_formats.end()) throw input_error(in_quotes(format) + " is not a format of models");
      if (chosen->read != read_plingua) refuse_parameters();
      chosen->read(text, context);
    });
  }
  std::vector<spike_count> stated(builder.names().size());
  for (neuron_id neuron = 0; neuron < stated.size(); ++neuron) stated[neuron] = builder.count_of(neuron);
  network system;
  in_file(name, [&] { system = std::move(builder).finish(); });
  make_names_distinct(system.names);
  warn_of_dead_guards(system, context);
  if (const std::string warning = dropped_spikes_warning(system, stated); !warning.empty()) context.warn(warning);
  return system;
}

}  // namespace spikemine::snp
