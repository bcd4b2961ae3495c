# What is being edited and how it is to run, which needs no OpenGL.
warpwatch_library(warpwatch_workbench
  SOURCES
    document.cpp documents.cpp drafts.cpp file_watch.cpp highlight.cpp lists.cpp main_keeper.cpp
    neighbours.cpp recent_files.cpp text_buffer.cpp workbench.cpp
  PUBLIC warpwatch_host)

if(TARGET warpwatch-window)
  # Its panels and dialogs.
  find_package(imgui REQUIRED)
  warpwatch_library(warpwatch_editor
    SOURCES
      code_panel.cpp code_view.cpp editor.cpp file_dialog.cpp fix_panel.cpp forms.cpp side_panel.cpp typing.cpp
    PUBLIC warpwatch_workbench
    PRIVATE imgui::imgui)
  target_link_libraries(warpwatch-window PRIVATE warpwatch_editor)
endif()
