#include "trace/ptx/parser.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.hpp"
#include "trace/ptx/lexer.hpp"
#include "trace/ptx/operand_parser.hpp"
#include "trace/ptx/variable_parser.hpp"
#include "trace/ptx_places.hpp"

namespace warpwatch::ptx {
namespace {

constexpr std::uint64_t kMostRegisters = 1 << 20;

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text), places_(text) {
    if (text.find(kGroupScratch) == std::string_view::npos) return;
    module_.variables.push_back({.name = std::string(kGroupScratch),
                                 .space = StateSpace::kShared,
                                 .bytes = kGroupScratchBytes,
                                 .alignment = 8});
    scopes_.declare(module_.variables[0].name, {OperandKind::kVariable, 0});
  }

  Module parse_module() && {
    while (!lexer_.at(TokenKind::kEnd)) parse_module_item();
    module_.inlined_calls = places_.calls();
    return std::move(module_);
  }

 private:
  Function& function() { return module_.functions[function_]; }

  void parse_module_item() {
    if (lexer_.accept(".version") || lexer_.accept(".address_size")) {
      lexer_.take(TokenKind::kNumber);
    } else if (lexer_.accept(".target")) {
      parse_target();
    } else if (lexer_.accept(".file")) {
      do {
        lexer_.take();
      } while (lexer_.at(TokenKind::kString) || lexer_.accept(","));
    } else if (lexer_.accept(".section")) {
      lexer_.skip_through("}");
    } else if (lexer_.accept(".pragma") || lexer_.accept(".alias")) {
      lexer_.skip_through(";");
    } else {
      const bool is_extern = lexer_.accept(".extern");
      while (lexer_.accept(".visible") || lexer_.accept(".weak") || lexer_.accept(".common")) {
      }
      if (lexer_.at(".entry") || lexer_.at(".func")) return parse_function();
      parse_variables(is_extern);
    }
  }

  void parse_target() {
    do {
      const std::string_view word = lexer_.take(TokenKind::kName).text;
      if (word.starts_with("sm_")) {
        std::from_chars(word.data() + 3, word.data() + word.size(), module_.target);
      }
      if (word == "debug") module_.is_debug = true;
    } while (lexer_.accept(","));
  }

  Index declare_variable(Variable variable) {
    variable.name = lexer_.take(TokenKind::kName).text;
    variable.owner = function_;
    // A variable whose address initialises another may be declared before it is defined.
    const Symbol* earlier = scopes_.find(variable.name, 0);
    const bool redeclares =
        function_ == trace::kNone && earlier && earlier->kind == OperandKind::kVariable;
    const Index index = redeclares ? earlier->index : module_.variables.size();
    if (!redeclares) module_.variables.emplace_back();
    scopes_.declare(variable.name, {OperandKind::kVariable, index});
    parse_variable_tail(lexer_, scopes_, variable);
    module_.variables[index] = std::move(variable);
    return index;
  }

  void declare_register(const std::string& name, Type type, std::uint32_t vector_size) {
    const Index first = function().registers.size();
    if (vector_size == 1) {
      scopes_.declare(name, {OperandKind::kRegister, first});
      return function().registers.push_back({name, type});
    }
    scopes_.declare(name, {OperandKind::kVector, first, vector_size});
    for (std::uint32_t nth = 0; nth < vector_size; ++nth) {
      declare_register(name + '.' + "xyzw"[nth], type, 1);
      scopes_.declare(name + '.' + "rgba" [nth], { OperandKind::kRegister, first + nth });
    }
  }

  void declare_registers(const Variable& head) {
    const auto declare = [&](const std::string& name) {
      declare_register(name, head.type, head.bytes / size_of(head.type));
    };
    const std::string name(lexer_.take(TokenKind::kName).text);
    if (!lexer_.accept("<")) return declare(name);
    const std::uint64_t count = lexer_.take_integer();
    if (count > kMostRegisters || function().registers.size() > kMostRegisters) {
      lexer_.fail("a function has too many registers");
    }
    for (std::uint64_t number = 0; number < count; ++number) declare(name + std::to_string(number));
    lexer_.expect(">");
  }

  void parse_variables(bool is_extern) {
    if (!lexer_.at(TokenKind::kDirective)) lexer_.take(TokenKind::kDirective);
    Variable head = parse_variable_head(lexer_);
    head.is_extern = is_extern;
    do {
      if (head.space != StateSpace::kReg) {
        declare_variable(head);
      } else if (function_ != trace::kNone) {
        declare_registers(head);
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  /// Only a definition's parameters become variables.
  ParameterList parse_parameters(std::vector<Index>* declared) {
    ParameterList list{.end = lexer_.taken_end(), .parenthesised = lexer_.accept("(")};
    if (!list.parenthesised) return list;
    list.empty = lexer_.at(")");
    while (!lexer_.at(")")) {
      if (!declared) {
        lexer_.take();
        continue;
      }
      if (!declared->empty()) lexer_.expect(",");
      declared->push_back(declare_variable(parse_variable_head(lexer_)));
    }
    list.end = lexer_.take().offset;
    return list;
  }

  void parse_function() {
    const bool is_kernel = lexer_.take().text == ".entry";
    const Lexer start = lexer_;
    parse_parameters(nullptr);
    const std::string name(lexer_.take(TokenKind::kName).text);
    const ParameterList signature = parse_parameters(nullptr);
    const Symbol* earlier = scopes_.find(name, 0);
    if (earlier && earlier->kind == OperandKind::kFunction) {
      function_ = earlier->index;
    } else {
      function_ = module_.functions.size();
      module_.functions.push_back({.name = name, .is_kernel = is_kernel});
      scopes_.declare(name, {OperandKind::kFunction, function_});
    }
    function().signatures.push_back(signature);
    parse_function_directives();

    if (!lexer_.accept(";")) {
      if (function().has_body) lexer_.fail("'" + name + "' is defined twice");
      const Lexer body = std::exchange(lexer_, start);
      scopes_.open();
      parse_parameters(&function().results);
      lexer_.take();
      parse_parameters(&function().parameters);
      lexer_ = body;
      parse_body();
      scopes_.close();
    }
    function_ = trace::kNone;
  }

  void parse_function_directives() {
    while (lexer_.at(TokenKind::kDirective)) {
      const std::string_view word = lexer_.take().text;
      if (word == ".pragma") lexer_.skip_through(";");
      trace::Dim3 shape;
      for (std::uint32_t* extent : {&shape.x, &shape.y, &shape.z}) {
        if (lexer_.at(TokenKind::kNumber)) *extent = lexer_.take_integer();
        lexer_.accept(",");
      }
      if (word == ".reqnctapercluster") function().cluster = shape;
      if (word == ".maxntid" || word == ".reqntid") function().max_threads = shape.count();
      if (word == ".maxnreg") function().has_register_limit = true;
    }
  }

  void parse_body() {
    function().has_body = true;
    function().body.begin = lexer_.peek().offset;
    place_ = {};
    in_library_ = false;
    lexer_.expect("{");
    function().code_begin = lexer_.taken_end();
    for (int depth = 1; depth > 0;) {
      if (lexer_.accept("{")) {
        ++depth;
        scopes_.open();
      } else if (lexer_.accept("}")) {
        if (--depth > 0) scopes_.close();
      } else {
        const bool declares =
            lexer_.at(TokenKind::kDirective) && !lexer_.at(".loc") && !lexer_.at(".pragma");
        parse_statement();
        if (declares && depth == 1 && function().instructions.empty()) {
          function().code_begin = lexer_.taken_end();
        }
      }
    }
    function().body.end = lexer_.taken_end();
    resolve_labels();
  }

  void parse_statement() {
    if (lexer_.accept(";")) return;
    if (lexer_.at(".loc")) {
      const std::uint32_t ptx_line = lexer_.peek().line;
      while (!lexer_.at(TokenKind::kEnd) && lexer_.peek().line == ptx_line) lexer_.take();
      place_ = places_.at(ptx_line);
      in_library_ = places_.is_in_library(ptx_line);
      if (function().line == 0 && function().instructions.empty()) function().line = place_.line;
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_through(";");
    } else if (lexer_.at(TokenKind::kDirective)) {
      parse_variables(false);
    } else if (lexer_.at(TokenKind::kSwitchedOff)) {
      const Token mark = lexer_.take();
      add({.ptx_line = mark.line,
           .text = {mark.offset, lexer_.taken_end()},
           .is_switched_off_mark = true});
    } else if (Lexer ahead = lexer_; ahead.take().kind == TokenKind::kName && ahead.at(":")) {
      parse_label();
    } else {
      add(parse_instruction(lexer_, scopes_));
    }
  }

  void add(Instruction instruction) {
    instruction.place = place_;
    instruction.in_library = in_library_;
    function().instructions.push_back(std::move(instruction));
    instruction_scopes_.push_back(scopes_.current());
  }

  void parse_label() {
    const Index label = function().labels.size();
    const std::string name(lexer_.take().text);
    lexer_.expect(":");
    scopes_.declare(name, {OperandKind::kLabel, label});
    function().labels.push_back({name, Index(function().instructions.size())});
    if (lexer_.accept(".callprototype")) {
      parse_parameters(nullptr);
      lexer_.expect("_");
      function().call_prototypes.push_back(parse_parameters(nullptr));
      lexer_.skip_through(";");
    } else if (lexer_.accept(".calltargets")) {
      lexer_.skip_through(";");
    } else if (lexer_.accept(".branchtargets")) {
      do {
        table_entries_.push_back({label, std::string(lexer_.take().text), scopes_.current()});
      } while (lexer_.accept(","));
    }
  }

  Index label_named(const std::string& name, Scopes::Id scope) const {
    const Symbol* symbol = scopes_.find(name, scope);
    if (!symbol || symbol->kind != OperandKind::kLabel) lexer_.fail("'" + name + "' is undeclared");
    return symbol->index;
  }

  void resolve(Operand& operand, Scopes::Id scope) const {
    if (operand.kind == OperandKind::kLabel) operand.index = label_named(operand.name, scope);
    for (Operand& element : operand.elements) resolve(element, scope);
  }

  void resolve_labels() {
    for (std::size_t at = 0; at < instruction_scopes_.size(); ++at) {
      for (Operand& operand : function().instructions[at].operands) {
        resolve(operand, instruction_scopes_[at]);
      }
    }
    for (const TableEntry& entry : table_entries_) {
      function().labels[entry.table].targets.push_back(label_named(entry.name, entry.scope));
    }
    instruction_scopes_.clear();
    table_entries_.clear();
  }

  struct TableEntry {
    Index table;
    std::string name;
    Scopes::Id scope;
  };

  Lexer lexer_;
  trace::PtxPlaces places_;
  Scopes scopes_;
  Module module_;
  Index function_ = trace::kNone;
  trace::Place place_;
  bool in_library_ = false;
  std::vector<Scopes::Id> instruction_scopes_;
  std::vector<TableEntry> table_entries_;
};

}  // namespace

Module parse(std::string_view text) { return Parser(text).parse_module(); }

Module parse_or_empty(std::string_view text) try { return parse(text); } catch (const Error&) {
  return {};
}

}  // namespace warpwatch::ptx
