#include "program.h"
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
        IN_SCRATCH(a_model_with_no_area_is_still_reported),
        IN_SCRATCH(an_unreadable_model_exits_with_2),
        IN_SCRATCH(a_screenshot_is_written_or_its_failure_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
