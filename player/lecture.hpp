// Gives a lesson step by step: one key moves through its question, its moments and its changes.
// The teacher may use any control in between; the next step sets them all again.
#pragma once

#include <optional>
#include <vector>

#include "player/session.hpp"

namespace warpwatch::player {

class Lecture {
 public:
  /// The input is a lesson with steps. The session outlives this, and is left as it is until `go`.
  Lecture(Session& session, Input input, RunSettings settings = {});

  const Lesson& lesson() const { return *input_.lesson; }
  /// The present one of the lesson's steps, from 0.
  std::size_t step() const { return beats_[beat_].step; }
  const Step& present() const { return lesson().steps[step()]; }
  /// Whether the question is up.
  bool asking() const;
  /// Whether the present beat is a run to walk through, as opposed to one picture.
  bool walking() const;

  /// Whether the answer to a question is up, and whether the teacher has left the script.
  bool answering() const { return beats_[beat_].answers.has_value(); }
  bool improvising() const { return improvising_; }

  void go(std::size_t step);
  /// To the next or the previous moment, or beyond the last one to the next beat.
  void move(int direction);
  /// Skips the moments that are left. Says whether there was a next beat.
  bool next_beat();
  /// Ends the question, and keeps the choice for the answer.
  void vote(std::optional<std::size_t> choice);
  /// Leaves the script for a run that the teacher is about to change by hand.
  void improvise();
  /// Leaves the script or the question, if an action that the session is about to get calls for it.
  void make_way_for(const viz::Action& action);

  /// Call it after `Session::poll`.
  void poll();
  /// Blocks until the present beat is on show.
  void wait();

  /// Adds the present step to the session's frame.
  void annotate(viz::Frame& frame) const;

 private:
  /// A step is one beat, and a reveal after a question is followed by a second: the answer.
  struct Beat {
    std::size_t step = 0;
    /// The step whose question this beat answers.
    std::optional<std::size_t> answers;
  };

  std::optional<source::Edits> earlier_setting() const;
  RunSettings settings_of(const Step& step) const;
  void enter(std::size_t beat, bool at_end);
  void pair_runs();
  void point();
  void arrive();
  viz::RichText answer(const Step& question) const;

  Session& session_;
  Input input_;
  RunSettings settings_;
  std::vector<Beat> beats_;
  std::size_t beat_ = 0;
  /// The beat that the picture shows, which lags while a run is under way.
  std::size_t shown_ = 0;
  /// The view's step at which that beat begins, and has its sentence.
  std::size_t start_ = 0;
  /// A beat arrives in two parts: its run, and then the run to compare it with.
  bool arriving_ = false, paired_ = false;
  bool at_end_ = false, improvising_ = false;
  /// Presses that came while a run was under way.
  int owed_moves_ = 0;
  std::optional<std::size_t> vote_;
};

}  // namespace warpwatch::player
