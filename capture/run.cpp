#include "capture/run.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <future>
#include <tuple>

#include "base/files.hpp"
#include "capture/build/host_lines.hpp"
#include "capture/gpu/driver.hpp"
#include "capture/gpu/gpu_run.hpp"
#include "capture/journal/inquiry.hpp"
#include "capture/journal/reader.hpp"
#include "capture/library_kernels.hpp"
#include "capture/pace.hpp"
#include "capture/prepare.hpp"
#include "capture/process/child.hpp"
#include "capture/process/folders.hpp"
#include "capture/process/limits.hpp"
#include "trace/ptx_places.hpp"
#include "trace/validate.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

fs::path runtime_library(trace::DeviceKind device) {
  const bool is_gpu = device == trace::DeviceKind::kGpu;
  fs::path library = install_prefix() / "lib/warpwatch" /
                     (is_gpu ? "libwarpwatch_gpu_hooks.so" : "emulator/libcudart.so.13");
  if (fs::exists(library)) return library;
  throw Error(std::string("this build of Warpwatch cannot run programs on ") +
              (is_gpu ? "a GPU" : "the emulator") + ": it lacks " + library.string());
}

/// Reads "Cuda compilation tools, release 13.0, V13.0.88" from the head of the PTX.
std::string toolkit_version(std::string_view ptx) {
  const std::size_t start = ptx.find(", V");
  if (start == std::string_view::npos) return "nvcc";
  return "nvcc " + std::string(ptx.substr(start + 3, ptx.find('\n', start) - start - 3));
}

std::map<std::string, std::string> child_environment(const Toolkit& toolkit, const Program& program,
                                                     const fs::path& library, bool on_gpu,
                                                     const fs::path& run_folder) {
  // LD_PRELOAD cannot hold a path with a space, so it gets a bare name to search for.
  constexpr const char* kLink = "libwarpwatch_preload.so";
  fs::create_symlink(library, run_folder / kLink);
  // The hooks serve either version of CUDA, so they name none, and the emulator answers to both.
  const std::string version = ".so." + std::to_string(toolkit.major);
  const std::string also = on_gpu ? " libcupti" + version + " libcudart" + version : "";
  if (!on_gpu) fs::create_symlink(library, run_folder / "libcudart.so.12");
  std::string search = run_folder;
  for (const fs::path& folder : toolkit.library_folders) search += ":" + folder.string();
  for (const fs::path& folder : program.executable.library_folders) search += ":" + folder.string();
  if (const char* ours = std::getenv("LD_LIBRARY_PATH"); ours && *ours) {
    search += ":" + std::string(ours);
  }
  return {{kRunFolderVariable, run_folder},
          {"LD_PRELOAD", std::string(WARPWATCH_SANITIZER_RUNTIME " ") + kLink + also},
          {"LD_LIBRARY_PATH", search},
          // Loading a kernel at its first launch would wait for other streams.
          {"CUDA_MODULE_LOADING", "EAGER"}};
}

/// Builds for the GPU that this machine had last time, and again if it turns out to have another.
Prepared prepare_while_waking(const Toolkit& toolkit, const Request& request,
                              const Observer& observer,
                              const std::shared_future<trace::Device>& gpu) {
  const fs::path memo = cache_folder() / "gpu-architecture";
  std::uint32_t expected = 0;
  std::ifstream(memo) >> expected;
  try {
    if (expected != 0) {
      Prepared built = prepare(toolkit, request, observer, expected);
      if (expected == gpu.get().architecture) return built;
    }
  } catch (const Error&) {
    if (expected == gpu.get().architecture) throw;
  }
  Prepared built = prepare(toolkit, request, observer, gpu.get().architecture);
  std::ofstream(memo) << gpu.get().architecture;
  return built;
}

/// Up to the last one that the program used.
void add_other_gpus(trace::Trace& trace) {
  for (const trace::HostCall& call : trace.calls) {
    while (trace.devices.size() <= call.device) {
      trace.devices.push_back(gpu::find_gpu(trace.devices.size()));
    }
  }
}

struct Limit {
  trace::Ending ending;
  std::string reason;
};

std::optional<Limit> limit_passed(Usage usage, std::uint64_t most_memory,
                                  const JournalReader& journal) {
  using enum trace::Ending;
  if (usage.output_bytes > kMostOutput) {
    return Limit{kOutputLimit, "it printed more than " + in_mebibytes(kMostOutput)};
  }
  if (usage.memory_bytes > most_memory) {
    return Limit{kMemoryLimit, "it took more than " + in_mebibytes(most_memory) +
                                   " of memory; make it smaller, or raise WARPWATCH_MEMORY_MB"};
  }
  if (journal.bytes_read() > kLargestJournal) {
    return Limit{kTraceLimit, "its trace passed " + in_mebibytes(kLargestJournal) +
                                  "; try --blocks or --probes"};
  }
  return std::nullopt;
}

bool ran_out_of_disk(const trace::Outcome& outcome) {
  return outcome.ending == trace::Ending::kSignalled && outcome.exit_code == 128 + kNoRoomSignal;
}

void execute(const Request& request, const Program& program,
             std::map<std::string, std::string> environment, JournalReader& journal,
             trace::Trace& trace, const Observer& observer) {
  const std::uint64_t most_memory = memory_limit();
  std::optional<Limit> passed;
  using Clock = std::chrono::steady_clock;
  Pace pace;
  Clock::time_point end;

  ChildProcess child{.arguments = request.options.arguments,
                     .name = "./" + fs::path(request.source.name()).stem().string(),
                     .folder = request.folder,
                     .environment = std::move(environment),
                     .inherit_input = request.inherit_input,
                     .input = request.input,
                     .timeout = request.timeout,
                     .stop = observer.stop,
                     .on_output = observer.standard_output,
                     .on_error = observer.standard_error,
                     .on_tick =
                         [&](Usage usage) {
                           journal.catch_up();
                           // Told to end, even a stuck block does, which is no progress.
                           if (Clock::now() < end) {
                             observer.progress(pace.update(journal.progress()));
                           }
                           if (!passed) passed = limit_passed(usage, most_memory, journal);
                           return !passed;
                         },
                     .most_memory = most_memory};
  if (!request.inquiry.empty()) child.environment[kInquiryVariable] = request.inquiry;
  child.arguments.insert(child.arguments.begin(), program.executable.file);
  observer.progress({Phase::kRunning});
  const auto start = Clock::now();
  end = start + std::chrono::ceil<std::chrono::milliseconds>(request.timeout);
  ChildResult result = run_child(child);
  if (result.outcome.ending == trace::Ending::kTimedOut) {
    result.outcome.percent_of_last_launch = pace.percent_of_last_launch(end);
  }
  if (ran_out_of_disk(result.outcome)) {
    passed = {trace::Ending::kDiskFull,
              "no room is left for its trace; free some disk space, or set TMPDIR to another disk"};
  }
  if (passed) {
    const std::string message =
        request.source.name() + ": error: stopped, because " + passed->reason + "\n";
    result.outcome.ending = passed->ending;
    observer.standard_error(message);
    result.outcome.standard_error += message;
  }

  observer.progress({Phase::kReading});
  journal.finish();
  result.outcome.device_fault = trace.outcome.device_fault;
  trace.outcome = std::move(result.outcome);
  trace.left_out.output_bytes = result.bytes_left_out;
}

}  // namespace

trace::Trace run_here(const Request& request, const Observer& observer) {
  const bool on_gpu = request.device == trace::DeviceKind::kGpu;
  const fs::path library = runtime_library(request.device);
  if (on_gpu && !gpu::has_driver()) gpu::find_gpu();
  const Toolkit toolkit = on_gpu ? gpu::toolkit_for_gpu() : find_toolkit();
  // The driver takes about as long to wake as nvcc takes to compile.
  const std::shared_future<trace::Device> gpu_device =
      std::async(on_gpu ? std::launch::async : std::launch::deferred, [major = toolkit.major] {
        trace::Device first = gpu::find_gpu();
        gpu::require_support(major, first);
        return first;
      });
  observer.progress({Phase::kCompiling});
  const auto device = [&] {
    return on_gpu ? gpu_device.get()
                  : trace::Device{.kind = request.device, .architecture = kEmulatedArchitecture};
  };
  const Prepared built = on_gpu ? prepare_while_waking(toolkit, request, observer, gpu_device)
                                : prepare(toolkit, request, observer, kEmulatedArchitecture);
  const Program& program = built.program;
  trace::Trace trace{.source = request.source,
                     .options = request.options,
                     .devices = {device()},
                     .toolkit = toolkit_version(program.ptx),
                     .modules = {{.ptx = trace::without_library_folders(program.ptx)}},
                     .places = built.places,
                     .sites = built.sites,
                     .kernels = built.kernels,
                     .regions = built.regions};

  const TemporaryFolder run_folder;
  if (built.probed) {
    trace.options.probes = gpu::probes_for(program, request.options.probes);
    gpu::prepare_run(*built.probed, run_folder.path());
  }
  HostLines lines(program.executable.file, CompiledFiles(program.objects));
  JournalReader journal(run_folder.path(), trace,
                        [&](const CallStack& stack) { return lines.line_of(stack); });
  execute(request, program, child_environment(toolkit, program, library, on_gpu, run_folder.path()),
          journal, trace, observer);
  if (on_gpu) {
    add_other_gpus(trace);
    gpu::finish_run(journal.probe_logs(), trace);
  }
  std::ranges::sort(trace.blocks, {}, [](const trace::BlockLog& block) {
    return std::tie(block.launch, block.block);
  });
  trace::validate(trace);
  place_library_kernels(trace);
  return trace;
}

}  // namespace warpwatch::capture
