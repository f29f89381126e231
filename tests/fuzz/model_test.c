// Damages small files at random. Each must load as a sound model or level, or be rejected by name.
// Set CAROM_FUZZ_ROUNDS for a longer run; the sanitizers make it worth most.
#include "base/memory.h"
#include "carom/carom.h"
#include "math/linear.h"
#include "model/formats/formats.h"
#include "model/level.h"
#include "platform/file.h"
#include "support/test.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_SIZE 4096

typedef struct {
    char data[MAX_SIZE];
    size_t size;
} sample;

static void splice(sample *file, size_t at, size_t removed, const char *added, size_t length) {
    if (removed > file->size - at) removed = file->size - at;
    if (file->size + length > MAX_SIZE) return;
    memmove(file->data + at + length, file->data + at + removed, file->size - at - removed);
    memcpy(file->data + at, added, length);
    file->size += length - removed;
}

static void damage(sample *file, const sample *whole, test_rng *rng) {
    static const char *const pieces[] = {
        " ",         "\n",          "\r",         "\\\n", "\\",       "#",        "/",
        "-",         ".",           "e",          "0",    "1",        " 2",       " -1",
        "e-320",     "e6",          "4294967296", "nan",  "\xef\xbb", "\xff\xfe", "\nf 1 2 3 4 5",
        "\nv 1 1 1", "\ng UCP_a\n", "\no -col\n"};
    size_t at = test_below(rng, file->size + 1);
    size_t from = test_below(rng, whole->size);
    const char *piece = pieces[test_below(rng, CAROM_COUNT_OF(pieces))];
    switch (test_below(rng, 8)) {
    case 0: splice(file, at, 1, &(char){(char)test_below(rng, 256)}, 1); break;
    case 1: splice(file, at, test_below(rng, 8), "", 0); break;
    case 2: splice(file, at, 0, whole->data + from, test_below(rng, whole->size - from)); break;
    case 3: file->size = at; break;
    default: splice(file, at, test_below(rng, 2), piece, strlen(piece));
    }
}

/// Changes one value and leaves the syntax whole, so that the reader gets past its parser.
static void damage_value(sample *file, const sample *whole, test_rng *rng) {
    static const char *const values[] = {"0",    "1",     "2",      "3",     "4",    "6",
                                         "12",   "-1",    "0.5",    "255",   "1e30", "4294967295",
                                         "5120", "5123",  "5125",   "5126",  "null", "[]",
                                         "{}",   "\"a\"", "1e-300", "0.001", "99999"};
    if (test_below(rng, 8) == 0 || file->size == 0) {
        damage(file, whole, rng);
        return;
    }
    size_t at = test_below(rng, file->size), length = 0;
    if (test_below(rng, 3) == 0) { // Most often this falls in a key, or in base64.
        splice(file, at, 1, &(char){(char)('A' + test_below(rng, 26))}, 1);
        return;
    }
    while (at + 1 < file->size &&
           !(strchr(" [,\"", file->data[at]) && strchr("-0123456789", file->data[at + 1])))
        at++;
    for (at++; at + length < file->size && !strchr(",]} \"", file->data[at + length]);) length++;
    const char *value = values[test_below(rng, CAROM_COUNT_OF(values))];
    splice(file, at, length, value, strlen(value));
}

static const char *fault_of(carom_model *model, carom_volume volume) {
    const carom_model_info *info = carom_model_describe(model);
    if (info->triangle_count == 0 && info->authored_count == 0) return "it is empty";
    for (size_t i = 0; i < 3 * info->triangle_count; i++) {
        if (info->triangles[i] >= info->vertex_count) return "an index is out of range";
        carom_vec v = info->vertices[info->triangles[i]];
        if (!carom_in_range(v) || !carom_bounds_enclose(info->bounds, (carom_bounds){v, v}))
            return "a vertex is out of bounds";
    }
    carom_shape *shape = NULL;
    static carom_error error;
    if (carom_model_shape(model, volume, &shape, &error) == CAROM_OK) return NULL;
    const char *const excuses[] = {"no authored collision", "has any area", "vertices is 1;",
                                   "vertices is 2;", "at most 10000000"};
    for (size_t i = 0; i < CAROM_COUNT_OF(excuses); i++)
        if (strstr(error.message, excuses[i])) return NULL;
    return error.message;
}

/// Every actor must be fit to spawn.
static const char *level_fault(const char *path, size_t *loaded) {
    static carom_error error;
    carom_level *level = NULL;
    if (carom_level_load(NULL, path, NULL, NULL, &level, &error) != CAROM_OK)
        return strncmp(error.message, path, strlen(path)) == 0 && error.status == CAROM_INVALID
                   ? NULL
                   : error.message;
    ++*loaded;
    carom_world *world = NULL;
    carom_world_def settings = carom_world_def_default();
    carom_status status = carom_world_create(&settings, &world, &error);
    const carom_level_info *info = carom_level_describe(level);
    for (size_t i = 0; i < info->actor_count && status == CAROM_OK; i++) {
        carom_actor_def def = carom_actor_def_default();
        carom_transform at = info->actors[i].transform;
        def.shape = info->actors[i].shape;
        def.position = at.position, def.rotation = at.rotation, def.scale = at.scale;
        status = carom_actor_spawn(world, &def, &(carom_actor){0}, &error);
    }
    carom_world_destroy(world);
    carom_level_release(level);
    return status == CAROM_OK ? NULL : error.message;
}

static const char *model_fault(const char *path, size_t *loaded) {
    carom_model *model = NULL;
    carom_error error = {0};
    const char *fault = "the error does not name the file";
    if (carom_model_load(NULL, path, NULL, NULL, &model, &error) == CAROM_OK)
        fault = fault_of(model, (*loaded)++ % CAROM_VOLUME_COUNT);
    else if (strncmp(error.message, path, strlen(path)) == 0)
        fault = NULL;
    carom_model_release(model);
    return fault;
}

/// A file that needs a child process is given only one in `sparing` of the rounds.
static void fuzz(const char *extension, const char *data, size_t size, unsigned sparing) {
    char path[64];
    (void)snprintf(path, sizeof path, "/tmp/carom-fuzz-XXXXXX%s", extension);
    int file = mkstemps(path, (int)strlen(extension));
    assert_true(file >= 0);
    sample whole = {.size = size};
    memcpy(whole.data, data, size);
    const char *asked = getenv("CAROM_FUZZ_ROUNDS");
    unsigned long rounds = (asked ? strtoul(asked, NULL, 10) : 4000) / sparing;
    size_t loaded = 0, levels = 0;
    bool is_model = carom_is_model(path), by_value = !is_model || strcmp(extension, ".gltf") == 0;
    for (unsigned long seed = 0; seed < rounds; seed++) {
        test_rng rng = test_rng_from(seed);
        sample damaged = whole;
        for (unsigned long i = 0; i <= seed % 3; i++)
            (by_value ? damage_value : damage)(&damaged, &whole, &rng);
        assert_true(pwrite(file, damaged.data, damaged.size, 0) >= 0 &&
                    ftruncate(file, (off_t)damaged.size) == 0);
        const char *fault = is_model ? model_fault(path, &loaded) : NULL;
        if (!fault) fault = level_fault(path, &levels);
        if (fault) fail_msg("seed %lu, kept in %s: %s", seed, path, fault);
    }
    assert_int_equal(close(file) | unlink(path), 0);
    assert_in_range(is_model ? loaded : levels, 1, rounds - 1);
}

#define FUZZ(extension, literal) fuzz(extension, literal, sizeof(literal) - 1, 1)

TEST(a_damaged_obj_loads_soundly_or_is_rejected) {
    FUZZ(
        ".obj",
        "# a\no body\nv 0 0 0\nv 2.5 0 0 1 0 0\nv 2 2e0 .5\nv 1 0.5 0\nv 0 2 -1\nvt 0 1\nusemtl a\n"
        "f 1/1 2/1 3/1 4/1 5/1\ng UBX_a\nf -1 -2 \\\n -3\nf 1//1 3//1 6//1\nv 3 3 3\n");
}

TEST(a_damaged_stl_loads_soundly_or_is_rejected) {
    FUZZ(".stl", "solid USP_a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex "
                 "0 1 0\nendloop\nendfacet\nendsolid a\n");
    fuzz(".stl", (char[134]){[80] = 1, [111] = 0x40, [127] = 0x40}, 134, 1);
}

#define PLY_HEADER(format)                                                                         \
    "ply\nformat " format " 1.0\nelement vertex 4\nproperty char x\nproperty uchar y\n"            \
    "property char z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"

TEST(a_damaged_ply_loads_soundly_or_is_rejected) {
    FUZZ(".ply", PLY_HEADER("ascii") "0 0 0\n1 0 0\n1 1 0\n0 1 1\n4 0 1 2 3\n");
    FUZZ(".ply", PLY_HEADER("binary_big_endian") "\0\0\0\1\0\0\1\1\0\0\1\1\4\0\1\2\3");
}

static void fuzz_seed(const char *path, unsigned sparing) {
    carom_buffer seed = {0};
    assert_int_equal(carom_file_read(path, MAX_SIZE, &seed), 0);
    fuzz(strrchr(path, '.'), seed.bytes, seed.length, sparing);
    carom_buffer_free(&seed);
}

TEST(a_damaged_gltf_loads_soundly_or_is_rejected) {
    fuzz_seed("tests/fuzz/seeds/features.gltf", 1);
    fuzz_seed("tests/fuzz/seeds/bodies.gltf", 4);
    fuzz_seed("tests/fuzz/seeds/meshopt.gltf", 1);
    fuzz_seed("tests/fuzz/seeds/draco.gltf", 10);
    FUZZ(".glb", "glTF\2\0\0\0\0\0\0\0\xf8\0\0\0JSON"
                 "{\"asset\":{},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],\"meshes\":[{"
                 "\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"accessors\":[{"
                 "\"bufferView\":0,\"componentType\":5120,\"count\":3,\"type\":\"VEC3\"}],"
                 "\"bufferViews\":[{\"buffer\":0}],\"buffers\":[{}]}            "
                 "\x09\0\0\0BIN\0\0\0\0\1\0\0\0\1\0");
}

TEST(a_damaged_quake_map_loads_soundly_or_is_rejected) {
    fuzz_seed("tests/fuzz/seeds/brushes.map", 2);
}

TEST(a_damaged_tiled_map_loads_soundly_or_is_rejected) {
    fuzz_seed("tests/fuzz/seeds/layers.tmx", 2);
    fuzz_seed("tests/fuzz/seeds/layers.tmj", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_gltf_loads_soundly_or_is_rejected),
        cmocka_unit_test(a_damaged_obj_loads_soundly_or_is_rejected),
        cmocka_unit_test(a_damaged_stl_loads_soundly_or_is_rejected),
        cmocka_unit_test(a_damaged_ply_loads_soundly_or_is_rejected),
        cmocka_unit_test(a_damaged_quake_map_loads_soundly_or_is_rejected),
        cmocka_unit_test(a_damaged_tiled_map_loads_soundly_or_is_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
