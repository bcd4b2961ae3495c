// Picks a file to open or a place to save, and offers recent files and unsaved text.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/desktop/editor/workbench.hpp"
#include "viz/scene/canvas.hpp"

namespace warpwatch::app {

class FileDialog {
 public:
  enum class Purpose : std::uint8_t { kOpen, kSave };

  FileDialog(Workbench& workbench, Purpose purpose);

  /// False once it is done. Throws Error if the file cannot be opened or saved.
  bool show(const viz::Canvas& canvas, viz::Rect browser, viz::Rect side);

 private:
  struct Entry {
    std::filesystem::path path;
    bool is_folder = false;
  };

  void enter(const std::filesystem::path& folder);
  /// What the field names.
  std::filesystem::path named() const;
  void choose(const std::filesystem::path& path);
  void show_title(const viz::Catalog& words, viz::Rect strip) const;
  void show_name(const viz::Catalog& words, viz::Rect strip);
  void show_entries(viz::Rect list);
  void show_shortcuts(const viz::Catalog& words, viz::Rect panel);
  void show_drafts(const viz::Catalog& words);

  Workbench& workbench_;
  Purpose purpose_;
  std::filesystem::path folder_;
  std::string name_;
  std::vector<Entry> entries_;
  std::vector<std::filesystem::path> recent_;
  std::vector<LeftDraft> drafts_;
  bool is_open_ = true, is_new_folder_ = false, is_project_ = false, has_appeared_ = false;
};

}  // namespace warpwatch::app
