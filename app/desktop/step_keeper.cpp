#include "app/desktop/step_keeper.hpp"

#include "base/bundle.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "player/step_text.hpp"

namespace warpwatch::app {
namespace {

std::filesystem::path toml_of(std::filesystem::path source) {
  return source.replace_extension(".toml");
}

/// Gives the path of the copy's source. Files that are there already stay as they are.
std::filesystem::path copy_of(const player::Lesson& lesson, const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> names = {toml_of(lesson.source.name())};
  for (const SourceFile& file : lesson.source.files) names.emplace_back(file.path);
  std::filesystem::create_directories(folder);
  for (const std::filesystem::path& name : names) {
    if (disk().exists(folder / name)) continue;
    write_file(folder / name, read_file(lesson.source_path.parent_path() / name));
  }
  return folder / lesson.source.name();
}

}  // namespace

std::string keep_step(const player::Session& session, const std::filesystem::path& own_lessons) {
  const viz::Catalog& words = session.look().words;
  const player::Input& input = session.input();
  const bool is_as_saved =
      input.path.extension() == ".cu" && input.build.files.empty() && session.view() &&
      disk().is_file(input.path) && !input.has_generated_main &&
      player::open_input(disk(), input.path, input.include_folders).text == input.text;
  if (!is_as_saved) throw Error(words("window.step.unsaved"));
  const bool is_shipped =
      input.lesson && real_path(input.path.parent_path()) == real_path(resource_path("kernels"));
  const std::filesystem::path toml =
      real_path(toml_of(is_shipped ? copy_of(*input.lesson, own_lessons) : input.path));
  const std::string text =
      (disk().exists(toml) ? read_file(toml) : lesson_head(session)) + step_text(session);

  Bundle trial;
  for (const SourceFile& file : source_of(disk(), input).files) {
    trial.add(toml.parent_path() / file.path, file.text);
  }
  trial.add(toml, text);
  const std::size_t steps = player::load_lesson(trial, toml).steps.size();
  write_file(toml, text);
  return words("window.step.kept", {{"step", steps}, {"file", toml.string()}});
}

}  // namespace warpwatch::app
