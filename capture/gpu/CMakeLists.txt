warpwatch_library(warpwatch_probe_log OPTIMISED
  SOURCES address_map.cpp decoder.cpp log_budget.cpp log_format.cpp
  PUBLIC warpwatch_trace)

warpwatch_library(warpwatch_gpu
  SOURCES
    driver.cpp gpu_run.cpp probe.cpp probe_async.cpp probe_frame.cpp probe_images.cpp
    probe_matrices.cpp
    probe_pass.cpp record_writer.cpp
  PUBLIC warpwatch_build warpwatch_probe_log
  PRIVATE ${CMAKE_DL_LIBS})

if(TARGET CUDA::cupti)
  warpwatch_preloaded_library(warpwatch_gpu_hooks
    SOURCES
      hooks/arrays.cpp hooks/graph_plan.cpp hooks/graphs.cpp
      hooks/collector.cpp hooks/cupti_feed.cpp hooks/host_log.cpp hooks/interpose.cpp
      hooks/libraries.cpp hooks/log_memory.cpp hooks/runtime_calls.cpp hooks/hook_state.cpp
    PRIVATE
      warpwatch_journal warpwatch_libraries warpwatch_preload warpwatch_probe_log
      CUDA::toolkit Threads::Threads ${CMAKE_DL_LIBS})
  # The runtime and CUPTI are those of the program's toolkit, of CUDA 12 or 13, and are not linked.
  target_include_directories(warpwatch_gpu_hooks SYSTEM PRIVATE
    $<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_options(warpwatch_gpu_hooks PRIVATE LINKER:-z,undefs)
endif()
