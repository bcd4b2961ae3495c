#include "trace/codec.hpp"

#include <bit>
#include <functional>
#include <nlohmann/json.hpp>

#include "trace/migration.hpp"

namespace warpwatch {

using nlohmann::json;

// These lie in files exactly as in memory.
static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(trace::WarpEvent) == 40 && sizeof(trace::BlockSpan) == 24 &&
              sizeof(trace::Counted) == 24 && sizeof(trace::Address) == 8 && sizeof(Line) == 4);

namespace {

constexpr std::size_t kDeepestNesting = 16;

template <typename T>
struct IsFlatArray : std::false_type {};
template <>
struct IsFlatArray<std::vector<trace::BlockSpan>> : std::true_type {};
template <>
struct IsFlatArray<std::vector<trace::Counted>> : std::true_type {};
template <>
struct IsFlatArray<std::vector<std::uint8_t>> : std::true_type {};

template <typename T>
void put_field(json& object, const char* name, const T& value) {
  if constexpr (IsFlatArray<T>::value) {
    ByteWriter writer;
    writer.put_array(value);
    object[name] = json::binary({writer.bytes().begin(), writer.bytes().end()});
  } else {
    object[name] = value;
  }
}

template <typename T>
void get_field(const json& object, const char* name, T& value) {
  const auto field = object.find(name);
  if (field == object.end()) return;
  if constexpr (IsFlatArray<T>::value) {
    const auto& bytes = field->get_binary();
    ByteReader reader({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    value = reader.get_array<typename T::value_type>();
  } else {
    field->get_to(value);
  }
}

/// The CBOR parser recurses, into arrays, maps and the pieces of a string of open length, so a file
/// could overflow the stack. This walks the heads of the items (RFC 8949, section 3) without
/// recursion, and lets through only the forms that `encode` writes.
bool is_shallow_cbor(std::string_view bytes) {
  enum Major : std::uint8_t { kBytes = 2, kText, kArray, kMap, kTag, kSimple };
  constexpr int kFirstLongForm = 24, kLastLongForm = 27;
  std::vector<std::uint64_t> items_left = {1};
  while (!items_left.empty()) {
    if (items_left.back()-- == 0) {
      items_left.pop_back();
      continue;
    }
    if (bytes.empty()) return false;
    const int major = static_cast<std::uint8_t>(bytes[0]) >> 5, form = bytes[0] & 31;
    const std::size_t digits = form < kFirstLongForm ? 0 : 1U << (form - kFirstLongForm);
    if (form > kLastLongForm || digits >= bytes.size() || major == kTag ||
        (major == kSimple && digits > 0)) {
      return false;
    }
    std::uint64_t count = digits == 0 ? form : 0;
    for (const std::uint8_t digit : bytes.substr(1, digits)) count = count << 8 | digit;
    bytes.remove_prefix(1 + digits);
    if (major < kBytes || major > kMap) continue;
    if (count > bytes.size() || items_left.size() > kDeepestNesting) return false;
    if (major < kArray) {
      bytes.remove_prefix(count);
    } else {
      items_left.push_back(major == kMap ? 2 * count : count);
    }
  }
  return true;
}

}  // namespace

// A field's name is its name in the file: renaming one needs a migration.
#define WARPWATCH_PUT(field) put_field(object, #field, value.field);
#define WARPWATCH_GET(field) get_field(object, #field, value.field);
#define WARPWATCH_FIELDS(Type, ...)                                       \
  static void to_json(json& object, const Type& value) {                  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPWATCH_PUT, __VA_ARGS__)) \
  }                                                                       \
  static void from_json(const json& object, Type& value) {                \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPWATCH_GET, __VA_ARGS__)) \
  }

static void to_json(json& value, const Line& line) { value = std::bit_cast<std::uint32_t>(line); }
static void from_json(const json& value, Line& line) {
  line = std::bit_cast<Line>(value.get<std::uint32_t>());
}

WARPWATCH_FIELDS(SourceFile, path, text)
WARPWATCH_FIELDS(Switch, line, offset, length, on_device, on)
WARPWATCH_FIELDS(CompiledFile, path, language, include_folders, defines, options, is_in_library)
WARPWATCH_FIELDS(Build, files, libraries, library_folders, binaries, is_from_project)
WARPWATCH_FIELDS(Source, files, switches, knobs, include_folders, build)

namespace trace {

static void to_json(json& value, const Address& address) {
  value = std::bit_cast<std::uint64_t>(address);
}
static void from_json(const json& value, Address& address) {
  address = std::bit_cast<Address>(value.get<std::uint64_t>());
}

WARPWATCH_FIELDS(Dim3, x, y, z)
WARPWATCH_FIELDS(TimeSpan, start, end)
WARPWATCH_FIELDS(Member, name, offset, bytes, count, scalar)
WARPWATCH_FIELDS(ElementType, name, bytes, scalar, members)
WARPWATCH_FIELDS(Region, kind, space, name, element, shape, base, bytes, allocated_by, freed_by,
                 symbol, device, original, rank, is_cuda_array)
WARPWATCH_FIELDS(Place, line, inlined_at)
WARPWATCH_FIELDS(Matrix, role, m, n, k, bits)
WARPWATCH_FIELDS(Site, kind, line, inlined_at, module, ptx_line, width, scalar, order, scope,
                 atomic, shuffle, is_spun_on, lines, taken, not_taken, rejoin, in_library, barrier,
                 copy, groups_left, arrival, matrix, geometry, lookup)
WARPWATCH_FIELDS(Pointer, kind, address)
WARPWATCH_FIELDS(HostCall, kind, name, line, thread, time, error, async, stream, event, pointers,
                 bytes, direction, device, graph, after, ran_before)
WARPWATCH_FIELDS(NamedRange, name, line, thread, time)
WARPWATCH_FIELDS(Stream, created_by, non_blocking, priority, device, is_default, branch)
WARPWATCH_FIELDS(Operation, kind, call, stream, time, launch, source, destination, bytes, rows,
                 source_pitch, destination_pitch, pinned, device, argument)
WARPWATCH_FIELDS(Parameter, name, type, pointee)
WARPWATCH_FIELDS(Effects, reads, writes, orders)
WARPWATCH_FIELDS(Unlogged, kind, line, name, effects, ptx_line)
WARPWATCH_FIELDS(Kernel, name, mangled_name, line, parameters, registers, static_shared_bytes,
                 shared, module, unlogged, cluster, spill_bytes, uses_heap)
WARPWATCH_FIELDS(Argument, bytes, target)
WARPWATCH_FIELDS(ClockReading, line, before)
WARPWATCH_FIELDS(Texture, handle, created_by, destroyed_by, is_surface, start, pitch, size,
                 dimensions, channels, channel_bytes, scalar, address_modes, blends, normalised,
                 reads_fractions, device)
WARPWATCH_FIELDS(LaunchOrigin, parent, line, is_tail, after)
WARPWATCH_FIELDS(Launch, kernel, call, grid, block, dynamic_shared_bytes, cooperative, arguments,
                 spans, device, has_own_order, cluster, peers, origin, counts, unprobed_ns)
WARPWATCH_FIELDS(Module, file, ptx)
WARPWATCH_FIELDS(Options, probes, blocks, as_written, defines, arguments, seed, schedule,
                 architecture, gpus, runs_every_launch, doomed_launch, runs_named_blocks_only)
WARPWATCH_FIELDS(DeviceLimits, threads_per_block, block, grid, shared_bytes_per_block,
                 threads_per_sm, blocks_per_sm, registers_per_sm, shared_bytes_per_sm,
                 reserved_shared_bytes)
WARPWATCH_FIELDS(Device, kind, name, recorded, architecture, sm_count, clock_khz, copy_engines,
                 limits, host)
WARPWATCH_FIELDS(Outcome, ending, exit_code, standard_output, standard_error, device_fault,
                 percent_of_last_launch)
WARPWATCH_FIELDS(LeftOut, host_calls, output_bytes, stray_records)
WARPWATCH_FIELDS(Witness, action, line, blamed, launch, block, thread, lanes, event, call, address,
                 width, cell)
WARPWATCH_FIELDS(Mistake, kind, line, name, given, needed)
WARPWATCH_FIELDS(Finding, kind, cause, witnesses, count, actual, best, detail, as_written, mistake,
                 gain, gain_needs_full_grid)
WARPWATCH_FIELDS(LineCounters, line, shared_requests, shared_passes, global_requests,
                 global_sectors, branches, divergent_branches)
WARPWATCH_FIELDS(Gap, kind, line, name)
WARPWATCH_FIELDS(Tally, blocks, events_dropped, findings, lines, gaps, repeats, repeated_blocks)
WARPWATCH_FIELDS(Suspect, suspicion, launch, line, block, other_block, address)
WARPWATCH_FIELDS(Screening, launches, suspects)
WARPWATCH_FIELDS(Trace, source, options, devices, toolkit, modules, outcome, places, sites, kernels,
                 regions, streams, calls, operations, launches, left_out, checked, observed, reruns,
                 ranges, textures, clock_readings, screening)

template <typename T>
std::string encode(const T& value) {
  std::string bytes;
  json::to_cbor(json(value), bytes);
  return bytes;
}

template <typename T>
static T decode_after(std::string_view bytes, const std::function<void(json&)>& change) {
  json tables = is_shallow_cbor(bytes) ? json::from_cbor(bytes, true, false) : json();
  if (!tables.is_object()) throw Error("its tables cannot be parsed");
  try {
    change(tables);
    return tables.get<T>();
  } catch (const json::exception&) {
    throw Error("a field has the wrong type");
  }
}

template <typename T>
T decode(std::string_view bytes) {
  return decode_after<T>(bytes, [](json&) {});
}

Trace decode_tables(std::string_view bytes, std::uint32_t version) {
  Trace trace = decode_after<Trace>(bytes, [&](json& tables) { migrate(tables, version); });
  derive_missing(trace, version);
  return trace;
}

void put_block(ByteWriter& writer, const BlockLog& block) {
  writer.put(block.launch);
  writer.put(block.sm);
  writer.put(block.block);
  writer.put(block.dropped);
  writer.put_array(block.events);
  writer.put_array(block.addresses);
  writer.put_array(block.planes);
}

BlockLog get_block(ByteReader& reader) {
  BlockLog block;
  block.launch = reader.get<LaunchId>();
  block.sm = reader.get<std::uint32_t>();
  block.block = reader.get<BlockIndex>();
  block.dropped = reader.get<std::uint64_t>();
  block.events = reader.get_array<WarpEvent>();
  block.addresses = reader.get_array<PerLane<Address>>();
  block.planes = reader.get_array<Plane>();
  return block;
}

#define WARPWATCH_ENCODABLE(Type)           \
  template std::string encode(const Type&); \
  template Type decode(std::string_view);

WARPWATCH_ENCODABLE(Trace)
WARPWATCH_ENCODABLE(Device)
WARPWATCH_ENCODABLE(Region)
WARPWATCH_ENCODABLE(Stream)
WARPWATCH_ENCODABLE(HostCall)
WARPWATCH_ENCODABLE(NamedRange)
WARPWATCH_ENCODABLE(Operation)
WARPWATCH_ENCODABLE(Launch)
WARPWATCH_ENCODABLE(Finding)
WARPWATCH_ENCODABLE(Tally)
WARPWATCH_ENCODABLE(Screening)
WARPWATCH_ENCODABLE(Texture)

}  // namespace trace
}  // namespace warpwatch
