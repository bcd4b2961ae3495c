warpwatch_tests(remote_tests
  SOURCES servers.cpp slurm_test.cpp ssh_test.cpp
  LIBRARIES warpwatch_app nlohmann_json::nlohmann_json)
