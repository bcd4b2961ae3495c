#include "source/encodings.hpp"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include "base/error.hpp"

namespace warpwatch::source {

std::string likeliest_encoding(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr) throw Error("it is not a text file");
  return ucsdet_getName(match, &status);
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<int>(bytes.size()), encoding.c_str())
      .toUTF8String(text);
  return text;
}

}  // namespace warpwatch::source
