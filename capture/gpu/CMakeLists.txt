warpwatch_library(warpwatch_probe_log OPTIMISED
  SOURCES address_map.cpp decoder.cpp log_budget.cpp log_format.cpp
  PUBLIC warpwatch_trace)

warpwatch_library(warpwatch_gpu
  SOURCES
    doomed_launch.cpp driver.cpp gpu_run.cpp probe.cpp probe_async.cpp probe_frame.cpp
    probe_images.cpp probe_matrices.cpp probe_pass.cpp ptx_edits.cpp record_writer.cpp
    screen/device_code.cpp screen/screen_pass.cpp
  PUBLIC warpwatch_build warpwatch_probe_log
  PRIVATE ${CMAKE_DL_LIBS})

# The user's toolkit compiles the screen, so the program carries its source.
set(screen_source "")
foreach(file IN ITEMS screen/cell.hpp screen/board.hpp screen/device.cu)
  file(READ ${file} text)
  string(REGEX REPLACE "#pragma once|#include \"[^\"]*\"" "" text "${text}")
  string(APPEND screen_source "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
file(CONFIGURE OUTPUT screen_source.inc CONTENT "R\"cuda(@screen_source@)cuda\"" @ONLY)
target_include_directories(warpwatch_gpu PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(TARGET CUDA::cupti)
  warpwatch_preloaded_library(warpwatch_gpu_hooks
    SOURCES
      hooks/arrays.cpp hooks/graph_plan.cpp hooks/graphs.cpp
      hooks/collector.cpp hooks/cupti_feed.cpp hooks/host_log.cpp hooks/interpose.cpp
      hooks/libraries.cpp hooks/log_memory.cpp hooks/runtime_calls.cpp hooks/hook_state.cpp
      hooks/screener.cpp hooks/shadows.cpp
    PRIVATE
      warpwatch_journal warpwatch_libraries warpwatch_preload warpwatch_probe_log
      CUDA::toolkit Threads::Threads ${CMAKE_DL_LIBS})
  # The runtime and CUPTI are those of the program's toolkit, of CUDA 12 or 13, and are not linked.
  target_include_directories(warpwatch_gpu_hooks SYSTEM PRIVATE
    $<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_options(warpwatch_gpu_hooks PRIVATE LINKER:-z,undefs)
endif()
