#include <gmock/gmock.h>

#include <future>

#include "capture/build/cache.hpp"
#include "capture/build/diagnostics.hpp"
#include "tests/capture/compiled.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kMain = "\nint main() {}\n";

class Compile : public ::testing::Test {
 protected:
  Compile() { setenv("XDG_CACHE_HOME", (scratch_ / "cache").c_str(), 1); }

  Program build(const std::string& text, const source::Edits& edits = {}) const {
    const fs::path file = scratch_.write("my $(work) `x` 作业/a 'b'.cu", text);
    return compile(find_toolkit(), testing::request_for(file, edits), {});
  }

  std::string failure_of(const std::string& text) const try {
    build(text);
    return "";
  } catch (const CompileError& error) {
    return error.what();
  }

  void write_header(const std::string& name, std::string_view text) const {
    scratch_.write("my $(work) `x` 作业/" + name, text);
  }

  testing::ScratchFolder scratch_;
};

TEST_F(Compile, ReusesItsWorkUntilAHeaderChanges) {
  const std::string text = "#include <n.h>\n__global__ void k(int* a) { *a = N; }"s + kMain;
  write_header("n.h", "#define N 1234");
  const Program first = build(text);
  const auto built_at = fs::last_write_time(first.executable.file);
  EXPECT_THAT(first.ptx, HasSubstr("1234"));
  EXPECT_EQ(fs::last_write_time(build(text).executable.file), built_at);
  write_header("n.h", "#define N 4321");
  EXPECT_THAT(build(text).ptx, HasSubstr("4321"));
}

TEST_F(Compile, HandsOverThePtxBeforeTheExecutableIsMade) {
  const fs::path file = scratch_.write("a.cu", "__global__ void k(int* a) { *a = 1; }"s + kMain);
  std::vector<std::string> early;
  const Program program = compile(find_toolkit(), testing::request_for(file), {},
                                  kEmulatedArchitecture, [&](const Program& unfinished) {
                                    EXPECT_FALSE(fs::exists(unfinished.executable.file));
                                    early.push_back(unfinished.ptx);
                                  });
  EXPECT_THAT(early, ElementsAre(program.ptx));
}

TEST_F(Compile, SaysOnceWhatBothPreprocessorsSay) {
  const std::string failure = failure_of("#include <absent.h>"s + kMain);
  EXPECT_THAT(failure, HasSubstr("fatal error: absent.h"));
  EXPECT_EQ(failure.find("fatal error"), failure.rfind("fatal error")) << failure;
  EXPECT_THAT(failure, Not(HasSubstr("Could not open")));
}

TEST_F(Compile, ReadsHeadersInAnyEncoding) {
  write_header("sub/outer.h", "#pragma once\r#include \"inner.h\"\rconst int\u00a0N = M;");
  write_header("sub/inner.h", "\xff\xfe#\0d\0e\0f\0i\0n\0e\0 \0M\0 \0'\0~\0'\0"sv);
  EXPECT_THAT(build("#include \"sub/outer.h\"\n__global__ void k(int* a) { *a = N; }"s + kMain).ptx,
              HasSubstr("126"));
}

TEST_F(Compile, SharesOneExecutableAmongSwitchesThatAreBuiltAtOnce) {
  const std::string text =
      "__global__ void k(int* a) {\nif (*a) __syncthreads(); else *a = 1;\n}"s + kMain;
  auto other = std::async(std::launch::async, [&] { return build(text, {.off = {2}}); });
  const Program on = build(text), off = other.get();
  EXPECT_EQ(on.executable.file, off.executable.file);
  EXPECT_THAT(on.ptx, HasSubstr("bar.sync"));
  EXPECT_THAT(off.ptx, Not(HasSubstr("bar.sync")));
}

TEST_F(Compile, TriesTheDevicesArchitectureForNewerFunctions) {
  const Program program =
      build("__global__ void k(int* a) { *a = __reduce_add_sync(~0u, *a); }"s + kMain);
  EXPECT_THAT(program.ptx, AllOf(HasSubstr("sm_90"), HasSubstr("redux")));
}

TEST_F(Compile, AllowsDeviceLambdasForEverySettingOfTheSwitches) {
  const std::string text =
      "template <class F> __global__ void k(F f) { f();\n__syncthreads(); }\n"
      "int main() { k<<<1, 1>>>([] __device__() {}); }";
  EXPECT_THAT(build(text).ptx, HasSubstr("bar.sync"));
  EXPECT_THAT(build(text, {.off = {2}}).ptx,
              AllOf(HasSubstr(".entry"), Not(HasSubstr("bar.sync"))));
}

TEST_F(Compile, PutsErrorsOnTheirLines) {
  EXPECT_THAT(read_diagnostics(failure_of("\nint a = 1\nint b;"s + kMain), "a 'b'.cu"),
              Contains(FieldsAre(3, MessageLevel::kError, HasSubstr("expected a \";\""))));
}

TEST_F(Compile, NamesFullWidthPunctuationInPlaceOfTheCompilersErrors) {
  EXPECT_THAT(read_diagnostics(failure_of("\nint a = 1；"s + kMain), "a 'b'.cu"),
              ElementsAre(FieldsAre(2, MessageLevel::kError, HasSubstr("full-width ；"))));
}

TEST_F(Compile, SaysHowToSupplyAConstantThatWasNotPasted) {
  EXPECT_THAT(failure_of("int a[TILE_WIDTH], b = other;"s + kMain),
              AllOf(HasSubstr("put #define TILE_WIDTH"), Not(HasSubstr("#define other"))));
}

TEST_F(Compile, NamesWhatReplacesAnOldApi) {
  EXPECT_THAT(failure_of("texture<float, 1> t;"s + kMain), HasSubstr("cudaCreateTextureObject"));
}

TEST_F(Compile, EvictsWhatWasUsedLongestAgoButNothingInUse) {
  const auto add = [](const std::string& key, int hours_ago) {
    CacheEntry entry = lease_cache_entry(key, {});
    fs::create_directories(entry.folder);
    write_file(entry.folder / "program", std::string(1 << 20, 'x'));
    fs::last_write_time(entry.folder.parent_path(),
                        fs::file_time_type::clock::now() - std::chrono::hours(hours_ago));
    return entry;
  };
  const CacheEntry in_use = add("in-use", 3);
  const fs::path old = add("old", 2).folder, recent = add("recent", 1).folder;
  setenv("WARPWATCH_CACHE_MB", "2", 1);
  trim_cache();
  unsetenv("WARPWATCH_CACHE_MB");
  EXPECT_TRUE(fs::exists(in_use.folder));
  EXPECT_FALSE(fs::exists(old));
  EXPECT_TRUE(fs::exists(recent));
}

}  // namespace
}  // namespace warpwatch::capture
