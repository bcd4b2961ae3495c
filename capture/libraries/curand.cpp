// The entry points of cuRAND that touch the device. The emulator gives a program one of cuRAND's
// own host generators, which make the same numbers, so all its other functions serve as they are.
#include <memory>
#include <type_traits>

#include "capture/libraries/device.hpp"
#include "capture/libraries/handle_table.hpp"

namespace warpwatch::libraries {
namespace {

constexpr int kLaunchFailure = 201;

/// Of a generator for the device.
struct Generator {
  cudaStream_t stream = nullptr;
};
using Generators = HandleTable<Generator>;

std::string random_error_name(int status) {
  switch (status) {
    case 0:
      return "";
    case 101:
      return "CURAND_STATUS_NOT_INITIALIZED";
    case 103:
      return "CURAND_STATUS_TYPE_ERROR";
    case 104:
      return "CURAND_STATUS_OUT_OF_RANGE";
    case 105:
      return "CURAND_STATUS_LENGTH_NOT_MULTIPLE";
    default:
      return "status " + std::to_string(status);
  }
}

template <typename... Arguments>
int call_real(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(real_function(name))(arguments...);
}

/// A call that queues nothing.
int serve_setting(const char* name, trace::CallKind kind, const std::function<int()>& call) {
  int status = 0;
  serve_call(name, kind, [&] { return random_error_name(status = call()); });
  return status;
}

template <typename T, typename... Shape>
int generate(const char* name, void* handle, T* output, std::size_t count, Shape... shape) {
  const Generator* const generator = Generators::find(handle);
  if (!generator) return call_real(name, handle, output, count, shape...);
  // They are drawn now, in the order of the calls, and stored when the stream comes to it.
  const auto drawn =
      std::make_shared<std::vector<std::uint8_t>>(is_emulated() ? count * sizeof(T) : 0);
  const LibraryWork work{
      .buffers = {{.argument = "outputPtr",
                   .start = reinterpret_cast<std::uint64_t>(output),
                   .is_written = true,
                   .width = count * sizeof(T)}},
      .compute = [drawn](Contents& contents) { contents[0] = std::move(*drawn); }};
  int status = 0;
  const bool is_taken = serve_work(name, generator->stream, work, [&] {
    T* const to = is_emulated() ? reinterpret_cast<T*>(drawn->data()) : output;
    return random_error_name(status = call_real(name, handle, to, count, shape...));
  });
  return is_taken ? status : kLaunchFailure;
}

}  // namespace

WARPWATCH_LIBRARY_ENTRY int curandCreateGenerator(void** handle, int type) {
  if (!is_from_program(__builtin_return_address(0))) return call_real(__func__, handle, type);
  const int status = serve_setting(__func__, trace::CallKind::kOther, [&] {
    return call_real(is_emulated() ? "curandCreateGeneratorHost" : "curandCreateGenerator", handle,
                     type);
  });
  if (status == 0) Generators::add(*handle);
  return status;
}

WARPWATCH_LIBRARY_ENTRY int curandDestroyGenerator(void* handle) {
  const auto destroy = [&] { return call_real("curandDestroyGenerator", handle); };
  if (!Generators::find(handle)) return destroy();
  Generators::remove(handle);
  // Freeing its state waits for the device.
  return serve_setting(__func__, trace::CallKind::kSyncDevice, destroy);
}

WARPWATCH_LIBRARY_ENTRY int curandSetStream(void* handle, cudaStream_t stream) {
  Generator* const generator = Generators::find(handle);
  if (generator) generator->stream = stream;
  return generator && is_emulated() ? 0 : call_real(__func__, handle, stream);
}

WARPWATCH_LIBRARY_ENTRY int curandGenerateSeeds(void* handle) {
  return serve_setting(__func__, trace::CallKind::kOther,
                       [&] { return call_real("curandGenerateSeeds", handle); });
}

WARPWATCH_LIBRARY_ENTRY int curandCreatePoissonDistribution(double lambda, void** distribution) {
  if (!is_emulated()) return call_real(__func__, lambda, distribution);
  journal().refuse("cannot emulate 'curandCreatePoissonDistribution'; run it with --device gpu");
}

WARPWATCH_LIBRARY_ENTRY int curandGeneratePoisson(void* handle, unsigned* output, std::size_t count,
                                                  double lambda) {
  return generate(__func__, handle, output, count, lambda);
}

#define WARPWATCH_GENERATE(name, T)                                            \
  WARPWATCH_LIBRARY_ENTRY int name(void* handle, std::add_pointer_t<T> output, \
                                   std::size_t count) {                        \
    return generate(#name, handle, output, count);                             \
  }
#define WARPWATCH_GENERATE_NORMAL(name, T)                                                        \
  WARPWATCH_LIBRARY_ENTRY int name(void* handle, std::add_pointer_t<T> output, std::size_t count, \
                                   T mean, T deviation) {                                         \
    return generate(#name, handle, output, count, mean, deviation);                               \
  }

WARPWATCH_GENERATE(curandGenerate, std::uint32_t)
WARPWATCH_GENERATE(curandGenerateLongLong, std::uint64_t)
WARPWATCH_GENERATE(curandGenerateUniform, float)
WARPWATCH_GENERATE(curandGenerateUniformDouble, double)
WARPWATCH_GENERATE_NORMAL(curandGenerateNormal, float)
WARPWATCH_GENERATE_NORMAL(curandGenerateNormalDouble, double)
WARPWATCH_GENERATE_NORMAL(curandGenerateLogNormal, float)
WARPWATCH_GENERATE_NORMAL(curandGenerateLogNormalDouble, double)

}  // namespace warpwatch::libraries
