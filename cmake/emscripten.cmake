# The build of the web player, which scripts/build-page configures. Its three libraries are used as
# headers alone, from a folder that holds nothing else of this machine's.

set(WARPWATCH_HEADERS "" CACHE PATH "The include folder of an install of web/environment.yml")
set(headers "${PROJECT_BINARY_DIR}/headers")
file(MAKE_DIRECTORY "${headers}")
foreach(name nlohmann toml++ xxhash.h)
  file(CREATE_LINK "${WARPWATCH_HEADERS}/${name}" "${headers}/${name}" SYMBOLIC)
endforeach()
foreach(library nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PkgConfig::xxhash)
  add_library(${library} INTERFACE IMPORTED)
  target_include_directories(${library} INTERFACE "${headers}")
endforeach()

set(CMAKE_CXX_FLAGS_RELEASE "-Oz -DNDEBUG")
set(WARPWATCH_HOT_OPTIMISATION -Os)
# The macro map keeps the builder's paths out of every page.
add_compile_options(-fwasm-exceptions -fexperimental-library  -DXXH_INLINE_ALL
                    "-ffile-prefix-map=${PROJECT_SOURCE_DIR}=." "-ffile-prefix-map=${PROJECT_BINARY_DIR}=.")
add_link_options(-fwasm-exceptions)
