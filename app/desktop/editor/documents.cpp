#include "app/desktop/editor/documents.hpp"

#include <algorithm>
#include <utility>

#include "app/desktop/editor/recent_files.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "source/decode.hpp"
#include "source/tokens.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;

std::string directives_of(std::string_view text) {
  std::string directives;
  for (const source::Token& token : source::tokenise(text)) {
    if (token.directive != 0) directives.append(token.text).push_back(' ');
  }
  return directives;
}

}  // namespace

Documents::Documents(player::Input input, std::function<void()> wake)
    : opened_(std::move(input)), wake_(std::move(wake)) {
  // A trace names its source as it pleases.
  if (opened_.build.files.empty()) opened_.name = fs::path(opened_.name).filename();
  if (opened_.trace) relative_folders_ = opened_.trace->source.include_folders;
  std::optional<fs::path> file;
  if (!opened_.path.empty()) {
    opened_.path = fs::absolute(opened_.path).lexically_normal();
    const bool is_folder = opened_.build.is_from_project && !opened_.trace;
    if (!opened_.lesson) add_recent_file(is_folder ? opened_.project_folder : opened_.path);
    if (!opened_.lesson && !opened_.trace && fs::is_regular_file(opened_.path)) file = opened_.path;
  }
  all_.push_back(std::make_unique<Document>(SourceFile{opened_.name, opened_.text}, file));
  shown_ = all_.front().get();
  if (opened_.path.empty()) shown_->regard_as_saved("");
  find_headers();
}

bool Documents::is_included(const Document& document) const {
  return &document == &input() || included_headers_.contains(document.name());
}

std::optional<FileId> Documents::index_of(std::string_view header) const {
  const auto found = std::ranges::find(all_.begin() + 1, all_.end(), header, &Document::name);
  return found == all_.end() ? std::nullopt : std::optional<FileId>(found - all_.begin());
}

FileId Documents::shown_index() const {
  return std::ranges::find(all_, shown_, &std::unique_ptr<Document>::get) - all_.begin();
}

bool Documents::is_modified() const { return std::ranges::any_of(all_, &Document::is_modified); }

std::vector<SourceFile> Documents::texts() const {
  std::vector<SourceFile> texts;
  texts.reserve(all_.size());
  for (const auto& document : all_) texts.push_back({document->name(), document->buffer().text()});
  return texts;
}

player::Input Documents::as_input() const {
  player::Input program{.path = opened_.path,
                        .name = input().name(),
                        .text = input().buffer().text(),
                        .headers = texts(),
                        .include_folders = opened_.include_folders,
                        .build = opened_.build,
                        .project_folder = opened_.project_folder};
  program.headers.erase(program.headers.begin());
  for (const SourceFile& header : opened_.headers) {
    if (!index_of(header.path)) program.headers.push_back(header);
  }
  for (const std::string& folder : relative_folders_) {
    program.include_folders.push_back(place_of(folder));
  }
  return program;
}

void Documents::rewrite_main(std::string_view text) {
  if (opened_.has_generated_main && !input().is_modified()) {
    input().regard_as_saved(std::string(text));
  }
  input().buffer().replace_text(text);
}

fs::path Documents::place_of(const std::string& header) const {
  return (real_path(opened_.home()) / header).lexically_normal();
}

Document& Documents::add_header(SourceFile header) {
  const auto is_held = [&] {
    return std::ranges::count(opened_.headers, header.path, &SourceFile::path) > 0;
  };
  if (opened_.lesson && !is_held()) opened_.headers.push_back(header);
  const bool is_copy = opened_.trace || is_held();
  const auto file = is_copy ? std::nullopt : std::optional(place_of(header.path));
  return *all_.emplace_back(std::make_unique<Document>(std::move(header), file));
}

void Documents::find_headers() {
  const player::Input program = as_input();
  const std::vector<SourceFile> files = player::source_of(disk(), program).files;
  included_headers_.clear();
  for (auto header = files.begin() + 1; header != files.end(); ++header) {
    // What lies on this disk under the same name is not what the trace's program was built from.
    if (opened_.trace &&
        std::ranges::count(program.headers, header->path, &SourceFile::path) == 0) {
      continue;
    }
    included_headers_.insert(header->path);
    if (!index_of(header->path)) add_header(*header);
  }
  std::erase_if(all_, [&](const std::unique_ptr<Document>& document) {
    if (is_included(*document) || document->is_modified() || document->conflicts()) return false;
    if (shown_ == document.get()) shown_ = &input();
    directives_.erase(document.get());
    // It is not modified, so this removes a draft and writes none.
    document->keep_draft({});
    return true;
  });
  watch();
}

void Documents::follow_includes() {
  bool is_stale = false;
  for (const auto& document : all_) {
    const TextBuffer& buffer = document->buffer();
    Directives& known = directives_[document.get()];
    if (std::exchange(known.revision, buffer.revision()) == buffer.revision()) continue;
    const std::string now = directives_of(buffer.text());
    is_stale = std::exchange(known.text, now) != now || is_stale;
  }
  const auto is_spare = [&](const auto& document) {
    return !is_included(*document) && document.get() != shown_ && !document->is_modified();
  };
  if (is_stale || std::ranges::any_of(all_, is_spare)) find_headers();
}

void Documents::watch() {
  std::vector<fs::path> files;
  for (const auto& document : all_) {
    if (document->file()) files.push_back(*document->file());
  }
  if (std::exchange(watched_, files) == files) return;
  watch_ = files.empty() ? nullptr : std::make_unique<FileWatch>(files, wake_);
  may_have_missed_a_change_ = true;
}

bool Documents::follow_files() {
  const bool was_touched = watch_ && watch_->take_change();
  if (!std::exchange(may_have_missed_a_change_, false) && !was_touched) return false;
  bool has_followed = false;
  // The headers first, since they may hold the `main` that the input file lacks.
  for (auto header = all_.begin() + 1; header != all_.end(); ++header) {
    has_followed |= (*header)->follow_file(
        [](std::string_view bytes) { return source::decode_source(bytes).text; });
  }
  has_followed |= input().follow_file([&](std::string_view bytes) {
    if (!opened_.project_folder.empty()) return source::decode_source(bytes).text;
    return player::source_input(disk(), opened_.path, bytes, opened_.include_folders).text;
  });
  // A header that was missing may be there now.
  find_headers();
  const auto is_on_disk = [](const fs::path& file) { return fs::exists(file); };
  return !in_conflict() &&
         (has_followed || (was_touched && std::ranges::all_of(watched_, is_on_disk)));
}

Document* Documents::in_conflict() const {
  const auto found = std::ranges::find_if(all_, &Document::conflicts);
  return found == all_.end() ? nullptr : found->get();
}

void Documents::save(const fs::path& path) {
  Document& document = shown();
  // A project names its input file as it does the others.
  const bool is_input = &document == &input() && opened_.project_folder.empty();
  if (!is_input && document.file() && real_path(path) != real_path(*document.file())) {
    return document.save_copy(path);
  }
  document.save(path);
  if (is_input) {
    std::vector<Document*> found_on_disk;
    for (const auto& header : all_) {
      if (header.get() != &document && header->file() == place_of(header->name())) {
        found_on_disk.push_back(header.get());
      }
    }
    opened_ = {.path = *document.file(),
               .name = document.file()->filename(),
               .text = document.buffer().text(),
               .headers = opened_.headers,
               .include_folders = opened_.include_folders,
               .build = opened_.build};
    document.rename(opened_.name);
    // A header's name is its path from the input file, which may have moved.
    for (Document* header : found_on_disk) {
      header->rename(header->file()->lexically_relative(real_path(opened_.path.parent_path())));
    }
    add_recent_file(opened_.path);
  } else if (real_path(path) == real_path(place_of(document.name()))) {
    std::erase_if(opened_.headers,
                  [&](const SourceFile& copy) { return copy.path == document.name(); });
  }
  // The old watch would take this save for another editor's.
  watched_.clear();
  find_headers();
}

void Documents::keep_drafts() {
  for (const auto& document : all_) {
    // Opened by its path, a lesson's source would be the original and no longer a copy.
    const bool stands_alone = opened_.lesson && document == all_.front();
    document->keep_draft(stands_alone ? DraftProgram{}
                                      : DraftProgram{opened_.path, opened_.include_folders});
  }
}

Document* Documents::with_origin(const fs::path& origin) const {
  const auto found = std::ranges::find_if(all_, [&](const auto& document) {
    return document->origin() == origin || document->name() == origin;
  });
  return found == all_.end() ? nullptr : found->get();
}

bool Documents::owns(const LeftDraft& draft) const {
  if (!draft.program.path.empty() && draft.program.path == opened_.path) return true;
  // A file is the same for each program that includes it, but a bare name may be anyone's.
  if (draft.origin.is_absolute()) return with_origin(draft.origin) != nullptr;
  return draft.program.path.empty() && draft.origin == input().origin();
}

Document& Documents::document_for(const LeftDraft& draft) {
  if (Document* document = with_origin(draft.origin)) return *document;
  const fs::path home = real_path(opened_.home());
  SourceFile header{draft.origin.is_absolute() ? draft.origin.lexically_relative(home)
                                               : draft.origin};
  if (const auto index = index_of(header.path)) return *all_[*index];
  if (draft.origin.is_absolute() && fs::is_regular_file(draft.origin)) {
    header.text = source::decode_source(read_file(draft.origin, source::kLargestSource)).text;
  }
  Document& added = add_header(std::move(header));
  watch();
  return added;
}

}  // namespace warpwatch::app
