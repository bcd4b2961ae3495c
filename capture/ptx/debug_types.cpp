#include "capture/ptx/debug_types.hpp"

#include <dwarf.h>

#include <string>
#include <utility>

namespace warpwatch::ptx {
namespace {

trace::Scalar scalar_encoded(std::uint64_t encoding) {
  if (encoding == DW_ATE_float) return trace::Scalar::kFloat;
  if (encoding == DW_ATE_boolean) return trace::Scalar::kBool;
  const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
  return is_signed ? trace::Scalar::kSigned : trace::Scalar::kUnsigned;
}

void add_member(const DebugTree& tree, const DebugEntry& field, trace::ElementType& whole) {
  const DebugAttribute* place = tree.find(field, DW_AT_data_member_location);
  if (!place || tree.find(field, DW_AT_bit_size)) return;
  // A block holds DW_OP_plus_uconst and the offset.
  const auto offset = static_cast<std::uint32_t>(
      place->block.bytes.empty() ? place->number : DebugReader(place->block, 1).varying());
  const DeclaredType type = type_declared(tree, field);
  std::string name = tree.text(field, DW_AT_name);
  if (name.starts_with("__b_")) name.clear();  // A base class.
  if (type.count() == 1 && !type.element.members.empty()) {
    for (trace::Member member : type.element.members) {
      if (!name.empty()) member.name = name + "." + member.name;
      member.offset += offset;
      whole.members.push_back(std::move(member));
    }
  } else if (type.element.bytes > 0 && !name.empty()) {
    whole.members.push_back({name, offset, type.element.bytes,
                             static_cast<std::uint32_t>(type.count()), type.element.scalar});
  }
}

trace::ElementType element_of(const DebugTree& tree, const DebugEntry& type) {
  trace::ElementType element{tree.text(type, DW_AT_name),
                             static_cast<std::uint32_t>(tree.number(type, DW_AT_byte_size))};
  if (type.tag == DW_TAG_pointer_type || type.tag == DW_TAG_reference_type ||
      type.tag == DW_TAG_rvalue_reference_type) {
    return {"", sizeof(void*), trace::Scalar::kPointer};
  }
  if (type.tag == DW_TAG_base_type) {
    element.scalar = scalar_encoded(tree.number(type, DW_AT_encoding));
  } else if (type.tag == DW_TAG_enumeration_type) {
    element.scalar = trace::Scalar::kSigned;
  } else if (element.name == "__half") {
    element.scalar = trace::Scalar::kFloat;
  } else {
    for (const DebugEntry* field : type.children) add_member(tree, *field, element);
  }
  return element;
}

}  // namespace

std::uint64_t DeclaredType::count() const {
  std::uint64_t count = 1;
  for (const std::uint32_t extent : shape) count *= extent;
  return count;
}

DeclaredType type_declared(const DebugTree& tree, const DebugEntry& declaration) {
  DeclaredType declared;
  for (const DebugEntry* type = tree.target(declaration, DW_AT_type); type;
       type = tree.target(*type, DW_AT_type)) {
    if (type->tag == DW_TAG_array_type) {
      for (const DebugEntry* range : type->children) {
        const DebugAttribute* last = tree.find(*range, DW_AT_upper_bound);
        declared.shape.push_back(last ? last->number + 1 : tree.number(*range, DW_AT_count));
      }
    } else if (type->tag != DW_TAG_typedef && type->tag != DW_TAG_const_type &&
               type->tag != DW_TAG_volatile_type && type->tag != DW_TAG_restrict_type) {
      declared.element = element_of(tree, *type);
      break;
    }
  }
  return declared;
}

}  // namespace warpwatch::ptx
