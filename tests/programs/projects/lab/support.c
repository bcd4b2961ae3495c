#include "support.h"

int total(const int* values, int count) {
  int new = 0;
  for (int i = 0; i < count; ++i) new += values[i] * (i + 1);
  return new;
}
