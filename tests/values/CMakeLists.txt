if(NOT TARGET warpwatch_host)
  return()
endif()

warpwatch_tests(values_tests
  SOURCES explain_test.cpp newer_pictures_test.cpp pictures_test.cpp random_kernels_test.cpp
  LIBRARIES warpwatch_host warpwatch_scene_checks nlohmann_json::nlohmann_json)
