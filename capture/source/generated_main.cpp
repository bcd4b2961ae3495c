#include "capture/source/generated_main.hpp"

#include <algorithm>
#include <array>

namespace warpwatch::capture {
namespace {

constexpr std::string_view kHeading = "\n// Warpwatch wrote the rest. Change it as you like.\n";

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
  T host[8];
  const size_t shown = count < 8 ? count : 8;
  if (cudaMemcpy(host, device, shown * sizeof(T), cudaMemcpyDeviceToHost)) return;
  printf("%s:", name);
  for (size_t i = 0; i < shown; ++i) printf(" %g", (double)host[i]);
  printf(shown < count ? " ...\n" : "\n");
}
)";

constexpr std::string_view kEnding = R"(  cudaDeviceSynchronize();
  const cudaError_t error = cudaGetLastError();
  if (error) printf("%s\n", cudaGetErrorString(error));
  return error ? 1 : 0;
}
)";

std::string joined(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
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

  std::string variable(const ArgumentForm& argument) const {
    const std::string& name = argument.declared.name;
    return name == "grid" || name == "block" || name == form_.kernel ? name + "_" : name;
  }

  /// In elements, also for an array of rows.
  static std::string count(const ArgumentForm& array) {
    const std::string& extents = array.declared.row_extents;
    return extents.empty() ? array.value : "(" + array.value + ") * sizeof(char" + extents + ")";
  }

  void allocate(const ArgumentForm& array) {
    constexpr std::array kFills = {"(int) { return 0; }", "(int) { return 1; }",
                                   "(int i) { return i % 10; }", "(int i) { return i; }",
                                   "(int) { return rand() % 100; }"};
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
    for (const ArgumentForm& argument : form_.arguments) {
      const Declaration& declared = argument.declared;
      const std::string cast = "(" + declared.type + " (*)" + declared.row_extents + ")";
      arguments.push_back((declared.row_extents.empty() ? "" : cast) + variable(argument));
    }
    say(form_.kernel + (types.empty() ? "" : "<" + joined(types) + ">") + "<<<grid, block" +
        (form_.shared_bytes.empty() ? "" : ", " + form_.shared_bytes) + ">>>(" + joined(arguments) +
        ")");
  }

  void print(const ArgumentForm& array) {
    if (!array.is_output || !array.is_number) return;
    say("print_array(\"" + array.declared.name + "\", " + variable(array) + ", " + count(array) +
        ")");
  }

  void release(const ArgumentForm& array) { say("cudaFree(" + variable(array) + ")"); }

  const LaunchForm& form_;
  std::string text_;
};

}  // namespace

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
  for (const LaunchForm& launch : launches) {
    if (!launch.enabled) continue;
    std::string function = "launch_" + launch.kernel;
    std::ranges::replace(function, ':', '_');
    // A snippet often brings a launcher of its own.
    while (program.find(function + "(") != std::string::npos) function += "_once";
    program += LaunchWriter(launch).write(function);
    calls += "  " + function + "();\n";
  }
  return program + "\nint main() {\n" + calls + std::string(kEnding);
}

}  // namespace warpwatch::capture
