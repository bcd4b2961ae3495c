#include "capture/source/launch_form.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "capture/source/constants.hpp"

namespace warpwatch::capture {
namespace {

using Position = Code::Position;
using Words = std::initializer_list<std::string_view>;

constexpr std::int64_t kMostThreads = 1024;
constexpr const char* kExtent = "grid.x * block.x";

bool mentions(std::string name, Words parts) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

bool names_block_size(const std::string& name) {
  return mentions(name, {"block", "thread", "tpb", "tile", "blk", "bdim"}) &&
         !mentions(name, {"blocks", "grid", "per_thread", "perthread"});
}

/// The value for an integer that is not a size of the data; empty for one that is.
std::string small_integer_for(const std::string& name, int dimensions) {
  if (mentions(name, {"offset", "shift", "start", "begin", "first"})) return "0";
  if (mentions(name, {"stride", "pitch"}) && dimensions > 1) return "";
  if (mentions(name, {"stride", "radius", "seed", "channel", "batch"})) return "1";
  if (mentions(name, {"mask", "filter", "kernel"})) return "3";
  if (mentions(name, {"iter", "step", "repeat", "round", "times", "val", "factor"})) return "2";
  return mentions(name, {"bin", "bucket"}) ? "16" : "";
}

class Guesser {
 public:
  Guesser(const Code& code, Integers integers, const KernelHead& head)
      : code_(code), integers_(std::move(integers)), head_(head), form_{.kernel = head.name} {
    for (Position at = head.body.first; at < head.body.end; ++at) {
      if (!code.is_any(at, {"threadIdx", "blockIdx"})) continue;
      const int axis = code.is(at + 2, "z") ? 3 : code.is(at + 2, "y") ? 2 : 1;
      int& most = code.is(at, "threadIdx") ? dimensions_ : grid_dimensions_;
      most = std::max(most, axis);
    }
    // Cooperative groups and helper functions index out of sight.
    if (uses({"this_grid"}) || uses({"group_index"})) grid_dimensions_ = 1;
  }

  LaunchForm guess() && {
    for (const Declaration& declared : head_.template_parameters) add_template_argument(declared);
    choose_block();
    constexpr std::array kGrids = {"1", "4", "2, 2", "2, 2, 2"};
    form_.grid = kGrids[grid_dimensions_];
    for (const Declaration& declared : head_.parameters) add_argument(declared);
    for (ArgumentForm& argument : form_.arguments) {
      if (argument.is_array()) argument.value = element_count(argument.declared);
    }
    choose_shared_bytes();
    return std::move(form_);
  }

 private:
  bool uses(Words tokens) const { return code_.find(tokens, head_.body).has_value(); }
  bool multiplies_by(std::string_view name) const { return uses({"*", name}) || uses({name, "*"}); }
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
    if (declared.name.empty())
      declared.name = "T" + std::to_string(form_.template_arguments.size());
    std::string value = declared.default_value;
    if (value.empty() && declared.type == "typename") value = "float";
    if (value.empty() && declared.type == "bool") value = "true";
    if (value.empty()) {
      const bool sizes_block = names_block_size(declared.name) || uses({"[", declared.name, "]"});
      value = !sizes_block ? "4" : dimensions_ == 1 ? "128" : "16";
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
    // TILE_DIM rather than BLOCK_ROWS.
    std::ranges::stable_sort(candidates, std::greater(),
                             [&](const std::string& name) { return value_of(name); });
    for (const std::size_t rank : {dimensions_, 1}) {
      const std::vector<std::string> extents = shared_extents(rank);
      if (!extents.empty()) candidates.push_back(extents.back());
    }
    if (dimensions_ == 1) candidates.push_back(head_.most_threads);
    return candidates;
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
    form_.block = edge;
    // A block that is flatter than its tile loops over the rows.
    const bool is_flat = dimensions_ == 2 && uses({"BLOCK_ROWS"});
    for (int axis = 1; axis < dimensions_; ++axis) {
      form_.block += ", " + (is_flat ? "BLOCK_ROWS" : edge);
    }
  }

  void add_argument(Declaration declared) {
    if (declared.name.empty()) declared.name = "argument" + std::to_string(form_.arguments.size());
    if (declared.type == "void") declared.type = "char";
    ArgumentForm argument{.declared = declared, .is_number = is_number(declared.type)};
    if (argument.is_array()) {
      choose_fill(argument);
    } else if (!declared.default_value.empty()) {
      argument.value = declared.default_value;
    } else if (!argument.is_number) {
      argument.value = "{}";
    } else if (!mentions(declared.type, {"int", "long", "size_t", "unsigned", "short"})) {
      argument.value = declared.type == "bool" ? "true" : "2";
    } else {
      argument.value = small_integer_for(declared.name, data_dimensions());
      if (argument.value.empty()) {
        sizes_.push_back(declared.name);
        argument.value = kExtent;
      }
    }
    form_.arguments.push_back(std::move(argument));
  }

  void choose_fill(ArgumentForm& array) const {
    bool is_read = false;
    for (Position at = head_.body.first; at < head_.body.end; ++at) {
      if (!code_.is(at, array.declared.name)) continue;
      Position after = at + 1;
      while (code_.is(after, "[") && code_.partner(after)) after = *code_.partner(after) + 1;
      const bool is_atomic = code_[at - (code_.is(at - 1, "&") ? 3 : 2)].text.starts_with("atomic");
      const bool is_assigned = code_.is(after, "=") && !code_.is(after + 1, "=");
      const bool is_updated = code_.is_any(after, {"+", "-", "*", "/"}) &&
                              code_.is_any(after + 1, {"=", code_[after].text});
      const bool is_handed_on = after == at + 1;
      is_read = is_read || !(is_atomic || is_assigned);
      array.is_output = array.is_output || is_atomic || is_assigned || is_updated ||
                        (is_handed_on && mentions(array.declared.name, {"out", "dst", "result"}));
    }
    // Single digits are safe as indices too, and their sums are exact.
    if (is_read && array.is_number) array.fill = Fill::kDigits;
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

  /// Too many elements cost nothing, while too few would be blamed on the kernel.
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
    for (int factor = 1; factor < factors; ++factor)
      count += " * " + (is_sized ? sizes_.back() : edge);
    // As when each thread takes two elements, or a pixel has four channels.
    for (const char* scale : {"8", "4", "3", "2"}) {
      if (multiplies_by(scale)) return scale + (" * " + count);
    }
    const bool scales = edge != bound && !bound.empty() && multiplies_by(bound) && factors == 1;
    return scales ? bound + " * " + count : count;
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
  int dimensions_ = 1, grid_dimensions_ = 0;
  /// The integer parameters that give the size of the data.
  std::vector<std::string> sizes_;
};

}  // namespace

std::vector<LaunchForm> guess_launches(std::string_view text) {
  constexpr std::size_t kMostKernels = 32, kMostParameters = 64;
  const Code code(text);
  const Integers integers = find_integers(text);
  std::vector<LaunchForm> forms;
  std::set<std::string> named;
  for (const KernelHead& head : find_kernels(code)) {
    const bool can_be_filled =
        head.parameters.size() + head.template_parameters.size() <= kMostParameters &&
        std::ranges::all_of(head.parameters, [](const Declaration& d) { return d.pointers < 2; });
    if (!can_be_filled || forms.size() == kMostKernels || !named.insert(head.name).second) continue;
    forms.push_back(Guesser(code, integers, head).guess());
  }
  return forms;
}

}  // namespace warpwatch::capture
