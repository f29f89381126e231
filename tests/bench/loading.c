// Loading a large OBJ. Each load runs in a process of its own, so that none inherits the warm heap
// of another and each has its own peak of memory.
#include "bench.h"
#include "model/model.h"
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    double seconds, mebibytes;
    size_t triangles;
} outcome;

typedef struct {
    size_t (*load)(const char *path); ///< Returns the count of triangles.
    const char *path;
    size_t triangles;
    outcome last;
} loader;

/// Writes rolling ground of two triangles a cell, with six decimals as exporters give.
static void write_ground(char *path, int columns, int rows) {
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

static size_t load_with_carom(const char *path) {
    carom_model *model = NULL;
    carom_shape *mesh = NULL;
    BENCH_OK(carom_model_load(path, NULL, NULL, &model, &error));
    BENCH_OK(carom_model_shape(model, CAROM_VOLUME_MESH, &mesh, &error));
    return carom_shape_describe(mesh)->triangle_count;
}

static __typeof__(aiImportFile) *assimp_import;

static size_t read_with_assimp(const char *path) {
    const struct aiScene *scene = assimp_import(path, 0);
    return scene && scene->mNumMeshes == 1 ? scene->mMeshes[0]->mNumFaces : 0;
}

static double peak_mebibytes(void) {
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static double load_round(void *context) {
    loader *side = context;
    int ends[2];
    (void)fflush(stdout);
    (void)malloc_trim(0);
    if (pipe(ends) != 0) bench_fail("cannot make a pipe");
    pid_t child = fork();
    if (child == 0) {
        double before = peak_mebibytes();
        double start = bench_seconds();
        outcome result = {.triangles = side->load(side->path)};
        result.seconds = bench_seconds() - start;
        result.mebibytes = peak_mebibytes() - before;
        _exit(write(ends[1], &result, sizeof result) != sizeof result);
    }
    (void)close(ends[1]);
    if (child < 0 || read(ends[0], &side->last, sizeof side->last) != sizeof side->last ||
        side->last.triangles != side->triangles)
        bench_fail("%s did not give its %zu triangles", side->path, side->triangles);
    (void)close(ends[0]);
    (void)waitpid(child, NULL, 0);
    return side->last.seconds;
}

BENCH(loading, "an OBJ of a million triangles, made ready to collide with; Assimp only reads it") {
    void *assimp = dlopen("libassimp.so", RTLD_NOW);
    if (!assimp) bench_fail("%s", dlerror());
    assimp_import = (__typeof__(assimp_import))dlsym(assimp, "aiImportFile");
    char large[] = "/tmp/carom-large-XXXXXX.obj";
    char small[] = "/tmp/carom-small-XXXXXX.obj";
    write_ground(large, 1000, 500);
    write_ground(small, 250, 200);
    loader ours = {load_with_carom, large, 1000000, {0}};
    loader tenth = {load_with_carom, small, 100000, {0}};
    loader theirs = {read_with_assimp, large, 1000000, {0}};
    bench_side sides[] = {{"carom", load_round, &ours},
                          {"a tenth", load_round, &tenth},
                          {"Assimp", load_round, &theirs}};
    size_t count = bench_wants("Assimp") ? 3 : 2;
    bench_race(sides, count, 5, "load", NULL);
    (void)unlink(large);
    (void)unlink(small);
    printf("  peak memory: %.0f MiB, and %.1f MiB for a tenth\n", ours.last.mebibytes,
           tenth.last.mebibytes);
    bench_floor(sides, count, "Assimp", 1);
    bench_at_most("time, against a tenth the size", sides[0].seconds / sides[1].seconds, 12);
    bench_at_most("memory, against a tenth the size", ours.last.mebibytes / tenth.last.mebibytes,
                  12);
}
