# CMake reads this as `project()` begins. A project's own compiler and architectures may not exist
# here, and Warpwatch builds for the device at hand anyway.
set(CMAKE_CUDA_COMPILER "${WARPWATCH_NVCC}")
set(CMAKE_CUDA_ARCHITECTURES 90)
string(REGEX REPLACE "-+(arch|code|gencode|gpu-architecture|generate-code)[= ][^ ]+" ""
       CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}")
if(WARPWATCH_CXX)
  set(CMAKE_CXX_COMPILER "${WARPWATCH_CXX}")
  set(CMAKE_C_COMPILER "${WARPWATCH_CC}")
  set(CMAKE_CUDA_HOST_COMPILER "${WARPWATCH_CXX}")
endif()
