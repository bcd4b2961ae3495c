// Pictures as files, for the `export` command and the Export button alike.
#pragma once

#include <filesystem>

#include "app/window/session.hpp"
#include "viz/render/renderer.hpp"

namespace warpwatch::app {

/// Writes what the session shows, at rest and with no message over it. Of the options it takes the
/// size and `stage_only`. Throws Error.
void export_picture(const Session& session, viz::Renderer& renderer, const PictureOptions& options,
                    const std::filesystem::path& path);

/// Needs no display. Throws Error.
void export_command(const Invocation& invocation);

}  // namespace warpwatch::app
