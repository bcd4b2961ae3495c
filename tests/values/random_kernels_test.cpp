// Random kernels are written out and, statement by statement, worked out here for a whole block.
// The variables and sources that a followed run gives must be the same.
#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <random>
#include <set>

#include "analysis/flow/cell_names.hpp"
#include "analysis/flow/origins.hpp"
#include "analysis/flow/thread_steps.hpp"
#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "base/resources.hpp"
#include "tests/support/paths.hpp"

namespace warpwatch::testing {
namespace {

constexpr unsigned kThreads = 64, kInputs = 256, kKernels = 12;

/// A number, and the indices of the inputs that flowed into it.
struct Known {
  unsigned value = 0;
  std::set<unsigned> sources;
};

Known sum(Known a, const Known& b) {
  a.sources.insert(b.sources.begin(), b.sources.end());
  return {a.value + b.value, a.sources};
}

unsigned input(unsigned index) { return index * 2654435761U; }

using Variables = std::map<std::string, std::string>;

struct ModelThread {
  std::map<std::string, Known> variables;
  /// After each assignment: its line, and the variables in scope.
  std::vector<std::pair<unsigned, Variables>> steps;
};

using Threads = std::vector<ModelThread*>;
using Statement = std::function<void(const Threads&)>;
using Names = std::vector<std::string>;

class KernelWriter {
 public:
  explicit KernelWriter(unsigned seed) : random_(seed) {
    write(
        "__device__ __forceinline__ unsigned inlined(unsigned a, unsigned b) { return 3 * a + b; "
        "}");
    write("__device__ __noinline__ unsigned called(unsigned a, unsigned b) { return 3 * a + b; }");
  }

  std::vector<ModelThread> add_kernel(unsigned number) {
    write("__global__ void k" + std::to_string(number) + "(const unsigned* in, unsigned* out) {");
    write("__shared__ unsigned s[64];");
    write("unsigned t = threadIdx.x;");
    std::vector<ModelThread> block(kThreads);
    Threads all;
    for (unsigned t = 0; t < kThreads; ++t) {
      block[t].variables["t"] = {t};
      all.push_back(&block[t]);
    }
    Names names = {"t"};
    for (int left = 14; left > 0; --left) statement(names, 0)(all);
    std::string total = "0";
    for (const std::string& name : names) total += " + " + name;
    write("out[t] = " + total + ";");
    write("}");
    return block;
  }

  std::string program() {
    write("int main() { unsigned host[256], *in, *out;");
    write("for (unsigned i = 0; i < 256; ++i) host[i] = i * 2654435761U;");
    write("cudaMalloc(&in, sizeof host); cudaMalloc(&out, sizeof host);");
    write("cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);");
    for (unsigned k = 0; k < kKernels; ++k) {
      write("k" + std::to_string(k) + "<<<1, 64>>>(in, out);");
    }
    write("cudaDeviceSynchronize(); }");
    return text_;
  }

  bool is_assignment(unsigned line) const { return assignments_.contains(line); }

 private:
  struct Expression {
    std::string code;
    std::function<Known(const Threads&, const ModelThread&)> value;
  };

  unsigned write(const std::string& line) {
    text_ += line + "\n";
    return ++lines_;
  }
  unsigned below(std::size_t count) { return random_() % count; }
  const std::string& any_of(const Names& names) { return names[below(names.size())]; }

  Expression expression(const Names& names, bool is_converged) {
    const std::string a = any_of(names), b = any_of(names);
    const unsigned n = below(31) + 1;
    const std::string number = std::to_string(n);
    switch (below(is_converged ? 7 : 5)) {
      case 0:
        return {a + " + " + b + " + " + number, [=](auto&, auto& own) {
                  return sum(sum(own.variables.at(a), own.variables.at(b)), {n});
                }};
      case 1:
        return {(n % 2 == 0 ? "inlined(" : "called(") + a + ", " + b + ")", [=](auto&, auto& own) {
                  const Known& first = own.variables.at(a);
                  return sum({3 * first.value, first.sources}, own.variables.at(b));
                }};
      case 2:
        return {number, [=](auto&, auto&) { return Known{n}; }};
      case 5:
        return {"__shfl_xor_sync(~0U, " + a + ", " + number + ")", [=](auto& all, auto& own) {
                  return all[own.variables.at("t").value ^ n]->variables.at(a);
                }};
      case 6:
        write("__syncthreads();");
        write("s[t] = " + a + ";");
        write("__syncthreads();");
        return {"s[(t + " + number + ") % 64]", [=](auto& all, auto& own) {
                  return all[(own.variables.at("t").value + n) % kThreads]->variables.at(a);
                }};
      default:
        return {"in[(" + a + " + " + number + ") % 256]", [=](auto&, auto& own) {
                  const unsigned index = (own.variables.at(a).value + n) % kInputs;
                  return Known{input(index), {index}};
                }};
    }
  }

  Statement assignment(Names& names, int depth) {
    const Expression right = expression(names, depth == 0);
    std::string name = any_of(names);
    const bool declares = name[0] != 'v' || below(3) == 0;
    if (declares) name = names.emplace_back("v" + std::to_string(lines_));
    // Even -G makes no code for a value that nothing uses.
    const unsigned line = write((declares ? "unsigned " : "") + name + " = " + right.code +
                                R"(; asm volatile("" :: "r"()" + name + "));");
    assignments_.insert(line);
    return [=](const Threads& threads) {
      std::vector<Known> values;
      for (const ModelThread* thread : threads) values.push_back(right.value(threads, *thread));
      for (std::size_t nth = 0; nth < threads.size(); ++nth) {
        threads[nth]->variables[name] = values[nth];
        Variables now;
        for (const auto& [each, held] : threads[nth]->variables) {
          now[each] = std::to_string(held.value);
        }
        threads[nth]->steps.emplace_back(line, now);
      }
    };
  }

  Statement scope(Names names, int depth) {
    const Names outer = names;
    std::vector<Statement> body;
    for (unsigned left = below(3) + 1; left > 0; --left) body.push_back(statement(names, depth));
    return [=](const Threads& threads) {
      for (const Statement& each : body) each(threads);
      for (ModelThread* thread : threads) {
        for (std::size_t nth = outer.size(); nth < names.size(); ++nth) {
          thread->variables.erase(names[nth]);
        }
      }
    };
  }

  static Threads those(Threads threads, const std::function<bool(ModelThread&)>& stays) {
    std::erase_if(threads, [&](ModelThread* thread) { return !stays(*thread); });
    return threads;
  }

  Statement branch(const Names& names, int depth) {
    const std::string name = any_of(names);
    write("if (" + name + " % 3 == 0) {");
    const Statement then = scope(names, depth + 1);
    write("} else {");
    const Statement otherwise = scope(names, depth + 1);
    write("}");
    return [=](const Threads& threads) {
      const auto holds = [&](ModelThread& thread) {
        return thread.variables.at(name).value % 3 == 0;
      };
      const Threads first = those(threads, holds), second = those(threads, std::not_fn(holds));
      then(first);
      otherwise(second);
    };
  }

  Statement loop(Names names, int depth) {
    const std::string i = names.emplace_back("i" + std::to_string(lines_));
    write("for (unsigned " + i + " = 0; " + i + " < t % 4; ++" + i + ") {");
    const Statement body = scope(names, depth + 1);
    write("}");
    return [=](const Threads& threads) {
      for (unsigned trip = 0; trip < 3; ++trip) {
        for (ModelThread* thread : threads) thread->variables[i] = {trip};
        body(those(threads,
                   [&](ModelThread& thread) { return trip < thread.variables.at("t").value % 4; }));
      }
      for (ModelThread* thread : threads) thread->variables.erase(i);
    };
  }

  Statement statement(Names& names, int depth) {
    const unsigned kind = below(depth < 2 ? 7 : 5);
    return kind < 5    ? assignment(names, depth)
           : kind == 5 ? branch(names, depth)
                       : loop(names, depth);
  }

  std::mt19937 random_;
  std::string text_;
  unsigned lines_ = 0;
  std::set<unsigned> assignments_;
};

TEST(RandomKernels, HaveTheVariablesAndSourcesThatAreWorkedOutForThem) {
  KernelWriter writer(1 + GTEST_FLAG_GET(random_seed));
  std::vector<std::vector<ModelThread>> blocks;
  for (unsigned k = 0; k < kKernels; ++k) blocks.push_back(writer.add_kernel(k));
  const ScratchFolder folder;
  const player::Input input =
      player::open_input(disk(), folder.write("random.cu", writer.program()));
  const player::RunSettings settings{.device = player::DeviceChoice::kEmulator};
  trace::Trace trace = app::obtain_trace(input, settings);

  for (trace::LaunchId launch = 0; launch < kKernels; ++launch) {
    const analysis::Question question{.launch = launch, .block = 0};
    app::fetch_answer(trace, app::make_request(input, settings), question, {});
    const trace::Flow& flow = *analysis::look_up(trace, question).flow;
    for (unsigned t = 0; t < kThreads; ++t) {
      SCOPED_TRACE("thread " + std::to_string(t) + " of k" + std::to_string(launch));
      const ModelThread& model = blocks[launch][t];
      analysis::ThreadReplay replay(trace, flow, 0, t);
      std::vector<std::pair<unsigned, Variables>> steps;
      const std::vector<analysis::ThreadStep> all = replay.steps();
      for (std::size_t nth = 0; nth < all.size(); ++nth) {
        // A line with a call may be visited before the call, as well as after it.
        std::size_t back = nth + 1;
        while (back < all.size() && all[back].line.number() <= 2) ++back;
        const bool calls = back > nth + 1 && all.at(back).line == all[nth].line;
        if (calls || !writer.is_assignment(all[nth].line.number())) continue;
        Variables& now = steps.emplace_back(all[nth].line.number(), Variables()).second;
        for (const analysis::VariableValue& each : replay.variables_after(all[nth].marks)) {
          if (each.name != "in" && each.name != "out") now[each.name] = each.value;
        }
      }
      for (std::size_t nth = 0; nth < std::min(steps.size(), model.steps.size()); ++nth) {
        ASSERT_EQ(steps[nth], model.steps[nth]) << trace.source.text_of(model.steps[nth].first);
      }
      ASSERT_EQ(steps.size(), model.steps.size());

      Known result;
      for (const auto& [name, known] : model.variables) result = sum(result, known);
      const trace::NodeId write = analysis::last_write(
          flow, *analysis::cell_in_launch(trace, launch, "out[" + std::to_string(t) + "]"));
      ASSERT_EQ(flow.value_of(write)->bits, result.value);
      std::set<unsigned> sources;
      for (const trace::NodeId id : analysis::sources_of(flow, write)) {
        sources.insert(flow.value_of(id)->address.offset() / 4);
      }
      ASSERT_EQ(sources, result.sources);
    }
  }
}

}  // namespace
}  // namespace warpwatch::testing
