# `cmake --install` and the CPack archive. The result runs from any folder: it carries copies of the
# libraries that it needs, except those that must match the machine's C library, graphics driver
# or CUDA Toolkit.

install(CODE [[
  if(POLICY CMP0207)
    cmake_policy(SET CMP0207 NEW)
  endif()
]])

set(programs warpwatch warpwatch-capture)
foreach(program warpwatch-window warpwatch-serve)
  if(TARGET ${program})
    list(APPEND programs ${program})
  endif()
endforeach()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/warpwatch/bundled")
install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" DESTINATION lib USE_SOURCE_PERMISSIONS)

# conda-forge's Dear ImGui links an SDL2 that loads SDL3 by name, where no dependency scan sees it.
find_package(SDL3 QUIET)
if(TARGET warpwatch-window AND TARGET SDL3::SDL3-shared)
  install(IMPORTED_RUNTIME_ARTIFACTS SDL3::SDL3-shared RUNTIME_DEPENDENCY_SET libraries
          LIBRARY DESTINATION lib/warpwatch/bundled)
endif()
install(RUNTIME_DEPENDENCY_SET libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv)\\.so" "^lib(GL|EGL|OpenGL)"
  POST_EXCLUDE_REGEXES "^(/usr)?/lib"
  LIBRARY DESTINATION lib/warpwatch/bundled)

install(CODE "set(strip \"${CMAKE_STRIP}\")")
install(CODE [[
  set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  file(GLOB preloaded "${prefix}/lib/warpwatch/*.so" "${prefix}/lib/warpwatch/emulator/*.so.*")
  # They must take the runtime and CUPTI of the toolkit that runs the source.
  foreach(library IN LISTS preloaded)
    file(RPATH_REMOVE FILE "${library}")
  endforeach()
    # conda-forge's compiler adds its own folder, behind CMake's back.
  file(GLOB programs "${prefix}/bin/warpwatch" "${prefix}/bin/warpwatch-*")
  foreach(program IN LISTS programs)
    file(RPATH_SET FILE "${program}" NEW_RPATH "$ORIGIN/../lib/warpwatch/bundled")
  endforeach()
  # CMake strips only targets, and libstdc++ brings 20 MB of debug data wherever it goes.
  file(GLOB standard "${prefix}/lib/warpwatch/bundled/libstdc++.so.*.*")
  if(CMAKE_INSTALL_DO_STRIP AND strip AND (preloaded OR standard))
    execute_process(COMMAND "${strip}" --strip-debug ${preloaded} ${standard})
  endif()
]])

install(DIRECTORY assets kernels shaders DESTINATION share/warpwatch USE_SOURCE_PERMISSIONS
        PATTERN ".clang-format" EXCLUDE)
file(GLOB fonts "${WARPWATCH_SHARE}/fonts/*")
foreach(link IN LISTS fonts)
  file(REAL_PATH "${link}" font)
  install(FILES "${font}" DESTINATION share/warpwatch/fonts)
endforeach()
install(CODE "execute_process(COMMAND [[${PROJECT_SOURCE_DIR}/scripts/build-page]] [[${PROJECT_BINARY_DIR}]]
                              RESULT_VARIABLE failed)")
install(CODE [[
  if(failed)
    message(WARNING "The web player could not be built, so this install makes no pages.")
  endif()
]])
install(DIRECTORY "${WARPWATCH_SHARE}/page" DESTINATION share/warpwatch OPTIONAL)
install(FILES packaging/warpwatch.desktop DESTINATION share/applications)
install(FILES packaging/warpwatch.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES packaging/warpwatch.bash DESTINATION share/bash-completion/completions RENAME warpwatch)
install(FILES LICENSE README.md DESTINATION share/doc/warpwatch)
install(DIRECTORY docs DESTINATION share/doc/warpwatch)
get_filename_component(environment "${nlohmann_json_DIR}/../../.." ABSOLUTE)
install(CODE "set(environment [[${environment}]])")
install(SCRIPT cmake/licences.cmake)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "warpwatch-${PROJECT_VERSION}-linux-x86_64")
set(CPACK_STRIP_FILES ON)
include(CPack)
