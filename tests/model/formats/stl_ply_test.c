#include "scratch.h"
#include <string.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 0.5 0\nv 0 0.5 0\nf 1 2 3 4\n"
#define FACET(corners)                                                                             \
    "facet normal nan nan nan\nouter loop\nvertex 0 0 0\n" corners "endloop\nendfacet\n"
#define FIRST_FACET FACET("vertex 1 0 0\nvertex 1 .5 0\n")
#define SECOND_FACET FACET("VERTEX 1.0E+00 5e-1 0\r\n\tvertex 0 0.5 0\n")
#define TEXT_STL "solid a b\n" FIRST_FACET "endsolid a b\nSOLID\r\n" SECOND_FACET "endsolid"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define FACES "element face 1\nproperty list uchar int vertex_indices\n"
#define PLY_HEADER "ply\nformat ascii 1.0\nelement vertex 4\n" XYZ FACES "end_header\n"
#define PLY_VERTICES "0 0 0\n1 0 0\n1 .5 0\n0 .5 0\n"

static const float corners[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, 0.5F, 0}, {0, 0.5F, 0}};
static const bool big_endian_host = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

static void write_binary_stl(draft *file, uint32_t declared) {
    draft_print(file, "%-80s", "solid, though binary");
    draft_put(file, &declared, 4, big_endian_host);
    for (int triangle = 0; triangle < 2; triangle++) {
        file->size += 12;
        for (int i = 0; i < 9; i++)
            draft_put(file, &corners[i < 3 ? 0 : triangle + i / 3][i % 3], 4, big_endian_host);
        file->size += 2;
    }
}

static void write_binary_ply(draft *file, bool big_endian) {
    bool swapped = big_endian != big_endian_host;
    draft_print(file,
                "ply\nformat binary_%s_endian 1.0\nelement vertex 4\nproperty uchar tag\nproperty "
                "double x\n"
                "property float y\nproperty short z\n" FACES "end_header\n",
                big_endian ? "big" : "little");
    for (int i = 0; i < 4; i++) {
        draft_print(file, "\n"); // The first byte of the data looks like a line end.
        draft_put(file, &(double){corners[i][0]}, 8, swapped);
        draft_put(file, &corners[i][1], 4, swapped);
        file->size += 2;
    }
    draft_print(file, "\x04");
    for (int32_t i = 0; i < 4; i++) draft_put(file, &i, 4, swapped);
}

static void assert_is_the_square(const char *path) {
    carom_model *got = load(path, NULL);
    carom_model *square = load(scratch_text("square.obj", SQUARE), NULL);
    assert_same_model(got, square);
    carom_model_release(square);
}

static void assert_every_cut_is_rejected(const char *name, const char *data, size_t size) {
    for (size_t kept = 0; kept < size; kept++)
        assert_rejected(scratch_bytes(name, data, kept), ":");
}

TEST(a_binary_stl_whose_header_starts_with_solid_gives_all_its_triangles) {
    draft file = {0};
    write_binary_stl(&file, 2);
    assert_is_the_square(scratch_bytes("a.STL", file.data, file.size));
    assert_is_the_square(scratch_bytes("padded.stl", file.data, file.size + 7));
    assert_every_cut_is_rejected("cut.stl", file.data, file.size);
    assert_rejected(scratch_bytes("cut.stl", file.data, 150),
                    ": it is cut off after 1 of its 2 triangles");
    memset(file.data + 96, 0xff, 4);
    assert_rejected(scratch_bytes("nan.stl", file.data, file.size), ": a vertex.x is NaN");
    file.size = 0;
    write_binary_stl(&file, 4000000000);
    assert_rejected(scratch_bytes("huge.stl", file.data, file.size),
                    ": it has 4000000000 triangles; the limit is 20000000");
}

TEST(a_text_stl_may_hold_several_solids) {
    assert_is_the_square(scratch_text("a.stl", "\xef\xbb\xbf  " TEXT_STL));
    assert_rejected(scratch_bytes("cut.stl", TEXT_STL, strlen(TEXT_STL) - 12),
                    ":17: the file is cut off");
    assert_rejected(scratch_text("comma.stl", "solid\n" FACET("vertex 1,5 0 0\n")),
                    ":5: '1,5' has a decimal comma");
    assert_rejected(scratch_text("two.stl", "solid\n" FACET("vertex 1 0 0\n")),
                    ":6: expected 'vertex', not 'endloop'");
}

TEST(a_ply_reads_the_same_in_every_encoding_and_order) {
    assert_is_the_square(scratch_text("a.ply", PLY_HEADER PLY_VERTICES "4 0 1 2 3"));
    assert_is_the_square(scratch_text("b.ply",
                                      "ply\r\nformat ascii 1.0\r\ncomment C:\\\r\nelement face "
                                      "1\r\nproperty list uint8 uint32 vertex_index\r\n"
                                      "property list uchar float texcoord\r\nelement note "
                                      "1\r\nproperty int n\r\nelement vertex 4\r\n" XYZ
                                      "end_header\r\n4 0 1 2 3 2 nan 0\r\n\r\n7\r\n" PLY_VERTICES));
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        draft file = {0};
        write_binary_ply(&file, big_endian);
        assert_is_the_square(scratch_bytes("c.ply", file.data, file.size));
        assert_every_cut_is_rejected("cut.ply", file.data, file.size);
    }
}

TEST(a_ply_keeps_doubles_colours_and_the_facing_of_strips) {
    carom_model *model =
        load(scratch_text("far.ply",
                          "ply\nformat ascii 1.0\nelement vertex 5\n" XYZ
                          "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                          "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
                          "0 1 0 9 0 0\n0 0 0 9 0 0\n1 1 0 9 0 90\n1 0 0 9 0 0\n5000000.123 1 0 9 "
                          "0 0\n9 0 1 2 3 4 -1 0 1 2\n"),
             NULL);
    const carom_model_info *info = carom_model_describe(model);
    assert_int_equal(info->triangle_count, 4);
    for (size_t i = 0; i < 4; i++) assert_true(triangle_normal(info, i).z > 0);
    assert_near(info->bounds.max.x, 5000000.123, 0);
    assert_color(info->colors[0], (carom_model_color){9, 0, 30, 255});
    carom_model_release(model);
}

TEST(a_bad_ply_is_rejected_with_its_line_and_cause) {
    static const char *const cases[][2] = {
        {PLY_HEADER PLY_VERTICES, ":13: it is cut off at face 1 of 1"},
        {PLY_HEADER PLY_VERTICES "3 0 1 4\n", ":14: vertex index 4 is out of range"},
        {PLY_HEADER PLY_VERTICES "-3 0 1 2\n", ":14: -3 is not the length of a list"},
        {PLY_HEADER PLY_VERTICES "3 0 1 2\n3 0 2 3\n", ":15: there is more data than the header"},
        {PLY_HEADER "0 0,5 0\n", ":10: '0,5' has a decimal comma"},
        {PLY_HEADER "0 0 NaN\n", ":10: 'NaN' is NaN"},
        {PLY_HEADER "0 0 0 1\n", ":10: this vertex does not have the values that the header"},
        {"ply\nformat ascii 1.0\nelement face 99999999999\n",
         ":3: it has 99999999999 faces; the limit"},
        {"ply\nformat binary_compressed 1.0\n",
         ":2: the format 'binary_compressed' is not supported"},
        {"ply\nformat ascii 1.0\n", ":3: the file is cut off before 'end_header'"},
        {"ply\nformat ascii 1.0\nelement vertex 1\n" XYZ "end_header\n0 0 0\n",
         ": it has no triangles"},
        {SQUARE, ":1: this is not a PLY file"},
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++)
        assert_rejected(scratch_text("bad.ply", cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_binary_stl_whose_header_starts_with_solid_gives_all_its_triangles),
        cmocka_unit_test(a_text_stl_may_hold_several_solids),
        cmocka_unit_test(a_ply_reads_the_same_in_every_encoding_and_order),
        cmocka_unit_test(a_ply_keeps_doubles_colours_and_the_facing_of_strips),
        cmocka_unit_test(a_bad_ply_is_rejected_with_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
