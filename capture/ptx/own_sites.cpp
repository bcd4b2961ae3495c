#include "capture/ptx/own_sites.hpp"

#include "trace/ptx/async_operands.hpp"
#include "trace/ptx/images.hpp"
#include "trace/ptx/instruction_table.hpp"
#include "trace/ptx/matrices.hpp"

namespace warpwatch::ptx {
namespace {

using trace::Copy;
using trace::Site;
using trace::SiteKind;

template <typename T>
T pick(const Instruction& instruction, T otherwise,
       std::initializer_list<std::pair<std::string_view, T>> by_modifier) {
  for (const auto& [modifier, value] : by_modifier) {
    if (instruction.has(modifier)) return value;
  }
  return otherwise;
}

trace::Scope scope_of(const Instruction& instruction) {
  using enum trace::Scope;
  return pick(instruction, kDevice, {{"cta", kBlock}, {"sys", kSystem}});
}

trace::Order order_of(const Instruction& instruction, trace::Order otherwise) {
  using enum trace::Order;
  return pick(instruction, otherwise,
              {{"volatile", kVolatile},
               {"relaxed", kRelaxed},
               {"acquire", kAcquire},
               {"release", kRelease},
               {"acq_rel", kAcquireRelease}});
}

trace::AtomicOp atomic_of(const Instruction& instruction) {
  using enum trace::AtomicOp;
  return pick(instruction, kAdd,
              {{"min", kMin},
               {"max", kMax},
               {"inc", kIncrement},
               {"dec", kDecrement},
               {"and", kAnd},
               {"or", kOr},
               {"xor", kXor},
               {"exch", kExchange},
               {"cas", kCompareAndSwap}});
}

trace::ShuffleMode shuffle_of(const Instruction& instruction) {
  using enum trace::ShuffleMode;
  return pick(instruction, kIndex, {{"up", kUp}, {"down", kDown}, {"bfly", kButterfly}});
}

trace::Scalar scalar_of(Type type) {
  using enum trace::Scalar;
  return is_float(type)      ? kFloat
         : is_signed(type)   ? kSigned
         : is_unsigned(type) ? kUnsigned
                             : kBytes;
}

Site access_site(const Instruction& instruction, SiteKind kind) {
  const Type type = instruction.types.back();
  const bool is_atomic = kind == SiteKind::kAtomic;
  return Site{
      .kind = kind,
      .width = static_cast<std::uint8_t>(size_of(type) * instruction.vector_size),
      .scalar = scalar_of(type),
      .order = order_of(instruction, is_atomic ? trace::Order::kRelaxed : trace::Order::kWeak),
      .scope = scope_of(instruction),
      .atomic = atomic_of(instruction)};
}

std::vector<Site> matrix_sites(const MatrixMove& move) {
  const Site part{.kind = move.is_store ? SiteKind::kStore : SiteKind::kLoad,
                  .width = static_cast<std::uint8_t>(move.width()),
                  .scalar = scalar_of(move.held.type),
                  .matrix = move.shape};
  return {move.parts(), part};
}

std::vector<Site> copy_sites(const Instruction& instruction, SiteKind kind) {
  const Copy copy = instruction.has("bulk") ? Copy::kBulk : Copy::kPerThread;
  const Site commit{.kind = SiteKind::kCopyCommit, .copy = copy};
  if (kind == SiteKind::kCopyCommit) return {commit};
  if (instruction.has("wait_all")) return {commit, {.kind = kind, .copy = copy}};
  if (kind == SiteKind::kCopyWait) {
    return {{.kind = kind,
             .copy = copy,
             .groups_left = static_cast<std::uint32_t>(instruction.operands[0].value)}};
  }

  const CopyOperands operands = copy_operands(instruction);
  std::vector<Site> sites;
  if (copy == Copy::kBulk) {
    sites = {{.kind = SiteKind::kBulkRead}, {.kind = SiteKind::kBulkWrite}};
    if (operands.barrier) {
      sites.push_back({.kind = SiteKind::kPhaseArrive, .arrival = trace::Arrival::kBytesLand});
    }
  } else {
    const auto width = static_cast<std::uint8_t>(operands.bytes->value);
    sites = {{.kind = SiteKind::kLoad, .width = width}, {.kind = SiteKind::kStore, .width = width}};
    if (operands.read) sites.insert(sites.begin() + 1, {.kind = SiteKind::kLoad, .width = 1});
  }
  for (Site& site : sites) site.copy = copy;
  return sites;
}

trace::BarrierForm form_of_barrier(const Instruction& instruction) {
  using enum trace::BarrierForm;
  if (instruction.operands.size() > (instruction.has("red") ? 3U : 1U)) return kCounted;
  return instruction.opcode == Opcode::kBar || instruction.has("aligned") ? kOneCall : kAnyCall;
}

std::vector<Site> sites_of_kind(SiteKind kind, const Function& function,
                                const Instruction& instruction) {
  if (const auto image = image_access(instruction)) return {image->site};
  const trace::Order order = order_of(instruction, trace::Order::kAcquireRelease);
  if (instruction.opcode == Opcode::kCp && kind != SiteKind::kPhaseArrive) {
    return copy_sites(instruction, kind);
  }
  switch (kind) {
    case SiteKind::kLoad:
    case SiteKind::kStore:
    case SiteKind::kAtomic:
      if (meaning_of(instruction.mnemonic).width == Width::kOfShape) {
        return matrix_sites(*matrix_move(instruction));
      }
      if (is_on_stack(function, instruction)) return {};
      return {access_site(instruction, kind)};
    case SiteKind::kMatrixProduct:
      if (const auto product = matrix_product(instruction)) {
        return {{.kind = kind, .matrix = product->shape}};
      }
      return {};
    case SiteKind::kFence:
      return {{.kind = kind, .order = order, .scope = scope_of(instruction)}};
    case SiteKind::kShuffle:
      return {{.kind = kind, .width = 4, .shuffle = shuffle_of(instruction)}};
    case SiteKind::kBarrierArrive:
      return {{.kind = kind, .barrier = form_of_barrier(instruction)}};
    case SiteKind::kPhaseArrive:
      return {{.kind = kind, .order = order, .arrival = phase_operands(instruction).arrival}};
    case SiteKind::kPhaseWait:
    case SiteKind::kClusterArrive:
      return {{.kind = kind, .order = order}};
    case SiteKind::kBranch:
      if (!instruction.guard) return {};
      break;
    case SiteKind::kExit:
      if (instruction.opcode == Opcode::kRet && !function.is_kernel) return {};
      break;
    default:
      break;
  }
  return {{.kind = kind}};
}

}  // namespace

std::vector<Site> own_sites(const Module& module, const Function& function,
                            const Instruction& instruction) {
  const std::optional<SiteKind> kind = meaning_of(module, instruction).event;
  if (!kind) return {};
  std::vector<Site> sites = sites_of_kind(*kind, function, instruction);
  for (Site& site : sites) site.in_library = instruction.in_library;
  return sites;
}

}  // namespace warpwatch::ptx
