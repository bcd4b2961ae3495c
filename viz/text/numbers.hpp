// Numbers, times and amounts as a picture or a report writes them.
#pragma once

#include <string>
#include <string_view>

#include "trace/trace.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::viz {

/// "12,345" or "1.50".
std::string decimal(double value, int decimals = 0);
/// At most six characters: "98,765", "543k" or "1.2M".
std::string brief(double value);
/// To three digits: "268M".
std::string count_text(double count);
/// The same with a unit: "1.07 GB".
std::string amount_text(double amount, std::string_view unit = "B");
/// "1.5", "2" or "512".
std::string ratio_text(double ratio);

struct TimeUnit {
  double nanoseconds = 1;
  std::string name;
};
/// The unit in which a duration has one to three digits.
TimeUnit time_unit(const Catalog& words, double nanoseconds);
/// "6.80 ms".
std::string duration_text(const Catalog& words, double nanoseconds);

/// "256" or "16×16".
std::string shape_text(trace::Dim3 shape);

}  // namespace warpwatch::viz
