#include "viz/compare/compare.hpp"

#include <gmock/gmock.h>

#include "tests/support/trace_builder.hpp"
#include "tests/viz/scene_checks.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::HasSubstr;

std::string compared_caption(const trace::Trace& studied, const trace::Trace& reference) {
  const viz::Catalog& words = default_look().words;
  const auto view = viz::make_comparison("barrier", {studied, words}, {reference, words});
  return viz::plain(viz::caption_at(*view, view->story().key_step.value()));
}

/// Thread 64 hands 7 to thread 32, which hands it to thread 0, which stores it as the result.
trace::Trace relay(bool first_in_time) {
  TraceBuilder build;
  const auto cells = build.shared("s", {2}), out = build.global("out", 1);
  const auto number = [](int value) { return [value](int) { return value; }; };
  const int passed = first_in_time ? 7 : 0;
  build.launch({1}, {96}).thread(64).store(2, cells, number(0), number(0));
  if (first_in_time) build.store(3, cells, number(0), number(7));
  build.thread(32).load(4, cells, number(0)).store(4, cells, number(1), number(passed));
  build.thread(0).load(5, cells, number(1)).store(5, out, number(0), number(passed));
  if (!first_in_time) build.thread(64).store(3, cells, number(0), number(7));
  return build.finish();
}

TEST(Compare, FollowsAWrongResultThroughTheThreadsThatOnlyPassedItOn) {
  EXPECT_EQ(compared_caption(relay(false), relay(true)),
            "In run B, thread 32 reads s[0] before warp 2 has written it.");
  EXPECT_THAT(compared_caption(relay(true), relay(true)), HasSubstr("In both runs"));
}

TEST(Compare, TellsAReadThatCameTooLate) {
  const auto run = [](bool overwritten) {
    TraceBuilder build;
    const auto cell = build.shared("s", {1}), out = build.global("out", 1);
    const auto zero = [](int) { return 0; };
    const auto overwrite = [&] { build.thread(32).store(4, cell, zero, [](int) { return 2; }); };
    build.launch({1}, {64}).thread(32).store(2, cell, zero, [](int) { return 1; });
    if (overwritten) overwrite();
    build.thread(0).load(3, cell, zero).store(3, out, zero, [=](int) {
      return overwritten ? 2 : 1;
    });
    if (!overwritten) overwrite();
    return build.finish();
  };
  EXPECT_EQ(compared_caption(run(true), run(false)),
            "In run B, thread 0 reads s[0] after it has been overwritten.");
}

}  // namespace
}  // namespace warpwatch::testing
