#include "source/launch_form.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "base/text.hpp"
#include "source/constants.hpp"

namespace warpwatch::source {
namespace {

using Position = Code::Position;
using Words = std::initializer_list<std::string_view>;

constexpr std::size_t kMostKernels = 32, kMostParameters = 64;
constexpr std::int64_t kMostThreads = 1024;
constexpr const char* kExtent = "grid.x * block.x";

bool mentions(std::string name, Words parts) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

/// Whether a word of a name such as `numIters` or `row_ptr` is one of these, or its plural.
bool has_word(std::string_view name, Words words) {
  std::string spaced = "_";
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool starts_word = at > 0 && std::isupper(static_cast<unsigned char>(name[at])) != 0 &&
                             std::islower(static_cast<unsigned char>(name[at - 1])) != 0;
    if (starts_word) spaced += '_';
    spaced += name[at];
  }
  spaced += '_';
  return std::ranges::any_of(words, [&](std::string_view word) {
    const std::string start = "_" + std::string(word);
    return mentions(spaced, {start + "_", start + "s_"});
  });
}

bool names_block_size(const std::string& name) {
  if (mentions(name, {"blocksize"})) return true;
  return mentions(name, {"block", "thread", "tpb", "tile", "blk", "bdim"}) &&
         !mentions(name, {"blocks", "grid", "per_thread", "perthread"});
}

bool is_integer(const Declaration& declared) {
  return mentions(declared.type, {"int", "long", "size_t", "unsigned", "short"});
}

/// Where each row of a sparse matrix or a graph starts, and where the last one ends.
bool holds_offsets(const Declaration& array) {
  return is_integer(array) && has_word(array.name, {"ptr", "rowptr", "offset", "start"});
}

bool holds_indices(const Declaration& array) {
  return holds_offsets(array) ||
         (is_integer(array) &&
          has_word(array.name, {"idx", "ind", "index", "indice", "perm", "map"}));
}

/// The value for an integer whose usual meaning is no size of the data; empty for any other.
std::string small_integer_for(const std::string& name, int dimensions) {
  if (has_word(name, {"offset", "shift", "start", "begin"})) return "0";
  if (has_word(name, {"stride"})) return dimensions > 1 ? "" : "1";
  if (has_word(name, {"radius", "channel", "batch"})) return "1";
  if (has_word(name, {"mask", "filter", "kernel"})) return "3";
  if (has_word(name, {"iter", "iteration", "step", "repeat"})) return "2";
  return has_word(name, {"bin", "bucket"}) ? "16" : "";
}

/// How many axes of the block and of the grid some code tells apart.
struct Axes {
  int block = 0, grid = 0;

  void add(const Code& code, Code::Range range) {
    for (Position at = range.first; at < range.end; ++at) {
      const int axis = code.is(at + 2, "z") ? 3 : code.is(at + 2, "y") ? 2 : 1;
      if (code.is_any(at, {"threadIdx", "thread_index", "thread_rank"})) {
        block = std::max(block, axis);
      }
      if (code.is_any(at, {"blockIdx", "group_index", "this_grid"})) grid = std::max(grid, axis);
    }
  }
};

/// Those of the macros and device functions, which any kernel may be using.
Axes axes_outside(const Code& code, const std::vector<KernelHead>& kernels) {
  Axes axes;
  Position from = 0;
  for (const KernelHead& kernel : kernels) {
    axes.add(code, {from, kernel.body.first});
    from = kernel.body.end;
  }
  axes.add(code, {from, code.size()});
  return axes;
}

class Guesser {
 public:
  Guesser(const Code& code, Integers integers, const KernelHead& head, Axes axes)
      : code_(code),
        integers_(std::move(integers)),
        head_(head),
        form_{.kernel = head.name},
        written_(find_launch(code, head.name).value_or(WrittenLaunch{})) {
    Axes own;
    own.add(code, head.body);
    if (own.block > 0) axes = own;
    grid_dimensions_ = std::max(axes.grid, own.grid);
    dimensions_ = std::max(axes.block, 1);
    // Threads that cannot tell themselves apart would race, unless all that they do is count.
    const bool counts = grid_dimensions_ == 0 && (uses({"atomicAdd"}) || uses({"printf"}));
    is_serial_ = axes.block == 0 && !counts;
  }

  std::optional<LaunchForm> guess() && {
    for (const Declaration& declared : head_.template_parameters) add_template_argument(declared);
    // So many depend on each other, and a wrong guess would be blamed on the kernel.
    if (guessed_numbers_ > 2) return {};
    if (!take_written_block()) choose_block();
    constexpr std::array kGrids = {"1", "4", "2, 2", "2, 2, 2"};
    form_.grid = kGrids[grid_dimensions_];
    for (const Declaration& declared : head_.parameters) add_parameter(declared);
    for (ArgumentForm& argument : form_.arguments) {
      if (argument.is_array()) size_array(argument);
    }
    choose_shared_bytes();
    return std::move(form_);
  }

 private:
  bool uses(Words tokens) const { return code_.find(tokens, head_.body).has_value(); }
  bool multiplies_by(std::string_view name) const { return uses({"*", name}) || uses({name, "*"}); }
  /// As when `threadIdx.x / TILE` is the row of a square tile.
  bool is_folded_by(std::string_view name) const {
    return dimensions_ == 1 && uses({"threadIdx", ".", "x", "/", name}) && uses({name, "*", name});
  }
  int data_dimensions() const { return std::max(dimensions_, grid_dimensions_); }

  std::int64_t value_of(std::string_view token) const {
    return evaluate(token, integers_).value_or(0);
  }

  bool is_number(std::string_view type) const {
    if (const auto alias = code_.find({"using", type, "="})) type = code_[*alias + 3].text;
    if (const auto alias = code_.find({type, ";"}); alias && code_.is_word(*alias - 1)) {
      type = code_[*alias - 1].text;
    }
    type = type.substr(type.find_last_of(" :") + 1);
    const Words numbers = {"float", "double", "half", "__half", "bool",     "char",  "short",
                           "int",   "long",   "uint", "uchar",  "unsigned", "size_t"};
    return std::ranges::count(numbers, type) > 0 ||
           (type.ends_with("_t") && (type.starts_with("int") || type.starts_with("uint"))) ||
           std::ranges::count(head_.template_parameters, type, &Declaration::name) > 0;
  }

  void add_template_argument(Declaration declared) {
    if (declared.name.empty()) {
      declared.name = "T" + std::to_string(form_.template_arguments.size());
    }
    std::string value = declared.default_value;
    const std::size_t place = form_.template_arguments.size();
    const bool is_written = place < written_.template_arguments.size();
    if (const auto number =
            evaluate(is_written ? written_.template_arguments[place] : "", integers_)) {
      value = std::to_string(*number);
    }
    if (value.empty() && declared.type == "typename") value = "float";
    if (value.empty() && declared.type == "bool") value = "true";
    if (value.empty()) {
      ++guessed_numbers_;
      const bool sizes_block = names_block_size(declared.name) || uses({"[", declared.name, "]"});
      value = !sizes_block ? "4" : dimensions_ == 1 && !is_folded_by(declared.name) ? "128" : "16";
    }
    if (const auto number = evaluate(value, integers_)) integers_[declared.name] = *number;
    form_.template_arguments.push_back({std::move(declared), value});
  }

  /// The first token of each extent of the first shared array that has this many.
  std::vector<std::string> shared_extents(std::size_t count) const {
    for (Position at = head_.body.first; at < head_.body.end; ++at) {
      if (!code_.is(at, "__shared__")) continue;
      while (at < head_.body.end && !code_.is_any(at, {"[", ";"})) ++at;
      std::vector<std::string> extents;
      for (; code_.is(at, "[") && code_.partner(at); at = *code_.partner(at) + 1) {
        extents.emplace_back(code_[at + 1].text);
      }
      if (extents.size() == count) return extents;
    }
    return {};
  }

  /// Constants in the order in which they are likely to be the block's edge.
  std::vector<std::string> edge_candidates() const {
    std::vector<std::string> candidates;
    for (const auto& [name, value] : integers_) {
      if (names_block_size(name) && uses({name})) candidates.push_back(name);
    }
    // A tile's edge is longer than the step of a loop over its rows.
    std::ranges::stable_sort(candidates, std::greater(),
                             [&](const std::string& name) { return value_of(name); });
    for (const std::size_t rank : {dimensions_, 1}) {
      const std::vector<std::string> extents = shared_extents(rank);
      if (extents.empty()) continue;
      // A short array that threads take care to stay within is not the size of their block.
      const bool is_guarded = dimensions_ == 1 && value_of(extents.back()) < 128 &&
                              uses({"threadIdx", ".", "x", "<", extents.back(), ")"});
      if (!is_guarded) candidates.push_back(extents.back());
    }
    if (dimensions_ == 1) candidates.push_back(head_.most_threads);
    return candidates;
  }

  bool take_written_block() {
    std::string block;
    for (const std::string& edge : written_.block) {
      const auto number = evaluate(edge, integers_);
      if (!number) return false;
      append_item(block, std::to_string(*number));
    }
    form_.block = block;
    form_.is_block_stated = true;
    return !block.empty();
  }

  void choose_block() {
    constexpr std::array kEdges = {"", "128", "16", "4"};
    constexpr std::array<std::int64_t, 4> kLongestEdges = {0, kMostThreads, 32, 10};
    std::string edge = kEdges[dimensions_];
    for (const std::string& candidate : edge_candidates()) {
      const std::int64_t value = value_of(candidate);
      if (value < (dimensions_ == 1 ? 8 : 2) || value > kLongestEdges[dimensions_]) continue;
      edge = candidate;
      break;
    }
    form_.is_block_stated = names_block_size(edge) || edge == head_.most_threads;
    form_.block = is_serial_ ? "1" : edge;
    if (is_folded_by(edge)) form_.block += " * " + edge;
    const std::string rows = dimensions_ == 2 ? row_step(edge).value_or(edge) : edge;
    for (int axis = 1; axis < dimensions_; ++axis) form_.block += ", " + rows;
  }

  /// A block that is flatter than its tile loops over the tile's rows, and steps by its own height:
  /// `for (int j = 0; j < EDGE; j += ROWS)` in which `j` is added to a row or scaled to one.
  std::optional<std::string> row_step(const std::string& edge) const {
    for (auto bound = code_.find({"<", edge, ";"}, head_.body); bound;
         bound = code_.find({"<", edge, ";"}, {*bound + 1, head_.body.end})) {
      const std::string_view counter = code_[*bound - 1].text;
      const Position step = *bound + 6;
      const std::int64_t rows = value_of(code_[step].text);
      const bool steps = code_.is(step - 3, counter) && code_.is(step - 2, "+") &&
                         code_.is(step - 1, "=") && code_.is(step + 1, ")");
      const bool starts_at_row = code_.is(*bound - 3, "y") && code_.is(*bound - 5, "threadIdx");
      const bool moves_row =
          starts_at_row || uses({"y", "+", counter}) ||
          uses({counter, "+", "threadIdx", ".", "y"}) ||
          (code_.is_word(step) && (uses({"+", counter, "*"}) || uses({"+", counter, ")", "*"})));
      if (steps && moves_row && rows > 0 && rows < value_of(edge)) {
        return std::string(code_[step].text);
      }
    }
    return std::nullopt;
  }

  std::string data_size(const std::string& name) const {
    if (is_serial_ && grid_dimensions_ == 0) return "32";
    const bool is_in_bytes = mentions(name, {"pitch"}) && uses({"char", "*"});
    if (is_in_bytes) return (uses({"double"}) ? "8 * " : "4 * ") + std::string(kExtent);
    const bool takes_two_each = uses({"2", "*", "blockIdx"}) || uses({"2", "*", "blockDim"}) ||
                                uses({"blockDim", ".", "x", "*", "2"});
    return (takes_two_each && data_dimensions() == 1 ? "2 * " : "") + std::string(kExtent);
  }

  void add_parameter(Declaration declared) {
    if (declared.name.empty()) declared.name = "argument" + std::to_string(form_.arguments.size());
    const std::vector<Declaration> members =
        declared.pointers == 0 ? find_members(code_, declared.type) : std::vector<Declaration>{};
    if (members.empty() || members.size() > kMostParameters) return add_argument(declared, {});
    for (const Declaration& member : members) add_argument(member, declared);
  }

  void add_argument(Declaration declared, const Declaration& owner) {
    const std::string name = declared.name;
    if (!owner.name.empty()) declared.name = owner.name + "_" + name;
    if (declared.type == "void") declared.type = "char";
    ArgumentForm argument{
        .declared = declared, .is_number = is_number(declared.type), .owner = owner};
    if (argument.is_array()) {
      choose_fill(argument, name);
    } else if (!declared.default_value.empty()) {
      argument.value = declared.default_value;
    } else if (!argument.is_number) {
      argument.value = "{}";
    } else if (!is_integer(declared)) {
      argument.value = declared.type == "bool" ? "true" : "2";
    } else {
      argument.value = small_integer_for(name, data_dimensions());
      if (argument.value.empty()) {
        sizes_.push_back(declared.name);
        argument.value = data_size(name);
      }
    }
    form_.arguments.push_back(std::move(argument));
  }

  void choose_fill(ArgumentForm& array, std::string_view name) const {
    // A structure is often handed on whole.
    bool is_read = !array.owner.name.empty();
    for (Position at = head_.body.first; at < head_.body.end; ++at) {
      if (!code_.is(at, name)) continue;
      if (!array.owner.name.empty() && !code_.is(at - 2, array.owner.name)) continue;
      Position after = at + 1;
      while (code_.is(after, "[") && code_.partner(after)) after = *code_.partner(after) + 1;
      const bool is_atomic = code_[at - (code_.is(at - 1, "&") ? 3 : 2)].text.starts_with("atomic");
      const bool is_element = after > at + 1 || code_.is(at - 1, "*");
      const bool is_assigned = is_element && code_.is(after, "=") && !code_.is(after + 1, "=");
      const bool is_updated = is_element && code_.is_any(after, {"+", "-", "*", "/"}) &&
                              code_.is_any(after + 1, {"=", code_[after].text});
      is_read = is_read || !(is_atomic || is_assigned);
      array.is_output = array.is_output || is_atomic || is_assigned || is_updated ||
                        (!is_element && mentions(array.declared.name, {"out", "dst", "result"}));
    }
    if (!is_read || !array.is_number) return;
    // Single digits have exact sums, but as places to write they would make threads collide.
    array.fill = holds_indices(array.declared) ? Fill::kIndex : Fill::kDigits;
  }

  /// The largest constant that bounds or scales an index, such as the N of `i < N`.
  std::string largest_bound() const {
    constexpr std::int64_t kLargest = 1 << 26;
    std::string largest;
    for (const auto& [name, value] : integers_) {
      const bool bounds = uses({"<", name}) || uses({">", "=", name}) || multiplies_by(name);
      if (bounds && !names_block_size(name) && value > value_of(largest) && value <= kLargest) {
        largest = name;
      }
    }
    return largest;
  }

  void size_array(ArgumentForm& array) const {
    if (array.is_table()) {
      array.value = std::string(kExtent) + " * " + kExtent;
      return;
    }

    array.value = element_count(array.declared);
    array.is_sized = sizes_.size() == 1 && array.value == sizes_.front();
    if (holds_offsets(array.declared)) array.value += " + 1";
  }

  /// A trial run makes up for too few.
  std::string element_count(const Declaration& array) const {
    const std::string bound = largest_bound();
    const std::int64_t threads =
        value_of(form_.grid.substr(0, 1)) * value_of(form_.block.substr(0, form_.block.find(',')));
    // Named after the sizes where that is clear, so that the arrays follow a change of those.
    const bool is_sized = !sizes_.empty() && sizes_.size() <= 2 && value_of(bound) <= threads;
    const std::string edge = is_sized                    ? sizes_.front()
                             : value_of(bound) > threads ? bound
                                                         : kExtent;
    const bool is_matrix =
        sizes_.size() > 1 || (edge == bound && multiplies_by(bound) && value_of(bound) <= 4096) ||
        std::ranges::any_of(sizes_, [&](const std::string& size) { return multiplies_by(size); });
    const bool has_rows = !array.row_extents.empty();
    int factors = has_rows ? 1 : std::max(data_dimensions(), is_matrix ? 2 : 1);
    if (value_of(bound) > 4096) factors = 1;
    std::string count = edge;
    for (int factor = 1; factor < factors; ++factor) {
      count += " * " + (is_sized ? sizes_.back() : edge);
    }
    return count;
  }

  void choose_shared_bytes() {
    const std::optional<Position> declared = code_.find({"extern", "__shared__"});
    if (!declared) return;
    const std::optional<Position> bracket = code_.find({"["}, {*declared, code_.size()});
    const Position name = bracket.value_or(0) - 1;
    const bool is_divided = uses({"&", code_[name].text}) || uses({code_[name].text, "+"});
    const bool is_narrow = code_.is_any(name - 1, {"float", "int", "unsigned"});
    const int bytes = (is_narrow ? 4 : 8) * (is_divided || multiplies_by("2") ? 2 : 1);
    constexpr std::array kThreads = {"", "block.x", "block.x * block.y",
                                     "block.x * block.y * block.z"};
    form_.has_dynamic_shared = true;
    form_.shared_bytes = std::string(kThreads[dimensions_]) + " * " + std::to_string(bytes);
  }

  const Code& code_;
  Integers integers_;
  const KernelHead& head_;
  LaunchForm form_;
  WrittenLaunch written_;
  std::size_t guessed_numbers_ = 0;

  int dimensions_ = 1, grid_dimensions_ = 0;
  bool is_serial_ = false;
  /// The integer parameters that give the size of the data.
  std::vector<std::string> sizes_;
};

}  // namespace

std::vector<LaunchForm> guess_launches(std::string_view text, std::string_view headers) {
  const Code code(text);
  const Integers integers = find_integers(std::string(headers) + "\n" + std::string(text));
  std::vector<LaunchForm> forms;
  std::set<std::string> named;
  const std::vector<KernelHead> kernels = find_kernels(code);
  const Axes helpers = axes_outside(code, kernels);
  for (const KernelHead& head : kernels) {
    const bool can_be_filled =
        head.parameters.size() + head.template_parameters.size() <= kMostParameters &&
        std::ranges::all_of(head.parameters, [](const Declaration& d) { return d.pointers < 3; });
    if (!can_be_filled || forms.size() == kMostKernels || !named.insert(head.name).second) continue;
    if (auto form = Guesser(code, integers, head, helpers).guess()) {
      forms.push_back(std::move(*form));
    }
  }
  return forms;
}

}  // namespace warpwatch::source
