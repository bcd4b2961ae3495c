warpwatch_library(warpwatch_source
  SOURCES
    code.cpp conditionals.cpp constants.cpp edits.cpp generated_main.cpp kernels.cpp keywords.cpp
    launch_form.cpp old_apis.cpp outline.cpp paste_damage.cpp patch.cpp pauses.cpp
    statements.cpp switches.cpp tokens.cpp
  PUBLIC warpwatch_base)

# From bytes to text. It stands apart so that the emulator does not load ICU into a user's program.
find_package(ICU REQUIRED COMPONENTS i18n uc)
warpwatch_library(warpwatch_source_files
  SOURCES decode.cpp headers.cpp
  PUBLIC warpwatch_source
  PRIVATE ICU::i18n ICU::uc)
