# What both preloaded libraries share. As objects, since an archive's functions are not exported.
if(TARGET CUDA::cudart)
  add_library(warpwatch_preload OBJECT arrays.cpp graph_order.cpp host_clocks.cpp)
  warpwatch_compile_by_folder(warpwatch_preload)
  target_link_libraries(warpwatch_preload PUBLIC warpwatch_journal CUDA::toolkit ${CMAKE_DL_LIBS})
endif()
