warpwatch_tests(app_tests SOURCES command_line_test.cpp lessons_test.cpp LIBRARIES warpwatch_app)
add_test(NAME Layers.IncludeOnlyFromBelow COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh")
