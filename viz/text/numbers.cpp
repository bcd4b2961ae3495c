#include "viz/text/numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace warpwatch::viz {
namespace {

std::string three_digits(double value) {
  return decimal(value, value >= 100 || value == std::floor(value) ? 0 : value >= 10 ? 1 : 2);
}

std::string with_prefix(double value, const char* gap) {
  constexpr std::array kPrefixes = {"", "k", "M", "G", "T", "P"};
  std::size_t power = 0;
  for (; value >= 999.5 && power + 1 < kPrefixes.size(); ++power) value /= 1000;
  return three_digits(power == 0 ? std::round(value) : value) + gap + kPrefixes[power];
}

}  // namespace

std::string decimal(double value, int decimals) {
  std::array<char, 64> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f", decimals, value);
  std::string text = digits.data();
  const int first_digit = text.starts_with('-') ? 1 : 0;
  for (int at = static_cast<int>(std::min(text.find('.'), text.size())) - 3; at > first_digit;
       at -= 3) {
    text.insert(at, ",");
  }
  return text;
}

std::string brief(double value) {
  if (value < 1e5) return decimal(value);
  return value < 1e6 ? decimal(value / 1e3) + "k" : decimal(value / 1e6, 1) + "M";
}

TimeUnit time_unit(const Catalog& words, double nanoseconds) {
  if (nanoseconds >= 1e9) return {1e9, words("view.unit.s")};
  if (nanoseconds >= 1e6) return {1e6, words("view.unit.ms")};
  if (nanoseconds >= 1e3) return {1e3, words("view.unit.us")};
  return {1, words("view.unit.ns")};
}

std::string duration_text(const Catalog& words, double nanoseconds) {
  const TimeUnit unit = time_unit(words, nanoseconds);
  const double value = nanoseconds / unit.nanoseconds;
  const int decimals = value >= 100 || unit.nanoseconds == 1 ? 0 : value >= 10 ? 1 : 2;
  return decimal(value, decimals) + " " + unit.name;
}

std::string shape_text(trace::Dim3 shape) {
  std::string text = std::to_string(shape.x);
  if (shape.y > 1 || shape.z > 1) text += "×" + std::to_string(shape.y);
  if (shape.z > 1) text += "×" + std::to_string(shape.z);
  return text;
}

std::string count_text(double count) { return with_prefix(count, ""); }

std::string amount_text(double amount, std::string_view unit) {
  return with_prefix(amount, " ").append(unit);
}

std::string ratio_text(double ratio) {
  const double tenths = std::round(10 * ratio) / 10;
  return decimal(ratio, ratio >= 10 || tenths == std::floor(tenths) ? 0 : 1);
}

}  // namespace warpwatch::viz
