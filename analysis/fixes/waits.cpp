#include "analysis/fixes/waits.hpp"

#include <algorithm>

#include "analysis/fixes/parted_if.hpp"

namespace warpwatch::analysis {
namespace {

using Kind = Statement::Kind;

/// The branch of the `if` at this depth that the path takes, and its statement there.
std::pair<std::size_t, std::size_t> place_in_if(const Path& path, std::size_t depth) {
  const Statement& branch = *path[depth + 1];
  return {&branch - path[depth]->parts.data(),
          branch.kind == Kind::kBlock ? path[depth + 2] - branch.parts.data() : 0};
}

bool is_directly_in(const Path& path, std::size_t depth) {
  return path[depth]->kind == Kind::kIf &&
         path.size() == depth + (path[depth + 1]->kind == Kind::kBlock ? 3 : 2);
}

/// Adds the wait before or after the path's statement, outside its `if` where it must be.
void place_wait(const ProgramText& program, const Path& path, bool is_after, const Wait& wait,
                std::vector<Patch>& patches) {
  const std::size_t depth = thread_choice_depth(program, path);
  if (depth == 0 || !wait.needs_every_thread) {
    patches.push_back(is_after ? program.insert_after(path, wait.statements)
                               : program.insert_before(path, wait.statements));
  }
  if (depth == 0 || !is_directly_in(path, depth)) return;
  const auto [branch, statement] = place_in_if(path, depth);
  std::array<Cut, 2> cuts;
  cuts[branch].before = statement + (is_after ? 1 : 0);
  if (auto parted = part_if(program, up_to(path, depth), cuts, wait.statements)) {
    patches.push_back(*parted);
  }
}

void place_between(const ProgramText& program, const Path& first, const Path& last,
                   std::size_t fork, const Wait& wait, std::vector<Patch>& patches) {
  if (fork >= first.size() || fork >= last.size()) return;
  const Path outer = up_to(first, fork - 1);
  if (outer.back()->kind == Kind::kBlock) {
    place_wait(program, up_to(first, fork), true, wait, patches);
    if (last[fork] != first[fork] + 1) place_wait(program, up_to(last, fork), false, wait, patches);
  } else if (thread_choice_depth(program, outer) == 0) {
    // One is in each branch of an `if`.
    if (auto parted = part_if(program, outer, {Cut{}, Cut{.before = 0}}, wait.statements)) {
      patches.push_back(*parted);
    }
  }
}

void place_at_loop_ends(const ProgramText& program, const Path& path, std::size_t fork,
                        const Wait& wait, std::vector<Patch>& patches) {
  for (std::size_t depth = std::min(fork, path.size() - 1); depth-- > 0;) {
    if (path[depth]->kind != Kind::kLoop) continue;
    Path end = up_to(path, depth + 1);
    if (end.back()->kind == Kind::kBlock) end.push_back(&end.back()->parts.back());
    place_wait(program, end, true, wait, patches);
  }
}

std::vector<Patch> waits_around(const ProgramText& program, Line line, bool is_after,
                                const Wait& wait) {
  std::vector<Patch> patches;
  for (Path path : program.ways_to(line)) {
    for (; path.size() > 1; path.pop_back()) {
      const bool is_in_choice = wait.needs_every_thread && thread_choice_depth(program, path) != 0;
      if (path.back()->kind != Kind::kBlock && !is_in_choice) {
        place_wait(program, path, is_after, wait, patches);
      }
    }
  }
  return patches;
}

}  // namespace

std::size_t thread_choice_depth(const ProgramText& program, const Path& path) {
  for (std::size_t depth = 1; depth + 1 < path.size(); ++depth) {
    const bool chooses = path[depth]->kind == Kind::kIf || path[depth]->kind == Kind::kSwitch;
    if (chooses && program.depends_on_thread(path, path[depth]->condition)) return depth;
  }
  return 0;
}

std::vector<Patch> waits_between(const ProgramText& program, Line one, Line other,
                                 const Wait& wait) {
  std::vector<Patch> patches;
  for (const Path& a : program.ways_to(one)) {
    for (const Path& b : program.ways_to(other)) {
      if (a.front() != b.front()) continue;
      const bool is_in_order = a.back()->range.first <= b.back()->range.first;
      const auto fork = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
      std::vector<Patch> between, ends;
      place_between(program, is_in_order ? a : b, is_in_order ? b : a, fork, wait, between);
      place_at_loop_ends(program, a, fork, wait, ends);
      patches.insert(patches.end(), between.begin(), between.end());
      patches.insert(patches.end(), ends.begin(), ends.end());
      for (const Patch& end : ends) {
        if (!between.empty()) patches.push_back(between.front() + end);
      }
    }
  }
  return patches;
}

std::vector<Patch> waits_before(const ProgramText& program, Line line, const Wait& wait) {
  return waits_around(program, line, false, wait);
}

std::vector<Patch> waits_after(const ProgramText& program, Line line, const Wait& wait) {
  return waits_around(program, line, true, wait);
}

std::vector<Patch> waits_moved_out(const ProgramText& program, Line line) {
  const std::vector<Path> ways = program.statements_on(line);
  const std::vector<Path> waits = ways.empty() ? ways : program.waits_beside(ways.front());
  std::vector<Patch> patches;
  for (const Path& path : waits) {
    const std::size_t depth = thread_choice_depth(program, path);
    if (depth == 0 || !is_directly_in(path, depth)) continue;
    // Its twin in the other branch goes with it.
    std::array<Cut, 2> cuts;
    for (const Path& twin : waits) {
      if (twin.size() <= depth + 1 || twin[depth] != path[depth] || !is_directly_in(twin, depth)) {
        continue;
      }
      const auto [branch, statement] = place_in_if(twin, depth);
      if (!cuts[branch].drops_next) cuts[branch] = {statement, true};
    }
    const std::uint32_t start = program.code()[path.back()->range.first].offset;
    const std::string wait =
        program.break_before(*path[depth]) == " "
            ? program.code().spell(path.back()->range)
            : std::string(program.text_at(path.back()->range.first)
                              .substr(start, program.end_with_comment(*path.back()) - start));
    if (auto parted = part_if(program, up_to(path, depth), cuts, {wait})) {
      patches.push_back(*parted);
    }
  }
  return patches;
}

}  // namespace warpwatch::analysis
