// Following a value in the player: by clicks and names, and what the pictures then say.
#include <gmock/gmock.h>

#include "analysis/models/merge_tree.hpp"
#include "tests/values/onlooker.hpp"
#include "tests/values/wrong_answers.hpp"
#include "viz/views/views.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

struct WrongAnswer : Onlooker {
  explicit WrongAnswer(std::vector<std::string> arguments, source::Edits edits = {})
      : Onlooker(wrong_answers(), {.device = player::DeviceChoice::kEmulator,
                                   .edits = std::move(edits),
                                   .arguments = std::move(arguments)}) {}
};

source::Edits without(std::string_view barrier) { return {.off = {LineName(line_with(barrier))}}; }

TEST(Origin, LeadsToTheWrongIndexOfAHalo) {
  WrongAnswer session({"blur"});
  session.name({.cell = "out[447]"});
  EXPECT_THAT(session.caption(),
              AllOf(HasSubstr("out[447] = 2233"), HasSubstr("thread 63 of block 6"),
                    HasSubstr("One repeats")));
  session.expect_legible();
  session.click_on("t[66] = 447");
  EXPECT_EQ(session.view()->marks(0).line, line_with("// halo"));
  EXPECT_THAT(session.texts(), AllOf(HasSubstr("\ng = 384\n"), HasSubstr("\nin[447] = 447\n")));
  session.expect_legible();
  session.click_on("Step this thread");
  EXPECT_EQ(session.view()->marks(session.frame().cursor.done()).line, line_with("// halo"));
  EXPECT_EQ(session.selection().lane, 0);
}

TEST(Origin, OpensOnTheStaleValuesOfATile) {
  WrongAnswer session({"product"});
  session.name({.cell = "C[0][1]"});
  EXPECT_THAT(session.caption(), HasSubstr("from 96 values. 16 repeat earlier ones."));
  EXPECT_THAT(session.texts(),
              AllOf(HasSubstr("As[0][8] = "), HasSubstr("ph = 1"), HasSubstr("ph = 2")));
  session.expect_legible();
}

TEST(Origin, LeadsFromTheNoteToTheOverflow) {
  WrongAnswer session({"softmax"});
  const auto& findings = session.run()->analysis.findings;
  const std::size_t note =
      std::ranges::find(findings, trace::FindingKind::kFirstNan, &trace::Finding::kind) -
      findings.begin();
  session.settle(viz::ShowFinding{note});
  session.expect_legible();
  session.click_on("First NaN or infinity");
  EXPECT_THAT(session.caption(), HasSubstr("makes expf(100) = inf from finite values"));
  EXPECT_THAT(session.texts(), HasSubstr("\nx[717] = 100\n"));
}

TEST(Variables, StepBothWaysAndShowHowTheyLieOverTheBlock) {
  WrongAnswer session({"product"});
  session.name({.thread = "1,2:3,4"});
  session.go_to("row");
  EXPECT_THAT(session.caption(), HasSubstr("row = 36. It is the same along x."));
  const viz::Scene before = session.picture();
  session.click(viz::Transport::kNextStep);
  EXPECT_THAT(session.caption(), HasSubstr("col = 19. It is the same along y."));
  for (const viz::ShownVariable& variable :
       session.view()->marks(session.frame().cursor.done()).variables) {
    EXPECT_EQ(variable.has_changed, variable.name == "col") << variable.name;
  }
  session.expect_legible();
  session.click(viz::Transport::kPreviousStep);
  EXPECT_EQ(session.picture(), before);
}

TEST(Variables, OfABlockWithNoLogNeedNoneButItsOtherViewsGetOne) {
  WrongAnswer session({"forms"});
  session.name({.thread = "1234:5"});
  session.go_to("t");
  EXPECT_THAT(session.caption(), HasSubstr("t = 39493. Each thread has its own."));
  session.settle(viz::ShowView{"thread/accesses"});
  session.settle(viz::Transport::kEnd);
  EXPECT_THAT(session.texts(), HasSubstr("in[39493]"));
}

TEST(Pointing, ALaneAndACellOfTheBarrierViewAreNamedAndLeadOn) {
  WrongAnswer session({"blur"});
  session.settle(viz::ShowView{"barrier"});
  session.settle(viz::Transport::kEnd);
  const viz::Scene scene = session.picture();
  const auto lattice = std::ranges::find_if(
      scene.hotspots, [](const viz::Hotspot& each) { return each.lattice.has_value(); });
  ASSERT_NE(lattice, scene.hotspots.end());
  const viz::Point cell =
      lattice->rect.row(0, lattice->lattice->rows).column(5, lattice->lattice->columns).centre();
  viz::Scene hovered = scene;
  viz::add_hover(hovered, session.look(), session.run()->trace, cell);
  EXPECT_THAT(texts_of(hovered), ::testing::EndsWith("\nt[5]\n"));
  session.settle(viz::clickable_at(scene, cell)->action);
  EXPECT_THAT(session.caption(), AllOf(HasSubstr("t[5] = 3"), HasSubstr("thread 3 of block 0")));

  session.settle(viz::Select{{}, "barrier"});
  session.click(viz::Select{{0, 0, 1, 7}, "thread"});
  EXPECT_THAT(session.texts(), HasSubstr("\nThread 39\n"));
}

TEST(Pointing, TheBlockThatWasAskedForIsShown) {
  const Opened session(
      wrong_answers(),
      {.device = player::DeviceChoice::kEmulator, .blocks = {6}, .arguments = {"blur"}});
  const viz::Subject subject{session.run()->trace, session.look().words};
  EXPECT_EQ(viz::make_view("thread", subject)->story().shown.block, 6U);
}

TEST(Matrices, ShowTilesSlidingAndAStencilsHalo) {
  WrongAnswer product({"product", "mended"});
  EXPECT_EQ(product.view()->story().aspect, "memory/matrices");
  product.settle(viz::Seek{3});
  EXPECT_EQ(product.caption(),
            "The block copies A[0..15][16..31] and B[16..31][0..15] into shared memory.");
  product.expect_legible();
  product.settle(viz::SetRowWidth{"A", 24});
  EXPECT_THAT(product.texts(), AllOf(HasSubstr(" of 96 × 24\n"), HasSubstr("\nB\n48 × 48\n")));
  product.settle(viz::ShowView{"memory/values"});
  product.expect_legible();

  WrongAnswer blur({"blur", "mended"});
  blur.settle(viz::Select{{0, 3}, "memory", 1});
  EXPECT_EQ(blur.caption(), "The block reads in[190..257], with a halo of 4 cells beyond its own.");
  blur.expect_legible();
}

TEST(Damage, SpreadsThroughAScanAsItsDataDoes) {
  WrongAnswer session({"scan"}, without("// neighbour read"));
  const trace::Trace& trace = session.run()->trace;
  const int wrong = std::stoi(trace.outcome.standard_output);
  ASSERT_GT(wrong, 0);
  const auto tree = analysis::find_merge_tree(trace, trace.blocks[0]);
  std::set<std::int64_t> spoiled;
  for (const analysis::MergeRound& round : tree.value().rounds) {
    for (const analysis::Merge& merge : round.merges) {
      if (merge.is_spoiled) spoiled.insert(merge.to);
    }
  }
  EXPECT_EQ(std::ssize(spoiled), wrong);
}

TEST(Damage, AnOverwrittenTileHasItsMomentAndTheVerdictsExample) {
  WrongAnswer session({"product", "mended"}, without("// tile used"));
  const trace::Witness& read = session.run()->analysis.findings.at(0).witnesses.at(0);
  session.settle(viz::ShowView{"barrier"});
  session.go_to("the spoiled read");
  EXPECT_THAT(session.caption(), HasSubstr("Thread " + std::to_string(read.thread) + " reads " +
                                           read.cell + " after warp"));
}

TEST(Butterfly, LeavesNoLaneIdle) {
  WrongAnswer session({"softmax", "mended"});
  session.settle(viz::ShowView{"memory/shuffles"});
  session.settle(viz::Transport::kEnd);
  EXPECT_EQ(session.caption(),
            "After 5 exchanges, every lane holds a result made from 32 lanes' values.");
}

}  // namespace
}  // namespace warpwatch::testing
