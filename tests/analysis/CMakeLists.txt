warpwatch_tests(findings_tests
  SOURCES
    memory_costs_test.cpp
    names_test.cpp
  LIBRARIES warpwatch_analysis)
