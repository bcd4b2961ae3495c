add_subdirectory(text)

# From a trace to a scene. Needs no OpenGL and no fonts.
warpwatch_library(warpwatch_viz
  SOURCES
    compare/compare.cpp
    compare/result_side.cpp
    compare/results.cpp
    compare/side_by_side.cpp
    frame/annotations.cpp
    frame/controls.cpp
    frame/cue.cpp
    frame/frame.cpp
    frame/inspector.cpp
    frame/listing.cpp
    frame/messages.cpp
    frame/navigation.cpp
    frame/pointer.cpp
    frame/source_pane.cpp
    frame/top_bar.cpp
    frame/transport.cpp
    frame/variables.cpp
    screens/gallery.cpp
    screens/keys.cpp
    render/svg.cpp
    scene/canvas.cpp
    scene/icons.cpp
    scene/rich_text.cpp
    scene/text_measure.cpp
    scene/theme.cpp
    scene/widgets.cpp
    views/aspects.cpp
    views/axis.cpp
    views/banks.cpp
    views/barrier/barrier.cpp
    views/barrier/charts.cpp
    views/barrier/gate.cpp
    views/barrier/model.cpp
    views/barrier/phases.cpp
    views/barrier/stages.cpp
    views/barrier/timed_view.cpp
    views/cell_grid.cpp
    views/choices.cpp
    views/divergence.cpp
    views/divergence_chart.cpp
    views/grid/grid.cpp
    views/grid/limits.cpp
    views/grid/occupancy_panel.cpp
    views/grid/sm_chart.cpp
    views/grid/sms.cpp
    views/grid/warps.cpp
    views/lanes.cpp
    views/memory/array_panel.cpp
    views/memory/array_stage.cpp
    views/memory/cells.cpp
    views/memory/fragments.cpp
    views/memory/read_write_strip.cpp
    views/memory/matrices.cpp
    views/memory/matrix_panel.cpp
    views/memory/memory.cpp
    views/memory/queue.cpp
    views/memory/texels.cpp
    views/memory/tile.cpp
    views/memory/tree.cpp
    views/memory/tree_chart.cpp
    views/memory/value_pictures.cpp
    views/parts.cpp
    views/profile/limit_bars.cpp
    views/profile/profile.cpp
    views/profile/roofline.cpp
    views/sectors/constant.cpp
    views/sectors/global.cpp
    views/sectors/sectors.cpp
    views/streams/graph.cpp
    views/streams/host.cpp
    views/streams/streams.cpp
    views/streams/track.cpp
    views/streams/tracks.cpp
    views/targets.cpp
    views/thread.cpp
    views/thread_chart.cpp
    views/thread_history.cpp
    views/values/origin.cpp
    views/values/prompt.cpp
    views/values/variable_charts.cpp
    views/values/variables.cpp
    views/view.cpp
    views/views.cpp
    views/warp_activity.cpp
    views/wording.cpp
  PUBLIC warpwatch_text
  PRIVATE tomlplusplus::tomlplusplus)

if(EMSCRIPTEN)
  return()
endif()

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

warpwatch_library(warpwatch_fonts
  SOURCES render/fonts.cpp
  PUBLIC warpwatch_viz
  PRIVATE Freetype::Freetype)

find_package(OpenGL QUIET COMPONENTS EGL)
find_package(glad QUIET)
find_package(PNG QUIET)
find_package(GIF 5.1 QUIET)
if(TARGET OpenGL::EGL AND glad_FOUND AND PNG_FOUND AND GIF_FOUND)
  # From a scene to pixels.
  warpwatch_library(warpwatch_render OPTIMISED
    SOURCES
      render/batches.cpp
      render/damage.cpp
      render/gif.cpp
      render/glyph_atlas.cpp
      render/headless_context.cpp
      render/image.cpp
      render/offscreen.cpp
      render/quad_painter.cpp
      render/quads.cpp
      render/renderer.cpp
    PUBLIC warpwatch_fonts glad::glad
    # The target OpenGL::EGL would bring libOpenGL, which glad makes needless and desktops may lack.
    PRIVATE ${OPENGL_egl_LIBRARY} PNG::PNG GIF::GIF PkgConfig::xxhash ${CMAKE_DL_LIBS})
  target_include_directories(warpwatch_render SYSTEM PRIVATE ${OPENGL_EGL_INCLUDE_DIRS})
  target_compile_definitions(warpwatch_render PRIVATE EGL_NO_X11)
endif()
