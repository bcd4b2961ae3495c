find_package(Iconv REQUIRED)

warpwatch_library(warpwatch_source
  SOURCES
    code.cpp constants.cpp decode.cpp edits.cpp fit.cpp generated_main.cpp kernels.cpp
    launch_form.cpp old_apis.cpp pauses.cpp slips.cpp switches.cpp
  PUBLIC warpwatch_analysis
  PRIVATE Iconv::Iconv)
