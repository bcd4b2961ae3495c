// The editor in the real window, driven with keys and clicks.
#include <gmock/gmock.h>

#include <sstream>

#include "base/files.hpp"
#include "tests/editor/drop.hpp"
#include "tests/window/desktop.hpp"

namespace warpwatch::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::StartsWith;

class Editor : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const std::string missing = Desktop::missing_tools(); !missing.empty()) {
      GTEST_SKIP() << missing;
    }
  }
};

bool says(const Desktop& desktop, const std::string& words) {
  return eventually([&] { return desktop.title().find(words) != std::string::npos; });
}

bool comes_to_hold(const fs::path& file, const std::string& text) {
  return eventually([&] { return read_file(file).find(text) != std::string::npos; });
}

TEST_F(Editor, AKernelIsTypedPastedBrokenMendedSavedAndExported) {
  const Desktop desktop({"barrier"});
  const auto keys = [&](std::vector<std::string> names) {
    names.insert(names.begin(), "key");
    desktop.xdotool(names);
  };
  const std::string kernel =
      "__global__ void flip(int* a) {\n  __shared__ int s[64];\n  s[threadIdx.x] = a[threadIdx.x];"
      "\n  __syncthreads();\n  a[threadIdx.x] = s[63 - threadIdx.x];\n}";

  ASSERT_TRUE(says(desktop, "barrier.cu"));
  keys({"ctrl+n"});
  std::istringstream lines(kernel);
  // The editor indents by itself.
  for (std::string line; std::getline(lines >> std::ws, line); keys({"Return"})) {
    desktop.xdotool({"type", line});
  }
  keys({"ctrl+a", "ctrl+x", "Escape", "ctrl+v"});
  ASSERT_TRUE(says(desktop, "untitled.cu · No race")) << desktop.title();

  keys({"ctrl+f"});
  desktop.xdotool({"type", "__sync"});
  keys({"Escape", "ctrl+slash", "ctrl+shift+Return"});
  ASSERT_TRUE(says(desktop, "untitled.cu · Undefined")) << desktop.title();
  keys({"ctrl+z", "ctrl+shift+Return"});
  ASSERT_TRUE(says(desktop, "untitled.cu · No race")) << desktop.title();

  keys({"ctrl+s"});
  desktop.xdotool({"type", "flip"});
  keys({"Return"});
  ASSERT_TRUE(eventually([&] { return fs::exists(desktop.folder() / "flip.cu"); }));
  EXPECT_THAT(read_file(desktop.folder() / "flip.cu"), StartsWith(kernel));
  keys({"ctrl+Return"});
  ASSERT_TRUE(says(desktop, "flip.cu")) << desktop.title();
  keys({"Escape"});
  EXPECT_TRUE(eventually([&] {
    keys({"ctrl+e"});
    keys({"Return"});
    return fs::exists(desktop.folder() / "flip.png");
  }));
}

TEST_F(Editor, ADroppedFileTakesTextOfAnyScriptAndTheBrowserOpensItsNeighbour) {
  const Desktop desktop({"barrier"});
  const fs::path file = desktop.folder().write("作业 100%/my work.cu", "// é中\nint main() {}\n");
  ASSERT_TRUE(says(desktop, "barrier.cu"));
  drop_file(desktop.display(), std::stoul(desktop.xdotool({"search", "--name", "Warpwatch"})),
            file);
  ASSERT_TRUE(says(desktop, "my work.cu")) << desktop.title();

  desktop.xdotool({"mousemove", "600", "200", "key", "e"});
  // This key is on the server's own layout, which xdotool would have to change for any other.
  desktop.xdotool({"key", "End", "BackSpace", "plusminus", "ctrl+s"});
  EXPECT_TRUE(eventually([&] { return read_file(file).starts_with("// é±\n"); }))
      << read_file(file);

  desktop.folder().write("作业 100%/other.cu", "int main() {}");
  desktop.xdotool({"key", "ctrl+o"});
  desktop.xdotool({"type", "other.cu"});
  desktop.xdotool({"key", "Return"});
  EXPECT_TRUE(says(desktop, "other.cu")) << desktop.title();
}

TEST_F(Editor, AHeaderIsEditedRunAndSavedInItsTab) {
  const ScratchFolder folder;
  const fs::path header = folder.write("##50%s.cuh", R"(__global__ void flip(int* a) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  a[threadIdx.x] = s[63 - threadIdx.x];
})");
  const fs::path file = folder.write("main.cu", R"(#include "##50%s.cuh"
int main() { int* a; cudaMalloc(&a, 256); flip<<<1, 64>>>(a); })");
  const Desktop desktop({file});
  ASSERT_TRUE(says(desktop, "main.cu · No race")) << desktop.title();

  // The picture is of the kernel, so the editor opens on the header.
  desktop.click({1510, 32});
  desktop.xdotool({"key", "ctrl+f", "type", "__sync"});
  desktop.xdotool({"key", "Escape", "ctrl+slash", "ctrl+shift+Return"});
  ASSERT_TRUE(says(desktop, "main.cu · Undefined")) << desktop.title();
  EXPECT_THAT(read_file(header), ::testing::HasSubstr("\n  __syncthreads"));
  desktop.xdotool({"key", "ctrl+s"});
  EXPECT_TRUE(comes_to_hold(header, "// __syncthreads"));

  desktop.click({100, 176});
  desktop.xdotool({"key", "ctrl+End", "slash", "slash", "a", "ctrl+s"});
  EXPECT_TRUE(comes_to_hold(file, "}//a"));
  desktop.xdotool({"key", "ctrl+Tab", "ctrl+End", "slash", "slash", "b", "ctrl+s"});
  EXPECT_TRUE(comes_to_hold(header, "}//b"));
}

TEST_F(Editor, AFormKeepsWhatIsTypedThroughTabAndEscapeAndTheCodeGetsNoneOfIt) {
  const ScratchFolder folder;
  const std::string kernel = "__global__ void k(int* a) { a[threadIdx.x] = 1; }\n";
  const fs::path file = folder.write("k.cu", kernel);
  const Desktop desktop({file});
  ASSERT_TRUE(says(desktop, "k.cu · No race")) << desktop.title();

  desktop.click({1700, 296});
  desktop.xdotool({"key", "ctrl+a", "3"});
  desktop.xdotool({"key", "--delay", "0", "Tab", "9", "6"});
  desktop.xdotool({"key", "Escape", "ctrl+shift+Return", "ctrl+s"});
  EXPECT_TRUE(comes_to_hold(file, "grid(3), block(96)")) << read_file(file);
  EXPECT_THAT(read_file(file), StartsWith(kernel));
}

}  // namespace
}  // namespace warpwatch::testing
