// Writes programs whose kernels have no race, and mix indices, data, branches and loops by chance.
#pragma once

#include <format>
#include <random>
#include <string>

namespace warpwatch::testing {

class RandomKernel {
 public:
  explicit RandomKernel(std::mt19937& random) : random_(random) {}

  /// The `i`s and `w` follow from the thread, the `b`s also from its block, and the `d`s from
  /// data. Only the first sort decides branches and addresses, so that blocks repeat each other.
  std::string text(int number) {
    return std::format(R"(
__global__ void kernel{}(const unsigned* in, long long* out, int n) {{
  __shared__ unsigned row[1024];
  const int t = threadIdx.y * blockDim.x + threadIdx.x, size = blockDim.x * blockDim.y;
  const int own = blockIdx.x * size + t;
  int i0 = t, i1 = threadIdx.x, i2 = n, b0 = own, b1 = blockIdx.x;
  long long w = t, x = own;
  unsigned d0 = in[own], d1 = n;
{}  out[own] = ((((x * 31 + w) * 31 + b0) * 31 + b1) * 31 + d0) * 31 + d1 + i0 + 7 * i1 + 9 * i2;
}}
)",
                       number, statements(10, 0));
  }

 private:
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  /// Some are near the places where a sum wraps or carries.
  std::string number() {
    return pick(
        {"1u", "3u", "32u", "1000u", "0x7fffff00u", "0xffffffe0u", "0x40000000u", "77777u"});
  }

  std::string term(std::initializer_list<const char*> names, int depth = 2) {
    if (depth == 0) return random_() % 3 == 0 ? number() : "unsigned(" + pick(names) + ")";
    const std::string a = term(names, depth - 1), b = term(names, random_() % depth);
    switch (random_() % 8) {
      case 0:
        return std::format("({} {} {})", a, pick({"<<", ">>", "/", "%"}), 1 + random_() % 9);
      case 1:
        return std::format("(int({}) {} int({}) ? {} : 5u)", a, pick({"<", ">=", "=="}), b, a);
      default:
        return std::format("({} {} {})", a, pick({"+", "+", "-", "*", "*", "&", "^"}), b);
    }
  }

  std::string of_thread() { return term({"i0", "i1", "i2", "t", "w"}); }
  std::string of_block() { return term({"b0", "b1", "i0", "i1"}); }
  std::string of_data() { return term({"d0", "d1", "b0", "i2"}); }

  std::string statement(int depth) {
    const auto wide = [&](const std::string& word) {
      return std::format("{} * {}({})", pick({"1ull", "4ull", "0xfffffff1ull"}),
                         pick({"int", "unsigned"}), word);
    };
    switch (random_() % (depth == 0 ? 13 : depth == 1 ? 10 : 7)) {
      case 0:
        return std::format("{} = {};\n", pick({"i0", "i1", "i2"}), of_thread());
      case 1:
      case 2:
        return std::format("{} = {};\n", pick({"b0", "b1"}), of_block());
      case 3:
        return std::format("{} += {};\n", pick({"d0", "d1"}), of_data());
      case 4:
        return std::format("w += {};\n", wide(of_thread()));
      case 5:
        return std::format("x {}= {};\nb1 += x < 0x100000000;\n", pick({"+", "-", ""}),
                           wide(of_block()));
      case 6:
        return std::format("d1 += in[blockIdx.x * size + {} % 1024];\n", of_thread());
      case 7:
      case 8: {
        const std::string test = of_thread(), yes = statements(2, depth + 1);
        return std::format("if ({} % 5 < 3) {{\n{}}} else {{\n{}}}\n", test, yes,
                           statements(1, depth + 1));
      }
      case 9: {
        const std::string trips = of_thread();
        return std::format("for (int left = {} % 4; left > 0; --left) {{\n{}}}\n", trips,
                           statements(2, depth + 1));
      }
      case 10:
        return std::format("d0 ^= __shfl_{}_sync(~0u, d1, {} % 32);\n", pick({"up", "down", "xor"}),
                           of_thread());
      default: {
        const std::string stored = of_data();
        return std::format(
            "row[t] = {};\n__syncthreads();\nd0 += row[{} % size];\n__syncthreads();\n", stored,
            of_thread());
      }
    }
  }

  std::string statements(int count, int depth) {
    std::string all;
    while (count-- > 0) all += statement(depth);
    return all;
  }

  std::mt19937& random_;
};

/// It launches each kernel, and prints a hash of what that wrote.
inline std::string random_program(std::uint32_t seed, int kernels) {
  std::mt19937 random(seed);
  std::string text = "#include <cstdio>\n#include <string_view>\n", launches;
  for (int number = 0; number < kernels; ++number) {
    text += RandomKernel(random).text(number);
    constexpr const char* kShapes[] = {"32, 1", "256, 1", "16, 16", "8, 12", "32, 32"};
    launches += std::format("  launch(kernel{}, dim3({}));\n", number,
                            kShapes[random() % std::size(kShapes)]);
  }
  return text + R"(
constexpr int kCells = 3 << 17;
unsigned* in;
long long *out, cells[kCells];

void launch(void (*kernel)(const unsigned*, long long*, int), dim3 block) {
  kernel<<<kCells / (block.x * block.y), block>>>(in, out, 1234);
  cudaMemcpy(cells, out, sizeof cells, cudaMemcpyDeviceToHost);
  printf("%zx\n", std::hash<std::string_view>()({reinterpret_cast<char*>(cells), sizeof cells}));
}

int main() {
  for (long long& cell : cells) cell = rand() * 0x1234567891ull;
  cudaMalloc(&in, sizeof cells);
  cudaMalloc(&out, sizeof cells);
  cudaMemcpy(in, cells, sizeof cells, cudaMemcpyHostToDevice);
)" + launches +
         "}\n";
}

}  // namespace warpwatch::testing
