cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 52)
project(springs LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

set(BODIES 64)
configure_file(src/settings.h.in settings.h)

add_library(forces STATIC src/forces.cu src/step.cu)
target_include_directories(forces PUBLIC include "${PROJECT_BINARY_DIR}")
set_target_properties(forces PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES native)

add_executable(springs src/main.cpp)
target_compile_definitions(springs PRIVATE TITLE="two words")
target_link_libraries(springs PRIVATE forces CUDA::cudart)
