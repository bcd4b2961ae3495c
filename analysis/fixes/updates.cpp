#include "analysis/fixes/updates.hpp"

#include <algorithm>
#include <map>

#include "analysis/fixes/parted_if.hpp"

namespace warpwatch::analysis {
namespace {

/// The first of these tokens outside all brackets.
std::optional<Code::Position> find_outside_brackets(const Code& code, Code::Range range,
                                                    std::initializer_list<std::string_view> texts) {
  for (Code::Position at = range.first; at < range.end; ++at) {
    const bool is_arrow = code.is(at, "-") && code.is(at + 1, ">");
    if (!is_arrow && code.is_any(at, texts)) return at;
    if (code.is_any(at, {"(", "[", "{"})) at = code.partner(at).value_or(at);
    if (is_arrow) ++at;
  }
  return {};
}

/// `target operation= value;`
struct Assignment {
  Code::Range target, value;
  std::string_view operation;
};

std::optional<Assignment> read_assignment(const Code& code, const Statement& statement) {
  const auto sign = find_outside_brackets(code, statement.range, {"="});
  if (statement.kind != Statement::Kind::kSimple || !sign || code.is(*sign + 1, "=") ||
      code.is_any(*sign - 1, {"<", ">", "!"})) {
    return {};
  }
  const bool combines = code.is_any(*sign - 1, {"+", "-", "*", "/", "&", "|", "^"});
  const Assignment found{{statement.range.first, *sign - (combines ? 1 : 0)},
                         {*sign + 1, statement.range.end - 1},
                         combines ? code[*sign - 1].text : ""};
  return find_outside_brackets(code, found.value, {","}) ? std::nullopt : std::optional(found);
}

std::string as_operand(const Code& code, Code::Range value) {
  const bool is_compound =
      find_outside_brackets(code, value, {"+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "?"})
          .has_value();
  return is_compound ? "(" + code.spell(value) + ")" : code.spell(value);
}

class AtomicWriter {
 public:
  explicit AtomicWriter(const ProgramText& program) : program_(program), code_(program.code()) {}

  std::vector<Patch> write(const Path& path) && {
    if (const auto assignment = read_assignment(code_, *path.back())) {
      for (const std::string& each : calls_for(*assignment, code_.spell(assignment->target))) {
        patches_.push_back(program_.replace(path.back()->range, each + ";"));
      }
      rewrite_guarded(path, *assignment);
      rewrite_with_its_read(path, *assignment);
    }
    rewrite_steps(*path.back());
    return std::move(patches_);
  }

 private:
  std::string call(std::string_view name, Code::Range cell, const std::string& value) const {
    if (code_.is(cell.first, "(") && code_.partner(cell.first) == cell.end - 1) {
      cell = {cell.first + 1, cell.end - 1};
    }
    const std::string address = code_.is(cell.first, "*") ? code_.spell({cell.first + 1, cell.end})
                                                          : "&" + code_.spell(cell);
    return "atomic" + std::string(name) + "(" + address + ", " + value + ")";
  }

  /// The calls that store `assignment`'s value, where `old` spells what the cell held.
  std::vector<std::string> calls_for(const Assignment& assignment, const std::string& old) const {
    const std::map<std::string_view, std::string_view> names = {
        {"+", "Add"}, {"-", "Sub"},   {"&", "And"},  {"|", "Or"},
        {"^", "Xor"}, {"max", "Max"}, {"min", "Min"}};
    auto [target, value, operation] = assignment;
    if (operation.empty() && code_.is(value.first + 1, "(") &&
        code_.partner(value.first + 1) == value.end - 1) {
      std::vector<Code::Range> arguments = program_.arguments_at(value.first + 1);
      if (arguments.size() != 2 || std::erase_if(arguments, [&](Code::Range each) {
                                     return code_.spell(each) == old;
                                   }) != 1) {
        return {};
      }
      operation = code_[value.first].text;
      value = arguments[0];
    } else if (operation.empty()) {
      const auto sign = find_outside_brackets(code_, value, {"+", "-"});
      if (!sign || find_outside_brackets(code_, value, {"&", "|", "^", "<", ">", "?", "="})) {
        return {};
      }
      const Code::Range left{value.first, *sign}, right{*sign + 1, value.end};
      operation = code_[*sign].text;
      if (code_.spell(left) == old &&
          (operation == "+" || !find_outside_brackets(code_, right, {"+", "-"}))) {
        value = right;
      } else if (code_.spell(right) == old && operation == "+") {
        value = left;
      } else {
        return {};
      }
    }
    if (!names.contains(operation)) return {};
    std::vector calls = {call(names.at(operation), target, code_.spell(value))};
    // There is no atomicSub for reals.
    if (operation == "-") calls.push_back(call("Add", target, "-" + as_operand(code_, value)));
    return calls;
  }

  /// `if (value > cell) cell = value;`
  void rewrite_guarded(const Path& path, const Assignment& assignment) {
    const std::size_t depth =
        path.size() - (path[path.size() - 2]->kind == Statement::Kind::kBlock ? 3 : 2);
    if (depth >= path.size() || !assignment.operation.empty()) return;
    const Statement& choice = *path[depth];
    const auto sign = find_outside_brackets(code_, choice.condition, {"<", ">"});
    if (choice.kind != Statement::Kind::kIf || choice.parts.size() != 1 ||
        statements_of(choice.parts[0]).size() != 1 || !sign) {
      return;
    }
    std::string smaller = code_.spell({choice.condition.first, *sign});
    std::string larger =
        code_.spell({*sign + (code_.is(*sign + 1, "=") ? 2 : 1), choice.condition.end});
    if (code_.is(*sign, ">")) std::swap(smaller, larger);
    const std::string cell = code_.spell(assignment.target), value = code_.spell(assignment.value);
    if ((smaller != cell || larger != value) && (larger != cell || smaller != value)) return;
    patches_.push_back(program_.replace(
        choice.range, call(smaller == cell ? "Max" : "Min", assignment.target, value) + ";"));
  }

  /// `int old = cell; cell = old + 1;`
  void rewrite_with_its_read(const Path& path, const Assignment& assignment) {
    const Statement& block = *path[path.size() - 2];
    if (block.kind != Statement::Kind::kBlock || path.back() == block.parts.data()) return;
    const Statement& earlier = *(path.back() - 1);
    const auto read = read_assignment(code_, earlier);
    if (!read || !read->operation.empty() ||
        code_.spell(read->value) != code_.spell(assignment.target)) {
      return;
    }
    for (const std::string& each :
         calls_for(assignment, std::string(code_[read->target.end - 1].text))) {
      patches_.push_back(
          program_.replace(Code::Range{read->value.first, path.back()->range.end}, each + ";"));
    }
  }

  /// `cell++`, also inside an expression, and `++cell;`.
  void rewrite_steps(const Statement& statement) {
    const auto [first, end] = statement.range;
    for (Code::Position at = first; statement.kind == Statement::Kind::kSimple && at + 2 < end;
         ++at) {
      if (!code_.is_any(at, {"+", "-"}) || !code_.is(at + 1, code_[at].text)) continue;
      const char* const amount = code_.is(at, "+") ? "1" : "-1";
      if (at == first) {
        patches_.push_back(
            program_.replace(Code::Range{first, end - 1}, call("Add", {at + 2, end - 1}, amount)));
      } else if (const Code::Position start = start_of_operand(at - 1);
                 start >= first && start < at) {
        patches_.push_back(
            program_.replace(Code::Range{start, at + 2}, call("Add", {start, at}, amount)));
      }
    }
  }

  Code::Position start_of_operand(Code::Position last) const {
    if (code_.is(last, "]")) return start_of_operand(code_.partner(last).value_or(0) - 1);
    if (code_.is(last, ")")) return code_.partner(last).value_or(last + 1);
    if (!code_.is_word(last)) return last + 1;
    if (code_.is(last - 1, ".")) return start_of_operand(last - 2);
    return code_.is(last - 1, ">") && code_.is(last - 2, "-") ? start_of_operand(last - 3) : last;
  }

  const ProgramText& program_;
  const Code& code_;
  std::vector<Patch> patches_;
};

std::string new_value_of(const Code& code, const Assignment& assignment) {
  if (assignment.operation.empty()) return code.spell(assignment.value);
  return code.spell(assignment.target) + " " + std::string(assignment.operation) + " " +
         as_operand(code, assignment.value);
}

/// The statement and those next to it that store to the same cell, as an unrolled loop has them.
std::span<const Statement> run_of_updates(const Code& code, const Path& path,
                                          const std::string& cell) {
  const Statement& block = *path[path.size() - 2];
  if (block.kind != Statement::Kind::kBlock) return {path.back(), 1};
  const auto stores_there = [&](const Statement* statement) {
    const auto assignment = read_assignment(code, *statement);
    return assignment && code.spell(assignment->target) == cell;
  };
  const Statement *first = path.back(), *last = first;
  while (first != &block.parts.front() && stores_there(first - 1)) --first;
  while (last != &block.parts.back() && stores_there(last + 1)) ++last;
  return {first, last + 1};
}

/// With `waits_again`, each store is followed by a wait too.
Patch part_in_place(const ProgramText& program, Path path, std::span<const Statement> run,
                    const std::string& name, const Wait& wait, bool waits_again) {
  const Code& code = program.code();
  Patch patch;
  for (const Statement& statement : run) {
    const Assignment assignment = read_assignment(code, statement).value_or(Assignment{});
    NewStatements parts = {(&statement == run.data() ? "auto " : "") + name + " = " +
                               new_value_of(code, assignment) + ";",
                           wait.statements.front(),
                           code.spell(assignment.target) + " = " + name + ";"};
    if (waits_again || &statement != &run.back()) parts.push_back(wait.statements.front());
    path.back() = &statement;
    patch = patch + program.replace(path, parts);
  }
  return patch;
}

}  // namespace

std::vector<Patch> atomic_updates(const ProgramText& program, Line line) {
  std::vector<Patch> patches;
  for (const Path& path : program.statements_on(line)) {
    std::ranges::move(AtomicWriter(program).write(path), std::back_inserter(patches));
  }
  return patches;
}

std::vector<Patch> parted_updates(const ProgramText& program, Line line, const std::string& type,
                                  const Wait& wait) {
  const Code& code = program.code();
  const std::string name = program.unused_name("next");
  std::vector<Patch> patches;
  for (const Path& path : program.statements_on(line)) {
    const auto assignment = read_assignment(code, *path.back());
    if (!assignment ||
        (code.is_word(assignment->target.first) && code.is_word(assignment->target.first + 1))) {
      continue;
    }
    const std::string cell = code.spell(assignment->target);
    const std::size_t depth = thread_choice_depth(program, path);
    if (depth == 0 || !wait.needs_every_thread) {
      for (const bool waits_again : {false, true}) {
        patches.push_back(part_in_place(program, path, run_of_updates(code, path, cell), name, wait,
                                        waits_again));
      }
    }
    if (depth == 0 ||
        path.size() != depth + (path[depth + 1]->kind == Statement::Kind::kBlock ? 3 : 2)) {
      continue;
    }

    std::array<Cut, 2> cuts;
    const Statement& branch = *path[depth + 1];
    cuts[&branch - path[depth]->parts.data()] = {
        static_cast<std::size_t>(path.back() - statements_of(branch).data()), true,
        name + " = " + new_value_of(code, *assignment) + ";", cell + " = " + name + ";"};
    const bool is_template = code.find({"template"}, program.function_of(path).head).has_value();
    const std::string declaration = is_template || type.empty()
                                        ? "std::decay_t<decltype(" + cell + ")> " + name + "{};"
                                        : type + " " + name + "{};";
    if (auto parted = part_if(program, up_to(path, depth), cuts, wait.statements, {declaration})) {
      patches.push_back(*parted);
      for (source::Replacement& each : *parted) {
        if (each.length > 0) {
          each.text += (each.text.find("//") == std::string::npos ||
                                program.break_before(*path[depth]) != " "
                            ? program.break_before(*path[depth])
                            : "\n") +
                       wait.statements.front();
        }
      }
      patches.push_back(*parted);
    }
  }
  return patches;
}

}  // namespace warpwatch::analysis
