#include "source/old_apis.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "source/code.hpp"

namespace warpwatch::source {
namespace {

using Position = Code::Position;
using Table = std::map<std::string_view, std::string>;

const Table kRenamed = {{"cudaThreadSynchronize", "cudaDeviceSynchronize"},
                        {"cudaThreadExit", "cudaDeviceReset"},
                        {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
                        {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
                        {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
                        {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"}};

const Table kProperties = {
    {"deviceOverlap", "cudaDevAttrGpuOverlap"},
    {"clockRate", "cudaDevAttrClockRate"},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate"},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"},
    {"computeMode", "cudaDevAttrComputeMode"},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
    {"maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"}};

/// The overloads that took a device's number where CUDA 13 takes a cudaMemLocation.
const Table kLocated = {
    {"cudaMemPrefetchAsync",
     "(const void* p, size_t bytes, int device, cudaStream_t stream = 0) {\n"
     "  return cudaMemPrefetchAsync(p, bytes, WARPWATCH_LOCATION(device), 0, stream);\n}\n"},
    {"cudaMemAdvise",
     "(const void* p, size_t bytes, cudaMemoryAdvise advice, int device) {\n"
     "  return cudaMemAdvise(p, bytes, advice, WARPWATCH_LOCATION(device));\n}\n"}};

const Table kGone = {{"cudaBindTexture", "cudaCreateTextureObject"},
                     {"cudaBindTexture2D", "cudaCreateTextureObject"},
                     {"cudaBindTextureToArray", "cudaCreateTextureObject"},
                     {"cudaUnbindTexture", "cudaDestroyTextureObject"},
                     {"cudaBindSurfaceToArray", "cudaCreateSurfaceObject"},
                     {"cudaConfigureCall", "kernel<<<grid, block>>>(...) or cudaLaunchKernel"},
                     {"cudaSetupArgument", "kernel<<<grid, block>>>(...) or cudaLaunchKernel"},
                     {"cudaLaunchCooperativeKernelMultiDevice", "cudaLaunchCooperativeKernel"},
                     {"CUDA_SAFE_CALL", "a check of the call's cudaError_t, as cutil.h is gone"},
                     {"cutilSafeCall", "a check of the call's cudaError_t, as cutil.h is gone"}};

/// What a snippet uses without its #include.
const Table kHeaders = {{"printf", "stdio.h"},
                        {"assert", "assert.h"},
                        {"FLT_MAX", "float.h"},
                        {"FLT_MIN", "float.h"},
                        {"DBL_MAX", "float.h"},
                        {"uint8_t", "stdint.h"},
                        {"uint16_t", "stdint.h"},
                        {"uint32_t", "stdint.h"},
                        {"uint64_t", "stdint.h"},
                        {"half", "cuda_fp16.h"},
                        {"half2", "cuda_fp16.h"},
                        {"__nv_bfloat16", "cuda_bf16.h"},
                        {"cooperative_groups", "cooperative_groups.h"},
                        {"__half", "cuda_fp16.h"},
                        {"__half2", "cuda_fp16.h"}};

/// The old warp functions acted on whichever lanes were active. A shuffle's stand-in is a template
/// so that it gives way to the overloads for `double` that old code often brings.
std::string warp_stand_in(const std::string& name) {
  if (!name.starts_with("__shfl")) {
    return "#define " + name + "(vote) " + name + "_sync(__activemask(), vote)\n";
  }
  return "template <typename T> __device__ __forceinline__ T " + name +
         "(T value, int lane, int width = 32) {\n  return " + name +
         "_sync(__activemask(), value, lane, width);\n}\n";
}

std::string located_stand_in(const std::string& name) {
  return "#if CUDART_VERSION >= 13000\n"
         "#define WARPWATCH_LOCATION(device) (device == cudaCpuDeviceId ? "
         "cudaMemLocation{cudaMemLocationTypeHost} : "
         "cudaMemLocation{cudaMemLocationTypeDevice, device})\n"
         "inline cudaError_t " +
         name + kLocated.at(name) + "#endif\n";
}

class Finder {
 public:
  explicit Finder(std::string_view text)
      : code_(text),
        first_include_(code_.find({"#", "include"}).value_or(code_.size())),
        knows_locations_(text.find("cudaMemLocation") != std::string_view::npos),
        has_properties_(text.find("cudaDeviceProp") != std::string_view::npos) {}

  std::vector<OldApi> find() const {
    std::vector<OldApi> used;
    // A name that the source defines as a macro is its own affair.
    std::set<std::string_view> settled;
    for (Position at = 0; at < code_.size(); ++at) {
      if (code_.is(at - 1, "define")) settled.insert(code_[at].text);
      if (!code_.is_word(at) || settled.contains(code_[at].text)) continue;
      if (std::optional<OldApi> api = use_at(at)) {
        api->line = code_[at].line;
        used.push_back(std::move(*api));
        settled.insert(code_[at].text);
      }
    }
    return used;
  }

 private:
  std::optional<OldApi> use_at(Position at) const {
    const std::string name(code_[at].text);
    const auto runs_as = [&](const std::string& equivalent, std::string stand_in) {
      return OldApi{.message = name + " is gone from CUDA 13; it runs here as " + equivalent,
                    .stand_in = std::move(stand_in)};
    };
    if (kRenamed.contains(name)) {
      return runs_as(kRenamed.at(name), "#define " + name + " " + kRenamed.at(name) + "\n");
    }
    if (code_.is(at + 1, "(") && code_.is_any(at, {"__shfl", "__shfl_up", "__shfl_down",
                                                   "__shfl_xor", "__ballot", "__any", "__all"})) {
      return runs_as(name + "_sync(__activemask(), ...)", warp_stand_in(name));
    }
    if (has_properties_ && kProperties.contains(name) && code_.is_any(at - 1, {".", ">"})) {
      OldApi api = runs_as("cudaDeviceGetAttribute with " + kProperties.at(name), name);
      api.is_property = true;
      return api;
    }
    if (kLocated.contains(name) && !knows_locations_) {
      return OldApi{.message = name + " takes a cudaMemLocation in CUDA 13; it gets one here",
                    .stand_in = located_stand_in(name)};
    }
    const bool is_variable = code_.is(at + 1, "=") || (name == "half" && !code_.is(at + 1, "*"));
    if (kHeaders.contains(name) && at < first_include_ && !is_variable) {
      return OldApi{.message = name + " needs <" + kHeaders.at(name) + ">; it is included here",
                    .stand_in = "#include <" + kHeaders.at(name) + ">\n"};
    }
    if (kGone.contains(name)) {
      return OldApi{.message = name + " is gone from CUDA 13; use " + kGone.at(name)};
    }
    if (code_.is_any(at, {"texture", "surface"}) && code_.is(at + 1, "<")) {
      return OldApi{.message = name + " references are gone from CUDA 13; use " +
                               (name == "texture" ? "a cudaTextureObject_t from "
                                                    "cudaCreateTextureObject"
                                                  : "a cudaSurfaceObject_t from "
                                                    "cudaCreateSurfaceObject")};
    }
    return std::nullopt;
  }

  Code code_;
  Position first_include_;
  bool knows_locations_, has_properties_;
};

/// A cudaDeviceProp that has these fields again.
std::string properties_stand_in(const std::set<std::string>& fields) {
  std::string members, queries;
  for (const std::string& field : fields) {
    members += "  int " + field + ";\n";
    queries += "  if (!error) error = cudaDeviceGetAttribute(&p->" + field + ", " +
               kProperties.at(field) + ", device);\n";
  }
  return "struct cudaDevicePropOld : cudaDeviceProp {\n" + members +
         "};\ninline cudaError_t cudaGetDeviceProperties(cudaDevicePropOld* p, int device) {\n"
         "  cudaError_t error = cudaGetDeviceProperties((cudaDeviceProp*)p, device);\n" +
         queries + "  return error;\n}\n#define cudaDeviceProp cudaDevicePropOld\n";
}

}  // namespace

std::vector<OldApi> find_old_apis(std::string_view text) { return Finder(text).find(); }

std::string old_api_header(const std::vector<OldApi>& used) {
  std::set<std::string> stand_ins, fields;
  for (const OldApi& api : used) (api.is_property ? fields : stand_ins).insert(api.stand_in);
  std::string header;
  for (const std::string& stand_in : stand_ins) header += stand_in;
  return fields.empty() ? header : header + properties_stand_in(fields);
}

}  // namespace warpwatch::source
