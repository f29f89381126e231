// Loading a large OBJ, Quake map and tile layer. Each load runs in a process of its own, so that
// none inherits the warm heap of another and each has its own peak of memory.
#include "bench.h"
#include "ground_file.h"
#include "model/level.h"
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
    size_t pieces;
} outcome;

typedef struct {
    size_t (*load)(const char *path); ///< Returns the count of triangles, brushes or tiles.
    const char *path;
    size_t pieces;
    outcome last;
} loader;

static size_t load_with_carom(const char *path) {
    carom_model *model = NULL;
    carom_shape *mesh = NULL;
    BENCH_OK(carom_model_load(NULL, path, NULL, NULL, &model, &error));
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
        outcome result = {.pieces = side->load(side->path)};
        result.seconds = bench_seconds() - start;
        result.mebibytes = peak_mebibytes() - before;
        _exit(write(ends[1], &result, sizeof result) != sizeof result);
    }
    (void)close(ends[1]);
    if (child < 0 || read(ends[0], &side->last, sizeof side->last) != sizeof side->last ||
        side->last.pieces != side->pieces)
        bench_fail("%s did not give its %zu pieces", side->path, side->pieces);
    (void)close(ends[0]);
    (void)waitpid(child, NULL, 0);
    return side->last.seconds;
}

/// The first two sides loaded a file and one of a tenth its size. This removes both files.
static void judge_growth(const bench_side *sides) {
    const loader *whole = sides[0].state, *tenth = sides[1].state;
    (void)unlink(whole->path);
    (void)unlink(tenth->path);
    printf("  peak memory: %.0f MiB, and %.1f MiB for a tenth\n", whole->last.mebibytes,
           tenth->last.mebibytes);
    bench_at_most("time, against a tenth the size", sides[0].seconds / sides[1].seconds, 12);
    bench_at_most("memory, against a tenth the size", whole->last.mebibytes / tenth->last.mebibytes,
                  12);
}

BENCH(loading, "an OBJ of a million triangles, made ready to collide with; Assimp only reads it") {
    void *assimp = dlopen("libassimp.so", RTLD_NOW);
    if (!assimp) bench_fail("%s", dlerror());
    assimp_import = (__typeof__(assimp_import))dlsym(assimp, "aiImportFile");
    char large[] = "/tmp/carom-large-XXXXXX.obj";
    char small[] = "/tmp/carom-small-XXXXXX.obj";
    ground_file_write(large, 1000, 500);
    ground_file_write(small, 250, 200);
    loader ours = {load_with_carom, large, 1000000, {0}};
    loader tenth = {load_with_carom, small, 100000, {0}};
    loader theirs = {read_with_assimp, large, 1000000, {0}};
    bench_side sides[] = {{"carom", load_round, &ours},
                          {"a tenth", load_round, &tenth},
                          {"Assimp", load_round, &theirs}};
    size_t count = bench_wants("Assimp") ? 3 : 2;
    bench_race(sides, count, 5, "load", NULL);
    bench_floor(sides, count, "Assimp", 1);
    judge_growth(sides);
}

static size_t load_level(const char *path) {
    carom_level *level = NULL;
    BENCH_OK(carom_level_load(NULL, path, NULL, NULL, &level, &error));
    const carom_level_info *info = carom_level_describe(level);
    size_t parts = 0;
    for (size_t i = 0; i < info->actor_count; i++)
        parts += carom_shape_describe(info->actors[i].shape)->part_count;
    return parts;
}

/// Boxes and, for one in three, boxes with a corner cut off. Half are the world's, and the rest are
/// in entities of four.
static void write_brushes(FILE *file, int count) {
    static const int corners[7][9] = {{0, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 0, 0, 0, 0, 1, 1, 0, 0},
                                      {0, 0, 0, 1, 0, 0, 0, 1, 0}, {4, 4, 4, 4, 5, 4, 5, 4, 4},
                                      {4, 4, 4, 5, 4, 4, 4, 4, 5}, {4, 4, 4, 4, 4, 5, 4, 5, 4},
                                      {4, 4, 1, 4, 1, 4, 1, 4, 4}};
    for (int i = 0; i < count; i++) {
        if (i == 0 || (i >= count / 2 && i % 4 == 0))
            (void)fprintf(file, "%s{\n\"classname\" \"func_detail\"\n", i > 0 ? "}\n" : "");
        (void)fputs("{\n", file);
        for (int face = 0; face < 6 + (i % 3 == 0); face++) {
            for (const int *at = corners[face]; at < corners[face] + 9; at += 3)
                (void)fprintf(file, "( %d %d %d ) ", i % 100 * 64 + 16 * at[0],
                              i / 100 * 64 + 16 * at[1], i % 7 + 16 * at[2]);
            (void)fprintf(file, "stone%d [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1\n", (i + face) % 50);
        }
        (void)fputs("}\n", file);
    }
    (void)fputs("}\n", file);
}

/// Two cells in three have a tile, and one of those is a slope.
static void write_tiles(FILE *file, int count) {
    enum { WIDTH = 500 };
    (void)fprintf(
        file,
        "<map tilewidth='8' tileheight='8'><tileset firstgid='1'><tile id='1'><objectgroup><object>"
        "<polygon points='0,8 8,8 8,0'/></object></objectgroup></tile></tileset>"
        "<layer name='collision' width='%d' height='%d'><data encoding='csv'>0",
        WIDTH, count * 3 / 2 / WIDTH);
    for (int i = 1; i < count * 3 / 2; i++) (void)fprintf(file, ",%d", i % 3);
    (void)fputs("</data></layer></map>", file);
}

static void grow_tenfold(const char *extension, void (*write_level)(FILE *file, int count),
                         int count) {
    char paths[2][32];
    loader loaders[2];
    for (int i = 0; i < 2; i++, count /= 10) {
        (void)snprintf(paths[i], sizeof paths[i], "/tmp/carom-level-XXXXXX%s", extension);
        FILE *file = fdopen(mkstemps(paths[i], 4), "w");
        if (file) write_level(file, count);
        if (!file || fclose(file) != 0) bench_fail("cannot write %s", paths[i]);
        loaders[i] = (loader){load_level, paths[i], (size_t)count, {0}};
    }
    bench_side sides[] = {{"carom", load_round, &loaders[0]}, {"a tenth", load_round, &loaders[1]}};
    bench_race(sides, 2, 5, "load", NULL);
    judge_growth(sides);
}

BENCH(loading_brushes, "a Quake map of 20,000 brushes") {
    grow_tenfold(".map", write_brushes, 20000);
}

BENCH(loading_tiles, "a Tiled layer of 500,000 tiles") {
    grow_tenfold(".tmx", write_tiles, 500000);
}
