#include "capture/build/registration.hpp"

#include "base/text.hpp"
#include "capture/build/object.hpp"

namespace warpwatch::capture {
namespace {

constexpr const char* kSharedPart = R"(#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
void** __cudaRegisterFatBinary(void*);
void __cudaRegisterFatBinaryEnd(void**);
void __cudaUnregisterFatBinary(void**);
void __cudaRegisterFunction(void**, void*, const char*, const char*, int, void*, void*, void*,
                            void*, void*);
void __cudaRegisterVar(void**, void*, const char*, const char*, int, size_t, int, int);
void __cudaRegisterManagedVar(void**, void*, const char*, const char*, int, size_t, int, int);

static void** module;
static int awaited = AWAITED;
static void** begin(void* code) { return module ? module : (module = __cudaRegisterFatBinary(code)); }
static void unload(void) { __cudaUnregisterFatBinary(module); }
static void end(void) {
  if (--awaited != 0 || !module) return;
  __cudaRegisterFatBinaryEnd(module);
  atexit(unload);
}
/* A library's file may not have been linked. */
__attribute__((constructor)) static void await_no_more(void) {
  if (awaited <= 0) return;
  awaited = 1;
  end();
}
/* NVTX's headers look for this pointer. */
static int start_nvtx(void* table) {
  int (*start)(void*) = (int (*)(void*))dlsym(NULL, "warpwatch_start_nvtx");
  return start ? start(table) : 0;
}
int (*InitializeInjectionNvtx2_fnptr)(void*) = start_nvtx;

static const char* renamed(const char* const* names, const char* name) {
  for (; *names; names += 2) {
    if (strcmp(names[0], name) == 0) return names[1];
  }
  return name;
}
)";

constexpr const char* kPartOfEachFile = R"(
void** __cudaRegisterFatBinary_TAG(void* code) { return begin(code); }
void __cudaRegisterFatBinaryEnd_TAG(void** unused) { end(); }
void __cudaUnregisterFatBinary_TAG(void** unused) {}
void __cudaRegisterFunction_TAG(void** to, void* stub, char* symbol, const char* name, int limit,
                                void* a, void* b, void* c, void* d, void* e) {
  name = renamed(names_TAG, name);
  __cudaRegisterFunction(to, stub, name, name, limit, a, b, c, d, e);
}
void __cudaRegisterVar_TAG(void** to, void* shadow, char* symbol, const char* name, int is_extern,
                           size_t bytes, int is_constant, int is_global) {
  name = renamed(names_TAG, name);
  __cudaRegisterVar(to, shadow, name, name, is_extern, bytes, is_constant, is_global);
}
void __cudaRegisterManagedVar_TAG(void** to, void* shadow, char* symbol, const char* name,
                                  int is_extern, size_t bytes, int is_constant, int is_global) {
  name = renamed(names_TAG, name);
  __cudaRegisterManagedVar(to, shadow, name, name, is_extern, bytes, is_constant, is_global);
}
)";

constexpr const char* kPartOfRelocatableFile = R"(
void __cudaRegisterLinkedBinaryMODULE_ID(void (*add_symbols)(void**), void* code) {
  add_symbols(begin(code));
  end();
}
)";

std::string table_of(const std::string& tag, const std::map<std::string, std::string>& names) {
  std::string table = "static const char* const names_" + tag + "[] = {";
  for (const auto& [name, now] : names) {
    // The compiler's own symbols come and go with a switch, and the host knows none of them.
    if (name == now || name.starts_with('$') || name.starts_with("_ZZ")) continue;
    table.append("\"").append(name).append("\", \"").append(now).append("\", ");
  }
  return table + "0};";
}

}  // namespace

std::string registration_macros(const std::string& tag) {
  std::string macros;
  for (const std::string_view call :
       {"RegisterFatBinary", "RegisterFatBinaryEnd", "UnregisterFatBinary", "RegisterFunction",
        "RegisterVar", "RegisterManagedVar"}) {
    const std::string name = "__cuda" + std::string(call);
    append_item(macros, "-D" + name + "=" + name + "_" + tag, ",");
  }
  return "-Xcompiler=" + macros;
}

std::string registration_source(const std::vector<Object>& objects,
                                const std::vector<std::map<std::string, std::string>>& names) {
  std::string parts;
  int awaited = 0;
  for (std::size_t at = 0; at < objects.size(); ++at) {
    const Object& object = objects[at];
    if (object.unit.file.language != Language::kCuda) continue;
    ++awaited;
    std::string part = kPartOfEachFile;
    if (object.dialect.is_relocatable) part += kPartOfRelocatableFile;
    replace_all(part, "_TAG", "_" + object.unit.tag);
    replace_all(part, "MODULE_ID", object.module_id);
    parts += table_of(object.unit.tag, names[at]) + part;
  }
  return "#define AWAITED " + std::to_string(awaited) + "\n" + kSharedPart + parts;
}

}  // namespace warpwatch::capture
