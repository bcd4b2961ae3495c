warpwatch_tests(web_tests SOURCES same_scenes_test.cpp LIBRARIES warpwatch_page warpwatch_app)
if(NOT WARPWATCH_NODE OR NOT WARPWATCH_FIREFOX)
  return()
endif()

# These drive a real browser, and are written in web/tests.
foreach(name page serve guards)
  add_test(NAME Browser.${name}
    COMMAND "${CMAKE_COMMAND}" -E env ${test_environment} "WARPWATCH=$<TARGET_FILE:warpwatch>"
            "WARPWATCH_FIREFOX=${WARPWATCH_FIREFOX}" 
            "${WARPWATCH_NODE}" --test tests/${name}.test.ts
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/web")
  set_tests_properties(Browser.${name} PROPERTIES TIMEOUT 600 LABELS web_tests)
endforeach()
