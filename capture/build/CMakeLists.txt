find_path(LIBDW_INCLUDE_DIR elfutils/libdw.h REQUIRED)
find_library(LIBDW_LIBRARY dw REQUIRED)
find_library(LIBELF_LIBRARY elf REQUIRED)

warpwatch_library(warpwatch_build
  SOURCES
    assembler.cpp cache.cpp diagnostics.cpp disassembler.cpp host_lines.cpp libraries.cpp linker.cpp
    linker_messages.cpp nvcc.cpp object.cpp options.cpp program.cpp registration.cpp source_names.cpp
    source_tree.cpp symbols.cpp toolkit.cpp unit.cpp
  PUBLIC warpwatch_process warpwatch_ptx warpwatch_source_files
  PRIVATE ${LIBDW_LIBRARY} ${LIBELF_LIBRARY} Threads::Threads)
target_include_directories(warpwatch_build SYSTEM PRIVATE ${LIBDW_INCLUDE_DIR})

if(CUDAToolkit_FOUND)
  file(CREATE_LINK "${CUDAToolkit_NVCC_EXECUTABLE}" "${WARPWATCH_SHARE}/nvcc" SYMBOLIC)
endif()
