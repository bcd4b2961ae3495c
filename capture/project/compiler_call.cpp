#include "capture/project/compiler_call.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <string_view>

#include "base/text.hpp"
#include "capture/build/options.hpp"
#include "source/file_kinds.hpp"

namespace warpwatch::capture {
namespace {

using Names = std::initializer_list<std::string_view>;
using enum CompilerCall::Product;

class CallReader {
 public:
  CallReader(Driver driver, std::span<const std::string> arguments,
             const std::function<std::string(const std::string&)>& name_of)
      : driver_(driver), rest_(arguments.begin(), arguments.end()), name_of_(name_of) {}

  CompilerCall read() && {
    while (!rest_.empty()) {
      word_ = take();
      if (!word_.starts_with('-')) {
        read_input();
      } else if (!read_product() && !read_meaning() && !skip_with_value()) {
        read_search_option();
      }
    }
    for (CompiledFile& source : call_.sources) {
      CompiledFile whole = call_.settings;
      whole.path = source.path;
      whole.language = forced_.value_or(source.language);
      source = std::move(whole);
    }
    return std::move(call_);
  }

 private:
  std::string take() {
    if (rest_.empty()) return "";
    std::string word = std::move(rest_.front());
    rest_.pop_front();
    return word;
  }

  bool is(Names names) const { return std::ranges::count(names, word_) > 0; }

  /// Of `NAME VALUE`, `NAME=VALUE` or, after a single letter, `-IVALUE`.
  std::optional<std::string> value_of(Names names) {
    for (const std::string_view name : names) {
      if (word_ == name) return take();
      if (!word_.starts_with(name)) continue;
      if (word_[name.size()] == '=') return word_.substr(name.size() + 1);
      if (name.size() == 2) return word_.substr(name.size());
    }
    return {};
  }

  /// nvcc takes `-Ia,b` for two.
  std::vector<std::string> items_of(std::string_view list) const {
    if (driver_ != Driver::kNvcc) return {std::string(list)};
    std::vector<std::string> items;
    while (!list.empty()) items.emplace_back(take_until(list, ','));
    return items;
  }

  void keep(const std::string& option) {
    if (is_kept_option(option)) call_.settings.options.push_back(option);
  }

  void read_input() {
    std::optional<Language> language = source::language_of(word_);
    if (language == Language::kC && driver_ == Driver::kCxx) language = Language::kCpp;
    if (source::is_binary(word_)) {
      call_.binaries.push_back(name_of_(word_));
    } else if (language || forced_) {
      call_.sources.push_back({name_of_(word_), language.value_or(Language::kCpp)});
    }
  }

  bool read_product() {
    if (is({"-dc", "--device-c"})) keep(std::string(kRelocatable));
    if (is({"-M", "-MM", "-E", "-S", "-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin",
            "-dlink", "--device-link"})) {
      call_.product = kNothing;
    } else if (is({"-c", "--compile", "-dc", "--device-c", "-dw", "--device-w"})) {
      if (call_.product != kNothing) call_.product = kObjects;
    } else if (is({"-lib", "--lib", "-shared", "--shared"})) {
      if (call_.product == kProgram) call_.product = kLibrary;
    } else {
      return is({"-lineinfo", "-link", "-lto", "-ltoir"});
    }
    return true;
  }

  /// The options whose value is no input, though it may look like one.
  bool skip_with_value() {
    // clang-format off
    return value_of({
        "-MF", "-MT", "-MQ", "-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode",
        "--generate-code", "-ccbin", "--compiler-bindir", "-Xptxas", "--ptxas-options", "-Xlinker",
        "--linker-options", "-Xcudafe", "-Xnvlink", "-odir", "--output-directory", "-optf",
        "--options-file", "-ldir", "--keep-dir", "-cudart", "--cudart"}).has_value();
    // clang-format on
  }

  bool read_meaning() {
    for (const std::string_view name :
         {"std", "rdc", "default-stream", "ftz", "prec-div", "prec-sqrt", "fmad"}) {
      const std::string option = "-" + std::string(name);
      const auto value = value_of({option, "-" + option});
      if (!value) continue;
      const bool is_the_hosts = name == "std" && driver_ != Driver::kNvcc;
      keep((is_the_hosts ? "-Xcompiler=" : "") + option + "=" + *value);
      return true;
    }
    if (const auto relocatable = value_of({"--relocatable-device-code"})) {
      keep("-rdc=" + *relocatable);
    } else if (const auto list = value_of({"-Xcompiler", "--compiler-options"})) {
      pass_to_host(*list);
    } else if (const auto language = value_of({"-x", "--x"})) {
      forced_ = language == "cu"  ? Language::kCuda
                : language == "c" ? Language::kC
                                  : Language::kCpp;
    } else if (is_kept_option(word_)) {
      keep(word_);
    } else if (is_kept_option("-Xcompiler=" + word_)) {
      keep("-Xcompiler=" + word_);
    } else {
      return false;
    }
    return true;
  }

  /// Those that matter are spelled alike for both compilers, so they are read as our own.
  void pass_to_host(std::string list) {
    std::erase(list, '"');
    std::ranges::replace(list, ' ', ',');
    std::vector<std::string> words = items_of(list);
    std::erase_if(words, [](const std::string& word) { return word.starts_with("-std="); });
    rest_.insert(rest_.begin(), words.begin(), words.end());
  }

  void add_paths(const std::string& list, std::vector<std::string>& paths) const {
    for (const std::string& path : items_of(list)) paths.push_back(name_of_(path));
  }

  void read_search_option() {
    CompiledFile& settings = call_.settings;
    if (const auto output = value_of({"--output-file", "-o"})) {
      call_.output = name_of_(*output);
    } else if (const auto folders =
                   value_of({"--include-path", "--system-include", "-isystem", "-iquote", "-I"})) {
      add_paths(*folders, settings.include_folders);
    } else if (const auto header = value_of({"-include", "--pre-include"})) {
      settings.options.push_back(std::string(kIncludeFirst) + name_of_(*header));
    } else if (const auto define = value_of({"--define-macro", "-D"})) {
      // The runtime's header is read before our definitions are.
      if (define->starts_with("CUDA_API_PER_THREAD_DEFAULT_STREAM")) {
        keep("-default-stream=per-thread");
      }
      const bool has_value = define->find('=') != std::string::npos;
      std::ranges::copy(has_value ? std::vector{*define} : items_of(*define),
                        std::back_inserter(settings.defines));
    } else if (const auto name = value_of({"--undefine-macro", "-U"})) {
      std::erase_if(settings.defines, [&](const std::string& each) {
        return each.substr(0, each.find('=')) == name;
      });
    } else if (const auto places = value_of({"--library-path", "-L"})) {
      add_paths(*places, call_.library_folders);
    } else if (const auto libraries = value_of({"--library", "-l"})) {
      std::ranges::copy(items_of(*libraries), std::back_inserter(call_.libraries));
    }
  }

  Driver driver_;
  std::deque<std::string> rest_;
  const std::function<std::string(const std::string&)>& name_of_;
  std::string word_;
  std::optional<Language> forced_;
  CompilerCall call_;
};

}  // namespace

CompilerCall read_compiler_call(Driver driver, std::span<const std::string> arguments,
                                const std::function<std::string(const std::string&)>& name_of) {
  return CallReader(driver, arguments, name_of).read();
}

}  // namespace warpwatch::capture
