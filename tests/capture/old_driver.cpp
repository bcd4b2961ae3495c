// Stands in for libcuda.so.1 with the version and the card that the environment names.
#include <cstdlib>
#include <cstring>

namespace {

constexpr int kMajorAttribute = 75;

int number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text ? static_cast<int>(std::strtol(text, nullptr, 10)) : 0;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int cuInit(unsigned /*flags*/) { return 0; }

int cuDriverGetVersion(int* version) {
  *version = number_in("DRIVER_VERSION");
  return 0;
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::strncpy(name, "Old Card", size);
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  *value = attribute == kMajorAttribute ? number_in("CARD_MAJOR") : 0;
  return 0;
}
}
#pragma GCC visibility pop
