// The rows follow "Instruction Set" in NVIDIA's PTX ISA manual, version 9.
#include "trace/ptx/instruction_table.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"
#include "trace/ptx/images.hpp"

namespace warpwatch::ptx {
namespace {

using trace::Memories;
using trace::Reach;
using trace::SiteKind;

constexpr Memories kGlobal = trace::kGlobalMemory, kShared = trace::kSharedMemory,
                   kCluster = kShared | trace::kClusterMemory, kImage = trace::kImageMemory;
/// Stands for the state space that the mnemonic names first, or last. With none, it is generic.
constexpr Memories kFirstSpace = 64, kLastSpace = 128;

struct TableRow {
  /// Words that the mnemonic must have, in any order after the first. `|` parts alternatives.
  std::string_view form;
  trace::Effects effects;
  Width width = Width::kNoBytes;
  Landing landing = Landing::kAtOnce;
  std::optional<SiteKind> event;
  /// With an event: the modifiers whose meaning it keeps. Any other leaves the instruction with
  /// no row.
  std::string_view modifiers;
  /// The logs follow it, with or without an event, but those of format 1 did not. With a modifier
  /// that it does not keep, it has no event and only its effects are known.
  bool is_newer = false;
};

constexpr std::string_view kAccessModifiers =
    "weak|volatile|relaxed|acquire|release|acq_rel|cta|cluster|gpu|sys|nc|ca|cg|cs|lu|cv|wb|wt|"
    "add|min|max|inc|dec|and|or|xor|exch|cas|noftz|shared::cluster";

constexpr TableRow access(std::string_view form, SiteKind kind) {
  const Memories reads = kind == SiteKind::kStore ? 0 : kFirstSpace;
  const Memories writes = kind == SiteKind::kLoad ? 0 : kFirstSpace;
  return {form, {reads, writes}, Width::kOfType, Landing::kAtOnce, kind, kAccessModifiers};
}

constexpr TableRow logged(std::string_view form, SiteKind kind, std::string_view modifiers,
                          Reach orders = Reach::kNobody) {
  return {form, {.orders = orders}, Width::kNoBytes, Landing::kAtOnce, kind, modifiers};
}

constexpr TableRow newer(TableRow row, std::optional<SiteKind> event,
                         std::string_view modifiers = {}) {
  row.event = event;
  row.modifiers = modifiers;
  row.is_newer = true;
  return row;
}

constexpr std::string_view kMatrixModifiers =
    "load|store|mma|a|b|c|d|sync|aligned|row|col|trans|x1|x2|x4|satfinite|rn|rz|rm|rp|"
    "m8n8|m8n8k4|m8n8k16|m16n8k4|m16n8k8|m16n8k16|m16n8k32|m16n16k8|m16n16k16|m32n8k16|m8n32k16";
constexpr std::string_view kCopyModifiers =
    "async|bulk|ca|cg|commit_group|wait_group|wait_all|read|bulk_group|shared::cluster|"
    "mbarrier::complete_tx::bytes";
constexpr std::string_view kPhaseModifiers =
    "async|mbarrier|noinc|init|arrive|arrive_drop|noComplete|expect_tx|complete_tx|test_wait|"
    "try_wait|parity|relaxed|release|acquire|cta|cluster";
constexpr std::string_view kClusterModifiers =
    "cluster|arrive|wait|aligned|relaxed|release|acquire";

constexpr TableRow ordering(std::string_view form, Reach reach) {
  return {form, {.orders = reach}};
}

using enum Width;
using enum Landing;

/// The first row that fits counts, so a special form stands before its general one.
// clang-format off
constexpr auto kTable = std::to_array<TableRow>({
  // Registers only, or the thread's own stack.
  {"mov|add|sub|mul|mad|fma|setp|selp|cvt|cvta|shl|shr|and|or|xor|not|div|rem|min|max|abs|neg"},
  {"addc|subc|madc|mul24|mad24|sad|dp2a|dp4a|popc|clz|bfind|fns|brev|bfe|bfi|bmsk|szext|prmt"},
  {"cnot|lop3|shf|set|slct|testp|copysign|rcp|sqrt|rsqrt|sin|cos|lg2|ex2|tanh"},
  {"vadd|vsub|vabsdiff|vmin|vmax|vshl|vshr|vmad|vset|vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2"},
  {"vset2|vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4|vset4"},
  {"isspacep|istypep|getctarank|activemask|elect|createpolicy|alloca|stacksave|stackrestore"},
  {"movmatrix|txq|suq"},
    {"mbarrier pending_count|inval"},
  {"clusterlaunchcontrol query_cancel"},
  // Hints, and changes of control that need no event.
  {"prefetch|prefetchu|applypriority|nanosleep|setmaxnreg|pmevent|brx|trap|brkpt"},
  {"cp prefetch"},

  // Accesses that no probe follows.
  {"st async",                 {0, kFirstSpace | kCluster, Reach::kDevice}, kOfType, kLater},
  {"red async",                {kFirstSpace | kCluster, kFirstSpace | kCluster, Reach::kDevice},
                               kOfType, kLater},
  {"st bulk",                  {0, kShared}, kOfOperand},
  {"atom|red v2|v4|v8",        {kGlobal, kGlobal}, kOfType},
  {"atom b128",                {kFirstSpace, kFirstSpace, Reach::kDevice}, kOfType},
  {"multimem ld_reduce",       {kGlobal, 0, Reach::kDevice}, kOfType},
  {"multimem st|red",          {kGlobal, kGlobal, Reach::kDevice}, kOfType},
  {"discard",                  {0, kGlobal}, kOfOperand},
  {"tensormap replace",        {0, kFirstSpace}, kOfType},
  {"tensormap cp_fenceproxy",  {kShared, kGlobal, Reach::kDevice}, kOfOperand},

  // Asynchronous copies. A wait for a group concerns only the thread that made the copies.
  newer({"cp async commit_group"}, SiteKind::kCopyCommit, kCopyModifiers),
    newer({"cp async wait_group|wait_all"}, SiteKind::kCopyWait, kCopyModifiers),
    newer({"cp async mbarrier", {kShared, kShared, Reach::kBlock}, kOfType, kLater}, SiteKind::kPhaseArrive, kPhaseModifiers),
    {"cp reduce async bulk tensor", {kShared | kGlobal, kGlobal}, kOfShape, kLater},
  {"cp reduce async bulk",        {kLastSpace | kFirstSpace, kFirstSpace}, kOfOperand, kLater},
  {"cp async bulk tensor",        {kLastSpace, kFirstSpace}, kOfShape, kLater},
  {"cp async bulk shared::cluster shared::cta", {kShared, kCluster, Reach::kCluster}, kOfOperand, kLater},
    newer({"cp async bulk", {kLastSpace, kFirstSpace}, kOfOperand, kLater}, SiteKind::kBulkRead, kCopyModifiers),
    newer({"cp async", {kGlobal, kShared}, kOfOperand, kLater}, SiteKind::kLoad, kCopyModifiers),

    // Matrices. Their `.sync` gathers a warp's lanes, but orders no access.
  newer({"mma"}, SiteKind::kMatrixProduct, kMatrixModifiers),
    newer({"wmma mma"}, SiteKind::kMatrixProduct, kMatrixModifiers),
    newer({"wmma load", {kFirstSpace, 0}, kOfShape}, SiteKind::kLoad, kMatrixModifiers),
    newer({"wmma store", {0, kFirstSpace}, kOfShape}, SiteKind::kStore, kMatrixModifiers),
    newer({"ldmatrix", {kShared, 0}, kOfShape}, SiteKind::kLoad, kMatrixModifiers),
    newer({"stmatrix", {0, kShared}, kOfShape}, SiteKind::kStore, kMatrixModifiers),
    {"wgmma mma_async",  {kShared, 0}, kOfShape, kLater},
  {"wgmma fence|commit_group|wait_group"},
  {"tcgen05",          {kCluster, kShared, Reach::kCluster}, kOfShape, kLater},

  // A texture may lie in an ordinary allocation, and a surface may not. The operands tell whether
  // one of these has an event: see images.hpp.
  {"tex|tld4", {kGlobal | kImage, 0}, kOfShape},
  {"suld",     {kImage, 0}, kOfShape},
  {"sust",     {0, kImage}, kOfShape},
  {"sured",    {kImage, kImage, Reach::kDevice}, kOfShape},

  // Split barriers. No probe follows an mbarrier of another block's.
    {"mbarrier shared::cluster", {kCluster, kCluster, Reach::kCluster}, kOfType},
    newer({"mbarrier init", {0, kShared}, kOfType}, SiteKind::kPhaseInit, kPhaseModifiers),
    newer({"mbarrier test_wait|try_wait", {kShared, kShared, Reach::kBlock}, kOfType}, SiteKind::kPhaseWait, kPhaseModifiers),
    newer({"mbarrier arrive|arrive_drop|expect_tx|complete_tx", {kShared, kShared, Reach::kBlock}, kOfType}, SiteKind::kPhaseArrive, kPhaseModifiers),

    // Clusters. `mapa` only makes an address, through which accesses then reach another block.
    newer({"mapa", {kCluster, kCluster}}, {}),
    newer(ordering("barrier cluster arrive", Reach::kCluster), SiteKind::kClusterArrive, kClusterModifiers),
    newer(ordering("barrier cluster wait", Reach::kCluster), SiteKind::kClusterWait, kClusterModifiers),
    {"clusterlaunchcontrol try_cancel", {0, kCluster, Reach::kCluster}, kOfType, kLater},
    // It matters only to a launch that may start early, and that is a gap in itself.
    newer(ordering("griddepcontrol", Reach::kDevice), {}),
    // These order only what asynchronous instructions and mbarriers do, which have their own rows.
  {"fence|membar proxy|mbarrier_init"},

  // What the logs show.
  access("ld|ldu", SiteKind::kLoad),
  access("st", SiteKind::kStore),
  access("atom|red", SiteKind::kAtomic),
  logged("fence|membar", SiteKind::kFence, "sc|acq_rel|acquire|release|cta|cluster|gl|gpu|sys",
         Reach::kDevice),
  logged("bar warp", SiteKind::kWarpSync, "warp|sync", Reach::kBlock),
  logged("bar|barrier", SiteKind::kBarrierArrive, "cta|sync|arrive|red|popc|and|or|aligned",
         Reach::kBlock),
  logged("shfl", SiteKind::kShuffle, "sync|up|down|bfly|idx"),
  logged("vote|match", SiteKind::kVote, "sync|all|any|uni|ballot"),
  logged("redux", SiteKind::kVote, "sync|add|min|max|and|or|xor|abs|NaN"),
  logged("bra", SiteKind::kBranch, "uni"),
  logged("call", SiteKind::kCall, "uni"),
  logged("ret|exit", SiteKind::kExit, "uni"),
});
// clang-format on

/// The driver supplies these, and they leave the program's arrays as they are. What a program
/// does with the memory that `malloc` gives is logged like any access.
constexpr std::string_view kHarmlessFunctions =
    "vprintf|__assertfail|malloc|free|__cudaCDP2GetParameterBufferV2";
constexpr std::string_view kLaunchFunction = "__cudaCDP2LaunchDeviceV2";

using MnemonicWords = std::vector<std::string_view>;

bool is_one_of(std::string_view word, std::string_view alternatives) {
  while (!alternatives.empty()) {
    if (take_until(alternatives, '|') == word) return true;
  }
  return false;
}

/// Gives the words that fit the form, joined by dots; nothing if the mnemonic has another form.
std::optional<std::string> fit(const MnemonicWords& words, std::string_view form) {
  if (!is_one_of(words[0], take_until(form, ' '))) return {};
  std::string name(words[0]);
  while (!form.empty()) {
    const std::string_view wanted = take_until(form, ' ');
    const auto found = std::find_if(words.begin() + 1, words.end(),
                                    [&](std::string_view word) { return is_one_of(word, wanted); });
    if (found == words.end()) return {};
    append_item(name, *found, ".");
  }
  return name;
}

bool keeps_meaning_of(const TableRow& row, std::string_view word) {
  return type_named(word) || is_one_of(word, row.modifiers) || word.starts_with("L1::") ||
         word.starts_with("L2::") ||
         is_one_of(word,
                   "v2|v4|v8|global|shared|shared::cta|const|local|param|param::entry|"
                   "param::func");
}

Memories resolve_spaces(Memories memories, const MnemonicWords& words) {
  std::vector<Memories> named;
  for (const std::string_view word : words) {
    if (const auto space = space_named(word)) {
      named.push_back(word == "shared::cluster"       ? kCluster
                      : *space == StateSpace::kShared ? kShared
                      : *space == StateSpace::kGlobal ? kGlobal
                                                      : 0);
    }
  }
  if (named.empty()) named.push_back(kGlobal | kShared);
  if ((memories & kFirstSpace) != 0) memories |= named.front();
  if ((memories & kLastSpace) != 0) memories |= named.back();
  return memories & trace::kAnyMemory;
}

Meaning without_row(std::string_view name) {
  return {.name = std::string(name), .effects = trace::kAnyEffects, .is_unlogged = true};
}

}  // namespace

Meaning meaning_of(std::string_view mnemonic) {
  MnemonicWords words;
  for (std::string_view rest = mnemonic; !rest.empty();) words.push_back(take_until(rest, '.'));
  if (words.empty()) return without_row(mnemonic);
  for (const TableRow& row : kTable) {
    std::optional<std::string> name = fit(words, row.form);
    if (!name) continue;
    Meaning meaning{std::move(*name), row.effects, row.width, row.landing, row.event};
    meaning.is_newer = row.is_newer;
    if (row.effects == trace::Effects{} && !row.event) return meaning;

    meaning.effects.reads = resolve_spaces(row.effects.reads, words);
    meaning.effects.writes = resolve_spaces(row.effects.writes, words);
    meaning.is_unlogged = !row.event && !row.is_newer;
    if (!row.event) return meaning;

    const auto is_kept = [&](std::string_view word) { return keeps_meaning_of(row, word); };
    const bool keeps_all = std::all_of(words.begin() + 1, words.end(), is_kept);
    if (row.is_newer && !keeps_all) {
      meaning.event.reset();
      meaning.is_unlogged = row.effects != trace::Effects{};
    }
    if (row.is_newer) return meaning;
    if (!keeps_all) break;
    // Its event has the device's scope, since a site has none for a cluster.
    if (std::ranges::count(words, "cluster") > 0) {
      meaning.name += ".cluster";
      meaning.effects = {.orders = Reach::kCluster};
      meaning.is_unlogged = true;
    }
    return meaning;
  }
  return without_row(mnemonic);
}

Meaning meaning_of(const Module& module, const Instruction& instruction) {
  if (instruction.is_switched_off_mark) return {.event = SiteKind::kSwitchedOff};
  Meaning meaning = meaning_of(instruction.mnemonic);
  if (const auto image = image_access(instruction)) {
    meaning.event = image->site.kind;
    meaning.is_newer = true;
    meaning.is_unlogged = false;
  }
  if (meaning.event != SiteKind::kCall) return meaning;
  const Operand& callee = *call_operands(instruction).callee;
  if (callee.kind != OperandKind::kFunction || module.functions[callee.index].has_body) {
    return meaning;
  }
  const std::string& name = module.functions[callee.index].name;
  if (name == kLaunchFunction) {
    // Only the emulator follows the child.
    meaning = without_row("cudaLaunchDevice");
    meaning.event = SiteKind::kLaunch;
    return meaning;
  }
  return is_one_of(name, kHarmlessFunctions) ? Meaning{.name = name} : without_row(name);
}

}  // namespace warpwatch::ptx
