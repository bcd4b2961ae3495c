#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "trace/ptx/lexer.hpp"
#include "trace/ptx/module.hpp"

namespace warpwatch::ptx {

struct Symbol {
  OperandKind kind;
  Index index;
  /// For a vector register, whose elements are the registers from `index` on.
  std::uint32_t vector_size = 0;
};

/// Nested scopes of names. Closed ones are kept, because labels are used before they are declared.
class Scopes {
 public:
  using Id = std::size_t;

  void open();
  void close() { current_ = scopes_[current_].parent; }
  Id current() const { return current_; }

  void declare(std::string name, Symbol symbol);
  const Symbol* find(const std::string& name, Id scope) const;

 private:
  struct Scope {
    Id parent = 0;
    std::unordered_map<std::string, Symbol> names;
  };

  std::vector<Scope> scopes_ = {Scope{}};
  Id current_ = 0;
};

/// A name that is not yet declared becomes a label with only its `name`.
Operand parse_operand(Lexer& lexer, const Scopes& scopes);

/// Parses from the guard or mnemonic through the semicolon.
Instruction parse_instruction(Lexer& lexer, const Scopes& scopes);

}  // namespace warpwatch::ptx
