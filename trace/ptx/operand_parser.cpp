#include "trace/ptx/operand_parser.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>

#include "base/text.hpp"
#include "trace/ptx/async_operands.hpp"
#include "trace/ptx/expressions.hpp"
#include "trace/ptx/instruction_table.hpp"
#include "trace/ptx/matrices.hpp"

namespace warpwatch::ptx {
namespace {

constexpr int kDeepestOperand = 4;

bool has_prefix(std::string_view digits, std::string_view letters) {
  return digits.size() > 2 && digits[0] == '0' && letters.find(digits[1]) != std::string::npos;
}

Operand parse_number(Lexer& lexer) {
  if (at_integer_expression(lexer)) {
    return {.kind = OperandKind::kInteger, .value = parse_integer_expression(lexer)};
  }
  const bool negative = lexer.accept("-");
  const std::string_view digits = lexer.take(TokenKind::kNumber).text;
  const bool is_float = has_prefix(digits, "fF");
  std::uint64_t bits = 0;
  if (is_float || has_prefix(digits, "dD")) {
    read_number(digits.substr(2), bits, 16);
  } else {
    // The web player's library has no `from_chars` for a double.
    bits = std::bit_cast<std::uint64_t>(std::strtod(std::string(digits).c_str(), nullptr));
  }
  if (negative) bits ^= std::uint64_t{1} << (is_float ? 31 : 63);
  return {.kind = is_float ? OperandKind::kFloat : OperandKind::kDouble,
          .value = static_cast<std::int64_t>(bits)};
}

Operand parse_name(Lexer& lexer, const Scopes& scopes) {
  std::string name(lexer.take(TokenKind::kName).text);
  if (const Symbol* symbol = scopes.find(name, scopes.current());
      symbol && symbol->kind != OperandKind::kLabel) {
    Operand operand{.kind = symbol->kind, .index = symbol->index};
    for (Index nth = 0; nth < symbol->vector_size; ++nth) {
      operand.elements.push_back({.kind = OperandKind::kRegister, .index = symbol->index + nth});
    }
    return operand;
  }
  if (name == "_") return {.kind = OperandKind::kSink};
  if (name == "WARP_SZ") return {.kind = OperandKind::kInteger, .value = 32};
  const OperandKind kind = name.starts_with('%') ? OperandKind::kSpecial : OperandKind::kLabel;
  return {.kind = kind, .name = std::move(name)};
}

Operand parse_nested(Lexer& lexer, const Scopes& scopes, int depth);

Operand parse_group(Lexer& lexer, const Scopes& scopes, int depth, OperandKind kind,
                    std::string_view closer) {
  Operand group{.kind = kind};
  while (!lexer.accept(closer)) {
    if (!group.elements.empty()) lexer.expect(",");
    group.elements.push_back(parse_nested(lexer, scopes, depth + 1));
  }
  if (kind != OperandKind::kList && group.elements.empty()) lexer.fail("an operand is empty");
  return group;
}

Operand parse_term(Lexer& lexer, const Scopes& scopes, int depth) {
  if (lexer.accept("{")) return parse_group(lexer, scopes, depth, OperandKind::kVector, "}");

  if (lexer.accept("[")) {
    Operand address = parse_group(lexer, scopes, depth, OperandKind::kAddress, "]");
    Operand& base = address.elements.front();
    if (base.kind != OperandKind::kInteger) std::swap(address.value, base.value);
    return address;
  }
  const bool negated = lexer.accept("!");
  Operand operand = lexer.at(TokenKind::kName) ? parse_name(lexer, scopes) : parse_number(lexer);
  operand.negated = negated;
  return operand;
}

Operand parse_nested(Lexer& lexer, const Scopes& scopes, int depth) {
  if (depth > kDeepestOperand) lexer.fail("an operand is nested too deeply");
  const std::size_t begin = lexer.peek().offset;
  Operand operand = parse_term(lexer, scopes, depth);
  operand.text = {begin, lexer.taken_end()};
  while (lexer.accept("+") || lexer.at("-")) {
    operand.value = static_cast<std::int64_t>(static_cast<std::uint64_t>(operand.value) +
                                              parse_number(lexer).value);
  }
  if (!lexer.accept("|")) return operand;
  Operand second = parse_nested(lexer, scopes, depth + 1);
  return {.kind = OperandKind::kPair,
          .elements = {std::move(operand), std::move(second)},
          .text = {begin, lexer.taken_end()}};
}

void read_mnemonic(Instruction& instruction) {
  const std::string_view mnemonic = instruction.mnemonic;
  std::size_t dot = mnemonic.find('.');
  instruction.opcode = opcode_named(mnemonic.substr(0, dot));
  while (dot != std::string_view::npos) {
    const std::size_t start = dot + 1;
    dot = mnemonic.find('.', start);
    const std::string_view word = mnemonic.substr(start, dot - start);
    if (const auto type = type_named(word)) {
      instruction.types.push_back(*type);
    } else if (const auto space = space_named(word)) {
      instruction.space = *space;
    } else if (word == "v2" || word == "v4" || word == "v8") {
      instruction.vector_size = word[1] - '0';
    } else {
      instruction.modifiers.emplace_back(word);
    }
  }
}

/// Whether it has the operands that the passes over a module take for granted.
bool is_complete(const Instruction& instruction) {
  const auto& operands = instruction.operands;
  const auto is = [&](std::size_t index, OperandKind kind) {
    return index < operands.size() && operands[index].kind == kind;
  };
  const bool typed = !instruction.types.empty();
  // No pass looks into an access or a barrier that makes no event.
  const auto is_passed_over = [&] { return !meaning_of(instruction.mnemonic).event; };
  switch (instruction.opcode) {
    case Opcode::kBra:
      return is(0, OperandKind::kLabel);
    case Opcode::kBrx:
      return is(1, OperandKind::kLabel);
    case Opcode::kCall:
      return call_operands(instruction).callee != nullptr;
    case Opcode::kLd:
    case Opcode::kLdu:
      return typed && is(1, OperandKind::kAddress);
    case Opcode::kSt:
    case Opcode::kRed:
      return (typed && is(0, OperandKind::kAddress) && operands.size() >= 2) || is_passed_over();
    case Opcode::kAtom:
      return typed && is(1, OperandKind::kAddress) &&
             operands.size() >= (instruction.has("cas") ? 4U : 3U);
    case Opcode::kShfl:
      return operands.size() == 5;
    case Opcode::kVote:
    case Opcode::kMatch:
    case Opcode::kRedux:
      return operands.size() == 3;
    case Opcode::kBar:
    case Opcode::kBarrier:
      return operands.size() >= (instruction.has("red") ? 3U : 1U) || instruction.has("cluster") ||
             is_passed_over();
    case Opcode::kCp:
    case Opcode::kMbarrier:
      return is_passed_over() || has_async_operands(instruction);
    case Opcode::kWmma:
    case Opcode::kLdmatrix:
    case Opcode::kStmatrix:
      return is_passed_over() || instruction.has("mma") || matrix_move(instruction).has_value();
    default:
      return true;
  }
}

}  // namespace

void Scopes::open() {
  scopes_.push_back({.parent = current_});
  current_ = scopes_.size() - 1;
}

void Scopes::declare(std::string name, Symbol symbol) {
  scopes_[current_].names.insert_or_assign(std::move(name), symbol);
}

const Symbol* Scopes::find(const std::string& name, Id scope) const {
  for (;; scope = scopes_[scope].parent) {
    const auto& names = scopes_[scope].names;
    if (const auto found = names.find(name); found != names.end()) return &found->second;
    if (scope == 0) return nullptr;
  }
}

Operand parse_operand(Lexer& lexer, const Scopes& scopes) { return parse_nested(lexer, scopes, 0); }

Instruction parse_instruction(Lexer& lexer, const Scopes& scopes) {
  Instruction instruction;
  instruction.text.begin = lexer.peek().offset;
  instruction.ptx_line = lexer.peek().line;
  if (lexer.accept("@")) {
    instruction.guard = parse_operand(lexer, scopes);
    if (instruction.guard->kind != OperandKind::kRegister) lexer.fail("a guard is no register");
  }
  instruction.mnemonic = lexer.take(TokenKind::kName).text;
  while (lexer.at(TokenKind::kDirective)) instruction.mnemonic += lexer.take().text;
  read_mnemonic(instruction);
  while (!lexer.at(";")) {
    if (!instruction.operands.empty()) lexer.expect(",");
    const std::size_t begin = lexer.peek().offset;
    if (instruction.opcode == Opcode::kCall && lexer.accept("(")) {
      instruction.operands.push_back(parse_group(lexer, scopes, 0, OperandKind::kList, ")"));
      instruction.operands.back().text = {begin, lexer.taken_end()};
    } else {
      instruction.operands.push_back(parse_operand(lexer, scopes));
    }
  }
  if (!is_complete(instruction)) lexer.fail("'" + instruction.mnemonic + "' lacks an operand");
  lexer.take();
  instruction.text.end = lexer.taken_end();
  return instruction;
}

}  // namespace warpwatch::ptx
