#include "capture/build/symbols.hpp"

#include <gelf.h>

#include <memory>

#include "base/files.hpp"

namespace warpwatch::capture {

std::set<std::string> imports_of(const std::vector<std::filesystem::path>& objects) {
  elf_version(EV_CURRENT);
  std::set<std::string> used, defined;
  for (const std::filesystem::path& object : objects) {
    std::string bytes = read_file(object);
    const std::unique_ptr<Elf, decltype(&elf_end)> file(elf_memory(bytes.data(), bytes.size()),
                                                        &elf_end);
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(file.get(), section)) != nullptr;) {
      GElf_Shdr header;
      if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB) continue;
      Elf_Data* const table = elf_getdata(section, nullptr);
      GElf_Sym symbol;
      for (int at = static_cast<int>(header.sh_info); gelf_getsym(table, at, &symbol); ++at) {
        const char* name = elf_strptr(file.get(), header.sh_link, symbol.st_name);
        if (name) (symbol.st_shndx == SHN_UNDEF ? used : defined).emplace(name);
      }
    }
  }
  std::erase_if(used, [&](const std::string& name) { return defined.contains(name); });
  return used;
}

}  // namespace warpwatch::capture
