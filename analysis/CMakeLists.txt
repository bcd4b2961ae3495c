warpwatch_library(warpwatch_analysis OPTIMISED
  SOURCES
    analysis.cpp
    checks/barriers/barriers.cpp
    checks/barriers/fragile_barriers.cpp
    checks/barriers/phases.cpp
    checks/barriers/warp_masks.cpp
    checks/block_checker.cpp
    checks/checker.cpp
    checks/costs/banks.cpp
    checks/costs/divergence.cpp
    checks/costs/overlap.cpp
    checks/costs/sectors.cpp
    checks/gaps/callbacks.cpp
    checks/gaps/gaps.cpp
    checks/gaps/kernel_paths.cpp
    checks/gaps/unfollowed_calls.cpp
    checks/host/bad_ending.cpp
    checks/host/failed_calls.cpp
    checks/host/launch_errors.cpp
    checks/host/library_buffers.cpp
    checks/host/lost_results.cpp
    checks/host/stream_allocations.cpp
    checks/host/timers.cpp
    checks/ledger.cpp
    checks/memory/aliased_shared.cpp
    checks/memory/fetches.cpp
    checks/memory/global_reads.cpp
    checks/memory/not_finite_stores.cpp
    checks/memory/patterns.cpp
    checks/memory/written_bytes.cpp
    checks/races/async_copies.cpp
    checks/races/block_accesses.cpp
    checks/races/block_order.cpp
    checks/races/child_order.cpp
    checks/races/child_races.cpp
    checks/races/cluster_memory.cpp
    checks/races/footprint.cpp checks/races/stored_values.cpp
    checks/races/global_races.cpp
    checks/races/locks.cpp
    checks/races/race_repair.cpp
    checks/races/races.cpp
    checks/races/removed_accesses.cpp
    checks/races/roles.cpp
    checks/races/signal_order.cpp
    checks/races/stream_order.cpp
    checks/races/sync_order.cpp
    checks/repeated_block.cpp
    fixes/parted_if.cpp
    fixes/program_text.cpp
    fixes/proposals.cpp
    fixes/updates.cpp
    fixes/waits.cpp
    flow/agreement.cpp
    flow/block_variables.cpp
    flow/cell_names.cpp
    flow/cell_uses.cpp
    flow/not_finite.cpp
    flow/origins.cpp
    flow/question.cpp
    flow/thread_steps.cpp
    input_lines.cpp
    mistakes/bad_addresses.cpp
    mistakes/mistakes.cpp
    mistakes/unwritten.cpp
    models/barrier_rounds.cpp
    models/block_schedule.cpp
    models/block_tiles.cpp
    models/bursts.cpp
    models/copy_stages.cpp
    models/known_values.cpp
    models/lane_event.cpp
    models/line_code.cpp
    models/memory_replay.cpp
    models/merge_tree.cpp
    models/occupancy.cpp
    models/read_write_pairs.cpp
    models/result_difference.cpp
    models/row_width.cpp
    models/shared_history.cpp
    models/split_barriers.cpp
    models/shuffle_tree.cpp
    models/update_queue.cpp
    models/warp_steps.cpp
    names.cpp
    relevance.cpp
    telling_example.cpp
    time/access_cost.cpp
    time/block_meter.cpp
    time/changes.cpp
    time/code_facts.cpp
    time/code_plan.cpp
    time/explanation.cpp
    time/gains.cpp
    time/instruction_cost.cpp
    time/launch_meter.cpp
    time/profile.cpp
    time/repairs.cpp
    time/replay.cpp
    time/time_model.cpp
    verdict.cpp
  PUBLIC warpwatch_source warpwatch_trace)

# The checks call each other for every event, so they are one unit, in which calls can be inlined.
file(GLOB_RECURSE checks RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" checks/*.cpp)
set_source_files_properties(${checks} PROPERTIES UNITY_GROUP all_checks)

# The device's figures are compiled in, since the emulator needs them inside a user's program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS time/h100.toml)
file(STRINGS time/h100.toml figures REGEX "^[a-z]")
list(TRANSFORM figures REPLACE "^(.+)$" ".\\1,")
list(JOIN figures "\n" figures)
file(CONFIGURE OUTPUT h100.inc CONTENT "${figures}\n")
target_include_directories(warpwatch_analysis PRIVATE "${PROJECT_BINARY_DIR}")
