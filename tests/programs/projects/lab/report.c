#include <stdio.h>

#include "support.h"

int main(void) { printf("report %d\n", total((int[]){1, 2}, 2)); }
