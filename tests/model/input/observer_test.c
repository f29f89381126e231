// A host's say over the files that a load reads.
#include "scratch.h"
#include <string.h>
#include <sys/stat.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static const char *refuse_name(void *name, const char *path) {
    return strstr(path, name) ? "it is out of bounds" : NULL;
}

static void assert_refusal(carom_status status, const carom_error *error, const char *name) {
    draft want = {0};
    draft_print(&want, "%s: it is out of bounds", scratch_path(name));
    assert_int_equal(status, CAROM_INVALID);
    assert_non_null(strstr(error->message, want.data));
}

TEST(a_refused_file_fails_the_load_even_if_it_is_missing_or_the_model_is_cached) {
    scratch_text("a.obj", TRIANGLE);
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
    static char *const cases[][2] = {
        {"a.obj", "a.obj"}, {"b.obj", "b.obj"}, {"a.gltf", "data.bin"}};
    carom_model_cache *cache = carom_model_cache_create();
    for (size_t i = 0; i < 2 * CAROM_COUNT_OF(cases); i++) {
        const char *path = scratch_path(cases[i / 2][0]);
        carom_model *model = NULL;
        carom_error error;
        if (i % 2)
            assert_int_equal(carom_model_load(cache, path, NULL, NULL, &model, NULL),
                             strstr(path, "b.obj") ? CAROM_INVALID : CAROM_OK);
        carom_model_release(model);
        carom_file_observer observer = {refuse_name, cases[i / 2][1]};
        assert_refusal(carom_model_load(cache, path, NULL, &observer, &model, &error), &error,
                       cases[i / 2][1]);
    }
    carom_model_cache_destroy(cache);
}

TEST(a_refused_material_library_costs_only_its_colours_and_a_warning) {
    scratch_text("paint.mtl", "newmtl a\nKd 1 1 1\n");
    scratch_text("a.obj", "mtllib other.mtl paint.mtl\nusemtl a\n" TRIANGLE);
    static char *const refused[] = {"paint.mtl", "paint.mtl", "nothing", "paint.mtl", "other.mtl"};
    carom_model_cache *cache = carom_model_cache_create();
    carom_model *models[CAROM_COUNT_OF(refused)];
    for (size_t i = 0; i < CAROM_COUNT_OF(refused); i++) {
        assert_ok(carom_model_load(cache, scratch_path("a.obj"), NULL,
                                   &(carom_file_observer){refuse_name, refused[i]}, &models[i],
                                   NULL));
        const carom_model_info *info = carom_model_describe(models[i]);
        assert_int_equal(info->triangle_count, 1);
        assert_int_equal(info->colors == NULL, strcmp(refused[i], "paint.mtl") == 0);
        assert_int_equal(info->warning == NULL, strcmp(refused[i], "nothing") == 0);
    }
    assert_ptr_equal(models[0], models[1]);
    for (size_t i = 0; i < CAROM_COUNT_OF(refused); i++) carom_model_release(models[i]);
    carom_model_cache_destroy(cache);
}

TEST(a_refused_height_image_is_not_read) {
    carom_height_image image = {0};
    carom_error error;
    carom_file_observer observer = {refuse_name, "a.pgm"};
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
        cmocka_unit_test(a_refused_material_library_costs_only_its_colours_and_a_warning),
        cmocka_unit_test(a_refused_height_image_is_not_read),
        cmocka_unit_test(only_a_regular_file_is_read),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
