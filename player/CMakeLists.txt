# What can be opened, and its recordings. The command line needs only this half.
warpwatch_library(warpwatch_inputs
  SOURCES
    inputs/input.cpp inputs/lesson.cpp inputs/pointing.cpp inputs/project.cpp inputs/recordings.cpp inputs/run.cpp
    inputs/packed_program.cpp inputs/run_settings.cpp inputs/served_run.cpp
  PUBLIC warpwatch_source_files warpwatch_text
  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

warpwatch_library(warpwatch_player
  SOURCES
    controls.cpp disassembly.cpp gallery.cpp keys.cpp lecture.cpp menus.cpp pending_run.cpp
    playback.cpp player.cpp pointer.cpp session.cpp shown_run.cpp step_text.cpp view_choice.cpp viewport.cpp
  PUBLIC warpwatch_inputs warpwatch_viz
  PRIVATE tomlplusplus::tomlplusplus)
