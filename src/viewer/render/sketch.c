#include "viewer/render/sketch.h"
#include "model/scene/affine.h"

#define IDLE_PICTURES 120 ///< A mesh is kept for this long after its last use.
#define SMALL_BALL 7      ///< The radius, in pixels, under which a ball needs few triangles.
#define POINT_RADIUS 2.5  ///< The least that a ball is drawn at, in the layout's units.

static carom_affine affine_of(const carom_transform *transform) {
    if (!transform) return CAROM_AFFINE_IDENTITY;
    return (carom_affine){carom_mat_from(transform->rotation, transform->scale),
                          transform->position};
}

static carom_affine scaled(const carom_affine *frame, carom_vec by, carom_vec center) {
    const carom_mat *m = &frame->linear;
    return (carom_affine){
        {carom_scale(m->x, by.x), carom_scale(m->y, by.y), carom_scale(m->z, by.z)},
        carom_affine_apply(frame, center)};
}

static uint64_t key_of(const carom_drawn_mesh *mesh) {
    return (uintptr_t)mesh->shape | (uintptr_t)mesh->look;
}

static carom_batch *batch_of(carom_sketch *sketch, carom_drawn_mesh mesh) {
    uint64_t place = carom_map_get(&sketch->places, key_of(&mesh), mesh.kind);
    if (place) return &sketch->batches.items[place - 1];
    size_t count = sketch->batches.count;
    if (!CAROM_RESERVE(NULL, &sketch->batches, count + 1) ||
        !carom_map_put(&sketch->places, key_of(&mesh), mesh.kind, count + 1))
        return NULL;
    carom_shape_retain(mesh.shape);
    carom_look_retain(mesh.look);
    sketch->batches.items[count] = (carom_batch){.mesh = mesh, .center = carom_mesh_center(&mesh)};
    return &sketch->batches.items[sketch->batches.count++];
}

static void add(carom_sketch *sketch, carom_drawn_mesh mesh, const carom_affine *at, double stretch,
                carom_brush brush) {
    carom_batch *batch = batch_of(sketch, mesh);
    if (!batch) return;
    carom_vec origin = carom_sub(carom_affine_apply(at, batch->center), sketch->lens.eye);
    const carom_mat *m = &at->linear;
    carom_instance instance = {
        .rows = {{(float)m->x.x, (float)m->y.x, (float)m->z.x, (float)origin.x},
                 {(float)m->x.y, (float)m->y.y, (float)m->z.y, (float)origin.y},
                 {(float)m->x.z, (float)m->y.z, (float)m->z.z, (float)origin.z}},
        .ink = brush.ink,
        .stretch = (float)stretch,
        .style = (float)brush.style,
        .width = brush.width,
        .own_color = brush.own_color,
        .cuttable = brush.cuttable,
        .lift = brush.lift,
    };
    batch->idle = 0;
    (void)CAROM_APPEND(NULL, &batch->instances[brush.pass], instance);
}

static void release_batch(carom_batch *batch) {
    carom_shape_release(batch->mesh.shape);
    carom_look_release(batch->mesh.look);
    for (int pass = 0; pass < CAROM_PASS_COUNT; pass++)
        CAROM_RELEASE(NULL, &batch->instances[pass]);
}

static void drop_batch(carom_sketch *sketch, size_t place) {
    carom_batch *batch = &sketch->batches.items[place];
    (void)CAROM_APPEND(NULL, &sketch->unused, batch->faces.buffer);
    (void)CAROM_APPEND(NULL, &sketch->unused, batch->edges.buffer);
    carom_map_remove(&sketch->places, key_of(&batch->mesh), batch->mesh.kind);
    release_batch(batch);
    if (place == --sketch->batches.count) return;
    *batch = sketch->batches.items[sketch->batches.count];
    carom_map_put(&sketch->places, key_of(&batch->mesh), batch->mesh.kind, place + 1);
}

void carom_sketch_begin(carom_sketch *sketch, carom_lens lens) {
    sketch->lens = lens;
    for (size_t place = sketch->batches.count; place-- > 0;) {
        carom_batch *batch = &sketch->batches.items[place];
        for (int pass = 0; pass < CAROM_PASS_COUNT; pass++) batch->instances[pass].count = 0;
        if (++batch->idle > IDLE_PICTURES) drop_batch(sketch, place);
    }
}

void carom_sketch_release(carom_sketch *sketch) {
    for (size_t i = 0; i < sketch->batches.count; i++) release_batch(&sketch->batches.items[i]);
    CAROM_RELEASE(NULL, &sketch->batches);
    CAROM_RELEASE(NULL, &sketch->unused);
    carom_map_clear(&sketch->places);
    carom_palette_release(&sketch->palette);
}

void carom_sketch_line(carom_sketch *sketch, carom_vec from, carom_vec to, carom_brush brush) {
    carom_affine at = {.linear.x = carom_sub(to, from), .offset = from};
    add(sketch, (carom_drawn_mesh){.kind = CAROM_MESH_LINE}, &at, 0, brush);
}

void carom_sketch_triangle(carom_sketch *sketch, const carom_vec corners[3], carom_brush brush) {
    carom_affine at = {
        .linear = {.x = carom_sub(corners[1], corners[0]), .y = carom_sub(corners[2], corners[0])},
        .offset = corners[0]};
    add(sketch, (carom_drawn_mesh){.kind = CAROM_MESH_TRIANGLE}, &at, 0, brush);
}

/// The width of one of the layout's units at a point, in metres.
static double unit_at(const carom_sketch *sketch, carom_vec point) {
    return fabs(carom_lens_pixel(&sketch->lens, point)) * sketch->scale;
}

void carom_sketch_arrow(carom_sketch *sketch, carom_vec from, carom_vec to, carom_brush brush) {
    carom_vec along = carom_normalized(carom_sub(to, from));
    carom_vec aside = carom_normalized(carom_cross(along, sketch->lens.forward));
    double head = fmin(10 * unit_at(sketch, to), carom_distance(from, to) / 2);
    carom_vec neck = carom_add_scaled(to, along, -head);
    carom_sketch_line(sketch, from, to, brush);
    carom_sketch_line(sketch, to, carom_add_scaled(neck, aside, head * 0.4), brush);
    carom_sketch_line(sketch, to, carom_add_scaled(neck, aside, head * -0.4), brush);
}

void carom_sketch_cross(carom_sketch *sketch, carom_vec at, carom_brush brush) {
    double arm = 6 * unit_at(sketch, at);
    const carom_vec arms[] = {{arm, 0, 0}, {0, arm, 0}, {0, 0, arm}};
    for (size_t i = 0; i < CAROM_COUNT_OF(arms); i++)
        carom_sketch_line(sketch, carom_sub(at, arms[i]), carom_add(at, arms[i]), brush);
}

static void add_box(carom_sketch *sketch, carom_bounds box, const carom_affine *frame,
                    carom_brush brush) {
    carom_affine at =
        scaled(frame, carom_scale(carom_bounds_size(box), 0.5), carom_bounds_center(box));
    add(sketch, (carom_drawn_mesh){.kind = CAROM_MESH_BOX}, &at, 0, brush);
}

static void add_aabb(carom_sketch *sketch, carom_bounds box, const carom_affine *frame,
                     carom_brush brush) {
    carom_bounds mapped = carom_bounds_mapped(&frame->linear, box);
    carom_sketch_box(sketch, carom_bounds_moved(mapped, frame->offset), NULL, brush);
}

/// `half_length` is from the middle to the centre of a cap.
static void add_ball(carom_sketch *sketch, double radius, double half_length,
                     const carom_affine *frame, carom_brush brush) {
    double pixel =
        fabs(carom_lens_pixel(&sketch->lens, frame->offset)) / carom_length(frame->linear.x);
    radius = fmax(radius, POINT_RADIUS * sketch->scale * pixel);
    carom_affine at = scaled(frame, (carom_vec){radius, radius, radius}, CAROM_VEC_ZERO);
    carom_mesh_kind kind = radius < SMALL_BALL * pixel ? CAROM_MESH_SMALL_BALL : CAROM_MESH_BALL;
    add(sketch, (carom_drawn_mesh){.kind = kind}, &at, half_length / radius, brush);
}

void carom_sketch_box(carom_sketch *sketch, carom_bounds box, const carom_transform *transform,
                      carom_brush brush) {
    carom_affine frame = affine_of(transform);
    add_box(sketch, box, &frame, brush);
}

void carom_sketch_sphere(carom_sketch *sketch, carom_sphere sphere, carom_brush brush) {
    add_ball(sketch, sphere.radius, 0, &(carom_affine){CAROM_MAT_IDENTITY, sphere.center}, brush);
}

static void add_mesh(carom_sketch *sketch, carom_shape *shape, const carom_affine *frame,
                     carom_brush brush) {
    carom_mesh_kind kind = brush.creases ? CAROM_MESH_CREASES : CAROM_MESH_SHAPE;
    add(sketch, (carom_drawn_mesh){brush.materials ? CAROM_MESH_MATERIALS : kind, shape, NULL},
        frame, 0, brush);
}

static void add_piece(carom_sketch *sketch, carom_shape *shape, const carom_affine *frame,
                      carom_brush brush) {
    const carom_shape_info *info = carom_shape_describe(shape);
    switch (info->kind) {
    case CAROM_SHAPE_BOX: add_box(sketch, info->bounds, frame, brush); break;
    case CAROM_SHAPE_AABB: add_aabb(sketch, info->bounds, frame, brush); break;
    case CAROM_SHAPE_SPHERE: add_ball(sketch, info->radius, 0, frame, brush); break;
    case CAROM_SHAPE_CAPSULE:
        add_ball(sketch, info->radius, info->height / 2 - info->radius, frame, brush);
        break;
    case CAROM_SHAPE_COMPOUND: break;
    default: add_mesh(sketch, shape, frame, brush);
    }
}

void carom_sketch_shape(carom_sketch *sketch, carom_shape *shape, const carom_transform *transform,
                        carom_brush brush) {
    if (!shape) return;
    const carom_shape_info *info = carom_shape_describe(shape);
    carom_affine frame = affine_of(transform);
    add_piece(sketch, shape, &frame, brush);
    size_t merged = 0;
    for (size_t i = 0; i < info->part_count; i++) {
        const carom_part *part = &info->parts[i];
        if (carom_part_is_merged(part)) {
            if (merged++ == 0) add_mesh(sketch, shape, &frame, brush);
            continue;
        }
        carom_brush own = brush;
        carom_ink ink = brush.materials ? carom_palette_ink(&sketch->palette, part->material) : 0;
        if (ink) own.ink = ink;
        carom_affine within =
            carom_affine_from(part->position, part->rotation, (carom_vec){1, 1, 1});
        carom_affine placed = carom_affine_compose(&frame, &within);
        add_piece(sketch, part->shape, &placed, own);
    }
}

void carom_sketch_look(carom_sketch *sketch, carom_look *look, const carom_transform *transform,
                       carom_brush brush) {
    carom_affine frame = affine_of(transform);
    add(sketch, (carom_drawn_mesh){CAROM_MESH_LOOK, NULL, look}, &frame, 0, brush);
}
