# Every function that the real runtime exports gets a weak stand-in, so that a program links and
# is refused by name only if it calls one that the emulator lacks. The per-thread forms pass their
# arguments on, which are all in integer registers or on the stack.
function(warpwatch_write_stubs file)
  get_target_property(runtime CUDA::cudart IMPORTED_LOCATION)
  execute_process(COMMAND "${CMAKE_NM}" -D --defined-only "${runtime}"
                  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " T _*cuda[A-Za-z0-9_]+" names "${symbols}")
  list(TRANSFORM names REPLACE " T " "")
  set(stubs "")
  set(forwards "")
  foreach(name IN LISTS names)
    string(REGEX REPLACE "_pt(sz|ds)$" "" plain "${name}")
    if(NOT plain STREQUAL name AND plain IN_LIST names)
      string(APPEND forwards "PER_THREAD(${name}, ${plain})\n")
    else()
      string(APPEND stubs "REFUSED(${name})\n")
    endif()
  endforeach()
  # CUDA 12's other names for what is the same in 13.
  foreach(pair IN ITEMS
      cudaEventElapsedTime_v2 cudaGraphAddDependencies_v2 cudaGraphAddNode_v2 cudaGraphGetEdges_v2
      cudaGraphNodeGetDependencies_v2 cudaGraphNodeGetDependentNodes_v2 cudaMemAdvise_v2
      cudaGraphRemoveDependencies_v2 cudaMemPrefetchAsync_v2 cudaStreamGetCaptureInfo_v3
      cudaStreamUpdateCaptureDependencies_v2 cudaThreadExit=cudaDeviceReset
      cudaThreadSynchronize=cudaDeviceSynchronize cudaThreadSetLimit=cudaDeviceSetLimit
      cudaThreadGetLimit=cudaDeviceGetLimit cudaThreadSetCacheConfig=cudaDeviceSetCacheConfig)
    string(REGEX REPLACE "=.*" "" old "${pair}")
    string(REGEX REPLACE ".*=|_v[23]$" "" now "${pair}")
    string(APPEND forwards "RENAMED(${old}, ${now})\n")
  endforeach()
  file(CONFIGURE OUTPUT "${file}" CONTENT "${stubs}${forwards}")
endfunction()
