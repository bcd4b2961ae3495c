#include "capture/build/libraries.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

/// The first that fits is meant.
constexpr auto kCudaLibraries = std::to_array<CudaLibrary>({
    {"cublasLt", "cublasLt", "cublasLt", "libcublas-dev"},
    {"cublas", "cublas", "cublas", "libcublas-dev"},
    {"curand", "curand", "curand", "libcurand-dev"},
    {"cufft", "cufft", "cufft", "libcufft-dev"},
    {"cusparse", "cusparse", "cusparse", "libcusparse-dev"},
    {"cusolver", "cusolver", "cusolver", "libcusolver-dev"},
    {"nvrtc", "nvrtc", "nvrtc", "cuda-nvrtc-dev"},
    {"nvjpeg", "nvjpeg", "nvjpeg", "libnvjpeg-dev"},
    {"cudnn", "cudnn", "cudnn", "libcudnn-dev"},
    {"nccl", "nccl", "nccl", "nccl"},
    {"nvtx3", "nvtx3/", "", "cuda-nvtx-dev"},
    {"cuda", "", "cu", ""},
});

const CudaLibrary* find_library(std::string_view name, std::string_view CudaLibrary::* start) {
  const auto* found = std::ranges::find_if(kCudaLibraries, [&](const CudaLibrary& library) {
    return !(library.*start).empty() && name.starts_with(library.*start);
  });
  return found == kCudaLibraries.end() ? nullptr : found;
}

std::vector<fs::path> folders_in_packages(const Toolkit& toolkit, const char* kind) {
  std::vector<fs::path> folders;
  std::error_code none;
  for (const fs::path& package : fs::directory_iterator(toolkit.packages_folder(), none)) {
    if (!fs::exists(package / ".complete")) continue;
    for (const fs::path& folder : {package / "targets/x86_64-linux" / kind, package / kind}) {
      if (fs::is_directory(folder)) folders.push_back(folder);
    }
  }
  std::ranges::sort(folders);
  return folders;
}

}  // namespace

const CudaLibrary* library_of_header(std::string_view header) {
  return find_library(header, &CudaLibrary::header);
}

const CudaLibrary* library_of_function(std::string_view symbol) {
  const CudaLibrary* library = find_library(symbol, &CudaLibrary::function);
  // As in `cublasCreate` and `cuInit`, but not `cudaMalloc` or `cuserid`.
  const bool goes_on =
      library && symbol.size() > library->function.size() &&
      std::isupper(static_cast<unsigned char>(symbol[library->function.size()])) != 0;
  return goes_on ? library : nullptr;
}

std::vector<std::string_view> cuda_library_names() {
  std::vector<std::string_view> names = {"nvToolsExt"};
  for (const CudaLibrary& library : kCudaLibraries) names.push_back(library.name);
  return names;
}

bool is_linked_by_need(std::string_view name) {
  if (name.ends_with("_static")) name.remove_suffix(std::string_view("_static").size());
  return std::ranges::count(cuda_library_names(), name) > 0 ||
         std::ranges::count(std::array{"cudart", "cudadevrt", "culibos"}, name) > 0;
}

std::vector<fs::path> package_include_folders(const Toolkit& toolkit) {
  return folders_in_packages(toolkit, "include");
}

std::vector<fs::path> package_library_folders(const Toolkit& toolkit) {
  return folders_in_packages(toolkit, "lib");
}

std::optional<fs::path> find_in(const std::vector<fs::path>& folders,
                                const std::vector<std::string>& names) {
  std::error_code absent;
  for (const fs::path& folder : folders) {
    for (const std::string& name : names) {
      if (fs::exists(folder / name, absent)) return folder / name;
    }
  }
  return {};
}

const std::vector<fs::path>& system_library_folders() {
  static const std::vector<fs::path> folders = {"/usr/local/lib", "/usr/lib/x86_64-linux-gnu",
                                                "/usr/lib64", "/usr/lib"};
  return folders;
}

}  // namespace warpwatch::capture
