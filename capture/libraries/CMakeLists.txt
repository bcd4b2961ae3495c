# Part of both preloaded libraries. As objects, since an archive's functions are not exported.
if(TARGET CUDA::cudart)
  add_library(warpwatch_libraries OBJECT
    blas_operands.cpp blas_routines.cpp cublas.cpp curand.cpp library_work.cpp nvtx.cpp)
  warpwatch_compile_by_folder(warpwatch_libraries)
  target_link_libraries(warpwatch_libraries PUBLIC warpwatch_journal CUDA::toolkit ${CMAKE_DL_LIBS})
endif()
