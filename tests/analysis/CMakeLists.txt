warpwatch_tests(findings_tests
  SOURCES
    findings_test.cpp
    memory_costs_test.cpp
    names_test.cpp
    random_races_test.cpp
  LIBRARIES warpwatch_text)

warpwatch_tests(program_findings_tests
  SOURCES programs_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)

warpwatch_tests(gaps_tests SOURCES gaps_test.cpp LIBRARIES warpwatch_capture warpwatch_gap_programs)

warpwatch_tests(mistakes_tests
  SOURCES mistakes_test.cpp
  LIBRARIES warpwatch_capture warpwatch_gpu nlohmann_json::nlohmann_json)
