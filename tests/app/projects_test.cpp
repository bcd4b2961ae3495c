// Programs of several files, by their folder or by name, run as a user would.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/paths.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Projects : public ::testing::Test {
 protected:
  fs::path copy_of(const std::string& project) const {
    fs::path folder = scratch_ / "my work" / project;
    fs::create_directories(folder);
    fs::copy(checkout_path("tests/programs/projects/" + project), folder,
             fs::copy_options::recursive);
    return folder;
  }

  trace::Outcome run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(),
                     {"run", "--device", "emulator", "--json", scratch_ / "report.json"});
    return run_warpwatch(arguments, {{"XDG_CACHE_HOME", scratch_ / "cache"}});
  }

  nlohmann::json first_places() const {
    return nlohmann::json::parse(read_file(scratch_ / "report.json"))["findings"][0]["places"];
  }

  std::ptrdiff_t count_files(const char* folder, const char* extension = nullptr) const {
    return std::ranges::count_if(
        fs::recursive_directory_iterator(scratch_ / folder), [&](const auto& entry) {
          return !extension || (!entry.is_symlink() && entry.path().extension() == extension);
        });
  }

  ScratchFolder scratch_;
};

TEST_F(Projects, AMakefileLabRunsUntouchedAndAFlipCostsOneFilesPtx) {
  const fs::path lab = copy_of("lab"), kept = scratch_ / "lab.wwt";
  const auto files = count_files("my work");
  const trace::Outcome plain = run({lab, "-o", kept});
  EXPECT_EQ(plain.standard_output, "sum of 43680\n") << plain.standard_error;
  EXPECT_EQ(plain.exit_code, 0);

  const auto objects = count_files("cache", ".o"), modules = count_files("cache", ".ptx");
  EXPECT_EQ(run({lab, "--off", "kernel.cu:8"}).exit_code, 1);
  EXPECT_EQ(first_places(),
            R"([{"file": "kernel.cu", "line": 7}, {"file": "kernel.cu", "line": 9}])"_json);
  EXPECT_EQ(count_files("cache", ".o"), objects);
  EXPECT_EQ(count_files("cache", ".ptx"), modules + 1);

  EXPECT_EQ(run({lab, "--target", "report"}).standard_output, "report 5\n");
  EXPECT_THAT(run({lab, "--target", "other"}).standard_error, HasSubstr("it has lab, report"));
  EXPECT_EQ(count_files("my work"), files);

  const trace::Trace trace = trace::read_trace(kept);
  ASSERT_EQ(trace.launches.size(), 2);
  EXPECT_EQ(trace.kernels[trace.launches[1].kernel].name, "step");
  EXPECT_EQ(trace.kernels[trace.launches[1].kernel].parameters[0].name, "values");
  EXPECT_EQ(trace.source.spell(trace.calls[trace.launches[1].call].line), "kernel.cu:15");
  fs::remove_all(lab);
  EXPECT_EQ(run({kept, "--set", "SCALE=2"}).standard_output, "sum of 382720\n")
      << "a trace holds the whole project, and a knob is set in every file";
}

TEST_F(Projects, ACMakeProjectLinksDeviceCodeAcrossFiles) {
  const fs::path springs = copy_of("springs");
  const auto files = count_files("my work");
  const trace::Outcome plain = run({springs});
  EXPECT_EQ(plain.standard_output, "two words: 64 pulls, the first of 63\n")
      << plain.standard_error;
  EXPECT_EQ(plain.exit_code, 0);
  EXPECT_EQ(run({springs, "--off", "step.cu:8"}).exit_code, 1);
  EXPECT_EQ(first_places(),
            R"([{"file": "src/forces.cu", "line": 8}, {"file": "src/step.cu", "line": 7}])"_json);
  EXPECT_EQ(count_files("my work"), files);
}

TEST_F(Projects, NamedFilesShareDeviceCodeAndWhatIsMissingHasItsLine) {
  const fs::path main =
      scratch_.write("main.cu",
                     "#include <cstdio>\n__device__ int twice(int); int host();\n"
                     "__global__ void k() { printf(\"%d\\n\", twice(21)); }\n"
                     "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize();\nreturn host(); }");
  const fs::path twice =
      scratch_.write("more/twice.cu", "__device__ int twice(int a) { return 2 * a; }");
  const fs::path host = scratch_.write(
      "host.cpp", "consteval int zero() { return 0; }\nint host() { return zero(); }");
  EXPECT_THAT(
      run({main}).standard_error,
      AllOf(HasSubstr("main.cu:3: error: undefined reference to `twice(int)' in device code"),
            Not(HasSubstr("ptxas"))));
  EXPECT_THAT(run({main, twice}).standard_error,
              HasSubstr("main.cu:5: error: undefined reference to `host()'"));
  EXPECT_THAT(run({host, "--std", "c++20", "-l", "absent"}).standard_error,
              HasSubstr("cannot find the library 'absent'"));
  const fs::path plain = scratch_.write("plain.cpp", "int host() { return 0; }");
  EXPECT_EQ(run({main, twice, plain}).standard_output, "42\n");
  EXPECT_THAT(run({main, "10"}).standard_error, HasSubstr("a program's arguments follow --"));
}

TEST_F(Projects, ACourseNeverRunsItsMakefile) {
  fs::copy(checkout_path("tests/data/course-1"), scratch_ / "course", fs::copy_options::recursive);
  scratch_.write("course/Makefile", "$(error it ran)");
  EXPECT_THAT(run_warpwatch({"run", scratch_ / "course"}).standard_error, Not(HasSubstr("it ran")));
  EXPECT_THAT(run({scratch_.write("lab/Makefile", "$(error it ran)").parent_path()}).standard_error,
              HasSubstr("Makefile:1: *** it ran"));
}

TEST_F(Projects, PythonIsToldFromCuda) {
  EXPECT_THAT(run({scratch_.write("train.py", "import torch")}).standard_error,
              HasSubstr("is a Python script"));
  EXPECT_THAT(run({scratch_.write("op.cu", "#include <torch/extension.h>")}).standard_error,
              HasSubstr("an extension for Python or PyTorch"));
}

}  // namespace
}  // namespace warpwatch::testing
