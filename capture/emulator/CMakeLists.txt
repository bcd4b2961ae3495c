warpwatch_library(warpwatch_interpreter OPTIMISED
  SOURCES
    decode/decode.cpp decode/decoder.cpp decode/loaded_module.cpp decode/rejoins.cpp
    decode/slots.cpp
    instructions/accesses.cpp instructions/atomics.cpp instructions/built_ins.cpp
    instructions/common_forms.cpp instructions/comparisons.cpp instructions/control.cpp
    instructions/conversions.cpp instructions/floating.cpp instructions/floats.cpp
    instructions/warp_addresses.cpp instructions/instructions.cpp instructions/integer.cpp
    instructions/lane_memory.cpp instructions/moves.cpp instructions/special_registers.cpp
    instructions/warp_functions.cpp instructions/async_copies.cpp instructions/matrix_moves.cpp
    instructions/matrix_products.cpp instructions/packed_integers.cpp instructions/split_barriers.cpp
    machine/async_work.cpp machine/atomic_turns.cpp
    instructions/device_runtime.cpp instructions/images.cpp machine/child_launches.cpp
    grid/batch.cpp grid/batches.cpp grid/grid.cpp grid/interleaved.cpp grid/originals.cpp
    grid/runner.cpp grid/sample.cpp grid/sm_pool.cpp grid/timeline.cpp grid/unchecked.cpp
    grid/workers.cpp
    lockstep/address_pattern.cpp lockstep/block_memory.cpp lockstep/block_registers.cpp
    lockstep/lockstep_block.cpp lockstep/shapes.cpp lockstep/steps.cpp
    machine/block.cpp machine/heap.cpp machine/launch.cpp machine/memory.cpp machine/pending_writes.cpp
    machine/stagger.cpp machine/texture_unit.cpp machine/vectors.cpp
    machine/warp.cpp machine/warp_flow.cpp
  PUBLIC warpwatch_analysis warpwatch_ptx Threads::Threads)
# Results must not depend on whether the CPU can fuse; the rest lets loops over lanes vectorise.
target_compile_options(warpwatch_interpreter PRIVATE
  -ffp-contract=off -fno-math-errno -fno-trapping-math -fvect-cost-model=dynamic -fpeel-loops)
set_source_files_properties(
  instructions/conversions.cpp instructions/floating.cpp instructions/floats.cpp
  instructions/matrix_products.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)

if(NOT TARGET CUDA::cudart)
  return()
endif()

include(api/stubs.cmake)
warpwatch_write_stubs("${CMAKE_CURRENT_BINARY_DIR}/stubs.inc")

warpwatch_preloaded_library(warpwatch_emulator
  SOURCES
    api/allocation.cpp api/call.cpp api/copies.cpp api/cuda_12.cpp api/device.cpp api/kernels.cpp
    api/properties.cpp api/streams.cpp api/stubs.cpp
    api/arrays.cpp api/captures.cpp api/graph_launch.cpp api/graph_nodes.cpp api/graphs.cpp
    api/libraries.cpp api/peers.cpp runtime/family.cpp runtime/launch_rules.cpp
    follow/follower.cpp follow/investigator.cpp follow/unoptimised.cpp follow/value_graph.cpp
    follow/variable_log.cpp follow/warp_shadows.cpp follow/watch.cpp
    runtime/device_module.cpp runtime/errors.cpp runtime/host_guard.cpp runtime/kernel_work.cpp
    runtime/occupancy.cpp runtime/recorder.cpp runtime/renaming.cpp runtime/repeats.cpp
    runtime/runtime.cpp runtime/transfers.cpp runtime/work_queue.cpp
  PRIVATE warpwatch_interpreter warpwatch_journal warpwatch_libraries warpwatch_preload CUDA::toolkit)
if(WARPWATCH_SANITIZE MATCHES "undefined")
  # A program may pass any number for one of the runtime's enumerations, and must get an error.
  target_compile_options(warpwatch_emulator PRIVATE -fno-sanitize=enum)
endif()
set_source_files_properties(api/cuda_12.cpp api/stubs.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(warpwatch_emulator PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# It takes the real runtime's name and symbol version, so that the real one is never loaded.
target_link_options(warpwatch_emulator PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")
set_target_properties(warpwatch_emulator PROPERTIES
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map"
  OUTPUT_NAME cudart
  SUFFIX .so.13
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/emulator")
