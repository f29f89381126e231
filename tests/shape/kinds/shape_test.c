// Making shapes: what they describe, what they refuse, and that they free all they take.
#include "scene.h"
#include <string.h>

static const carom_vec corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const uint32_t faces[] = {0, 1, 2, 1, 1, 3, 0, 2, 3};
static const double slope[] = {0, 1, 2, 3, 4, 5};
static const carom_vec dart[] = {{0, 0, 0}, {2, 1, 0}, {0, 2, 0}, {1, 1, 0}};
static const carom_mesh_materials paints = {(const char *[]){"tin", NULL}, 2,
                                            (uint32_t[]){0, 1, CAROM_NO_INDEX}};

#define assert_refused(call, text)                                                                 \
    do {                                                                                           \
        assert_int_equal(call, CAROM_INVALID);                                                     \
        assert_string_equal(error.message, text);                                                  \
        assert_null(shape);                                                                        \
    } while (0)

TEST(a_bad_size_is_named_with_its_value_and_limit) {
    carom_shape *shape = NULL;
    carom_error error;
    assert_refused(carom_shape_box(NULL, (carom_bounds){{0, 1, 0}, {1, 0, 1}}, &shape, &error),
                   "size.y is -1; it must be at least 0");
    assert_refused(carom_shape_aabb(NULL, (carom_bounds){{0, 0, NAN}, {1, 1, 1}}, &shape, &error),
                   "min.z is NaN; it must be a finite number");
    assert_refused(carom_shape_sphere(NULL, 2e7, &shape, &error),
                   "radius is 20000000; it must be at most 10000000");
    assert_refused(
        carom_shape_capsule(NULL, 1, 1.5, &shape, &error),
        "height is 1.5; it includes both caps, so it must be at least 2, twice the radius");
    assert_refused(carom_shape_cylinder(NULL, 1, 1, 2, &shape, &error),
                   "sides is 2; it must be at least 3");
}

TEST(a_bad_item_is_named_by_its_place) {
    carom_shape *shape = NULL;
    carom_error error;
    const carom_vec broken[] = {{0, 0, 0}, {1, INFINITY, 0}, {0, 1, 0}};
    assert_refused(carom_shape_mesh(NULL, carom_points_from(broken, 3), faces, 1, &shape, &error),
                   "vertices[2].y is infinity; it must be a finite number");
    assert_refused(carom_shape_mesh(NULL, carom_points_from(corners, 3), faces, 3, &shape, &error),
                   "triangle 2 names vertex 4, counting from 1; there are only 3 vertices");
    assert_refused(
        carom_shape_mesh(NULL, carom_points_from(corners, 4), faces, 20000001, &shape, &error),
        "the number of triangles is 20000001; it must be at most 20000000");
    assert_refused(
        carom_shape_mesh(NULL, carom_points_from(corners, 4), faces + 3, 1, &shape, &error),
        "no triangle has any area; a mesh needs one that has");
    assert_refused(carom_shape_heightfield(NULL, slope, 3, 2, VEC(1, 4e6, 1), &shape, &error),
                   "heights[2][1] is 3; it must be at most 2.5");
    assert_refused(carom_shape_heightfield(NULL, slope, 8194, 2, VEC(1, 1, 1), &shape, &error),
                   "the number of heights in a row is 8194; it must be at most 8193");
    carom_part parts[] = {{ball_of(1)}, {ball_of(1), {NAN, 0, 0}}, {NULL}};
    assert_refused(carom_shape_compound(NULL, parts, 2, &shape, &error),
                   "parts[2].position.x is NaN; it must be a finite number");
    assert_refused(carom_shape_compound(NULL, parts + 2, 1, &shape, &error), "part 1 has no shape");
    assert_refused(carom_shape_compound(NULL, parts, 0, &shape, &error),
                   "the number of parts is 0; it must be at least 1");
}

static carom_status make(int kind, const carom_allocator *allocator, carom_shape **shape) {
    carom_points points = carom_points_from(corners, 4);
    switch (kind) {
    case 0: return carom_shape_box(allocator, (carom_bounds){corners[0], corners[1]}, shape, NULL);
    case 1: return carom_shape_capsule(allocator, 1, 3, shape, NULL);
    case 2: return carom_shape_cylinder(allocator, 1, 2, 12, shape, NULL);
    case 3: return carom_shape_mesh(allocator, points, faces, 3, shape, NULL);
    case 4: return carom_shape_heightfield(allocator, slope, 3, 2, VEC(1, 1, 1), shape, NULL);
    case 5:
        return carom_shape_mesh_with_materials(allocator, points, faces, 3, paints, shape, NULL);
    case 6: return carom_shape_polygon(allocator, carom_points_from(dart, 4), 1, shape, NULL);
    default: break;
    }
    carom_part part = {.name = "head", .faces = &(carom_face){{0, 1, 0}, "hair"}, .face_count = 1};
    carom_status status = carom_shape_hull(allocator, points, &part.shape, NULL);
    if (status == CAROM_OK) status = carom_shape_compound(allocator, &part, 1, shape, NULL);
    carom_shape_release(part.shape);
    return status;
}

TEST(a_refused_allocation_leaks_nothing) {
    for (int kind = 0; kind < 8; kind++) {
        carom_shape *shape = NULL;
        for (size_t refuse = 1; !shape; refuse++) {
            test_memory memory = {.refuse = refuse};
            carom_allocator allocator = test_allocator(&memory);
            carom_status status = make(kind, &allocator, &shape);
            assert_int_equal(status, shape ? CAROM_OK : CAROM_NO_MEMORY);
            carom_shape_release(carom_shape_retain(shape));
            assert_int_equal(memory.live > 0, shape != NULL);
            carom_shape_release(shape);
            assert_int_equal(memory.live, 0);
        }
    }
}

TEST(nested_compounds_are_flattened_and_keep_their_names) {
    char name[] = "hand";
    carom_shape *arm =
        compound_of((carom_part[]){{ball_of(1), {2, 0, 0}, .name = name}, {box_of(1, 1, 1)}}, 2);
    carom_part parts[] = {{arm, {0, 5, 0}, carom_quat_from_axis(VEC(0, 0, 1), 90), "arm"},
                          {floor_of(FLOOR_MESH, 0)}};
    const carom_shape_info *info = carom_shape_describe(compound_of(parts, 2));
    memset(name, 0, sizeof name);
    assert_int_equal(info->part_count, 3);
    assert_string_equal(info->parts[0].name, "hand");
    assert_string_equal(info->parts[1].name, "arm");
    assert_null(info->parts[2].name);
    assert_vec_near(info->parts[0].position, 0, 7, 0, 0);
    assert_vec_near(info->bounds.max, 4, 8, 4, 0);
    assert_true(info->round && info->surface && !info->convex);
}

TEST(the_most_specific_material_is_given) {
    carom_shape *mesh = NULL, *shape = NULL;
    carom_points points = carom_points_from(corners, 4);
    assert_ok(carom_shape_mesh_with_materials(NULL, points, faces, 3, paints, &mesh, NULL));
    char felt[] = "felt";
    carom_shape *inner = compound_of((carom_part[]){{mesh}, {ball_of(1), .material = felt}}, 2);
    carom_shape *outer = compound_of(&(carom_part){inner, .material = "oak"}, 1);
    memset(felt, 0, sizeof felt);
    assert_string_equal(carom_shape_material(mesh, CAROM_NO_INDEX, 0), "tin");
    assert_null(carom_shape_material(inner, 0, 1));
    assert_string_equal(carom_shape_material(outer, 0, 0), "tin");
    assert_string_equal(carom_shape_material(outer, 0, 1), "oak");
    assert_string_equal(carom_shape_material(outer, 0, 2), "oak");
    assert_string_equal(carom_shape_material(outer, 1, CAROM_NO_INDEX), "felt");
    assert_null(carom_shape_material(outer, CAROM_NO_INDEX, CAROM_NO_INDEX));
    carom_shape_release(mesh);

    carom_error error;
    carom_mesh_materials few = {paints.names, 1, paints.of_triangle};
    assert_refused(carom_shape_mesh_with_materials(NULL, points, faces, 3, few, &shape, &error),
                   "triangle 2 names material 2, counting from 1; there are only 1 materials");
}

TEST(a_face_keeps_its_material_however_its_part_is_placed) {
    const carom_face sides[] = {{{1, 0, 0}, "east"}, {{0, 1, 0}, "top"}, {{-1, 0, 0}, NULL}};
    carom_part part = {box_of(1, 1, 1), .material = "plain", .faces = sides, .face_count = 3};
    carom_quat quarter = carom_quat_from_axis(VEC(0, 0, 1), 90);
    carom_shape *tipped = compound_of(&(carom_part){compound_of(&part, 1), .rotation = quarter}, 1);
    carom_transform mirrored = {.rotation = CAROM_QUAT_IDENTITY, .scale = {-3, 1, 1}};
    const carom_vec normals[] = {{0, 1, 0}, {1, 0, 0}, {0, -1, 0}};
    const char *const wanted[] = {"east", "top", "plain"};
    for (int i = 0; i < 3; i++)
        assert_string_equal(
            carom_shape_material_facing(tipped, 0, CAROM_NO_INDEX, &mirrored, normals[i]),
            wanted[i]);
}

TEST(a_cylinder_has_its_corners_on_the_circle) {
    carom_shape *shape = NULL;
    assert_ok(carom_shape_cylinder(NULL, 3, 8, 16, &shape, NULL));
    const carom_shape_info *info = carom_shape_describe(shape);
    assert_int_equal(info->vertex_count, 32);
    assert_vec_near(info->bounds.max, 3, 4, 3, 0);
    assert_near(info->sphere.radius, 5, 1e-9);
    carom_shape_release(shape);
}

TEST(the_hash_follows_the_geometry_and_not_the_names) {
    carom_shape *ball = ball_of(1);
    const uint32_t other_faces[] = {0, 1, 3};
    carom_shape *all[] = {ball,
                          ball_of(2),
                          capsule_of(1, 3),
                          box_of(2, 2, 2),
                          aabb_of(2, 2, 2),
                          hull_of(corners, 4),
                          hull_of(corners, 3),
                          mesh_of(corners, 4, faces, 1),
                          mesh_of(corners, 4, other_faces, 1),
                          field_of(slope, 3, 2, VEC(1, 1, 1)),
                          field_of(slope, 2, 3, VEC(1, 1, 1)),
                          compound_of(&(carom_part){ball, {1, 0, 0}}, 1),
                          compound_of(&(carom_part){ball}, 1)};
    size_t count = CAROM_COUNT_OF(all);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(carom_shape_describe(all[i])->hash,
                                 carom_shape_describe(all[j])->hash);
    carom_shape *named = compound_of(&(carom_part){ball_of(1), .name = "head"}, 1);
    assert_int_equal(carom_shape_describe(named)->hash, carom_shape_describe(all[count - 1])->hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE(a_bad_size_is_named_with_its_value_and_limit),
        SCENE(a_bad_item_is_named_by_its_place),
        SCENE(a_refused_allocation_leaks_nothing),
        SCENE(nested_compounds_are_flattened_and_keep_their_names),
        SCENE(the_most_specific_material_is_given),
        SCENE(a_face_keeps_its_material_however_its_part_is_placed),
        SCENE(a_cylinder_has_its_corners_on_the_circle),
        SCENE(the_hash_follows_the_geometry_and_not_the_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
