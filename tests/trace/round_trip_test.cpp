// Every field of a trace survives the file. The fields are filled by their types, not by a list,
// so one that is added to a struct and forgotten in trace/codec.cpp fails here.
#include <gtest/gtest.h>

#include <type_traits>

#include "trace/codec.hpp"

namespace warpwatch::trace {
namespace {

template <typename T>
T filled(std::uint32_t& counter);

/// Stands for the next field of a struct, whatever its type.
struct AnyField {
  template <typename T>
  operator T() const {
    return filled<T>(counter);
  }

  std::uint32_t& counter;
};

/// Adds initialisers for as long as the struct takes another.
template <typename T>
T filled_struct(AnyField field, auto... fields) {
  if constexpr (requires { T{field, fields...}; }) {
    return filled_struct<T>(field, field, fields...);
  } else {
    return T{fields...};
  }
}

/// Numbers differ from each other and from every default. Truth values follow the counter's first
/// value, so two passes give each the opposite of its default once.
template <typename T>
T filled(std::uint32_t& counter) {
  counter += 2;
  if constexpr (std::is_same_v<T, bool>) {
    return counter % 2 == 0;
  } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
    return static_cast<T>(sizeof(T) == 1 ? 100 + counter % 100 : counter);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "text " + std::to_string(counter);
  } else if constexpr (std::is_same_v<T, Line> || std::is_same_v<T, Address>) {
    return T(3, counter);
  } else if constexpr (std::is_same_v<T, std::vector<std::shared_ptr<const Flow>>>) {
    // They have a chunk of their own, and tests of their own.
    return {};
  } else if constexpr (requires { typename T::mapped_type; }) {
    return {{filled<typename T::key_type>(counter), filled<typename T::mapped_type>(counter)}};
  } else if constexpr (requires { typename T::value_type; }) {
    T items{};
    if constexpr (requires { items.resize(2); }) items.resize(2);
    for (auto& item : items) item = filled<typename T::value_type>(counter);
    return items;
  } else {
    return filled_struct<T>({counter});
  }
}

TEST(TraceCodec, KeepsEveryField) {
  for (std::uint32_t counter : {100, 101}) {
    const auto trace = filled<Trace>(counter);
    ASSERT_EQ(trace.source.files.size(), 2U);
    ASSERT_NE(trace.launches.back().device, 0U) << "the last field of a struct is filled too";

    auto read = decode<Trace>(encode(trace));
    for (const BlockLog& block : trace.blocks) {
      ByteWriter writer;
      put_block(writer, block);
      ByteReader reader(writer.bytes());
      read.blocks.push_back(get_block(reader));
    }
    EXPECT_TRUE(read == trace);
  }
}

}  // namespace
}  // namespace warpwatch::trace
