#include "source/generated_main.hpp"

#include <gmock/gmock.h>

namespace warpwatch::source {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

TEST(GeneratedMain, IsNeededOnlyWhereNoneIsDefined) {
  EXPECT_TRUE(has_main("int main(int argc, char** argv) {}"));
  EXPECT_TRUE(has_main("auto main() -> int {}"));
  EXPECT_FALSE(has_main("// int main() {}\nvoid domain() { puts(\"int main() {\"); }"));
}

TEST(GeneratedMain, TakesTheBlockFromTheKernelsTile) {
  const LaunchForm form = guess_launches(R"(
      #define W 8
      __global__ void k(float* out, int n) {
        __shared__ float tile[W][W + 1];
        out[(blockIdx.y * W + threadIdx.y) * n + threadIdx.x] = tile[0][0];
      })")
                              .at(0);
  EXPECT_EQ(form.block, "W, W");
  EXPECT_EQ(form.grid, "2, 2");
  EXPECT_EQ(form.arguments[0].value, "n * n");
  EXPECT_TRUE(form.arguments[0].is_output);
  EXPECT_EQ(form.arguments[0].fill, Fill::kZeros);
}

TEST(GeneratedMain, FlattensABlockThatLoopsOverItsTilesRows) {
  const auto block_for = [](const std::string& loop) {
    return guess_launches(
               "#define TILE 32\n#define HEIGHT 8\n__global__ void k(float* a) {\n"
               "__shared__ float t[TILE][TILE];\n" +
               loop + "}")
        .at(0)
        .block;
  };
  EXPECT_EQ(
      block_for("for (int j = 0; j < TILE; j += HEIGHT) t[threadIdx.y + j][threadIdx.x] = 0;"),
      "TILE, HEIGHT");
  EXPECT_EQ(block_for("for (int r = threadIdx.y; r < TILE; r += 4) t[r][threadIdx.x] = 0;"),
            "TILE, 4");
  EXPECT_EQ(
      block_for("for (int k = 0; k < TILE; k += HEIGHT) a[threadIdx.x] += t[threadIdx.y][k];"),
      "TILE, TILE");
}

TEST(GeneratedMain, GivesATemplatesBlockSizeToTheBlock) {
  const LaunchForm form = guess_launches(R"(
      template <int blockSize> __global__ void k(int* a) { a[threadIdx.x] = blockSize; })")
                              .at(0);
  EXPECT_EQ(form.template_arguments.at(0).value, "128");
  EXPECT_EQ(form.block, "blockSize");
}

TEST(GeneratedMain, GivesOneBlockToAKernelThatIgnoresItsBlock) {
  EXPECT_EQ(guess_launches("__global__ void k(int* a) { a[threadIdx.x] = 1; }").at(0).grid, "1");
}

TEST(GeneratedMain, LeavesOutWhatItCannotLaunch) {
  EXPECT_THAT(guess_launches("__global__ void a(int);\n__global__ void b(float*** planes) {}"),
              IsEmpty());
}

TEST(GeneratedMain, TakesTheSourcesOwnLaunchOverAnyGuess) {
  const std::string kernel = R"(
      template <int BM, int BK, int TM> __global__ void k(float* a) { a[threadIdx.x] = BM; })";
  EXPECT_THAT(guess_launches(kernel), IsEmpty());
  const LaunchForm form = guess_launches(kernel + R"(
      void run(float* a, int n) {
        const int rows = 64;
        dim3 threads(rows * rows / 8);
        k<rows, 8, 4><<<n / rows, threads>>>(a);
      })")
                              .at(0);
  EXPECT_EQ(form.block, "512");
  EXPECT_EQ(form.template_arguments.at(0).value, "64");
  EXPECT_EQ(form.template_arguments.at(2).value, "4");
  EXPECT_EQ(guess_launches("__global__ void k(int* a) { a[threadIdx.y] = 0; }\n"
                           "void run(int* a) { k<<<1, dim3(32, 4), 0>>>(a); }")
                .at(0)
                .block,
            "32, 4");
}

TEST(GeneratedMain, TakesNoGuardedArrayForTheBlock) {
  const auto block_with = [](const std::string& guard) {
    return guess_launches("__global__ void k() { __shared__ int s[16]; " + guard +
                          " s[threadIdx.x] = 0; }")
        .at(0)
        .block;
  };
  EXPECT_EQ(block_with(""), "16");
  EXPECT_EQ(block_with("if (threadIdx.x < 16)"), "128");
}

TEST(GeneratedMain, FollowsTheTextAndReplacesItself) {
  const std::string text = "__global__ void k(int n) {}\n";
  std::vector<LaunchForm> launches = guess_launches(text);
  const std::string first = with_main(text, launches);
  launches[0].grid = "77";
  const std::string second = with_main(first, launches);
  EXPECT_THAT(second, StartsWith(text));
  EXPECT_THAT(second, HasSubstr("grid(77)"));
  EXPECT_THAT(second, Not(HasSubstr("grid(1)")));
  EXPECT_EQ(without_generated_main(second), text);
}

TEST(GeneratedMain, GivesItsFormBack) {
  const std::string text = R"(
      struct Image { int width; float* pixels; };
      template <typename T> __global__ void a(T* in, float rows[4][4], Image image, int n) {
        extern __shared__ float s[];
      }
      __global__ void b(int* out) {})";
  std::vector<LaunchForm> launches = guess_launches(text);
  LaunchForm& form = launches.at(0);
  form.grid = "(3 + 4), 2";
  form.shared_bytes = "sizeof(T)";
  form.template_arguments.at(0).value = "int";
  form.arguments.at(0).start = "2";
  form.arguments.at(0).fill = Fill::kRandom;
  for (ArgumentForm& argument : form.arguments) argument.value = "max(5, 6)";
  launches.at(1).enabled = false;
  const std::string program = with_main(text, launches);
  EXPECT_THAT(program, HasSubstr("Image{image_width, image_pixels}"));
  EXPECT_EQ(read_launches(program), launches);
}

}  // namespace
}  // namespace warpwatch::source
