// The editor on a program of several files.
#include <gmock/gmock.h>

#include <set>

#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "tests/editor/workbench_fixture.hpp"
#include "tests/window/desktop.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using testing::eventually;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

constexpr const char* kMainFile = R"(#include <stdio.h>
#include <flip.cuh>
#define TWICE 1
int main() {
  int* a;
  cudaMalloc(&a, 4 * N);
  flip<<<1, N>>>(a);
  cudaDeviceSynchronize();
  printf("%d", N);
}
)";
constexpr const char* kFlipHeader = R"(#include "../sizes.h"
__global__ void flip(int* a) {
  __shared__ int s[N];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  a[threadIdx.x] = s[N - 1 - threadIdx.x];
}
)";
constexpr const char* kSizesHeader = "#define N 64\n#ifdef NEVER\n#define TWICE 2\n#endif\n";

/// main.cu reaches include/flip.cuh through `-I`, and that reaches sizes.h.
class Headers : public WorkbenchFixture {
 protected:
  Headers() {
    scratch_.write("main.cu", kMainFile);
    scratch_.write("include/flip.cuh", kFlipHeader);
    scratch_.write("sizes.h", kSizesHeader);
  }

  player::Input program() const {
    return player::open_input(disk(), scratch_ / "main.cu", {scratch_ / "include"});
  }
  void show(FileId file) { bench_.documents().show(*bench_.documents().all().at(file)); }
  void replace(FileId file, std::string_view from, std::string_view to) {
    show(file);
    buffer().find(from, 0, true);
    buffer().insert(to);
    bench_.poll();
  }
  std::vector<std::string> names() {
    std::vector<std::string> names;
    for (const auto& document : bench_.documents().all()) names.push_back(document->name());
    return names;
  }
  int cursor_line() { return buffer().row_of(buffer().cursor()) + 1; }
};

TEST_F(Headers, RunUnsavedAndOnlySaveWritesThem) {
  session_.open_unrun(program());
  EXPECT_THAT(names(), ElementsAre("main.cu", "include/flip.cuh", "sizes.h"));
  replace(2, "64", "32");
  run();
  EXPECT_EQ(printed(), "32");
  EXPECT_EQ(read_file(scratch_ / "sizes.h"), kSizesHeader);

  bench_.documents().save(scratch_ / "copy.h");
  EXPECT_THAT(read_file(scratch_ / "copy.h"), StartsWith("#define N 32"));
  EXPECT_TRUE(bench_.document().is_modified()) << "#include still names the old file";
  bench_.documents().save(scratch_ / "sizes.h");
  EXPECT_THAT(read_file(scratch_ / "sizes.h"), StartsWith("#define N 32"));
  EXPECT_FALSE(bench_.documents().is_modified());
  EXPECT_EQ(read_file(scratch_ / "main.cu"), kMainFile);
}

TEST_F(Headers, ComeAndGoWithTheirIncludesButUnsavedTextStays) {
  scratch_.write("more.h", "");
  session_.open_unrun(program());
  replace(0, "<stdio.h>", "\"more.h\"");
  EXPECT_THAT(names(), ElementsAre("main.cu", "include/flip.cuh", "sizes.h", "more.h"));
  replace(2, "64", "32");
  replace(0, "#include <flip", "// #include <flip");
  EXPECT_THAT(names(), ElementsAre("main.cu", "sizes.h", "more.h"));
  EXPECT_FALSE(bench_.documents().is_included(*bench_.documents().all()[1]));
  buffer().undo();
  bench_.refresh_forms();
  EXPECT_EQ(bench_.forms.knobs.back().constant.value, "32");
}

TEST_F(Headers, ACompilersErrorMarksItsOwnFileAndAClickGoesThere) {
  session_.open_unrun(program());
  replace(2, "#endif\n", "#endif\nint x = missing;\n");
  show(0);
  run();
  EXPECT_THAT(bench_.diagnostics(), ElementsAre(FieldsAre(Line(2, 5), capture::MessageLevel::kError,
                                                          HasSubstr("missing"))))
      << printed();
  replace(2, "#define N", "\n#define N");
  show(0);
  bench_.go_to(bench_.read_diagnostics(session_.error()).at(0).line);
  EXPECT_EQ(bench_.document().name(), "sizes.h");
  EXPECT_EQ(cursor_line(), 6);
}

TEST_F(Headers, ASwitchStaysOffAcrossAnEditAndItsRaceIsMarkedInTheHeader) {
  session_.open(program(), {.edits = {.off = {{5, "flip.cuh"}}}});
  settle();
  bench_.go_to_focus();
  EXPECT_EQ(bench_.document().name(), "include/flip.cuh");

  replace(1, "__global__", "\n__global__");
  replace(0, "cudaDeviceSynchronize();", "");
  run();
  EXPECT_THAT(session_.run()->settings.edits.off, ElementsAre(LineName(6, "include/flip.cuh")));
  std::set<Line> marked;
  for (const capture::Diagnostic& diagnostic : bench_.diagnostics()) marked.insert(diagnostic.line);
  EXPECT_THAT(marked, ElementsAre(Line(1, 5), Line(1, 6), Line(1, 7)))
      << "the write, the barrier that is off, and the read";
}

TEST_F(Headers, OfferTheirConstantsAsKnobsUnlessTheInputFileHasTheName) {
  session_.open_unrun(program());
  std::vector<KnobForm>& knobs = bench_.forms.knobs;
  ASSERT_EQ(knobs.size(), 2U);
  EXPECT_EQ(knobs[0].constant.name + knobs[0].header, "TWICE");
  EXPECT_EQ(knobs[1].constant.name + knobs[1].header, "Nsizes.h");
  knobs[1].enabled = true;
  run();
  session_.apply(viz::SetKnob{"N", "32"});
  settle();
  EXPECT_EQ(printed(), "32");
  replace(2, "64", "96");
  run();
  EXPECT_EQ(printed(), "96") << "a value that the user has just typed outweighs the knob";
}

TEST_F(Headers, FollowTheDiskUnlessTheyAreUnsaved) {
  session_.open_unrun(program());
  scratch_.write("sizes.h", "#define N 32\n");
  ASSERT_TRUE(eventually([&] {
    settle();
    return printed() == "32";
  }));
  replace(2, "32", "96");
  scratch_.write("sizes.h", "#define N 128\n");
  ASSERT_TRUE(eventually([&] {
    settle();
    return bench_.documents().in_conflict() == &bench_.document();
  }));
  EXPECT_EQ(buffer().text(), "#define N 96\n");
}

TEST_F(Headers, ADraftBringsBackItsProgramAndTheOthersAreOffered) {
  session_.open_unrun(program());
  replace(0, "int* a;", "int* a;  // Mine.");
  replace(1, "__shared__", "volatile __shared__");
  bench_.open_text("");
  const std::vector<LeftDraft> drafts = left_drafts();
  ASSERT_EQ(drafts.size(), 2U);
  bench_.restore(drafts[drafts[0].origin.extension() == ".cuh" ? 0 : 1]);
  EXPECT_THAT(names(), ElementsAre("main.cu", "include/flip.cuh", "sizes.h"));
  EXPECT_EQ(bench_.document().name(), "include/flip.cuh");

  ASSERT_TRUE(bench_.offered_draft());
  bench_.restore(*bench_.offered_draft());
  EXPECT_THAT(buffer().text(), HasSubstr("// Mine."));
  EXPECT_THAT(bench_.documents().texts().at(1).text, HasSubstr("volatile"));
  EXPECT_FALSE(bench_.offered_draft());
  EXPECT_THAT(left_drafts(), IsEmpty());
  EXPECT_EQ(read_file(scratch_ / "include/flip.cuh"), kFlipHeader);
}

TEST_F(Headers, OfATraceAreCopiesFromTheTrace) {
  trace::write_trace(scratch_ / "main.wwt", obtain_trace(program(), {}));
  scratch_.write("sizes.h", "#error not the trace's");
  fs::remove_all(scratch_ / "include");
  bench_.open(scratch_ / "main.wwt");
  settle();
  ASSERT_THAT(names(), ElementsAre("main.cu", "include/flip.cuh", "sizes.h"));
  replace(2, "64", "32");
  EXPECT_FALSE(bench_.document().file());
  run();
  EXPECT_EQ(printed(), "32");
}

}  // namespace
}  // namespace warpwatch::app
