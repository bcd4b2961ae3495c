#include "capture/ptx/source_variables.hpp"

#include <dwarf.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/rounding.hpp"
#include "capture/ptx/debug_types.hpp"
#include "capture/ptx/dwarf.hpp"
#include "trace/ptx_places.hpp"

namespace warpwatch::ptx {
namespace {

using From = Binding::From;
using trace::kNone;

/// Where a variable is, from one label up to another.
struct Stretch {
  std::string begin, end;
  From from = From::kNothing;
  std::uint64_t source = 0;
  /// Set for a place on the stack.
  Index depot = kNone;
};

/// Reads the scopes and variables of one function.
class FunctionReader {
 public:
  FunctionReader(const DebugTree& tree, const std::map<std::uint32_t, FileId>& files,
                 const Module& module, Index function, SourceVariables& found, std::uint32_t& bytes)
      : tree_(tree),
        files_(files),
        module_(module),
        index_(function),
        function_(module.functions[function]),
        found_(found),
        own_(found.functions[function]),
        bytes_(bytes) {
    for (const Label& label : function_.labels) labels_.emplace(label.name, label.instruction);
    for (Index id = 0; id < function_.registers.size(); ++id) {
      registers_.emplace(function_.registers[id].name, id);
    }
    for (Index at = 0; at < function_.instructions.size(); ++at) note_writes(at);
  }

  void read(const DebugEntry& entry) {
    own_.is_described = true;
    const auto body = std::ranges::find_if(function_.labels, [](const Label& label) {
      return !label.name.starts_with("$L__func_begin");
    });
    while (body != function_.labels.end() && own_.body < body->instruction &&
           function_.instructions[own_.body].place.line == function_.line) {
      ++own_.body;
    }
    read_scope(entry, kNone, false);
  }

 private:
  void note_writes(Index at) {
    const Instruction& instruction = function_.instructions[at];
    if (instruction.operands.empty() || instruction.operands[0].kind == OperandKind::kAddress ||
        instruction.opcode == Opcode::kCall) {
      return;
    }
    std::set<Index> written;
    collect(instruction.operands[0], OperandKind::kRegister, written);
    for (const Index id : written) writes_.emplace(id, at);
  }

  Index instruction_at(const std::string& label) const {
    return labels_.contains(label) ? labels_.at(label) : 0;
  }

  Line declared_at(const DebugEntry& entry) const {
    const auto file = files_.find(tree_.number(entry, DW_AT_decl_file));
    if (file == files_.end()) return 0;
    return {file->second, static_cast<std::uint32_t>(tree_.number(entry, DW_AT_decl_line))};
  }

  /// A library's scopes are passed over, but it may call the user's code in turn.
  void read_scope(const DebugEntry& entry, std::uint32_t outer, bool is_users) {
    const bool is_function = entry.tag != DW_TAG_lexical_block;
    if (is_function) is_users = declared_at(entry) != 0;
    const Stretch whole{tree_.text(entry, DW_AT_low_pc), tree_.text(entry, DW_AT_high_pc)};
    std::uint32_t scope = outer;
    if (is_users && !whole.begin.empty()) {
      scope = found_.scopes.size();
      found_.scopes.push_back(
          {is_function ? kNone : outer, is_function ? tree_.text(entry, DW_AT_name) : ""});
      found_.enclosing.push_back(outer);
      found_.on_entry.emplace_back();
      own_.scopes.resize(function_.instructions.size(), kNone);
      for (Index at = instruction_at(whole.begin); at < instruction_at(whole.end); ++at) {
        own_.scopes[at] = scope;
      }
    }
    for (const DebugEntry* child : entry.children) {
      if (child->tag == DW_TAG_lexical_block || child->tag == DW_TAG_inlined_subroutine) {
        read_scope(*child, scope, is_users);
      } else if (scope != outer &&
                 (child->tag == DW_TAG_variable || child->tag == DW_TAG_formal_parameter)) {
        read_variable(*child, scope, whole);
      }
    }
  }

  /// nvcc numbers a register by the letters of its name.
  bool read_register(std::uint64_t number, Stretch& stretch) const {
    std::string name;
    for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
    if (!registers_.contains(name)) return false;
    stretch.from = From::kRegister;
    stretch.source = registers_.at(name);
    return true;
  }

  bool read_address(DebugReader& reader, Stretch& stretch) const {
    const std::string symbol = reader.symbol();
    stretch.source = reader.fixed(8);
    if (!reader.at_end()) {
      if (reader.fixed(1) != DW_OP_plus_uconst) return false;
      stretch.source += reader.varying();
    }
    const auto variable = std::ranges::find_if(module_.variables, [&](const Variable& each) {
      return each.owner == index_ && each.name == symbol;
    });
    if (variable == module_.variables.end()) return false;
    const auto id = static_cast<Index>(variable - module_.variables.begin());
    if (variable->space == StateSpace::kLocal) {
      stretch.depot = id;
      return true;
    }
    stretch.from = From::kParameter;
    return std::exchange(stretch.source, id) == 0 && variable->space == StateSpace::kParam;
  }

  bool read_place(const DebugBytes& expression, Stretch& stretch) const {
    DebugReader reader(expression);
    const std::uint64_t operation = reader.fixed(1);
    if (operation == DW_OP_regx) return read_register(reader.varying(), stretch) && reader.at_end();
    if (operation == DW_OP_addr) return read_address(reader, stretch) && reader.at_end();
    if (operation != DW_OP_constu && operation != DW_OP_consts) return false;
    stretch.from = From::kConstant;
    stretch.source = reader.varying(operation == DW_OP_consts);
    return reader.at_end() || (reader.fixed(1) == DW_OP_stack_value && reader.at_end());
  }

  /// Empty unless all of them are understood, since one that was missed would leave a stale value.
  std::vector<Stretch> read_list(std::uint64_t offset) const {
    std::vector<Stretch> list;
    for (DebugReader reader(tree_.locations(), offset); !reader.symbol().empty();) {
      Stretch& stretch = list.emplace_back();
      for (std::string* label : {&stretch.begin, &stretch.end}) {
        *label = reader.symbol();
        reader.fixed(8);
      }
      if (!read_place(reader.block(reader.fixed(2)), stretch) || stretch.depot != kNone) return {};
    }
    return list;
  }

  bool bind_writes(const Stretch& stretch, Binding binding) {
    bool is_written = false;
    for (auto [write, end] = writes_.equal_range(stretch.source); write != end; ++write) {
      if (stretch.from != From::kRegister || write->second < instruction_at(stretch.begin) ||
          write->second >= instruction_at(stretch.end)) {
        continue;
      }
      own_.after.emplace(write->second, binding);
      is_written = true;
    }
    return is_written;
  }

  void bind_beginning(const Stretch& stretch, Binding binding, std::uint32_t scope) {
    const Index at = instruction_at(stretch.begin);
    if (at == 0) return found_.on_entry[scope].push_back(binding);
    const Opcode previous = function_.instructions[at - 1].opcode;
    const bool starts_block = previous == Opcode::kBra || previous == Opcode::kRet;
    starts_block ? own_.before.emplace(at, binding) : own_.after.emplace(at - 1, binding);
    // An inlined call gets its arguments just before its scope begins.
    const bool is_in_scope =
        own_.scopes[starts_block ? std::min<Index>(at, own_.scopes.size() - 1) : at - 1] == scope;
    if (!is_in_scope && at <= first_of(scope)) found_.on_entry[scope].push_back(binding);
  }

  Index first_of(std::uint32_t scope) const {
    return std::ranges::find_if(
               own_.scopes, [&](std::uint32_t each) { return each != kNone && each >= scope; }) -
           own_.scopes.begin();
  }

  void read_variable(const DebugEntry& entry, std::uint32_t scope, Stretch whole) {
    const DebugAttribute* place = tree_.find(entry, DW_AT_location);
    std::vector<Stretch> list;
    if (const DebugAttribute* constant = tree_.find(entry, DW_AT_const_value)) {
      whole.from = From::kConstant;
      whole.source =
          constant->block.bytes.empty() ? constant->number : DebugReader(constant->block).fixed(8);
    } else if (place && place->block.bytes.empty()) {
      list = read_list(place->number);
      if (list.empty()) return;
    } else if (!place || !read_place(place->block, whole)) {
      return;
    }
    DeclaredType type = type_declared(tree_, entry);
    const std::uint64_t bytes = type.element.bytes * type.count();
    const std::string name = tree_.text(entry, DW_AT_name);
    const bool is_on_stack = whole.depot != kNone;
    if (bytes == 0 || name.empty() ||
        (bytes > 8 && !is_on_stack && whole.from != From::kParameter)) {
      return;
    }

    const auto id = static_cast<std::uint32_t>(found_.variables.size());
    found_.variables.push_back({name, entry.tag == DW_TAG_variable ? declared_at(entry) : 0, scope,
                                std::move(type.element), std::move(type.shape),
                                is_on_stack ? static_cast<std::uint32_t>(whole.source) : bytes_,
                                is_on_stack});
    if (is_on_stack) {
      found_.depots[id] = whole.depot;
      return;
    }
    bytes_ += round_up<std::uint32_t>(std::min<std::uint64_t>(bytes, trace::kMostVariableBytes), 8);
    // A scope begins with its variables unset, but for those that got their value before it.
    const Binding binding{id, whole.from, whole.source};
    found_.on_entry[scope].push_back(list.empty() && !bind_writes(whole, binding) ? binding
                                                                                  : Binding{id});
    for (const Stretch& stretch : list) {
      bind_writes(stretch, {id, stretch.from, stretch.source});
      bind_beginning(stretch, {id, stretch.from, stretch.source}, scope);
    }
  }

  const DebugTree& tree_;
  const std::map<std::uint32_t, FileId>& files_;
  const Module& module_;
  Index index_;
  const Function& function_;
  SourceVariables& found_;
  FunctionVariables& own_;
  /// Of the words that the variables so far take.
  std::uint32_t& bytes_;
  std::map<std::string, Index> labels_, registers_;
  /// The instructions that write each register.
  std::multimap<Index, Index> writes_;
};

}  // namespace

SourceVariables find_source_variables(std::string_view text, const Module& module) {
  const DebugTree tree(text);
  const std::map<std::uint32_t, FileId> files = trace::user_files(text);
  std::map<std::string, const DebugEntry*> by_first_label;
  for (const auto& [key, entry] : tree.entries()) {
    if (entry.tag == DW_TAG_subprogram) by_first_label[tree.text(entry, DW_AT_low_pc)] = &entry;
  }
  SourceVariables found;
  found.functions.resize(module.functions.size());
  std::uint32_t bytes = 0;
  for (Index id = 0; id < module.functions.size(); ++id) {
    const std::vector<Label>& labels = module.functions[id].labels;
    if (labels.empty() || !by_first_label.contains(labels[0].name)) continue;
    FunctionReader(tree, files, module, id, found, bytes).read(*by_first_label[labels[0].name]);
  }
  return found;
}

}  // namespace warpwatch::ptx
