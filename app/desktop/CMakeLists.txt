if(NOT TARGET warpwatch_fonts)
  return()
endif()

# The player with this machine behind it, which needs no OpenGL.
add_library(warpwatch_host INTERFACE)
target_link_libraries(warpwatch_host
  INTERFACE warpwatch_app warpwatch_player warpwatch_fonts Threads::Threads)

find_package(glfw3 3.4 QUIET)
find_package(imgui QUIET)
if(NOT TARGET warpwatch_render OR NOT glfw3_FOUND OR NOT imgui_FOUND)
  message(WARNING "No window or export: they need EGL, glad, libpng, giflib, GLFW and Dear ImGui.")
  return()
endif()

# All but the window itself.
warpwatch_library(warpwatch_desktop
  SOURCES
    background_audit.cpp background_export.cpp converters.cpp export.cpp film.cpp settings_file.cpp
    step_keeper.cpp
  PUBLIC warpwatch_host warpwatch_pages warpwatch_render
  PRIVATE tomlplusplus::tomlplusplus)

warpwatch_executable(warpwatch-window
  chords.cpp
  display.cpp
  export_dialog.cpp
  interaction.cpp
  main.cpp
  menus.cpp
  style.cpp
  widgets.cpp
  window.cpp)
target_compile_definitions(warpwatch-window PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(warpwatch-window PRIVATE warpwatch_desktop glfw imgui::imgui ${CMAKE_DL_LIBS})
add_dependencies(for_the_window warpwatch-window)
