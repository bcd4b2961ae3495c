// PTX wants each name declared before its use, so the result has the functions' declarations first,
// then the variables, each after those that its initialiser names, and then the functions' bodies.
#include "capture/ptx/link.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "trace/ptx/lexer.hpp"
#include "trace/ptx_places.hpp"

namespace warpwatch::ptx {
namespace {

constexpr std::string_view kFilePrefix = "__nv_static_";

/// One statement at the level of the module.
struct Item {
  enum class Kind : std::uint8_t { kDeclaration, kVariable, kFunction, kSection, kOther };
  Kind kind = Kind::kOther;
  std::string name;
  /// Such as ".weak"; empty for a symbol of this file alone.
  std::string_view linkage;
  /// What follows the linkage.
  std::vector<Token> tokens;

  bool is_extern() const { return linkage == ".extern"; }
  bool defines() const {
    return kind == Kind::kFunction || (kind == Kind::kVariable && !is_extern());
  }
  bool has(std::string_view text) const {
    return std::ranges::count(tokens, text, &Token::text) > 0;
  }
};

Item read_item(Lexer& lexer) {
  Item item;
  if (lexer.at(".extern") || lexer.at(".visible") || lexer.at(".weak") || lexer.at(".common")) {
    item.linkage = lexer.take().text;
  }
  const Token first = item.tokens.emplace_back(lexer.take());
  if (first.text == ".file") {
    while (!lexer.at(TokenKind::kEnd) && lexer.peek().line == first.line) {
      item.tokens.push_back(lexer.take());
    }
    return item;
  }
  const bool is_function = first.text == ".entry" || first.text == ".func";
  const bool has_body = is_function || first.text == ".section";
  for (int parentheses = 0, braces = 0;;) {
    const bool follows_pragma =
        item.tokens.size() > 2 && item.tokens[item.tokens.size() - 2].text == ".pragma";
    const Token token = item.tokens.emplace_back(lexer.take());
    parentheses += int{token.text == "("} - int{token.text == ")"};
    braces += int{token.text == "{"} - int{token.text == "}"};
    if (item.name.empty() && parentheses == 0 && token.kind == TokenKind::kName) {
      item.name = token.text;
    }
    if (braces > 0) continue;
    if (has_body && token.text == "}") {
      item.kind = is_function ? Item::Kind::kFunction : Item::Kind::kSection;
      return item;
    }
    if (token.text != ";" || follows_pragma) continue;
    if (first.text != ".pragma" && first.text != ".alias") {
      item.kind = is_function ? Item::Kind::kDeclaration : Item::Kind::kVariable;
    }
    return item;
  }
}

struct File {
  File(const LinkInput& given, std::size_t number) : input(given), index(number) {
    Lexer lexer(input.text);
    if (input.text.empty()) return;
    lexer.skip_through(".address_size");
    lexer.take();
    head = std::string_view(input.text).substr(0, lexer.taken_end());
    while (!lexer.at(TokenKind::kEnd)) items.push_back(read_item(lexer));
  }

  bool exports(const Item& item) const { return input.is_relocatable && !item.linkage.empty(); }

  const LinkInput& input;
  std::size_t index;
  std::string_view head;
  std::vector<Item> items;
  /// How many `.file` directives the files before it have.
  std::uint32_t files_before = 0;
};

bool is_of_device_runtime(std::string_view name) {
  return name.starts_with("cuda") || name.starts_with("__cuda");
}

bool is_supplied(std::string_view name) {
  return name == "vprintf" || name == "malloc" || name == "free" || name.starts_with("__") ||
         is_of_device_runtime(name);
}

class Linker {
 public:
  explicit Linker(const std::vector<LinkInput>& inputs) {
    for (const LinkInput& input : inputs) files_.emplace_back(input, files_.size());
    linked_.names.resize(files_.size());
  }

  Linked link() && {
    for (const File& file : files_) claim_exports(file);
    std::uint32_t file_directives = 0;
    for (File& file : files_) {
      name_own_symbols(file);
      file.files_before = file_directives;
      file_directives += std::ranges::count_if(
          file.items, [](const Item& item) { return item.tokens[0].text == ".file"; });
    }
    for (const File& file : files_) find_undefined(file);

    const auto has_code = [](const File& file) { return !file.head.empty(); };
    const auto first = std::ranges::find_if(files_, has_code);
    if (std::ranges::count_if(files_, has_code) == 1) {
      linked_.text = first->input.text;
    } else if (first != files_.end()) {
      write_all(*first);
    }
    return std::move(linked_);
  }

 private:
  struct Definition {
    const File* file;
    const Item* item;
  };

  static Line line_of(const File& file, std::uint32_t ptx_line) {
    return trace::PtxPlaces(file.input.text).at(ptx_line).line;
  }

  void claim_exports(const File& file) {
    const auto is_firm = [](const Item& item) { return item.linkage == ".visible"; };
    for (const Item& item : file.items) {
      if (!item.defines() || !file.exports(item)) continue;
      const auto [known, is_new] = definitions_.try_emplace(item.name, &file, &item);
      if (is_new) {
        linked_.names[file.index][item.name] = item.name;
      } else if (is_firm(item) && is_firm(*known->second.item) && !file.input.is_in_library) {
        const auto loc = std::ranges::find(item.tokens, ".loc", &Token::text);
        linked_.problems.push_back({LinkProblem::Kind::kDefinedTwice, item.name, file.index,
                                    loc == item.tokens.end() ? 0 : line_of(file, loc->line)});
      }
      taken_.insert(item.name);
    }
  }

  /// The first file to use a name keeps it. The others get a prefix of the form that nvcc uses.
  void name_own_symbols(const File& file) {
    auto& names = linked_.names[file.index];
    const std::string id = "_file" + std::to_string(file.index);
    const auto claim = [&](const std::string& name) {
      const std::string prefix =
          std::string(kFilePrefix) + std::to_string(id.size()) + "_" + id + "_";
      if (!names.contains(name)) names[name] = taken_.insert(name).second ? name : prefix + name;
      return names[name];
    };
    for (const Item& item : file.items) {
      const bool is_dynamic_shared = item.kind == Item::Kind::kVariable && item.is_extern() &&
                                     item.has(".shared") && !is_exported(item.name);
      if (is_dynamic_shared || (item.defines() && !file.exports(item))) {
        definitions_.try_emplace(claim(item.name), &file, &item);
      }
      if (item.kind != Item::Kind::kFunction || !is_kept(file, item)) continue;
      // Its shared arrays get their source names by these.
      for (const Token& token : item.tokens) {
        const std::string name(token.text.starts_with("_ZZ") ? token.text : "");
        if (!name.empty() && !(file.input.is_relocatable && is_exported(name))) claim(name);
      }
    }
  }

  bool is_exported(const std::string& name) const {
    const auto found = definitions_.find(name);
    return found != definitions_.end() && found->second.file->exports(*found->second.item) &&
           !found->second.item->is_extern();
  }

  void find_undefined(const File& file) {
    for (const Item& item : file.items) {
      if (!item.is_extern() || is_supplied(item.name) || is_exported(item.name) ||
          item.has(".shared")) {
        continue;
      }
      LinkProblem problem{definitions_.contains(item.name) ? LinkProblem::Kind::kNotRelocatable
                                                           : LinkProblem::Kind::kUndefined,
                          item.name, file.index};
      for (const Item& user : file.items) {
        const auto use = std::ranges::find(user.tokens, item.name, &Token::text);
        if (user.kind != Item::Kind::kFunction || use == user.tokens.end()) continue;
        if (problem.line == 0) problem.line = line_of(file, use->line);
      }
      linked_.problems.push_back(std::move(problem));
    }
  }

  std::string name_in(const File& file, std::string_view name) const {
    const auto& names = linked_.names[file.index];
    if (const auto found = names.find(std::string(name)); found != names.end()) {
      return found->second;
    }
    // Labels of debug information are known throughout a module.
    const bool is_label = name.starts_with("$L__");
    return std::string(name) + (is_label ? "_file" + std::to_string(file.index) : "");
  }

  bool is_kept(const File& file, const Item& item) const {
    const auto found = definitions_.find(name_in(file, item.name));
    return found != definitions_.end() && found->second.item == &item;
  }

  void write(const File& file, const Item& item, std::string_view linkage) {
    std::string& text = linked_.text;
    if (!linkage.empty()) text.append(linkage) += ' ';
    const Token* previous = &item.tokens.front();
    for (const Token& token : item.tokens) {
      if (&token != previous) {
        const std::size_t gap = previous->offset + previous->text.size();
        text.append(file.input.text, gap, token.offset - gap);
      }
      if (token.kind == TokenKind::kNumber &&
          (previous->text == ".file" || previous->text == ".loc" ||
           previous->text == "inlined_at")) {
        text += std::to_string(std::stoul(std::string(token.text)) + file.files_before);
      } else {
        text +=
            token.kind == TokenKind::kName ? name_in(file, token.text) : std::string(token.text);
      }
      previous = &token;
    }
    text += '\n';
  }

  void write_variable(const std::string& name) {
    const auto found = definitions_.find(name);
    if (found == definitions_.end() || found->second.item->kind != Item::Kind::kVariable ||
        !written_.insert(name).second) {
      return;
    }
    const auto [file, item] = found->second;
    for (const Token& token : item->tokens) {
      if (token.kind == TokenKind::kName) write_variable(name_in(*file, token.text));
    }
    write(*file, *item, item->linkage);
  }

  void for_each(Item::Kind kind, const auto& visit) const {
    for (const File& file : files_) {
      for (const Item& item : file.items) {
        if (item.kind == kind) visit(file, item);
      }
    }
  }

  void write_all(const File& first) {
    const auto specific = std::ranges::find_if(
        files_, [](const File& file) { return file.head.find("0a") != std::string_view::npos; });
    linked_.text = std::string((specific == files_.end() ? first : *specific).head) + "\n\n";

    for_each(Item::Kind::kDeclaration, [&](const File& file, const Item& item) {
      const std::string name = name_in(file, item.name);
      const auto defined = definitions_.find(name);
      if (!written_.insert(name).second) return;
      write(file, item, (defined == definitions_.end() ? item : *defined->second.item).linkage);
    });
    for_each(Item::Kind::kVariable,
             [&](const File& file, const Item& item) { write_variable(name_in(file, item.name)); });
    for_each(Item::Kind::kFunction, [&](const File& file, const Item& item) {
      if (is_kept(file, item)) write(file, item, item.linkage);
    });
    for_each(Item::Kind::kOther,
             [&](const File& file, const Item& item) { write(file, item, ""); });
    // ptxas wants some debug information with `-G`, and can take only one file's.
    for_each(Item::Kind::kSection, [&](const File& file, const Item& item) {
      if (&file == &first || item.tokens[1].text == ".debug_str") write(file, item, "");
    });
  }

  std::vector<File> files_;
  /// By their names in the result.
  std::map<std::string, Definition> definitions_;
  std::set<std::string> taken_, written_;
  Linked linked_;
};

}  // namespace

Linked link(const std::vector<LinkInput>& inputs) {
  // Most programs are one file that needs nothing of another, and their PTX can be long.
  if (inputs.size() == 1 && !inputs[0].is_relocatable) return {inputs[0].text, {{}}};
  return Linker(inputs).link();
}

bool calls_device_runtime(std::string_view text) {
  for (auto at = text.find(".extern .func"); at != std::string_view::npos;
       at = text.find(".extern .func", at + 1)) {
    Lexer lexer(text.substr(at));
    if (is_of_device_runtime(read_item(lexer).name)) return true;
  }
  return false;
}

std::string_view without_file_prefix(std::string_view symbol) {
  // The length of the file's id comes before it.
  while (symbol.starts_with(kFilePrefix)) {
    std::size_t length = 0;
    const char* id = std::from_chars(symbol.begin() + kFilePrefix.size(), symbol.end(), length).ptr;
    const std::size_t skipped = id - symbol.begin() + length + 2;
    if (skipped >= symbol.size()) break;
    symbol.remove_prefix(skipped);
  }
  return symbol;
}

}  // namespace warpwatch::ptx
