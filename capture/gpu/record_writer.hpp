// What all probes do: gather a record's words in %ww_w0 upwards, and store them a row at a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "capture/gpu/log_format.hpp"
#include "capture/gpu/probe.hpp"
#include "capture/gpu/ptx_text.hpp"

namespace warpwatch::gpu {

inline constexpr std::uint32_t kValueWord = kPayloadWord + kAddressWords;

std::string word(std::uint32_t index);
/// One of four scratch registers that can hold this many bytes.
std::string scratch(std::uint32_t bytes, int index);

void stamp_record(PtxText& emit);
/// `filled` is how many of the record's words hold something.
void store_record(PtxText& emit, const trace::Site& site, std::uint32_t filled);
/// Stamps and stores it.
void write_record(PtxText& emit, const trace::Site& site, std::uint32_t filled);

/// Its own steps leave %ww_r1, %ww_r2, %ww_d3 and %ww_q alone.
class RecordWriter {
 protected:
  explicit RecordWriter(const ProbedInstruction& probed);

  Probe finish() const { return {before_.text, after_.text, replacement_, later_.text}; }

  /// Starts a record, which counts only in the lanes where `guard` is true.
  static void tag(PtxText& emit, trace::SiteId site, std::string_view guard = "%ww_guard");
  std::string text(const ptx::Operand& operand) const;

  /// Copies an operand into a scratch register of its own size, and gives that size.
  std::uint32_t copy(PtxText& emit, const ptx::Operand& operand, ptx::Type as, int index) const;
  /// Puts the low `bytes` of a scratch register at a byte offset of the record.
  static void pack(PtxText& emit, std::uint32_t held, int index, std::uint32_t bytes,
                   std::uint32_t offset);
  void capture_word(PtxText& emit, const ptx::Operand& operand, std::uint32_t index) const;
  void capture_value(PtxText& emit, const ptx::Operand& operand, std::uint32_t first_word) const;
  /// Reads the record's value from a generic address, where no register of the program holds it.
  static void load_value(PtxText& emit, std::string_view guard, std::string_view address,
                         std::uint32_t bytes);

  /// Leaves the address in %ww_d0, and gives the space that it is in.
  ptx::StateSpace load_address(PtxText& emit, const ptx::Operand& address,
                               ptx::StateSpace space) const;
  /// Moves it from there into the record.
  void pack_address(PtxText& emit, ptx::StateSpace space) const;
  void capture_address(PtxText& emit, const ptx::Operand& address, ptx::StateSpace space) const;

  /// A warp runs on past a wait until its next memory access, so without this one the clock would
  /// be read too early. It runs on past an instruction until that one's result is used, so
  /// `awaited` names the word that holds the result.
  void hold_clock_back(std::uint32_t awaited = kTagWord);

  const ProbedInstruction& probed_;
  const ptx::Instruction& instruction_;
  const std::vector<ptx::Operand>& operands_;
  const trace::Site& site_;
  PtxText before_, after_{"\n\t"}, later_;
  std::string replacement_;

 private:
  void resolve_generic_address(PtxText& emit) const;
};

/// Of a `wmma.load`, `wmma.store`, `ldmatrix` or `stmatrix`.
Probe probe_matrix_move(const ProbedInstruction& probed);
/// Of a texture's fetch, or a surface's load or store.
Probe probe_image_access(const ProbedInstruction& probed);
/// Of an asynchronous copy, an mbarrier, or a wait for one of these or for the cluster.
Probe probe_asynchronous(const ProbedInstruction& probed);

}  // namespace warpwatch::gpu
