warpwatch_library(warpwatch_source
  SOURCES
    code.cpp conditionals.cpp constants.cpp edits.cpp generated_main.cpp kernels.cpp keywords.cpp
    launch_form.cpp old_apis.cpp outline.cpp paste_damage.cpp patch.cpp pauses.cpp
    statements.cpp switches.cpp tokens.cpp
  PUBLIC warpwatch_base)

# From bytes to text. It stands apart so that the emulator does not load ICU into a user's program.
warpwatch_library(warpwatch_source_files
  SOURCES decode.cpp headers.cpp
  PUBLIC warpwatch_source)
if(NOT EMSCRIPTEN)
  find_package(ICU REQUIRED COMPONENTS i18n uc)
  target_sources(warpwatch_source_files PRIVATE encodings.cpp)
  target_link_libraries(warpwatch_source_files PRIVATE ICU::i18n ICU::uc)
  warpwatch_compile_by_folder(warpwatch_source_files)
endif()
# An object of its own, so that the capture program can do without.
set_source_files_properties(encodings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
