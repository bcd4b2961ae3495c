add_executable(warpwatch-flips flips.cpp)
target_link_libraries(warpwatch-flips PRIVATE warpwatch_app)

if(TARGET warpwatch_render)
  warpwatch_executable(warpwatch-bench in_process.cpp)
  target_link_libraries(warpwatch-bench PRIVATE warpwatch_host warpwatch_render warpwatch_scene_checks)
endif()

warpwatch_executable(warpwatch-fit-times fit_times.cpp)
target_link_libraries(warpwatch-fit-times PRIVATE warpwatch_analysis)
