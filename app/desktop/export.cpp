#include "app/desktop/export.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "app/desktop/host.hpp"
#include "app/pages/page_maker.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "trace/perfetto.hpp"
#include "viz/render/headless_context.hpp"
#include "viz/render/svg.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;

void check_options(const PictureOptions& options, const fs::path& path) {
  const fs::path format = path.extension();
  constexpr std::array kFormats = {".png", ".svg", ".pdf", ".gif", ".mp4", ".html", ".json"};
  if (std::ranges::count(kFormats, format) == 0) {
    throw Error("cannot export to '" + path.string() +
                "': the name must end in .png, .svg, .pdf, .gif, .mp4, .html or .json");
  }
  if (is_film(path) && (options.at || options.moment || options.all_moments)) {
    throw Error("a GIF or an MP4 shows a span: give --from and --to, or --step");
  }
  if (!is_film(path) && (options.from || options.to)) {
    throw Error(
        "--from and --to give the span of a .gif or .mp4; a picture takes --at or --moment");
  }
  if (options.from.value_or(0) > options.to.value_or(1)) {
    throw Error("the span ends before it starts");
  }
}

/// "out-03.png" for moment 3 of 12.
fs::path numbered(fs::path path, std::size_t number, std::size_t count) {
  std::string digits = std::to_string(number);
  digits.insert(0, std::to_string(count).size() - digits.size(), '0');
  return path.replace_filename(path.stem().string() + "-" + digits + path.extension().string());
}

double position_at(const viz::Story& story, double fraction) {
  return std::round(fraction * static_cast<double>(story.steps));
}

double chosen_position(const viz::Story& story, const PictureOptions& options) {
  if (options.at) return position_at(story, *options.at);
  if (!options.moment) return static_cast<double>(story.key_step.value_or(story.steps));
  if (*options.moment < 1 || std::cmp_greater(*options.moment, story.moments.size())) {
    throw Error("there is no moment " + std::to_string(*options.moment) + "; this view has " +
                std::to_string(story.moments.size()));
  }
  return static_cast<double>(story.moments[*options.moment - 1].step);
}

/// At rest, and with no message over it.
viz::Scene exported_scene(viz::Frame frame, viz::Look look, const PictureOptions& options) {
  frame.stage_only = options.stage_only;
  frame.is_slide = options.is_slide;
  frame.show_caption = options.caption != "";
  if (options.caption) {
    frame.caption = {{*options.caption}};
    frame.cue.tag.clear();
  }
  return viz::compose(at_rest(std::move(frame)), look, options.width, options.height);
}

viz::Frame frame_at(const player::Session& session, const player::Lecture& lecture,
                    double position) {
  viz::Frame frame = session.frame();
  frame.cursor.position = position;
  lecture.annotate(frame);
  return frame;
}

}  // namespace

Export::Export(const player::Session& session, viz::Frame frame, PictureOptions options,
               fs::path path)
    : session_(session),
      frame_(std::move(frame)),
      options_(std::move(options)),
      path_(std::move(path)) {
  check_options(options_, path_);
  options_.is_slide |= path_.extension() == ".pdf";
  if (!options_.steps) return;
  const auto& lesson = session.input().lesson;
  const std::size_t count = lesson ? lesson->steps.size() : 0;
  if (count == 0) throw Error(session.input().name + " is no lesson with steps");
  if (options_.steps->first > count) {
    throw Error("there is no step " + std::to_string(options_.steps->first) + "; the lesson has " +
                std::to_string(count));
  }
  options_.steps->last = std::min(options_.steps->last, count);
}

std::vector<fs::path> Export::files() const {
  std::vector<fs::path> paths;
  if (path_.extension() != ".png" && path_.extension() != ".svg") return {path_};
  if (options_.steps && options_.steps->first < options_.steps->last) {
    for (std::size_t step = options_.steps->first; step <= options_.steps->last; ++step) {
      paths.push_back(numbered(path_, step, options_.steps->last));
    }
  } else if (options_.all_moments) {
    const std::size_t count = frame_.view->story().moments.size();
    for (std::size_t i = 1; i <= count; ++i) paths.push_back(numbered(path_, i, count));
  } else {
    paths.push_back(path_);
  }
  return paths;
}

void Export::write(const Camera& camera, const viz::Fonts& fonts, const Observer& observer) const {
  if (path_.extension() == ".json") return write_file(path_, trace::to_perfetto(*frame_.trace));
  if (path_.extension() == ".html") return write_page(observer);
  if (is_film(path_)) return write_film(camera);
  write_pictures(camera, fonts);
}

void Export::write_page(const Observer& observer) const {
  PageMaker page(observer);
  page.start = {{"theme", session_.theme_name()}, {"lang", session_.look().words.language()}};
  player::RunSettings settings = session_.run()->settings;
  if (session_.input().lesson) settings = {};
  page.add_input(session_.input(), settings, frame_.trace);
  write_file(path_, page.html());
}

void Export::give_lesson(
    const std::function<void(const player::Session&, const player::Lecture&)>& visit) const {
  player::Session session(session_.host(), {.theme = session_.theme_name(),
                                            .language = session_.look().words.language()});
  player::Lecture lecture(session, session_.input(), session_.run()->settings);
  lecture.go(options_.steps->first - 1);
  do {
    lecture.wait();
    if (!session.error().empty()) throw Error(session.error());
    visit(session, lecture);
  } while (lecture.next_beat() && lecture.step() < options_.steps->last);
}

void Export::write_pictures(const Camera& camera, const viz::Fonts& fonts) const {
  const std::vector<fs::path> paths = files();
  const bool is_pdf = path_.extension() == ".pdf";
  std::vector<std::string> pages;
  std::size_t written = 0;
  const auto write_next = [&](const viz::Frame& frame) {
    const viz::Scene scene = exported_scene(frame, session_.look(), options_);
    const auto [width, height] = std::pair(options_.width, options_.height);
    std::string picture =
        path_.extension() == ".png"
            ? viz::encode_png(camera(scene, width, height))
            : viz::encode_svg(scene, width, height, std::bind_front(&viz::Fonts::outline, &fonts));
    if (is_pdf) return pages.push_back(std::move(picture));
    write_file(paths[written++], picture);
  };
  if (options_.steps) {
    give_lesson([&](const player::Session& session, const player::Lecture& lecture) {
      // Numbered files have no place for an answer.
      if (!is_pdf && lecture.answering()) return;
      const double position = lecture.walking() ? chosen_position(session.view()->story(), {})
                                                : session.frame().cursor.position;
      write_next(frame_at(session, lecture, position));
    });
  } else if (options_.all_moments) {
    viz::Frame frame = frame_;
    for (const viz::Moment& moment : frame.view->story().moments) {
      frame.cursor.position = static_cast<double>(moment.step);
      write_next(frame);
    }
  } else {
    write_next(frame_);
  }
  if (is_pdf) write_file(path_, make_pdf(pages));
}

void Export::write_film(const Camera& camera) const {
  Film film(options_.width, options_.height, camera, path_.extension() == ".mp4");
  if (options_.steps) {
    give_lesson([&](const player::Session& session, const player::Lecture& lecture) {
      const auto scene_at = [&](double position) {
        return exported_scene(frame_at(session, lecture, position), session_.look(), options_);
      };
      const viz::Story& story = session.view()->story();
      if (lecture.walking()) return film.play(story, 0, position_at(story, 1), scene_at);
      film.show_still(scene_at(session.frame().cursor.position));
    });
  } else {
    const viz::Story& story = frame_.view->story();
    viz::Frame frame = frame_;
    film.play(story, position_at(story, options_.from.value_or(0)),
              position_at(story, options_.to.value_or(1)), [&](double position) {
                frame.cursor.position = position;
                return exported_scene(frame, session_.look(), options_);
              });
  }
  write_file(path_, film.finish());
}

void export_command(const Invocation& invocation) {
  PictureOptions options = invocation.picture;
  check_options(options, invocation.output);
  DesktopHost host;
  player::Session session(host, session_options(options));
  std::optional<viz::HeadlessContext> context;
  std::optional<viz::Renderer> renderer;
  if (invocation.output.extension() == ".png" || is_film(invocation.output)) {
    context.emplace();
    renderer.emplace(host.fonts);
  }
  const auto wait = [&] {
    session.wait();
    if (!session.error().empty()) throw Error(session.error());
  };
  for (const auto& [array, width] : options.row_widths) {
    session.apply(viz::SetRowWidth{array, width});
  }
  const player::Input input = open_named(invocation.naming(), invocation.run.include_folders);
  session.open(input, player::logging_its_block(input, invocation.run, options.pointing));
  wait();
  if (!options.pointing.cell.empty() || !options.pointing.thread.empty()) {
    session.point_at(options.pointing, options.view);
    wait();
  }
  if (session.view()->story().wanted || !session.notice().empty()) {
    throw Error(Failure::kUsage,
                "the trace does not hold that. To run its code, with your rights, name a --device");
  }

  session.playback().seek(chosen_position(session.view()->story(), options));
  if (invocation.output.extension() == ".pdf" && !options.at && !options.moment && !options.steps &&
      !options.all_moments) {
    const bool is_as_taught = input.lesson && !input.lesson->steps.empty() &&
                              options.view.empty() && !session.comparing() &&
                              session.run()->settings.edits == source::Edits{} &&
                              session.selection() == viz::Selection{};
    if (is_as_taught) options.steps.emplace();
    options.all_moments = !is_as_taught;
  }
  Export(session, session.frame(), options, invocation.output)
      .write(renderer ? camera_of(*renderer) : nullptr, host.fonts);
}

}  // namespace warpwatch::app
