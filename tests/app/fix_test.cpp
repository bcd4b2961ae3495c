// `warpwatch fix`, with its diff applied by `patch` as a user would.
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "capture/process/child.hpp"
#include "tests/support/command.hpp"
#include "tests/support/paths.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

class FixCommand : public ::testing::Test {
 protected:
  /// The body of a kernel for 64 threads, which has `t`, `s` and `x`.
  static std::string kernel_with(const std::string& body) {
    return "#include <cuda_pipeline.h>\n__device__ int x[64];\n__global__ void k() {\n  __shared__ "
           "int s[64];\n  int t = threadIdx.x;\n" +
           body + "}\nint main() { k<<<1, 64>>>(); return cudaDeviceSynchronize(); }\n";
  }

  trace::Outcome fix(const std::string& text, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"fix", folder_.write("my lab.cu", text)});
    return run_warpwatch(options);
  }

  std::string mended(const std::string& text) const {
    const trace::Outcome outcome = fix(text);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.standard_error;
    EXPECT_EQ(saved(), text) << "only --write changes a file";
    const trace::Outcome patch =
        capture::run_child(
            {.arguments = {"/usr/bin/env", "patch", "--binary", "-p1", "-d", folder_.path(), "-i",
                           folder_.write("fix.diff", outcome.standard_output)}})
            .outcome;
    EXPECT_EQ(patch.exit_code, 0) << patch.standard_output << patch.standard_error;
    return saved();
  }

  void expect_mended(const std::string& before, const std::string& after) const {
    EXPECT_EQ(mended(kernel_with(before)), kernel_with(after));
  }
  std::string saved() const { return read_file(folder_ / "my lab.cu"); }

  ScratchFolder folder_;
};

TEST_F(FixCommand, PutsABarrierOutsideAnIfThatThreadsMayTakeDifferently) {
  expect_mended(
      "  if (t < 64) {\n    const int own = t * t;\n    s[t] = own;\n    x[t] = s[63 - t] + own;\n "
      " }\n",
      "  int own;\n  if (t < 64) {\n    own = t * t;\n    s[t] = own;\n  }\n  __syncthreads();\n  "
      "if (t < 64) {\n    x[t] = s[63 - t] + own;\n  }\n");
}

TEST_F(FixCommand, MovesTheBarriersOfBothBranchesOut) {
  expect_mended(
      "  if (t < 32) {\n    s[t] = 1;\n    __syncthreads();  // meet\n  } else {\n    s[t] = 2;\n  "
      "  __syncthreads();\n    x[t] = s[t - 32];\n  }\n",
      "  if (t < 32) {\n    s[t] = 1;\n  } else {\n    s[t] = 2;\n  }\n  __syncthreads();  // "
      "meet\n  if (!(t < 32)) {\n    x[t] = s[t - 32];\n  }\n");
}

TEST_F(FixCommand, PartsAReadFromItsWrite) {
  const std::string start = "  s[t] = t;\n  __syncthreads();\n", end = "  x[t] = s[t];\n";
  expect_mended(
      start + "  for (int d = 1; d < 64; d *= 2)\n    if (t >= d) s[t] += s[t - d];\n" + end,
      start +
          "  for (int d = 1; d < 64; d *= 2) {\n    int next{};\n    if (t >= d) next = s[t] + s[t "
          "- d];\n    __syncthreads();\n"
          "    if (t >= d) s[t] = next;\n    __syncthreads();\n  }\n" +
          end);
}

TEST_F(FixCommand, MakesEachLostUpdateAtomic) {
  expect_mended(
      "  x[t % 2] = x[t % 2] + 2 * t;\n  int slot = x[2]++;\n  if (slot == 9) x[9] = 1;\n",
      "  atomicAdd(&x[t % 2], 2 * t);\n  int slot = atomicAdd(&x[2], 1);\n  if (slot == 9) x[9] = "
      "1;\n");
}

TEST_F(FixCommand, WaitsForACopy) {
  const std::string copy = "  __pipeline_memcpy_async(&s[t], &x[t], 4);\n  __pipeline_commit();\n",
                    use = "  __syncthreads();\n  x[t] = s[63 - t];\n";
  expect_mended(copy + use, copy + "  __pipeline_wait_prior(0);\n" + use);
}

TEST_F(FixCommand, WaitsForTheStreamOfACopy) {
  EXPECT_THAT(
      mended(read_file(checkout_path("tests/programs/cases/read-before-async-copy-ends.cu"))),
      HasSubstr("\n    cudaStreamSynchronize(stream);\n    for (int i = N - 1;"));
}

TEST_F(FixCommand, WritesOnlyItsOwnLineIntoAFileOfAnotherEncoding) {
  const auto as_saved = [](const std::string& body) {
    std::string bytes;
    for (const char letter : kernel_with(body)) {
      bytes += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    return bytes;
  };
  const std::string write = "  s[t] = t;  // gr\366\337er, f\374r alle\n",
                    read = "  x[t] = s[63 - t];\n";
  EXPECT_EQ(fix(as_saved(write + read), {"--write"}).exit_code, 0);
  EXPECT_EQ(saved(), as_saved(write + "  __syncthreads();\n" + read));
}

TEST_F(FixCommand, OffersNothingThatItHasNotProved) {
  const trace::Outcome across =
      fix(read_file(checkout_path("tests/programs/cases/barrier-across-blocks.cu")));
  EXPECT_EQ(across.exit_code, 1);
  EXPECT_THAT(across.standard_output, IsEmpty());
  EXPECT_THAT(across.standard_error, HasSubstr("two launches"));

  const trace::Outcome right =
      fix(read_file(checkout_path("tests/programs/cases/ok-early-return.cu")));
  EXPECT_EQ(right.exit_code, 0);
  EXPECT_THAT(right.standard_output, IsEmpty());
}

}  // namespace
}  // namespace warpwatch::testing
