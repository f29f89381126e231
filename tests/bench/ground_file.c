#include "ground_file.h"
#include "bench.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void ground_file_write(char *path, int columns, int rows) {
    FILE *file = fdopen(mkstemps(path, 4), "w");
    if (!file) bench_fail("cannot write %s", path);
    for (int z = 0; z <= rows; z++)
        for (int x = 0; x <= columns; x++)
            (void)fprintf(file, "v %f %f %f\n", x * 0.37, 4 * sin(x * 0.05) * cos(z * 0.07),
                          z * 0.37);
    for (int cell = 0; cell < columns * rows; cell++) {
        int first = 1 + cell + cell / columns;
        int below = first + columns + 1;
        (void)fprintf(file, "f %d %d %d\nf %d %d %d\n", first, below, first + 1, first + 1, below,
                      below + 1);
    }
    if (fclose(file) != 0) bench_fail("cannot write %s", path);
}
