#include "app/window/export.hpp"

#include <cmath>
#include <string>
#include <utility>

#include "trace/files.hpp"
#include "viz/render/headless_context.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;

void check_format(const fs::path& path) {
  if (path.extension() != ".png") {
    throw Error("cannot export to '" + path.string() + "': the name must end in .png");
  }
}

/// "out-03.png" for moment 3 of 12.
fs::path numbered(fs::path path, std::size_t number, std::size_t count) {
  std::string digits = std::to_string(number);
  digits.insert(0, std::to_string(count).size() - digits.size(), '0');
  return path.replace_filename(path.stem().string() + "-" + digits + path.extension().string());
}

double chosen_position(const viz::Story& story, const PictureOptions& options) {
  if (options.at) return std::round(*options.at * static_cast<double>(story.steps));
  if (!options.moment) return static_cast<double>(story.key_step.value_or(story.steps));
  if (*options.moment < 1 || std::cmp_greater(*options.moment, story.moments.size())) {
    throw Error("there is no moment " + std::to_string(*options.moment) + "; this view has " +
                std::to_string(story.moments.size()));
  }
  return static_cast<double>(story.moments[*options.moment - 1].step);
}

}  // namespace

void export_picture(const Session& session, viz::Renderer& renderer, const PictureOptions& options,
                    const fs::path& path) {
  check_format(path);
  viz::Frame frame = session.frame();
  frame.stage_only = options.stage_only;
  frame.playing = false;
  frame.caption_opacity = 1;
  frame.activity.reset();
  frame.error.clear();
  frame.notice.clear();
  const viz::Scene scene = viz::compose(frame, session.look(), options.width, options.height);
  write_file(path, viz::encode_png(renderer.capture(scene, options.width, options.height)));
}

void export_command(const Invocation& invocation) {
  const PictureOptions& options = invocation.picture;
  check_format(invocation.output);
  Session session(options);
  const viz::HeadlessContext context;
  session.open(open_input(invocation.input), invocation.run);
  session.wait();
  if (!session.error().empty()) throw Error(session.error());

  viz::Renderer renderer(session.look().fonts);
  const viz::Story& story = session.view()->story();
  if (!options.all_moments) {
    session.playback().seek(chosen_position(story, options));
    export_picture(session, renderer, options, invocation.output);
    return;
  }
  for (std::size_t i = 0; i < story.moments.size(); ++i) {
    session.playback().seek(static_cast<double>(story.moments[i].step));
    export_picture(session, renderer, options,
                   numbered(invocation.output, i + 1, story.moments.size()));
  }
}

}  // namespace warpwatch::app
