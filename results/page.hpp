#pragma once

// Each page is one file that needs nothing else. Its markup, style and scripts are in page/.

#include <span>
#include <string>
#include <string_view>

#include <spikemine/table.hpp>

#include "core/json_writer.hpp"

namespace spikemine::results {

/// A file of page/, as it was at build time. scripts/cmake/embed.cmake writes the definition.
std::string_view page_file(std::string_view name);

/// The page `name`, with the JSON `data` in place of {{data}} and each other {{file}} filled in.
std::string assemble_page(std::string_view name, std::string_view data);

/// A list of their declarations, from which a page makes its headings and menus.
void write_columns(json_writer& json, std::span<const column> columns);

/// A member for each cell. Text is made `printable`, since a figure may be saved as XML.
void write_cells(json_writer& json, std::span<const column> columns, std::span<const table::cell> cells);

/// A list of `printable` texts.
void write_texts(json_writer& json, std::span<const std::string> texts);

}  // namespace spikemine::results
