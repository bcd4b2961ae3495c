#include "capture/build/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace warpwatch::capture {

bool is_kept_option(std::string_view option) {
  // How they start.
  // clang-format off
  constexpr auto kOfNvcc = std::to_array<std::string_view>({
      "std=", "rdc=", "default-stream=", "ftz=", "prec-div=", "prec-sqrt=", "fmad=",
      "use_fast_math", "extended-lambda", "expt-extended-lambda", "expt-relaxed-constexpr"});
  constexpr auto kOfHost = std::to_array<std::string_view>({
      "std=", "O", "fopenmp", "pthread", "fpermissive", "fcommon", "ffast-math", "fwrapv",
      "fno-strict-aliasing", "fsigned-char", "funsigned-char", "march=", "mavx", "msse", "mfma",
      "mf16c", "mbmi", "mpopcnt"});
  // clang-format on
  constexpr std::string_view kToHost = "-Xcompiler=";
  const bool is_the_hosts = option.starts_with(kToHost);
  if (is_the_hosts) option.remove_prefix(kToHost.size());
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_=+.").find(letter) != std::string_view::npos;
  };
  if (!option.starts_with('-') || !std::ranges::all_of(option, is_plain)) return false;
  option.remove_prefix(option.starts_with("--") ? 2 : 1);
  const auto starts = [&](std::string_view start) { return option.starts_with(start); };
  return is_the_hosts ? std::ranges::any_of(kOfHost, starts) : std::ranges::any_of(kOfNvcc, starts);
}

}  // namespace warpwatch::capture
