#include "capture/ptx/dwarf.hpp"

#include <dwarf.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace warpwatch::ptx {
namespace {

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Takes `12`, `$L__tmp3` or `.debug_loc+63`.
void append_datum(DebugBytes& section, std::string_view item, std::size_t bytes) {
  if (item.find_first_of("-0123456789") != 0) {
    const std::size_t sign = std::min(item.find_first_of("+-"), item.size());
    section.symbols[section.bytes.size()] = item.substr(0, sign);
    item.remove_prefix(std::min(sign + 1, item.size()));
  }
  std::int64_t number = 0;
  std::from_chars(item.data(), item.data() + item.size(), number);
  section.bytes.append(reinterpret_cast<const char*>(&number), bytes);
}

DebugBytes read_section(std::string_view ptx, std::string_view name) {
  DebugBytes section;
  for (bool is_inside = false; !ptx.empty();) {
    std::string_view line = without_blanks(take_until(ptx, '\n'));
    if (line.starts_with(".section")) is_inside = line.ends_with(name);
    if (line.starts_with('}') && is_inside) break;
    if (!is_inside || !line.starts_with(".b")) continue;
    const std::string_view type = take_until(line, ' ');
    const std::size_t bytes = type == ".b8" ? 1 : type == ".b16" ? 2 : type == ".b32" ? 4 : 8;
    while (!line.empty()) append_datum(section, without_blanks(take_until(line, ',')), bytes);
  }
  return section;
}

struct Abbreviation {
  std::uint32_t tag = 0;
  bool has_children = false;
  /// The name and the form of each attribute.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> attributes;
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(DebugReader reader) {
  std::map<std::uint64_t, Abbreviation> table;
  while (const std::uint64_t code = reader.varying()) {
    Abbreviation& entry = table[code];
    entry.tag = reader.varying();
    entry.has_children = reader.fixed(1) != 0;
    while (const std::uint64_t name = reader.varying()) {
      entry.attributes.emplace_back(name, reader.varying());
    }
    reader.varying();
  }
  return table;
}

DebugAttribute read_attribute(DebugReader& reader, std::uint32_t form, std::size_t unit) {
  // clang-format off
  switch (form) {
    case DW_FORM_addr: { std::string symbol = reader.symbol(); return {reader.fixed(8), std::move(symbol)}; }
    case DW_FORM_string: return {.text = reader.text()};
    case DW_FORM_flag: case DW_FORM_data1: return {reader.fixed(1)};
    case DW_FORM_data2: return {reader.fixed(2)};
    case DW_FORM_data4: case DW_FORM_sec_offset: return {reader.fixed(4)};
    case DW_FORM_data8: case DW_FORM_ref_addr: return {reader.fixed(8)};
    case DW_FORM_ref4: return {unit + reader.fixed(4)};
    case DW_FORM_udata: return {reader.varying()};
    case DW_FORM_sdata: return {reader.varying(true)};
    case DW_FORM_flag_present: return {1};
    case DW_FORM_block1: return {.block = reader.block(reader.fixed(1))};
    case DW_FORM_block2: return {.block = reader.block(reader.fixed(2))};
    case DW_FORM_block4: return {.block = reader.block(reader.fixed(4))};
    case DW_FORM_block: case DW_FORM_exprloc: return {.block = reader.block(reader.varying())};
    default: break;
  }
  // clang-format on
  throw Error(Failure::kUnsupported,
              "cannot read this nvcc's debug information: it has form " + std::to_string(form));
}

}  // namespace

std::string DebugReader::symbol() const {
  const auto found = from_.symbols.find(at_);
  return found == from_.symbols.end() ? "" : found->second;
}

std::uint64_t DebugReader::fixed(std::size_t bytes) {
  std::uint64_t number = 0;
  for (std::size_t nth = 0; nth < bytes && !at_end(); ++nth) {
    number |= std::uint64_t{static_cast<std::uint8_t>(from_.bytes[at_++])} << 8 * nth;
  }
  return number;
}

std::uint64_t DebugReader::varying(bool is_signed) {
  std::uint64_t number = 0, byte = 0x80;
  int shift = 0;
  for (; (byte & 0x80) != 0; shift += 7) {
    byte = fixed(1);
    if (shift < 64) number |= (byte & 0x7f) << shift;
  }
  return is_signed && (byte & 0x40) != 0 && shift < 64 ? number | ~std::uint64_t{0} << shift
                                                       : number;
}

std::string DebugReader::text() {
  std::string text;
  while (const std::uint64_t byte = fixed(1)) text += static_cast<char>(byte);
  return text;
}

DebugBytes DebugReader::block(std::size_t bytes) {
  DebugBytes block;
  while (block.bytes.size() < bytes && !at_end()) {
    if (std::string name = symbol(); !name.empty()) block.symbols[block.bytes.size()] = name;
    block.bytes += from_.bytes[at_++];
  }
  return block;
}

DebugTree::DebugTree(std::string_view ptx) : locations_(read_section(ptx, ".debug_loc")) {
  const DebugBytes info = read_section(ptx, ".debug_info");
  const DebugBytes abbreviations = read_section(ptx, ".debug_abbrev");
  for (DebugReader reader(info); !reader.at_end();) read_unit(reader, abbreviations);
}

void DebugTree::read_unit(DebugReader& reader, const DebugBytes& abbreviations) {
  const std::size_t unit = reader.position(), end = unit + 4 + reader.fixed(4);
  reader.fixed(2);  // The version.
  auto table = read_abbreviations(DebugReader(abbreviations, reader.fixed(4)));
  reader.fixed(1);  // The size of an address.
  std::vector<DebugEntry*> parents;
  while (reader.position() < end && !reader.at_end()) {
    const std::size_t key = reader.position();
    const std::uint64_t code = reader.varying();
    if (code == 0) {
      if (!parents.empty()) parents.pop_back();
      continue;
    }
    DebugEntry& entry = entries_[key];
    entry.tag = table[code].tag;
    for (const auto& [name, form] : table[code].attributes) {
      entry.attributes[name] = read_attribute(reader, form, unit);
    }
    if (!parents.empty()) parents.back()->children.push_back(&entry);
    if (table[code].has_children) parents.push_back(&entry);
  }
}

const DebugAttribute* DebugTree::find(const DebugEntry& entry, std::uint32_t name) const {
  if (entry.attributes.contains(name)) return &entry.attributes.at(name);
  for (const std::uint32_t link : {DW_AT_abstract_origin, DW_AT_specification}) {
    const DebugEntry* origin = entry.attributes.contains(link) ? target(entry, link) : nullptr;
    if (origin) return find(*origin, name);
  }
  return nullptr;
}

std::uint64_t DebugTree::number(const DebugEntry& entry, std::uint32_t name) const {
  const DebugAttribute* attribute = find(entry, name);
  return attribute ? attribute->number : 0;
}

std::string DebugTree::text(const DebugEntry& entry, std::uint32_t name) const {
  const DebugAttribute* attribute = find(entry, name);
  return attribute ? attribute->text : "";
}

const DebugEntry* DebugTree::target(const DebugEntry& entry, std::uint32_t name) const {
  const auto found = entries_.find(number(entry, name));
  return found == entries_.end() ? nullptr : &found->second;
}

}  // namespace warpwatch::ptx
