#include "source/generated_main.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "source/outline.hpp"

namespace warpwatch::source {
namespace {

constexpr std::string_view kHeading = "\n// Warpwatch wrote the rest. Change it as you like.\n";

/// Two runs are compared by what they print, so the sum stands in for the elements not shown.
constexpr std::string_view kHelpers = R"(#include <stdio.h>
#include <stdlib.h>

template <typename T, typename Fill>
T* filled_array(size_t count, Fill fill) {
  T* host = (T*)malloc(count * sizeof(T));
  for (size_t i = 0; i < count; ++i) host[i] = fill(i);
  T* device;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice);
  free(host);
  return device;
}

template <typename T>
void print_array(const char* name, const T* device, size_t count) {
  T* host = (T*)malloc(count * sizeof(T));
  if (!cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost)) {
    double sum = 0;
    for (size_t i = 0; i < count; ++i) sum += (double)host[i];
    printf("%s:", name);
    for (size_t i = 0; i < count && i < 6; ++i) printf(" %g", (double)host[i]);
    printf("%s (sum %.9g)\n", count > 6 ? " ..." : "", sum);
  }
  free(host);
}
)";

constexpr std::string_view kTableHelper = R"(
template <typename T>
T** rows_of(T* square, size_t side) {
  return filled_array<T*>(side, [=](size_t row) { return square + row * side; });
}

struct PointerTable {
  void* rows;
  template <typename T> operator T**() const { return (T**)rows; }
};
)";

constexpr std::string_view kEnding = R"(  cudaDeviceSynchronize();
  const cudaError_t error = cudaGetLastError();
  if (error) printf("%s\n", cudaGetErrorString(error));
  return error ? 1 : 0;
}
)";

/// By Fill.
constexpr std::array kFills = {"(int) { return 0; }", "(int) { return 1; }",
                               "(int i) { return i % 10; }", "(int i) { return i; }",
                               "(int) { return rand() % 100; }"};

std::string variable_for(const LaunchForm& form, const ArgumentForm& argument) {
  const std::string& name = argument.declared.name;
  return name == "grid" || name == "block" || name == form.kernel ? name + "_" : name;
}

std::string launcher_for(const LaunchForm& form, std::string_view own_text) {
  std::string function = "launch_" + form.kernel;
  std::ranges::replace(function, ':', '_');
  // A snippet often brings a launcher of its own.
  while (own_text.find(function + "(") != std::string::npos) function += "_once";
  return function;
}

class LaunchWriter {
 public:
  explicit LaunchWriter(const LaunchForm& form) : form_(form) {}

  std::string write(const std::string& function) && {
    for (const ArgumentForm& argument : form_.template_arguments) {
      const Declaration& declared = argument.declared;
      const bool is_type = declared.type == "typename";
      say((is_type ? "using " : "constexpr " + declared.type + " ") + declared.name + " = " +
          argument.value);
    }
    say("const dim3 grid(" + form_.grid + "), block(" + form_.block + ")");
    for (const ArgumentForm& scalar : form_.arguments) {
      if (scalar.is_array()) continue;
      say("const " + scalar.declared.type + " " + variable(scalar) + " = " + scalar.value);
    }
    for_each_array(&LaunchWriter::allocate);
    launch();
    for_each_array(&LaunchWriter::print);
    for_each_array(&LaunchWriter::release);
    return "\nvoid " + function + "() {\n" + text_ + "}\n";
  }

 private:
  void say(const std::string& statement) { text_ += "  " + statement + ";\n"; }

  void for_each_array(void (LaunchWriter::*step)(const ArgumentForm&)) {
    for (const ArgumentForm& argument : form_.arguments) {
      if (argument.is_array()) (this->*step)(argument);
    }
  }

  std::string variable(const ArgumentForm& argument) const { return variable_for(form_, argument); }

  /// What the kernel is given.
  std::string passed(const ArgumentForm& argument) const {
    return variable(argument) + (argument.start.empty() ? "" : " + " + argument.start);
  }

  /// In elements, also for an array of rows.
  static std::string count(const ArgumentForm& array) {
    const std::string& extents = array.declared.row_extents;
    return extents.empty() ? array.value : "(" + array.value + ") * sizeof(char" + extents + ")";
  }

  void allocate(const ArgumentForm& array) {
    const std::string& type = array.declared.type;
    const std::string fill =
        array.is_number ? kFills[static_cast<int>(array.fill)] : "(int) { return " + type + "{}; }";
    say(type + "* " + variable(array) + " = filled_array<" + type + ">(" + count(array) + ", []" +
        fill + ")");
  }

  void launch() {
    std::vector<std::string> types, arguments;
    types.reserve(form_.template_arguments.size());
    for (const ArgumentForm& type : form_.template_arguments) types.push_back(type.declared.name);
    Declaration owner;
    for (const ArgumentForm& argument : form_.arguments) {
      const Declaration& declared = argument.declared;
      const std::string cast = "(" + declared.type + " (*)" + declared.row_extents + ")";
      std::string value = (declared.row_extents.empty() ? "" : cast) + passed(argument);
      // Its conversion gives it whatever `const` the kernel wants.
      if (argument.is_table()) value = "PointerTable{rows_of(" + value + ", grid.x * block.x)}";
      if (argument.owner.name.empty()) {
        arguments.push_back(value);
      } else if (std::exchange(owner, argument.owner) != argument.owner) {
        arguments.push_back(owner.type + "{" + value + "}");
      } else {
        arguments.back().insert(arguments.back().size() - 1, ", " + value);
      }
    }
    say(form_.kernel + (types.empty() ? "" : "<" + join_items(types) + ">") + "<<<grid, block" +
        (form_.shared_bytes.empty() ? "" : ", " + form_.shared_bytes) + ">>>(" +
        join_items(arguments) + ")");
  }

  void print(const ArgumentForm& array) {
    if (!array.is_output || !array.is_number) return;
    say("print_array(\"" + array.declared.name + "\", " + passed(array) + ", " + count(array) +
        (array.start.empty() ? "" : " - " + array.start) + ")");
  }

  void release(const ArgumentForm& array) { say("cudaFree(" + variable(array) + ")"); }

  const LaunchForm& form_;
  std::string text_;
};

/// Undoes LaunchWriter. What it cannot find stays as it was guessed.
class LaunchReader {
 public:
  LaunchReader(std::string_view function, LaunchForm& form) : function_(function), form_(form) {}

  void read() && {
    read_between("dim3 grid(", "), block(", form_.grid);
    read_between("), block(", ");\n", form_.block);
    read_between("<<<grid, block, ", ">>>", form_.shared_bytes);
    for (ArgumentForm& argument : form_.template_arguments) {
      read_between(" " + argument.declared.name + " = ", ";\n", argument.value);
    }
    for (ArgumentForm& argument : form_.arguments) {
      const std::string name = variable_for(form_, argument);
      if (argument.is_array()) {
        read_array(name, argument);
      } else {
        read_between(" " + name + " = ", ";\n", argument.value);
      }
    }
  }

 private:
  void read_between(const std::string& before, const std::string& after, std::string& value) const {
    const std::size_t found = function_.find(before);
    if (found == std::string_view::npos) return;
    const std::string_view rest = function_.substr(found + before.size());
    if (rest.find(after) <= rest.find('\n')) value = rest.substr(0, rest.find(after));
  }

  void read_array(const std::string& name, ArgumentForm& array) const {
    const std::string call = "* " + name + " = filled_array<" + array.declared.type + ">(";
    if (array.declared.row_extents.empty()) {
      read_between(call, ", [](", array.value);
    } else {
      read_between(call + "(", ") * sizeof(char[", array.value);
    }
    std::string rest;
    read_between(call, ");\n", rest);
    for (std::size_t fill = 0; fill < kFills.size(); ++fill) {
      if (rest.ends_with(kFills[fill])) array.fill = static_cast<Fill>(fill);
    }
    const Code launch(function_.substr(std::min(function_.find(">>>("), function_.size())));
    if (const auto at = launch.find({name, "+"})) array.start = launch[*at + 2].text;
  }

  std::string_view function_;
  LaunchForm& form_;
};

}  // namespace

std::vector<LaunchForm> read_launches(std::string_view text) {
  const std::string_view own = without_generated_main(text), generated = text.substr(own.size());
  std::vector<LaunchForm> forms = guess_launches(own);
  if (generated.empty()) return forms;
  for (LaunchForm& form : forms) {
    const std::size_t start = generated.find("\nvoid " + launcher_for(form, own) + "() {");
    form.enabled = start != std::string_view::npos;
    if (!form.enabled) continue;
    LaunchReader(generated.substr(start, generated.find("\n}", start) - start + 1), form).read();
  }
  return forms;
}

bool has_main(std::string_view text) {
  // Even a `main` that does not parse is the user's, and its errors are the ones to show.
  const Code code(text);
  return find_main(code) || code.find({"int", "main"}) || code.find({"void", "main"});
}

std::string_view without_generated_main(std::string_view text) {
  return text.substr(0, text.find(kHeading));
}

std::string with_main(std::string_view text, const std::vector<LaunchForm>& launches) {
  std::string program(without_generated_main(text)), calls;
  if (!program.ends_with('\n')) program += '\n';
  program.append(kHeading).append(kHelpers);
  if (std::ranges::any_of(launches, [](const LaunchForm& launch) {
        return std::ranges::any_of(launch.arguments, &ArgumentForm::is_table);
      })) {
    program.append(kTableHelper);
  }

  for (const LaunchForm& launch : launches) {
    if (!launch.enabled) continue;
    const std::string function = launcher_for(launch, without_generated_main(text));
    program += LaunchWriter(launch).write(function);
    calls += "  " + function + "();\n";
  }
  return program + "\nint main() {\n" + calls + std::string(kEnding);
}

}  // namespace warpwatch::source
