add_subdirectory(text)

# Pictures are optional, so that the command line builds on a server with no graphics libraries.
find_package(Freetype QUIET)
find_path(WARPWATCH_FONTS IBMPlexSans-Text.ttf PATH_SUFFIXES fonts
          DOC "A folder with IBM Plex Sans, Source Code Pro and Noto Sans CJK")
if(NOT Freetype_FOUND OR NOT WARPWATCH_FONTS)
  message(WARNING "No window or export: FreeType or the fonts (WARPWATCH_FONTS) were not found.")
  return()
endif()

file(MAKE_DIRECTORY "${WARPWATCH_SHARE}/fonts")
foreach(font IBMPlexSans-Text IBMPlexSans-SemiBold IBMPlexSans-Bold SourceCodePro-Medium
             SourceCodePro-Bold NotoSansCJKsc-VF)
  file(CREATE_LINK "${WARPWATCH_FONTS}/${font}.ttf" "${WARPWATCH_SHARE}/fonts/${font}.ttf" SYMBOLIC)
endforeach()

# From a trace to a scene. Needs no OpenGL.
warpwatch_library(warpwatch_viz
  SOURCES
    scene/canvas.cpp
    scene/fonts.cpp
    scene/icons.cpp
    scene/rich_text.cpp
    scene/theme.cpp
    views/parts.cpp
    views/view.cpp
    views/views.cpp
    views/wording.cpp
  PUBLIC warpwatch_text
  PRIVATE Freetype::Freetype tomlplusplus::tomlplusplus)
