#include "model/asset.h"
#include "scratch.h"
#include <stdio.h>
#include <string.h>

#define TRIANGLE "mtllib paint.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static const char *note_name(void *names, const char *path) {
    draft_print(names, "%s;", strrchr(path, '/') + 1);
    return NULL;
}

static carom_model *fetch(carom_model_cache *cache, const carom_model_options *options) {
    carom_model *model = NULL;
    draft names = {0};
    assert_ok(carom_model_load(cache, scratch_path("a.obj"), options,
                               &(carom_file_observer){note_name, &names}, &model, NULL));
    assert_non_null(strstr(names.data, "a.obj;paint.mtl;"));
    return model;
}

TEST(a_model_is_kept_until_its_options_or_any_of_its_files_change) {
    carom_model_cache *cache = carom_model_cache_create();
    scratch_text("a.obj", TRIANGLE);
    carom_model *models[5] = {fetch(cache, NULL)};
    models[1] = fetch(cache, &CAROM_MODEL_OPTIONS_DEFAULT);
    assert_ptr_equal(models[0], models[1]);
    assert_ptr_equal(shape_of(models[0], CAROM_VOLUME_HULL),
                     shape_of(models[1], CAROM_VOLUME_HULL));
    models[2] = fetch(cache, &(carom_model_options){{1, 1, 1}, CAROM_UP_Z});
    assert_near(carom_model_describe(models[2])->bounds.min.z, -1, 0);
    scratch_text("paint.mtl", "newmtl a\nKd 1 1 1\n");
    models[3] = fetch(cache, NULL);
    assert_null(carom_model_describe(models[0])->colors);
    assert_non_null(carom_model_describe(models[3])->colors);
    scratch_text("a.obj", TRIANGLE "f 3 2 1\n");
    models[4] = fetch(cache, NULL);
    carom_model_cache_destroy(cache);
    assert_int_equal(carom_model_describe(models[4])->triangle_count, 2);
    for (size_t i = 0; i < 5; i++) carom_model_release(models[i]);
}

TEST(trimming_keeps_a_model_that_is_held_or_was_asked_for) {
    carom_model_cache *cache = carom_model_cache_create();
    scratch_text("a.obj", TRIANGLE);
    carom_model *model = fetch(cache, NULL);
    carom_model_cache_trim(cache);
    carom_model_cache_trim(cache);
    assert_true(((const carom_asset *)model)->references > 1);
    carom_shape *shape = NULL;
    assert_ok(carom_model_shape(model, CAROM_VOLUME_MESH, &shape, NULL));
    carom_shape_retain(shape); // Its address now stands for this model alone.
    carom_model_release(model);
    for (int trims = 1; trims <= 2; trims++) {
        carom_model_release(fetch(cache, NULL));
        for (int i = 0; i < trims; i++) carom_model_cache_trim(cache);
        model = fetch(cache, NULL);
        assert_int_equal(shape_of(model, CAROM_VOLUME_MESH) == carom_shape_describe(shape),
                         trims == 1);
        carom_model_release(model);
    }
    carom_shape_release(shape);
    carom_model_cache_destroy(cache);
}

TEST(a_failed_load_still_tells_which_files_it_looked_for) {
    draft names = {0};
    carom_model *model = NULL;
    assert_int_equal(carom_model_load(NULL, scratch_path("absent.glb"), NULL,
                                      &(carom_file_observer){note_name, &names}, &model, NULL),
                     CAROM_INVALID);
    assert_string_equal(names.data, "absent.glb;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_kept_until_its_options_or_any_of_its_files_change),
        cmocka_unit_test(trimming_keeps_a_model_that_is_held_or_was_asked_for),
        cmocka_unit_test(a_failed_load_still_tells_which_files_it_looked_for),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
