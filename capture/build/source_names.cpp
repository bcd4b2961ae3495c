#include "capture/build/source_names.hpp"

#include <dwarf.h>

#include <deque>
#include <map>

#include "capture/build/debug_file.hpp"
#include "capture/ptx/link.hpp"

namespace warpwatch::capture {
namespace {

using trace::Scalar;

std::vector<Dwarf_Die> children(Dwarf_Die parent) {
  std::vector<Dwarf_Die> found;
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    found.push_back(child);
  }
  return found;
}

std::string text_of(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text ? text : "";
}

std::optional<Dwarf_Word> number_of(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &value) != 0) return {};
  return value;
}

/// The type that `die` refers to, without typedefs and qualifiers; none for `void`.
std::optional<Dwarf_Die> type_of(Dwarf_Die die) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (!dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) ||
      dwarf_peel_type(&type, &type) != 0) {
    return {};
  }
  return type;
}

std::uint32_t member_offset(Dwarf_Die member) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  const bool found = dwarf_getlocation(dwarf_attr(&member, DW_AT_data_member_location, &attribute),
                                       &operations, &count) == 0;
  return found && count > 0 ? operations[0].number : 0;
}

Scalar scalar_of(Dwarf_Word encoding) {
  switch (encoding) {
    case DW_ATE_float:
      return Scalar::kFloat;
    case DW_ATE_boolean:
      return Scalar::kBool;
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return Scalar::kSigned;
    default:
      return Scalar::kUnsigned;
  }
}

struct Declared {
  trace::ElementType element;
  std::vector<std::uint32_t> shape;
};

Declared declared_type(Dwarf_Die declaration);

void add_members(Dwarf_Die structure, trace::ElementType& type) {
  for (Dwarf_Die field : children(structure)) {
    if (!dwarf_hasattr(&field, DW_AT_data_member_location)) continue;
    const auto [element, shape] = declared_type(field);
    const std::string name = text_of(field, DW_AT_name);
    const std::uint32_t offset = member_offset(field);
    std::uint32_t count = 1;
    for (const std::uint32_t extent : shape) count *= extent;
    if (count == 1 && !element.members.empty()) {
      for (trace::Member member : element.members) {
        if (!name.empty()) member.name = name + "." + member.name;
        member.offset += offset;
        type.members.push_back(std::move(member));
      }
    } else if (element.bytes > 0 && !name.empty()) {
      type.members.push_back({name, offset, element.bytes, count, element.scalar});
    }
  }
}

trace::ElementType element_type(Dwarf_Die die) {
  trace::ElementType type{.name = text_of(die, DW_AT_name)};
  type.bytes = number_of(die, DW_AT_byte_size).value_or(0);
  const int tag = dwarf_tag(&die);
  if (tag == DW_TAG_base_type) {
    type.scalar = scalar_of(number_of(die, DW_AT_encoding).value_or(0));
  } else if (tag == DW_TAG_enumeration_type) {
    type.scalar = Scalar::kSigned;
  } else if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type) {
    const auto target = type_of(die);
    type = {(target ? text_of(*target, DW_AT_name) : "void") + "*", 8, Scalar::kPointer};
  } else if (type.name == "__half") {
    type.scalar = Scalar::kFloat;
  } else {
    add_members(die, type);
  }
  return type;
}

Declared declared_type(Dwarf_Die declaration) {
  Declared declared;
  auto type = type_of(declaration);
  for (; type && dwarf_tag(&*type) == DW_TAG_array_type; type = type_of(*type)) {
    for (const Dwarf_Die& range : children(*type)) {
      const auto last = number_of(range, DW_AT_upper_bound);
      const auto extent =
          static_cast<std::uint32_t>(number_of(range, DW_AT_count).value_or(last ? *last + 1 : 0));
      if (extent > 0) declared.shape.push_back(extent);
    }
  }
  if (type) declared.element = element_type(*type);
  return declared;
}

/// Variables and function definitions by the names that the PTX gives them.
void index_symbols(Dwarf_Die parent, std::map<std::string, Dwarf_Die>& symbols) {
  for (Dwarf_Die die : children(parent)) {
    const int tag = dwarf_tag(&die);
    const bool is_definition = tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_low_pc);
    if (is_definition || tag == DW_TAG_variable) {
      const std::string mangled = text_of(die, DW_AT_MIPS_linkage_name);
      if (!mangled.empty()) symbols.insert_or_assign(mangled, die);
      if (mangled.empty() && dwarf_tag(&parent) == DW_TAG_compile_unit) {
        symbols.emplace(text_of(die, DW_AT_name), die);
      }
    }
    index_symbols(die, symbols);
  }
}

void name_region(Dwarf_Die variable, trace::Region& region) {
  auto [element, shape] = declared_type(variable);
  std::uint64_t bytes = element.bytes;
  for (const std::uint32_t extent : shape) bytes *= extent;
  region.name = text_of(variable, DW_AT_name);
  region.element = std::move(element);
  if (bytes == region.bytes) region.shape = std::move(shape);
}

void name_parameters(Dwarf_Die function, trace::Kernel& kernel) {
  std::vector<Dwarf_Die> declared = children(function);
  std::erase_if(declared, [](Dwarf_Die die) { return dwarf_tag(&die) != DW_TAG_formal_parameter; });
  if (declared.size() != kernel.parameters.size()) return;
  for (std::size_t at = 0; at < declared.size(); ++at) {
    trace::Parameter& parameter = kernel.parameters[at];
    parameter.name = text_of(declared[at], DW_AT_name);
    const trace::ElementType type = declared_type(declared[at]).element;
    if (type.bytes == parameter.type.bytes) parameter.type = type;
    if (type.scalar == Scalar::kPointer) {
      parameter.pointee = declared_type(*type_of(declared[at])).element;
    }
  }
}

}  // namespace

void add_source_names(const std::vector<DebugCubin>& cubins, const ptx::Module& module,
                      ptx::Layout& layout) {
  std::deque<DebugFile> files;
  std::map<std::string, Dwarf_Die> symbols;
  for (const DebugCubin& cubin : cubins) {
    Dwarf* const debug = files.emplace_back(cubin.file).get();
    std::map<std::string, Dwarf_Die> own;
    Dwarf_Die root;
    Dwarf_CU* unit = nullptr;
    while (dwarf_get_units(debug, unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
      index_symbols(root, own);
    }
    for (const auto& [name, now] : cubin.names) {
      auto found = own.find(name);
      if (found == own.end()) found = own.find(std::string(ptx::without_file_prefix(name)));
      if (found != own.end()) symbols.emplace(now, found->second);
    }
    if (cubin.names.empty()) symbols.merge(own);
  }

  const auto name_regions = [&](const std::map<ptx::Index, trace::RegionId>& regions) {
    for (const auto& [variable, region] : regions) {
      const auto symbol = symbols.find(module.variables[variable].name);
      if (symbol == symbols.end() || layout.regions[region].element.bytes > 0) continue;
      name_region(symbol->second, layout.regions[region]);
    }
  };
  name_regions(layout.module_regions);
  for (std::size_t id = 0; id < layout.kernels.size(); ++id) {
    name_regions(layout.kernel_layouts[id].regions);
    const auto symbol = symbols.find(layout.kernels[id].mangled_name);
    if (symbol != symbols.end()) name_parameters(symbol->second, layout.kernels[id]);
  }
}

}  // namespace warpwatch::capture
