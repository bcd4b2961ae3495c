# CMake reads this as `project()` ends.

# It stops at `native` where there is no GPU.
set(CMAKE_CUDA_ARCHITECTURES_NATIVE 90-real)

# A library that is not installed yet still has a name, which is all that Warpwatch asks for.
foreach(library IN LISTS WARPWATCH_LIBRARIES)
  foreach(name ${library} ${library}_static)
    if(NOT TARGET CUDA::${name})
      add_library(CUDA::${name} INTERFACE IMPORTED GLOBAL)
      set_property(TARGET CUDA::${name} PROPERTY INTERFACE_LINK_LIBRARIES -l${library})
    endif()
  endforeach()
endforeach()

# The file API does not tell which targets have relocatable device code, so each leaves a file.
function(warpwatch_mark_separable folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(is_separable TARGET ${target} PROPERTY CUDA_SEPARABLE_COMPILATION)
    if(is_separable OR CUDA_SEPARABLE_COMPILATION)
      file(WRITE "${CMAKE_BINARY_DIR}/warpwatch-separable/${target}" "")
    endif()
  endforeach()
  get_property(folders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    warpwatch_mark_separable("${inner}")
  endforeach()
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL warpwatch_mark_separable
               "${CMAKE_SOURCE_DIR}")
