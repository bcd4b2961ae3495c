#include "app/desktop/editor/workbench.hpp"

#include <algorithm>
#include <set>

#include "app/desktop/editor/lists.hpp"
#include "app/desktop/editor/neighbours.hpp"
#include "app/runs/opening.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "source/decode.hpp"
#include "source/generated_main.hpp"
#include "source/paste_damage.hpp"
#include "viz/text/findings.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUntitled = "untitled.cu";

/// Where a line of one text lies in another; nothing if the edit between them touched it.
std::optional<std::uint32_t> follow_line(std::uint32_t number, std::string_view from,
                                         std::string_view to) {
  if (from == to) return number;
  const auto [start, end] = shared_ends(from, to);
  const auto breaks = [](std::string_view text) { return std::ranges::count(text, '\n'); };
  if (number <= breaks(from.substr(0, start))) return number;
  const auto starts_line = [&](std::string_view text) {
    return text.size() == end || text[text.size() - end - 1] == '\n';
  };
  const auto touched =
      breaks(from.substr(0, from.size() - end)) + (starts_line(from) && starts_line(to) ? 0 : 1);
  if (number <= touched) return std::nullopt;
  return number + breaks(to) - breaks(from);
}

/// What a compiler's message starts with: "scan.cuh" in `scan.cuh(12): ...` or `scan.cuh:12:3:
/// ...`.
std::string_view file_named_in(std::string_view message) {
  const std::string_view place = message.substr(0, message.find(": "));
  if (place.ends_with(')')) return place.substr(0, place.rfind('('));
  return place.substr(0, place.find(':', place.find_last_not_of(":0123456789")));
}

/// A file's switches keep their settings as long as an edit leaves it as many as it had.
std::set<LineName> follow_switches(const std::set<LineName>& off, const Source& from,
                                   const Source& to) {
  const std::vector<LineName> all_before = player::offered_switches({}, from),
                              all_after = player::offered_switches({}, to);
  std::set<LineName> followed;
  for (const LineName& typed : off) {
    std::optional<LineName> line;
    try {
      line = from.name_of(from.find(typed));
    } catch (const Error&) {
      // Its file is no longer part of the program.
      continue;
    }
    const auto in_its_file = [&](std::vector<LineName> lines) {
      std::erase_if(lines, [&](const LineName& other) { return other.file != line->file; });
      return lines;
    };
    const std::vector<LineName> before = in_its_file(all_before), after = in_its_file(all_after);
    const auto at = std::ranges::find(before, *line);
    if (at != before.end() && before.size() == after.size()) {
      followed.insert(after[at - before.begin()]);
    }
  }
  return followed;
}

player::Knob knob_of(const KnobForm& form, const std::vector<player::Knob>& lesson_knobs) {
  player::Knob knob{.name = form.constant.name,
                    .label = form.constant.name,
                    .values = split_values(form.values),
                    .initial = form.constant.value};
  if (std::ranges::count(knob.values, knob.initial) == 0) knob.values.push_back(knob.initial);
  knob.value_labels = knob.values;
  for (const player::Knob& worded : lesson_knobs) {
    if (worded.name != knob.name || worded.values != knob.values) continue;
    knob.label = worded.label;
    knob.value_labels = worded.value_labels;
  }
  return knob;
}

}  // namespace

Workbench::Workbench(player::Session& session, std::function<void()> wake)
    : session_(session), wake_(std::move(wake)) {
  adopt({.name = kUntitled}, {});
  has_opened_ = false;
  session_.on_open([this](const player::Input& input, const player::RunSettings& settings) {
    // If it cannot be kept, the error stops the opening.
    documents_->keep_drafts();
    adopt(input, settings);
  });
}

void Workbench::adopt(const player::Input& input, const player::RunSettings& settings) {
  project_ = {};
  project_reader_.request_stop();
  documents_ = std::make_unique<Documents>(input, wake_);
  sent_ = documents_->as_input();
  sent_.knobs = input.knobs;
  sent_.has_generated_main = input.has_generated_main;
  sent_files_ = documents_->texts();
  diagnostics_.clear();
  damaged_files_.clear();
  has_opened_ = true;
  has_ended_ = is_in_picture_ = false;
  const bool takes_traces = input.trace && settings.arguments.empty();
  forms = {join_arguments(takes_traces ? input.trace->options.arguments : settings.arguments)};
  for (const player::Knob& knob : input.knobs) {
    forms.knobs.push_back({{.name = knob.name}, true, join_values(knob.values)});
  }
  refresh_forms();
  main_.read(*documents_);
  offered_drafts_.clear();
  if (input.path.empty()) return;
  for (const LeftDraft& draft : left_drafts()) {
    const bool is_newest =
        std::ranges::count(offered_drafts_, draft.origin, &LeftDraft::origin) == 0;
    // A trace may give its source any name, so the name alone says nothing.
    const bool is_sure = !input.trace || !draft.program.path.empty();
    if (is_newest && is_sure && documents_->owns(draft)) offered_drafts_.push_back(draft);
  }
}

std::optional<LeftDraft> Workbench::offered_draft() const {
  return offered_drafts_.empty() ? std::nullopt : std::optional(offered_drafts_.front());
}

void Workbench::open(const fs::path& file) {
  if (!is_project(file)) return session_.open(player::open_input(disk(), fs::absolute(file)));
  std::packaged_task<player::Input(const std::stop_token&)> read(
      [folder = fs::absolute(file)](const std::stop_token& stop) {
        return open_named({folder}, {}, stop);
      });
  project_ = read.get_future();
  project_reader_ =
      std::jthread([read = std::move(read), wake = wake_](const std::stop_token& stop) mutable {
        read(stop);
        wake();
      });
  session_.notify(session_.look().words("editor.reading_project",
                                        {{"name", real_path(file).filename().string()}}));
}

void Workbench::open_text(std::string_view text) {
  if (text.size() > source::kLargestSource) throw Error("the text is larger than 4 MiB");
  player::Input input = player::source_input(disk(), kUntitled, text);
  input.path.clear();
  if (text.empty()) return session_.open_unrun(input);
  session_.open(std::move(input));
}

void Workbench::restore(const LeftDraft& draft) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `draft` may not outlive this.
  const LeftDraft restored = draft;
  const std::string text = restored.text();
  if (!documents_->owns(restored) || documents_->document_for(restored).is_modified()) {
    const auto& [program, include_folders] = restored.program;
    const fs::path& file = program.empty() ? restored.origin : program;
    session_.open_unrun(file.is_absolute() && fs::is_regular_file(file)
                            ? player::open_input(disk(), file, include_folders)
                            : player::Input{.name = restored.origin.filename()});
  }
  Document& document =
      documents_->owns(restored) ? documents_->document_for(restored) : documents_->input();
  document.buffer().replace_text(text);
  documents_->show(document);
  documents_->keep_drafts();
  has_opened_ = true;
  discard(restored);
}

void Workbench::discard(const LeftDraft& draft) {
  draft.discard();
  std::erase_if(offered_drafts_, [folder = draft.folder](const LeftDraft& offered) {
    return offered.folder == folder;
  });
}

void Workbench::refresh_knobs() {
  std::vector<KnobForm> knobs;
  const auto named = [](const KnobForm& form) { return form.constant.name; };
  const auto& own = constants_.at(documents_->input().buffer().revision());
  for (const auto& document : documents_->all()) {
    if (!documents_->is_included(*document)) continue;
    const std::string header = document.get() == &documents_->input() ? "" : document->name();
    for (const source::Constant& constant : constants_.at(document->buffer().revision())) {
      // A knob sets a name that the input file defines only there.
      const bool is_hidden =
          !header.empty() && std::ranges::count(own, constant.name, &source::Constant::name) > 0;
      if (is_hidden || std::ranges::count(knobs, constant.name, named) > 0) continue;
      const auto old = std::ranges::find(forms.knobs, constant.name, named);
      if (old != forms.knobs.end() && old->enabled) {
        knobs.push_back({constant, true, old->values, header});
      } else if (const auto values = source::suggest_values(constant); !values.empty()) {
        knobs.push_back({constant, false, join_values(values), header});
      }
    }
  }
  forms.knobs = std::move(knobs);
}

void Workbench::refresh_forms() {
  documents_->follow_includes();
  auto known = std::exchange(constants_, {});
  bool is_edited = false;
  for (const auto& document : documents_->all()) {
    if (!documents_->is_included(*document)) continue;
    const TextBuffer& buffer = document->buffer();
    if (constants_.insert(known.extract(buffer.revision())).inserted) continue;
    constants_[buffer.revision()] =
        source::find_constants(source::without_generated_main(buffer.text()));
    is_edited = true;
  }
  if (!is_edited && known.empty()) return;
  refresh_knobs();
  main_.refresh(*documents_);
}

void Workbench::take_fitted_main(const player::Run& run) {
  if (!main_.end_trial() || !sent_.has_generated_main || !is_as_sent()) return;
  if (main_.take_fitted(run.trace.source.text(), *documents_)) {
    sent_.text = sent_files_.front().text = documents_->input().buffer().text();
  }
}

bool Workbench::is_as_sent() const {
  return std::ranges::equal(documents_->all(), sent_files_, [](const auto& now, const auto& sent) {
    return now->buffer().text() == sent.text;
  });
}

bool Workbench::has_paste_damage() const { return !damaged_files_.empty() && is_as_sent(); }

void Workbench::mend_paste_damage() {
  for (const FileId file : std::exchange(damaged_files_, {})) {
    TextBuffer& buffer = documents_->all().at(file)->buffer();
    buffer.replace_text(source::mend_paste_damage(buffer.text()));
  }
}

bool Workbench::is_own() const {
  return documents_->is_modified() || (!documents_->opened().lesson && !documents_->opened().trace);
}

/// Switches stay off and knobs stay set across an edit, as far as they still can.
void Workbench::carry_over(const player::Input& input, player::RunSettings& settings) const {
  const Source before = player::source_of(disk(), sent_), after = player::source_of(disk(), input);
  settings.edits.off = follow_switches(settings.edits.off, before, after);

  const auto value_in = [](const Source& source, const std::string& name) {
    return source::find_constant(source, name).value_or(source::Constant{}).value;
  };
  std::erase_if(settings.edits.knobs, [&](const auto& knob) {
    const std::string& name = knob.first;
    const bool was_turned_off = std::ranges::count(sent_.knobs, name, &player::Knob::name) >
                                std::ranges::count(input.knobs, name, &player::Knob::name);
    return was_turned_off || value_in(before, name) != value_in(after, name);
  });
}

void Workbench::run(const std::optional<std::set<LineName>>& switches_off) {
  refresh_forms();
  main_.update(*documents_);

  const player::Input& opened = documents_->opened();
  player::Input input = documents_->as_input();
  input.has_generated_main = main_.needs_trial(*documents_);
  for (const KnobForm& form : forms.knobs) {
    if (form.enabled) input.knobs.push_back(knob_of(form, opened.knobs));
  }
  const trace::Options options = make_request(opened, {}).options;
  session_.revise(input, [&](player::RunSettings& settings) {
    carry_over(input, settings);
    if (switches_off) settings.edits.off = *switches_off;
    settings.arguments = split_arguments(forms.arguments);
    settings.input = forms.input.empty() ? "" : forms.input + "\n";
    settings.probes = settings.probes.value_or(options.probes);
    settings.as_written = settings.as_written || options.as_written;
    if (settings.defines.empty()) settings.defines = options.defines;
  });
  sent_ = std::move(input);
  // The marks belong to the texts that gave them, so they move to the new ones.
  diagnostics_ = diagnostics();
  damaged_files_.clear();
  sent_files_ = documents_->texts();
}

void Workbench::add_findings(const player::Run& run) {
  for (const Switch& control : run.trace.source.switches) {
    const Line line = as_sent(run.trace.source, control.line);
    if (control.on || line == 0) continue;
    diagnostics_.push_back(
        {line, capture::MessageLevel::kWarning, session_.look().words("editor.switched_off")});
  }
  for (const trace::Finding& finding : run.analysis.findings) {
    if (!finding.is_error()) continue;
    const viz::FindingText text = viz::describe(session_.look().words, run.trace, finding);
    for (const Line line : analysis::lines_of(finding)) {
      const Line sent_line = as_sent(run.trace.source, line);
      if (sent_line == 0) continue;
      const auto remark = std::ranges::find(text.remarks, line, &viz::Remark::line);
      const bool is_other_side = line != finding.witnesses[0].line && remark != text.remarks.end();
      diagnostics_.push_back({sent_line, capture::MessageLevel::kError,
                              text.title + ": " + (is_other_side ? remark->text : text.message)});
    }
  }
}

void Workbench::mark_lines() {
  diagnostics_ = read_diagnostics(session_.error() + "\n" + session_.run_notes());
  if (session_.run() && session_.error().empty()) add_findings(*session_.run());
}

void Workbench::finish_run() {
  has_ended_ = true;
  damaged_files_.clear();
  for (FileId file = 0; file < sent_files_.size() && !session_.error().empty(); ++file) {
    const auto damage = source::find_paste_damage(sent_files_[file].text);
    if (!damage.empty() && session_.error().find(damage.front().message) != std::string::npos) {
      damaged_files_.push_back(file);
    }
  }
  mark_lines();
  const player::Run* run = session_.run();
  const player::Input& shown = session_.input();
  if (!run || !session_.error().empty()) return;
  is_in_picture_ = true;
  take_fitted_main(*run);
  if (shown.lesson || shown.trace) return;
  neighbours_ = compile_neighbours(sent_, run->settings, run->trace.device());
}

void Workbench::poll() {
  if (project_.valid() && project_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    session_.open(project_.get());
  }
  if (session_.is_running()) neighbours_.request_stop();
  if (std::exchange(runs_seen_, session_.runs_ended()) != session_.runs_ended()) finish_run();
  const std::string& language = session_.look().words.language();
  if (std::exchange(language_, language) != language && is_in_picture_) {
    mark_lines();
    has_ended_ = true;
  }
  documents_->follow_includes();
  if (!documents_->follow_files()) return;
  main_.follow_file(*documents_);
  run();
}

Line Workbench::as_sent(const Source& source, Line line) const {
  if (line.file() == 0) return line;
  const auto file = std::ranges::find(sent_files_, source.file_of(line).path, &SourceFile::path);
  return file == sent_files_.end() ? 0 : Line(file - sent_files_.begin(), line.number());
}

std::vector<capture::Diagnostic> Workbench::read_diagnostics(std::string_view messages) const {
  std::vector<capture::Diagnostic> diagnostics;
  while (!messages.empty()) {
    const std::string_view message = take_until(messages, '\n'), named = file_named_in(message);
    // The compiler spells a path as it was reached, as in "src/../include/scan.cuh".
    const std::string path = fs::path(named).lexically_normal();
    const auto file = std::ranges::find(sent_files_, path, &SourceFile::path);
    if (file == sent_files_.end()) continue;
    for (capture::Diagnostic& diagnostic : capture::read_diagnostics(message, named)) {
      diagnostic.line = Line(file - sent_files_.begin(), diagnostic.line.number());
      if (std::ranges::count(diagnostics, diagnostic) == 0) diagnostics.push_back(diagnostic);
    }
  }
  return diagnostics;
}

std::optional<FileId> Workbench::document_of(Line sent_line) const {
  if (sent_line.file() >= sent_files_.size()) return std::nullopt;
  return sent_line.file() == 0 ? 0 : documents_->index_of(sent_files_[sent_line.file()].path);
}

std::vector<capture::Diagnostic> Workbench::diagnostics() const {
  std::vector<capture::Diagnostic> placed;
  for (const auto& [line, level, message] : diagnostics_) {
    const std::optional<FileId> file = document_of(line);
    if (!file) continue;
    const std::string& text = documents_->all()[*file]->buffer().text();
    if (const auto number = follow_line(line.number(), sent_files_[line.file()].text, text)) {
      placed.push_back({{*file, *number}, level, message});
    }
  }
  return placed;
}

void Workbench::go_to(Line sent_line) {
  const std::optional<FileId> file = document_of(sent_line);
  if (!file || sent_line == 0) return;
  documents_->show(*documents_->all()[*file]);
  TextBuffer& buffer = document().buffer();
  const std::optional<std::uint32_t> number =
      follow_line(sent_line.number(), sent_files_[sent_line.file()].text, buffer.text());
  buffer.move_to_row(static_cast<int>(number.value_or(sent_line.number())) - 1);
}

void Workbench::go_to_focus() {
  const viz::Frame frame = session_.frame();
  if (!is_in_picture_ || !frame.view) return;
  Line line =
      frame.inspection ? frame.inspection->line : frame.view->marks(frame.cursor.done()).line;
  if (line == 0) {
    // With no line lit, it is the first that the source pane lists.
    const auto& rows = frame.listing->rows;
    const auto first =
        std::ranges::find_if(rows, [](const auto& row) { return row.line.number() != 0; });
    if (first != rows.end()) line = first->line;
  }
  line = as_sent(frame.trace->source, line);
  // In the file that is shown already, the cursor stays where the user left it.
  if (document_of(line) != documents_->shown_index()) go_to(line);
}

}  // namespace warpwatch::app
