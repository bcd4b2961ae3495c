#pragma once

#include "capture/compile/program.hpp"
#include "capture/compile/source_names.hpp"
#include "capture/ptx/parser.hpp"
#include "capture/ptx/sites.hpp"
#include "capture/source/edits.hpp"
#include "tests/support/paths.hpp"
#include "trace/files.hpp"

namespace warpwatch::testing {

inline capture::Request request_for(const std::filesystem::path& file,
                                    const capture::Edits& edits = {}) {
  return {.source = capture::apply_edits(file.filename(), read_file(file), edits),
          .include_folders = {file.parent_path()}};
}

/// A program through nvcc, the parser and the passes over it.
struct Compiled {
  explicit Compiled(const capture::Request& request)
      : program(capture::compile(capture::find_toolkit(), request, {})),
        module(ptx::parse(program.ptx, request.source.name)),
        sites(ptx::find_sites(module)),
        layout(ptx::find_layout(module)) {
    capture::add_source_names(program.debug_cubin, module, layout);
  }

  capture::Program program;
  ptx::Module module;
  ptx::SiteTable sites;
  ptx::Layout layout;
};

}  // namespace warpwatch::testing
