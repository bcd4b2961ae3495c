warpwatch_library(warpwatch_trace
  SOURCES
    clusters.cpp codec.cpp flow.cpp migration.cpp perfetto.cpp ptx_places.cpp texels.cpp trace.cpp
    trace_file.cpp validate.cpp
    ptx/control_flow.cpp ptx/instruction_table.cpp ptx/kernel_code.cpp ptx/lexer.cpp ptx/module.cpp
    ptx/assignments.cpp
    ptx/opcode.cpp ptx/operand_parser.cpp ptx/parser.cpp ptx/spin_loops.cpp ptx/variable_parser.cpp
    ptx/async_operands.cpp ptx/expressions.cpp ptx/images.cpp ptx/matrices.cpp
  PUBLIC warpwatch_base
  PRIVATE nlohmann_json::nlohmann_json)
if(NOT EMSCRIPTEN)
  target_sources(warpwatch_trace PRIVATE compression.cpp)
  target_link_libraries(warpwatch_trace PRIVATE zstd::libzstd_shared)
  warpwatch_compile_by_folder(warpwatch_trace)
endif()
