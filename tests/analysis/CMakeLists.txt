warpwatch_tests(findings_tests
  SOURCES
    findings_test.cpp
    memory_costs_test.cpp
    names_test.cpp
    random_races_test.cpp
  LIBRARIES warpwatch_text)
