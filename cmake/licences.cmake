# Run at install time. Copies the licence of each package of `environment` that the install carries,
# and lists them. A build against the system's libraries bundles none and has nothing to list.

cmake_policy(VERSION 3.25)
set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
set(folder "${prefix}/share/doc/warpwatch/licences")
# No file of the install shows these: three are compiled in, and one has libfreetype6's texts.
set(unseen cli11 nlohmann_json tomlplusplus freetype)
file(GLOB carried "${prefix}/lib/warpwatch/bundled/*" "${prefix}/share/warpwatch/fonts/*")
list(TRANSFORM carried REPLACE ".*/" "")

function(is_carried record name result)
  set(${result} TRUE PARENT_SCOPE)
  if(name IN_LIST unseen)
    return()
  endif()
  foreach(file IN LISTS carried)
    string(FIND "${record}" "\"lib/${file}\"" as_library)
    string(FIND "${record}" "\"fonts/${file}\"" as_font)
    if(as_library GREATER -1 OR as_font GREATER -1)
      return()
    endif()
  endforeach()
  set(${result} FALSE PARENT_SCOPE)
endfunction()

set(index "")
file(GLOB records "${environment}/conda-meta/*.json")
foreach(path IN LISTS records)
  file(READ "${path}" record)
  string(REGEX REPLACE ".*/(.*)-[^-]*-[^-]*$" "\\1" name "${path}")
  is_carried("${record}" "${name}" wanted)
  if(NOT wanted)
    continue()
  endif()
  foreach(field version license extracted_package_dir)
    string(JSON ${field} ERROR_VARIABLE absent GET "${record}" ${field})
  endforeach()
  file(GLOB texts "${extracted_package_dir}/info/licenses/*" "${extracted_package_dir}/share/licenses/*")
  if(texts)
    file(INSTALL ${texts} DESTINATION "${CMAKE_INSTALL_PREFIX}/share/doc/warpwatch/licences/${name}"
         MESSAGE_NEVER)
  else()
    string(APPEND license " (this package has no text of its own)")
  endif()
  string(APPEND index "| ${name} | ${version} | ${license} |\n")
endforeach()

if(index)
  file(WRITE "${folder}/README.md"
       "# What this copy carries from other projects\n\n"
       "These are conda-forge's builds. Each package's page there leads to its source.\n\n"
       "| Package | Version | Licence |\n|---|---|---|\n${index}")
endif()
