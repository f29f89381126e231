#include "model/input/scanner.h"
#include "scratch.h"
#include "shape/pair.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define VERTICES "v 0 0 0\nv 1 0 0\nv 1 0.5 0\nv 0 0.5 0\n"
#define CLEAN VERTICES "f 1 2 3\nf 1 3 4\n"

TEST(every_way_of_writing_a_file_reads_as_the_clean_one) {
    static const char *const spellings[] = {
        "\xef\xbb\xbf" CLEAN,
        "v 0 0 0\r\nv 1 0 0\r\nv 1 0.5 0\r\nv 0 0.5 0\r\nf 1 2 3\r\nf 1 3 4\r\n",
        "v 0 0 0\rv 1 0 0\rv 1 0.5 0\rv 0 0.5 0\rf 1 2 3\rf 1 3 4",
        "  v\t0\t0\t0\n\tv  1 0 0 \n\n v 1\xc2\xa0"
        "0.5 0\nv 0 0.5 0\n  f 1\t2 3\t\nf 1 3 4\n\x1a",
        "# in C:\\models\\\nv 0 0 0 # one\nv 1 0 0#two\nv 1 0.5 0\nv 0 0.5 0\nf 1 2 3 # a\nf 1 3 "
        "4#b\n#",
        "v 0 \\\n0 0\nv 1 0\\\r\n 0\nv 1 0.5 0\nv 0 0.5 0\nvn 0 \\\n 0 1\nf 1 2 \\ \n3\nf \\\n1 3 "
        "4\n",
        "v .0 -0 +0.\nv 1e0 0E+5 0\nv 10e-1 .5 0\nv 0 5.E-001 1e-999\nf 1 2 3\nf +1 03 4\n",
        "v 0 0 0 1 0 0\nv 1 0 0 1\nv 1 0.5 0 255 0 0\nv 0 0.5 0 1 1 1 1\nf 1 2 3\nf 1 3 4\n",
        "v 0 0 0\nv 1 0 0\nv 1 0.5 0\nf -3 -2 -1\nv 0 0.5 0\nf -4 -2 -1\n",
        "v 0 0 0\nf 1 2 3\nv 1 0 0\nv 1 0.5 0\nf -3 -1 4\nv 0 0.5 0\n",
        VERTICES "f 1 2 3 4\n",
        VERTICES "vt 0 0\nvn nan nan nan\nf 1/1 2/1 3/1\nf 1//1 3/1/1 4/-1/-1\n",
        "mtllib absent.mtl\no a b\ng\ns off\nusemtl\n" CLEAN "v 9 9 9\nl 1 5\np 5\n",
        "V 0 0 0\nV 1 0 0\nV 1 0.5 0\nV 0 0.5 0\nF 1 2 3 4\n",
    };
    carom_model *clean = load(scratch_text("clean.obj", CLEAN), NULL);
    assert_int_equal(carom_model_describe(clean)->triangle_count, 2);
    for (size_t i = 0; i < CAROM_COUNT_OF(spellings); i++) {
        carom_model *model = load(scratch_text("Château d'eau.OBJ", spellings[i]), NULL);
        assert_bounds(carom_model_describe(model)->bounds, (carom_bounds){{0, 0, 0}, {1, 0.5, 0}},
                      0);
        assert_same_model(model, clean);
    }
    for (int swapped = 0; swapped < 2; swapped++) {
        draft wide = {0};
        draft_put(&wide, &(uint16_t){0xfeff}, 2, swapped);
        for (const char *at = CLEAN; *at; at++) draft_put(&wide, &(uint16_t){*at}, 2, swapped);
        assert_same_model(load(scratch_bytes("wide.obj", wide.data, wide.size), NULL), clean);
    }
    const char ending[] = CLEAN "\0\r\n\0\0\0"; // As ZBrush and others end or pad their text.
    for (size_t size = sizeof CLEAN; size < sizeof ending; size++)
        assert_same_model(load(scratch_bytes("zero.obj", ending, size), NULL), clean);
    carom_model_release(clean);
}

TEST(a_bad_file_is_rejected_with_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"v 0 0 0\nv 1,5 0 0\n", ":2: '1,5' has a decimal comma"},
        {"v 0 0 0\r\n\r\nv 0 nan 0\r\n", ":3: 'nan' is NaN or infinity"},
        {"v 0 \\\n0 -1.#IND00\n", ":2: '-1.#IND00' is NaN or infinity"},
        {"#\rv -Infinity 0 0\r", ":2: '-Infinity' is NaN or infinity"},
        {"v 1e999 0 0\n", ":1: '1e999' is too large"},
        {"v 0 0 2e7\n", ":1: a vertex.z is 20000000; it must be at most 10000000"},
        {"v 0 0 1x\n", ":1: '1x' is not a number"},
        {"v 0 0\nv 0 0 0\n", ":1: a number is missing"},
        {"v0 0 0\n", ":1: 'v0' is not an OBJ statement"},
        {VERTICES "f 1 2 5\n", ":5: vertex index 5 is out of range; there are 4 vertices"},
        {VERTICES "f 0 1 2\n", ":5: vertex index 0 is out of range"},
        {VERTICES "f -5 1 2\nv 0 0 0\n", ":5: vertex index -5 is out of range"},
        {VERTICES "f 1 2 18446744073709551619\n", ":5: vertex index 18446744073709551619 is out"},
        {VERTICES "f 1 2 3.5\n", ":5: '3.5' is not a vertex index"},
        {CLEAN "f 1 2", ":7: a face has 2 corners; it needs at least 3; the file seems to be cut"},
        {CLEAN "v 1 2", ":7: a number is missing; the file seems to be cut off"},
        {CLEAN "f 1/1 2/1 3", ":7: the last corner is incomplete; the file seems to be cut off"},
        {CLEAN "surf 0 1 0 1 1 2 3 4\n", ":7: free-form surfaces are not supported"},
        {VERTICES, ": it has no triangles"},
        {"", ": the file is empty"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
         ": this is a Git LFS"},
        {"\x1f\x8b\x08\x08", ": gzip compression is not supported"},
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++)
        assert_rejected(scratch_text("bad.obj", cases[i][0]), cases[i][1]);
    assert_rejected(scratch_bytes("zeroed.obj", (char[512]){CLEAN}, 512), ":7: this is binary");
    assert_rejected(scratch_bytes("zeroed.obj", CLEAN "f 1 2\0\0\0", sizeof CLEAN + 7), ":7: ");
    assert_rejected(scratch_text("scene.blend", CLEAN), ": unknown format");
    assert_rejected(scratch_path("absent.obj"), ": No such file");
    assert_int_equal(mkfifo(scratch_path("pipe.obj"), 0600), 0);
    assert_rejected(scratch_path("pipe.obj"), ": it is a device or pipe");
}

TEST(more_triangles_than_the_limit_are_rejected) {
    FILE *file = fopen(scratch_path("huge.obj"), "w");
    assert_non_null(file);
    char corners[2000];
    for (size_t i = 0; i < sizeof corners; i++) corners[i] = " 1"[i % 2];
    (void)fputs(VERTICES "f 1 1 1", file);
    for (size_t i = 0; i < CAROM_MAX_TRIANGLES / 1000; i++)
        (void)fwrite(corners, 1, sizeof corners, file);
    assert_int_equal(fclose(file), 0);
    assert_rejected(scratch_path("huge.obj"),
                    ":5: it has more triangles than the limit of 20000000");
}

static void assert_reads_as_the_c_library_does(char *spelled) {
    carom_scanner text = carom_scanner_from("", (carom_buffer){spelled, strlen(spelled)}, NULL);
    double got = 0;
    assert_ok(carom_scanner_number(&text, &got));
    if (got != strtod(spelled, NULL)) fail_msg("%s reads as %a", spelled, got);
}

TEST(numbers_are_rounded_correctly) {
    test_rng rng = test_rng_from(1);
    char spelled[1200];
    for (int i = 0; i < 60000; i++) {
        double value = ldexp(test_between(&rng, -1, 1), i % 3 ? i % 50 - 20 : i % 2090 - 1070);
        (void)snprintf(spelled, sizeof spelled, i % 2 ? "%.*f" : "%.*e", (int)test_below(&rng, 24),
                       value);
        assert_reads_as_the_c_library_does(spelled);
    }
    // Halfway between 1 and the next double, which rounds down unless a far digit tips it.
    (void)snprintf(spelled, sizeof spelled,
                   "1.00000000000000011102230246251565404236316680908203125%01000d", 0);
    assert_reads_as_the_c_library_does(spelled);
    spelled[1000] = '1';
    assert_reads_as_the_c_library_does(spelled);
}

/// Asserts that a flat face gives triangles that all face its way and together have its area.
static void assert_covers(const carom_vec *corners, size_t count, test_rng *rng) {
    carom_quat rotation = test_below(rng, 2)
                              ? test_rotation(rng)
                              : carom_quat_from_euler((carom_vec){90.0 * test_below(rng, 4), 0, 0});
    draft file = {0};
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        carom_vec v = carom_quat_rotate(rotation, corners[i]);
        draft_print(&file, "v %.17g %.17g %.17g\n", v.x, v.y, v.z);
        area += carom_cross(corners[i], corners[(i + 1) % count]).z;
    }
    draft_print(&file, "f");
    for (size_t i = 0, first = test_below(rng, count); i < count; i++)
        draft_print(&file, " %zu", (first + i) % count + 1);
    carom_model *model = load(scratch_text("face.obj", file.data), NULL);
    const carom_model_info *info = carom_model_describe(model);
    assert_int_equal(info->triangle_count, count - 2);
    double covered = 0;
    for (size_t i = 0; i < count - 2; i++) {
        double part =
            carom_dot(triangle_normal(info, i), carom_quat_rotate(rotation, (carom_vec){0, 0, 1}));
        if (part < -1e-12)
            fail_msg("draw %llu: triangle %zu is turned over", (unsigned long long)rng->drawn, i);
        covered += part;
    }
    assert_near(covered, area, 1e-9);
    carom_model_release(model);
}

TEST(a_concave_face_is_covered_exactly) {
    const carom_vec window[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0},
                                {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    const carom_vec comb[] = {{0, 0}, {2, 0}, {5, 0}, {5, 2}, {4, 2}, {4, 1}, {3, 1}, {3, 2},
                              {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
    test_rng rng = test_rng_from(2);
    for (size_t round = 0; round < 300; round++) {
        carom_vec star[40];
        size_t count = 4 + round % 37;
        for (size_t i = 0; i < count; i++) {
            double angle = 2 * CAROM_PI * ((double)i + test_between(&rng, 0, 0.9)) / (double)count;
            star[i] =
                carom_scale((carom_vec){cos(angle), sin(angle), 0}, test_between(&rng, 0.1, 3));
        }
        assert_covers(star, count, &rng);
        assert_covers(window, CAROM_COUNT_OF(window), &rng);
        assert_covers(comb, CAROM_COUNT_OF(comb), &rng);
    }
}

TEST(materials_and_vertices_give_base_colours) {
    scratch_text("my paints.mtl", "\xef\xbb\xbfnewmtl dark red\r\nKd 1 0 0\r\nnewmtl glass\r\nd "
                                  ".5\r\nKd 0.2\r\nnewmtl broken\r\nKd 1,0 x\r\n");
    carom_model *model =
        load(scratch_text("painted.obj", "mtllib my paints.mtl\n" VERTICES
                                         "v 0 0 1 0 1 0\nv 1 0 1 0 1 0\nv 0 1 1 0 1 0\n"
                                         "f 1 2 3\nusemtl dark red\nf 1 2 3 4\nusemtl glass\nf 1 2 "
                                         "3\nusemtl broken\nf 5 6 7\nf 1 2 3\n"),
             NULL);
    const carom_model_color want[] = {
        {0}, {255, 0, 0, 255}, {255, 0, 0, 255}, {51, 51, 51, 128}, {0, 255, 0, 255}, {0}};
    for (size_t i = 0; i < CAROM_COUNT_OF(want); i++)
        assert_color(carom_model_describe(model)->colors[i], want[i]);
    carom_model_release(model);
}

TEST(zero_area_and_duplicate_triangles_collide_as_the_clean_mesh) {
    carom_model *models[] = {
        load(scratch_text("clean.obj", CLEAN), NULL),
        load(scratch_text("dirty.obj", VERTICES
                          "v 2 0 0\nf 1 1 1\nf 1 2 5\nf 1 2 3\nf 3 2 1\nf 1 3 4\nf 1 2 3\n"),
             NULL)};
    carom_shape *ball = NULL;
    assert_ok(carom_shape_sphere(NULL, 0.2, &ball, NULL));
    test_rng rng = test_rng_from(3);
    int hits = 0;
    for (int i = 0; i < 1000; i++) {
        carom_placed mover = carom_place(ball, &CAROM_TRANSFORM_IDENTITY);
        mover.position = carom_add((carom_vec){1, 0, 2}, test_vec(&rng, 1));
        double fractions[2];
        for (int k = 0; k < 2; k++) {
            carom_shape *mesh = NULL;
            assert_ok(carom_model_shape(models[k], CAROM_VOLUME_MESH, &mesh, NULL));
            carom_placed still = carom_place(mesh, &CAROM_TRANSFORM_IDENTITY);
            carom_impact impact;
            fractions[k] = carom_pair_sweep(&mover, (carom_vec){0, 0, -4}, &still, 1, &impact)
                               ? impact.fraction
                               : 2;
        }
        assert_near(fractions[1], fractions[0], 1e-7);
        hits += fractions[0] < 1;
    }
    assert_in_range(hits, 150, 400);
    carom_shape_release(ball);
    for (int k = 0; k < 2; k++) carom_model_release(models[k]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_writing_a_file_reads_as_the_clean_one),
        cmocka_unit_test(a_bad_file_is_rejected_with_its_line_and_cause),
        cmocka_unit_test(more_triangles_than_the_limit_are_rejected),
        cmocka_unit_test(numbers_are_rounded_correctly),
        cmocka_unit_test(a_concave_face_is_covered_exactly),
        cmocka_unit_test(materials_and_vertices_give_base_colours),
        cmocka_unit_test(zero_area_and_duplicate_triangles_collide_as_the_clean_mesh),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
