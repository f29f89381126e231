// A host's say over the files that a load reads.
#include "scratch.h"
#include <string.h>
#include <sys/stat.h>

static const char *refuse_name(void *name, const char *path) {
    return strstr(path, name) ? "it is out of bounds" : NULL;
}

static void visit_others(void *name, const char *path) {
    assert_null(strstr(path, name));
}

static void assert_refusal(carom_status status, const carom_error *error, const char *name) {
    draft want = {0};
    draft_print(&want, "%s: it is out of bounds", scratch_path(name));
    assert_int_equal(status, CAROM_INVALID);
    assert_string_equal(error->message, want.data);
}

TEST(a_refused_file_fails_the_load_even_if_it_is_missing_or_the_model_is_cached) {
    scratch_text("paint.mtl", "newmtl a\nKd 1 1 1\n");
    scratch_text("a.obj",
                 "mtllib paint.mtl\nmtllib one.mtl two.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    scratch_bytes("data.bin", (float[9]){[3] = 1, [7] = 1}, sizeof(float[9]));
    draft json = {0};
    draft_print(
        &json,
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], "
        "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], "
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}], "
        "'bufferViews': [{'buffer': 0, 'byteLength': 36}], "
        "'buffers': [{'uri': 'd%%61ta.bin', 'byteLength': 36}]}");
    draft_double_quotes(&json);
    scratch_text("a.gltf", json.data);
    static char *const cases[][2] = {{"a.obj", "a.obj"},
                                     {"a.obj", "paint.mtl"},
                                     {"a.obj", "one.mtl two.mtl"},
                                     {"a.gltf", "data.bin"}};
    carom_model_cache *cache = carom_model_cache_create();
    for (size_t i = 0; i < 2 * CAROM_COUNT_OF(cases); i++) {
        const char *path = scratch_path(cases[i / 2][0]);
        carom_model *model = NULL;
        carom_error error;
        if (i % 2) assert_ok(carom_model_cache_load(cache, path, NULL, NULL, &model, NULL));
        carom_model_release(model);
        carom_file_observer observer = {visit_others, cases[i / 2][1], refuse_name};
        assert_refusal(carom_model_cache_load(cache, path, NULL, &observer, &model, &error), &error,
                       cases[i / 2][1]);
    }
    carom_model_cache_destroy(cache);
}

TEST(a_refused_height_image_is_not_read) {
    carom_height_image image = {0};
    carom_error error;
    carom_file_observer observer = {visit_others, "a.pgm", refuse_name};
    assert_refusal(carom_height_image_load(scratch_text("a.pgm", "P2 2 2 1 0 0 0 0\n"), NULL,
                                           &observer, &image, &error),
                   &error, "a.pgm");
}

TEST(only_a_regular_file_is_read) {
    assert_int_equal(mkfifo(scratch_path("pipe.obj"), 0600), 0);
    assert_rejected(scratch_path("pipe.obj"), ": it is a device or pipe, not a file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_refused_file_fails_the_load_even_if_it_is_missing_or_the_model_is_cached),
        cmocka_unit_test(a_refused_height_image_is_not_read),
        cmocka_unit_test(only_a_regular_file_is_read),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
