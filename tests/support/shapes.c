#include "support/shapes.h"
#include "support/test.h"

void test_shapes_of_every_kind(carom_shape *shapes[TEST_SHAPE_KINDS]) {
    const carom_vec tetrahedron[] = {{-1, -1, -1}, {1, -1, 0}, {0, 1, 0}, {-0.5, -1, 1}};
    const carom_bounds box = {{-0.9, -0.4, -0.2}, {0.5, 0.6, 0.5}};
    carom_points points = carom_points_from(tetrahedron, 4);
    assert_ok(carom_shape_box(NULL, box, &shapes[CAROM_SHAPE_BOX], NULL));
    assert_ok(carom_shape_aabb(NULL, box, &shapes[CAROM_SHAPE_AABB], NULL));
    assert_ok(carom_shape_sphere(NULL, 0.8, &shapes[CAROM_SHAPE_SPHERE], NULL));
    assert_ok(carom_shape_capsule(NULL, 0.4, 2.4, &shapes[CAROM_SHAPE_CAPSULE], NULL));
    assert_ok(carom_shape_hull(NULL, points, &shapes[CAROM_SHAPE_HULL], NULL));
    assert_ok(carom_shape_mesh(NULL, points, (uint32_t[]){0, 1, 2, 0, 3, 2}, 2,
                               &shapes[CAROM_SHAPE_MESH], NULL));
    assert_ok(carom_shape_heightfield(NULL, (double[]){0, 1, 0, 0.8, 0, 0.4}, 3, 2,
                                      (carom_vec){2, 1, 2}, &shapes[CAROM_SHAPE_HEIGHTFIELD],
                                      NULL));
    const carom_part parts[] = {
        {shapes[CAROM_SHAPE_BOX],
         {0, 0.5, 0},
         carom_quat_from_euler((carom_vec){0, 0, 50}),
         "head"},
        {shapes[CAROM_SHAPE_HULL], {0.3, -0.3, 0}, CAROM_QUAT_IDENTITY, NULL}};
    assert_ok(carom_shape_compound(NULL, parts, 2, &shapes[CAROM_SHAPE_COMPOUND], NULL));
}
