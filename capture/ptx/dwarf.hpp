// The DWARF that `nvcc -G` writes into PTX. libdw cannot read it, as it is text in which labels
// stand for addresses; and the cubin's copy no longer speaks of PTX instructions.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpwatch::ptx {

/// Bytes, some of which are the address of a label or a variable.
struct DebugBytes {
  std::string bytes;
  std::map<std::size_t, std::string> symbols;
};

/// Reads DebugBytes from some place on. Past their end it gives zeros.
class DebugReader {
 public:
  explicit DebugReader(const DebugBytes& from, std::size_t at = 0) : from_(from), at_(at) {}

  std::size_t position() const { return at_; }
  bool at_end() const { return at_ >= from_.bytes.size(); }
  /// The symbol whose address comes next, if one does.
  std::string symbol() const;
  std::uint64_t fixed(std::size_t bytes);
  std::uint64_t varying(bool is_signed = false);
  std::string text();
  DebugBytes block(std::size_t bytes);

 private:
  const DebugBytes& from_;
  std::size_t at_;
};

struct DebugAttribute {
  /// A reference is the key of an entry.
  std::uint64_t number = 0;
  /// A string, or the symbol of an address.
  std::string text;
  DebugBytes block;
};

struct DebugEntry {
  std::uint32_t tag = 0;
  std::map<std::uint32_t, DebugAttribute> attributes;
  std::vector<const DebugEntry*> children;
};

class DebugTree {
 public:
  /// Of PTX with no debug information, it is empty.
  explicit DebugTree(std::string_view ptx);

  const std::map<std::uint64_t, DebugEntry>& entries() const { return entries_; }
  /// An entry's own attribute, or that of the declaration which it completes. Null for none.
  const DebugAttribute* find(const DebugEntry& entry, std::uint32_t name) const;
  std::uint64_t number(const DebugEntry& entry, std::uint32_t name) const;
  std::string text(const DebugEntry& entry, std::uint32_t name) const;
  const DebugEntry* target(const DebugEntry& entry, std::uint32_t name) const;
  /// The section that holds the lists of locations.
  const DebugBytes& locations() const { return locations_; }

 private:
  void read_unit(DebugReader& reader, const DebugBytes& abbreviations);

  std::map<std::uint64_t, DebugEntry> entries_;
  DebugBytes locations_;
};

}  // namespace warpwatch::ptx
