#include "program.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 1 1 1\n"
#define OPEN_CUBE CORNERS "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\n"
#define CUBE OPEN_CUBE "f 2 4 8 6\n"

/// The number that follows `key`, looking on from `section`.
static double number_in(const char *json, const char *section, const char *key) {
    assert_has(json, section);
    assert_has(strstr(json, section), key);
    return strtod(strstr(strstr(json, section), key) + strlen(key) + strlen("\":"), NULL);
}

TEST(a_cube_has_no_faults_and_fits_its_box) {
    save("cube.obj", CUBE);
    const char *report = assert_status(shell("carom inspect cube.obj"), 0)->out;
    assert_has(report, "triangles  12\n");
    assert_has(report, "(0, 0, 0) to (1, 1, 1)");
    assert_has(report, "centre (0.5, 0.5, 0.5), radius 0.86603");
    assert_has(report, "No faults");
    assert_has(report, "Recommended: model:shape(\"box\")");
}

TEST(fits_agree_with_closed_forms) {
    save("cube.obj",
         CUBE "o UBX_half\nv 0 0 .5\nv 1 0 .5\nv 0 1 .5\nv 1 1 .5\nf 1 2 4 3\nf 9 10 12 11\n");
    const char *json = assert_status(shell("carom inspect cube.obj --json"), 0)->out;
    // Random lines hit convex bodies in proportion to their areas.
    assert_near(number_in(json, "\"volumes\"", "\"sphere\":{\"false_hits"), 1 - 6 / (3 * CAROM_PI),
                0.02);
    assert_near(number_in(json, "\"authored\"", "misses"), 1 - 4.0 / 6, 0.02);
    assert_near(number_in(json, "\"hull\"", "false_hits"), 0, 0);
    assert_near(number_in(json, "\"hull\"", "volume"), 1, 1e-12);
    assert_near(number_in(json, "\"sphere\":{\"false", "volume"), CAROM_PI * sqrt(3) / 2, 1e-12);
    assert_near(number_in(json, "\"authored\"", "volume"), 0.5, 1e-12);
    assert_has(json, "\"parts\":[{\"kind\":\"box\",\"name\":\"half\"}]");
    assert_has(json, "\"recommended\":\"authored\"");
}

TEST(faults_are_counted_with_equal_vertices_merged) {
    save("worn.obj", OPEN_CUBE "v 0 0 0\nv 0 -1 -1\nf 9 1 2\nf 4 3 9\nf 1 2 10\n");
    assert_has(shell("carom inspect worn.obj --json")->out,
               "\"faults\":{\"degenerate_triangles\":1,\"duplicate_triangles\":1,\"open_edges\":6,"
               "\"non_manifold_edges\":1,\"suspect_unit\":false}");
    assert_has(shell("carom inspect worn.obj")->out, "6 open edges");
}

TEST(scale_and_up_apply_and_a_strange_size_is_noted) {
    save("a \"cube\".obj", CUBE);
    const char *json = shell("carom inspect a*.obj --json --scale 200 --up z")->out;
    assert_has(json, "{\"triangles\":12,\"path\":\"a \\\"cube\\\".obj\"");
    assert_has(json, "\"bounds\":{\"min\":[0,0,-200],\"max\":[200,200,0]}");
    assert_has(json, "\"suspect_unit\":true");
    assert_has(json, "\"recommended\":\"mesh\"");
    assert_has(shell("carom inspect a*.obj --scale 0.01")->out, "under 5 cm across");
}

typedef struct {
    const char *name; ///< NULL ends a list.
    double min[3], max[3];
    const char *faces; ///< NULL for all six, facing out.
} box;

#define OUTWARD_SIDES "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n"
#define OUTWARD_FLOOR "f -8 -7 -3 -4\n"
#define OUTWARD_TOP "f -6 -2 -1 -5\n"
#define INWARD                                                                                     \
    "f -7 -5 -6 -8\nf -2 -1 -3 -4\nf -6 -2 -4 -8\nf -3 -1 -5 -7\nf -4 -3 -7 -8\nf -5 -1 -2 -6\n"

static const char *inspect_boxes(const box *boxes, const char *command) {
    char text[8192] = "", *at = text;
    for (const box *one = boxes; one->name; one++) {
        at += sprintf(at, "o %s\n", one->name);
        for (int i = 0; i < 8; i++)
            at += sprintf(at, "v %g %g %g\n", (i & 1 ? one->max : one->min)[0],
                          (i & 2 ? one->max : one->min)[1], (i & 4 ? one->max : one->min)[2]);
        at += sprintf(at, "%s", one->faces ? one->faces : OUTWARD_SIDES OUTWARD_FLOOR OUTWARD_TOP);
    }
    save("boxes.obj", "%s", text);
    return assert_status(shell("carom inspect boxes.obj %s", command), 0)->out;
}

TEST(nothing_solid_is_recommended_for_a_room_however_it_is_built) {
    static const box rooms[][7] = {
        {{"inward", {0, 0, 0}, {6, 3, 6}, INWARD}},
        {{"outer", {0, 0, 0}, {6, 3, 6}}, {"inner", {0.2, 0.2, 0.2}, {5.8, 2.8, 5.8}, INWARD}},
        {{"roofless", {0, 0, 0}, {10, 2, 10}, OUTWARD_SIDES OUTWARD_FLOOR}},
        {{"outward", {0, 0, 0}, {6, 3, 6}}, {"table", {2, 0, 2}, {4, 1, 3}}},
        {{"floor", {0, 0, 0}, {4, 0.2, 4}},
         {"roof", {0, 2.8, 0}, {4, 3, 4}},
         {"a", {0, 0, 0}, {0.2, 3, 4}},
         {"b", {3.8, 0, 0}, {4, 3, 4}},
         {"c", {0, 0, 0}, {4, 3, 0.2}},
         {"d", {0, 0, 3.8}, {4, 3, 4}}},
        {{"inward", {0, 0, 0}, {6, 3, 6}, INWARD}, {"UBX_inward", {0, 0, 0}, {6, 3, 6}}},
    };
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++)
        assert_has(inspect_boxes(rooms[i], ""), "shape(\"mesh\"), because it has room inside");
    static const box solids[][3] = {
        {{"block", {0, 0, 0}, {6, 3, 6}}},
        {{"no underside", {0, 0, 0}, {6, 3, 6}, OUTWARD_SIDES OUTWARD_TOP}},
        {{"tin", {0, 0, 0}, {0.3, 0.3, 0.3}, OUTWARD_SIDES OUTWARD_FLOOR}},
    };
    for (size_t i = 0; i < sizeof solids / sizeof *solids; i++)
        assert_has(inspect_boxes(solids[i], ""), "shape(\"box\")");
}

TEST(meshes_with_no_collision_are_listed_and_collision_that_misses_them_is_not_recommended) {
    static const box yard[] = {{"Floor", {-15, -1, -15}, {15, 0, 15}},
                               {"Crate", {0, 0, 0}, {1, 1, 1}},
                               {"UCX_other_name", {0, 0, 0}, {1, 1, 1}},
                               {"Tree", {5, 0, 5}, {8, 6, 8}},
                               {"UCP_Tree_01", {6.4, 0, 6.4}, {6.6, 2, 6.6}},
                               {"Step-col", {-5, 0, 0}, {-4, 1, 1}},
                               {0}};
    const char *json = inspect_boxes(yard, "--json");
    assert_has(json, "\"without_collision\":[{\"triangles\":12,\"name\":\"Floor\"}]");
    assert_has(json, "\"recommended\":\"mesh\"");
    assert_has(json, "The authored collision misses too much");
    assert_has(inspect_boxes(yard, ""), "\nDrawn, with no collision\n  Floor\n\n");
    static const box loose[] = {
        {"gem", {0, 0, 0}, {1, 1, 1}}, {"UBX_gem", {-5, -5, -5}, {5, 5, 5}}, {0}};
    assert_has(inspect_boxes(loose, ""), "shape(\"box\")");
}

TEST(a_model_with_no_area_is_still_reported) {
    save("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    assert_has(assert_status(shell("carom inspect line.obj"), 0)->out, "1 degenerate triangle:");
}

TEST(an_unreadable_model_exits_with_2) {
    save("bad.obj", CORNERS "f 1 2 9\n");
    assert_complains("carom inspect bad.obj", 2, "bad.obj:9: vertex index 9 is out of range");
    assert_complains("carom inspect absent.glb --json", 2, "absent.glb: No such file");
}

TEST(a_screenshot_is_written_or_its_failure_is_reported) {
#ifndef CAROM_HAS_VIEWER
    skip();
#endif
    assert_status(shell("carom inspect \"$ROOT/assets/robot.obj\" --screenshot robot.png"), 0);
    assert_prints("head -c 4 robot.png | tail -c 3", "PNG");
    assert_complains("carom inspect \"$ROOT/assets/robot.obj\" --screenshot absent/a.png", 2,
                     "absent/a.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_cube_has_no_faults_and_fits_its_box),
        IN_SCRATCH(fits_agree_with_closed_forms),
        IN_SCRATCH(faults_are_counted_with_equal_vertices_merged),
        IN_SCRATCH(scale_and_up_apply_and_a_strange_size_is_noted),
        IN_SCRATCH(nothing_solid_is_recommended_for_a_room_however_it_is_built),
        IN_SCRATCH(
            meshes_with_no_collision_are_listed_and_collision_that_misses_them_is_not_recommended),
        IN_SCRATCH(a_model_with_no_area_is_still_reported),
        IN_SCRATCH(an_unreadable_model_exits_with_2),
        IN_SCRATCH(a_screenshot_is_written_or_its_failure_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
