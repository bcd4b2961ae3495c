#pragma once

#include "base/disk.hpp"
#include "base/files.hpp"
#include "capture/build/program.hpp"
#include "capture/build/source_names.hpp"
#include "capture/ptx/sites.hpp"
#include "source/edits.hpp"
#include "source/headers.hpp"
#include "tests/support/paths.hpp"
#include "trace/ptx/parser.hpp"

namespace warpwatch::testing {

inline capture::Request request_for(const std::filesystem::path& file,
                                    const source::Edits& edits = {}) {
  return {
      .source = source::apply_edits(
          source::with_headers(disk(), {{file.filename(), read_file(file)}}, {file.parent_path()}),
          edits),
      .include_folders = {file.parent_path()}};
}

/// A program through nvcc, the parser and the passes over it.
struct Compiled {
  explicit Compiled(const capture::Request& request)
      : program(capture::compile(capture::find_toolkit(), request, {})),
        module(ptx::parse(program.ptx)),
        sites(ptx::find_sites(module)),
        layout(ptx::find_layout(module)) {
    capture::add_source_names(program.debug_cubins, module, layout);
  }

  capture::Program program;
  ptx::Module module;
  ptx::SiteTable sites;
  ptx::Layout layout;
};

}  // namespace warpwatch::testing
