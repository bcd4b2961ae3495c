# What can be opened, and its recordings. The command line needs only this half.
warpwatch_library(warpwatch_inputs
  SOURCES
    inputs/input.cpp inputs/lesson.cpp inputs/pointing.cpp inputs/project.cpp inputs/recordings.cpp inputs/run.cpp
    inputs/run_settings.cpp
  PUBLIC warpwatch_source_files warpwatch_text
  PRIVATE tomlplusplus::tomlplusplus)

warpwatch_library(warpwatch_player
  SOURCES
    controls.cpp disassembly.cpp gallery.cpp lecture.cpp pending_run.cpp playback.cpp player.cpp session.cpp
    shown_run.cpp view_choice.cpp viewport.cpp
  PUBLIC warpwatch_inputs warpwatch_viz)
