#include "record/format/codec.h"

_Static_assert(sizeof(carom_movement) == sizeof(uint32_t), "enums are read as CAROM_TYPE_U32");
_Static_assert(sizeof(size_t) == sizeof(void *), "carom_field_size counts on it");

static const char *const draws[] = {"line", "arrow", "point", "shape", "text", NULL};
static const char *const params[] = {"number", "boolean", "text", NULL};
static const char *const notes[] = {"print", "warning", "failure", NULL};

#define FIELD(member, kind, ...) CAROM_MEMBER(OWNER, member, #member, kind, __VA_ARGS__)
#define PLAIN(member, kind) FIELD(member, kind, .list = false)
#define NAMED(member, label, kind) CAROM_MEMBER(OWNER, member, label, kind, .list = false)
/// These follow from fields that are compared, and older recordings lack them.
#define DERIVED(member, label, kind) CAROM_MEMBER(OWNER, member, label, kind, .incidental = true)
#define STRUCTS(member, schema) FIELD(member, STRUCT, .list = true, .item = &(schema))
#define SCHEMA(name, table, initial)                                                               \
    CAROM_DEFINE_SCHEMA(name, OWNER, table, CAROM_COUNT_OF(table), initial)

#define OWNER carom_history_info
static const carom_schema_field info_fields[] = {
    PLAIN(script, TEXT),
    PLAIN(test, TEXT),
    PLAIN(seed, U64),
};
SCHEMA(carom_info_schema, info_fields, NULL);
#undef OWNER

#define OWNER carom_frame_param
static const carom_schema_field param_fields[] = {
    PLAIN(name, TEXT),    FIELD(kind, U32, .words = params),
    PLAIN(value, NUMBER), PLAIN(initial, NUMBER),
    PLAIN(min, NUMBER),   PLAIN(max, NUMBER),
    PLAIN(whole, FLAG),   PLAIN(text, TEXT),
};
SCHEMA(carom_param_schema, param_fields, NULL);
#undef OWNER

#define OWNER carom_frame
static const carom_schema_field tick_fields[] = {
    PLAIN(tick, U64),
    PLAIN(time, NUMBER),
    NAMED(stats.actors, "actors", SIZE),
    NAMED(stats.moved, "moved", SIZE),
    NAMED(stats.pairs_tested, "pairs_tested", SIZE),
    NAMED(stats.events, "events", SIZE),
};
SCHEMA(carom_tick_schema, tick_fields, NULL);

static const carom_schema_field setup_fields[] = {
    PLAIN(tick_rate, NUMBER),
    FIELD(layers, TEXT, .list = true),
    STRUCTS(params, carom_param_schema),
    PLAIN(has_data_detail, FLAG),
    PLAIN(has_materials, FLAG),
};
SCHEMA(carom_setup_schema, setup_fields, NULL);

static const carom_schema_field view_fields[] = {
    PLAIN(hud, TEXT),
    NAMED(camera.has_position, "has_position", FLAG),
    NAMED(camera.has_target, "has_target", FLAG),
    NAMED(camera.has_offset, "has_offset", FLAG),
    NAMED(camera.position, "position", VEC),
    NAMED(camera.target, "target", VEC),
    NAMED(camera.offset, "offset", VEC),
    NAMED(camera.follow, "follow", U64),
    NAMED(camera.fov, "fov", NUMBER),
};
SCHEMA(carom_view_schema, view_fields, NULL);

static const carom_schema_field input_fields[] = {
    CAROM_MEMBER(OWNER, input.down, "down", TEXT, .list = true),
    CAROM_MEMBER(OWNER, input.pressed, "pressed", TEXT, .list = true),
    CAROM_MEMBER(OWNER, input.released, "released", TEXT, .list = true),
    NAMED(input.ray_from, "ray_from", VEC),
    NAMED(input.ray_to, "ray_to", VEC),
    NAMED(input.mouse_dx, "mouse_dx", NUMBER),
    NAMED(input.mouse_dy, "mouse_dy", NUMBER),
    DERIVED(input.uses_mouse, "uses_mouse", FLAG),
};
SCHEMA(carom_input_schema, input_fields, NULL);
#undef OWNER

#define OWNER carom_frame_contact
static const carom_schema_field contact_fields[] = {
    PLAIN(other, U64),
    PLAIN(point, VEC),
    PLAIN(normal, VEC),
    DERIVED(surface.part, "part", U32),
    DERIVED(surface.triangle, "triangle", U32),
    DERIVED(surface.material, "material", TEXT),
};
SCHEMA(carom_contact_schema, contact_fields, NULL);
#undef OWNER

#define OWNER carom_frame_motion
static const carom_schema_field pose_fields[] = {
    PLAIN(position, VEC),
    PLAIN(rotation, QUAT),
    PLAIN(velocity, VEC),
};
SCHEMA(carom_pose_schema, pose_fields, NULL);

static const carom_schema_field touch_fields[] = {
    PLAIN(id, U64),
    PLAIN(ground, U64),
    PLAIN(ground_normal, VEC),
    STRUCTS(contacts, carom_contact_schema),
    FIELD(bends, VEC, .list = true),
    DERIVED(ground_material, "ground_material", TEXT),
};
SCHEMA(carom_touch_schema, touch_fields, NULL);
#undef OWNER

#define OWNER carom_frame_field
static const carom_schema_field field_fields[] = {
    PLAIN(name, TEXT),
    PLAIN(word, TEXT),
    FIELD(numbers, NUMBER, .list = true),
};
SCHEMA(carom_field_schema, field_fields, NULL);
#undef OWNER

#define OWNER carom_frame_actor
static const carom_frame_actor actor_defaults = CAROM_FRAME_ACTOR_DEFAULTS;
static const carom_schema_field actor_fields[] = {
    NAMED(motion.id, "id", U64),
    PLAIN(shape, SHAPE),
    PLAIN(name, TEXT),
    FIELD(source, TEXT, .incidental = true),
    FIELD(type, U32, .words = carom_type_words),
    NAMED(collision.block, "blocks", U64),
    NAMED(collision.overlap, "overlaps", U64),
    PLAIN(color, COLOR),
    PLAIN(layer, U32),
    FIELD(movement, U32, .words = carom_movement_words),
    PLAIN(acceleration, VEC),
    PLAIN(scale, VEC),
    NAMED(look, "model", LOOK),
    FIELD(data, TEXT, .incidental = true),
    PLAIN(visible, FLAG),
    PLAIN(enabled, FLAG),
    FIELD(ignore, U64, .list = true),
    PLAIN(parent, U64),
    PLAIN(spin, VEC),
    PLAIN(one_way, VEC),
    PLAIN(bounciness, NUMBER),
    PLAIN(friction, NUMBER),
    PLAIN(step_height, NUMBER),
    PLAIN(max_slope, NUMBER),
    PLAIN(expires, NUMBER),
    FIELD(data_detail, TEXT, .incidental = true),
    FIELD(other_fields, STRUCT, .list = true, .item = &carom_field_schema, .incidental = true),
};
SCHEMA(carom_actor_schema, actor_fields, &actor_defaults);
#undef OWNER

#define OWNER carom_frame_pair
static const carom_schema_field pair_fields[] = {PLAIN(a, U64), PLAIN(b, U64)};
SCHEMA(carom_pair_schema, pair_fields, NULL);
#undef OWNER

#define OWNER carom_frame_event
static const carom_schema_field event_fields[] = {
    FIELD(kind, U32, .words = carom_event_words),
    PLAIN(a, U64),
    PLAIN(b, U64),
    PLAIN(tick, U64),
    PLAIN(time, NUMBER),
    PLAIN(point, VEC),
    FIELD(reason, U32, .words = carom_reason_words),
    PLAIN(a_name, TEXT),
    PLAIN(b_name, TEXT),
    PLAIN(normal, VEC),
    PLAIN(speed, NUMBER),
    PLAIN(depth, NUMBER),
    PLAIN(a_part, TEXT),
    PLAIN(b_part, TEXT),
    FIELD(handlers, TEXT, .incidental = true),
    DERIVED(a_surface.part, "a_part_number", U32),
    DERIVED(a_surface.triangle, "a_triangle", U32),
    DERIVED(a_surface.material, "a_material", TEXT),
    DERIVED(b_surface.part, "b_part_number", U32),
    DERIVED(b_surface.triangle, "b_triangle", U32),
    DERIVED(b_surface.material, "b_material", TEXT),
};
SCHEMA(carom_event_schema, event_fields, NULL);
#undef OWNER

#define OWNER carom_frame_hit
static const carom_schema_field hit_fields[] = {
    PLAIN(actor, U64),
    PLAIN(point, VEC),
    PLAIN(normal, VEC),
};
SCHEMA(carom_hit_schema, hit_fields, NULL);
#undef OWNER

#define OWNER carom_frame_query
static const carom_schema_field query_fields[] = {
    FIELD(kind, U32, .words = carom_query_words),
    PLAIN(from, VEC),
    PLAIN(to, VEC),
    PLAIN(shape, SHAPE),
    PLAIN(rotation, QUAT),
    PLAIN(fraction, NUMBER),
    STRUCTS(hits, carom_hit_schema),
};
SCHEMA(carom_query_schema, query_fields, NULL);
#undef OWNER

#define OWNER carom_frame_draw
static const carom_frame_draw draw_defaults = {.at = {.rotation.w = 1, .scale = {1, 1, 1}}};
static const carom_schema_field draw_fields[] = {
    FIELD(kind, U32, .words = draws),
    NAMED(at.position, "position", VEC),
    NAMED(at.rotation, "rotation", QUAT),
    NAMED(at.scale, "scale", VEC),
    PLAIN(to, VEC),
    PLAIN(shape, SHAPE),
    PLAIN(text, TEXT),
    PLAIN(color, COLOR),
    PLAIN(until, NUMBER),
};
SCHEMA(carom_draw_schema, draw_fields, &draw_defaults);
#undef OWNER

#define OWNER carom_frame_note
static const carom_schema_field note_fields[] = {
    FIELD(kind, U32, .words = notes),
    PLAIN(text, TEXT),
    NAMED(blame.a, "a", U64),
    NAMED(blame.b, "b", U64),
    NAMED(blame.has_approach, "has_approach", FLAG),
    NAMED(blame.tick, "tick", U64),
    NAMED(blame.gap, "gap", NUMBER),
    NAMED(blame.point_a, "point_a", VEC),
    NAMED(blame.point_b, "point_b", VEC),
    NAMED(blame.position_a, "position_a", VEC),
    NAMED(blame.position_b, "position_b", VEC),
    NAMED(blame.rotation_a, "rotation_a", QUAT),
    NAMED(blame.rotation_b, "rotation_b", QUAT),
};
SCHEMA(carom_note_schema, note_fields, NULL);
#undef OWNER

#define OWNER carom_frame_number
static const carom_schema_field number_fields[] = {PLAIN(name, TEXT), PLAIN(value, NUMBER)};
SCHEMA(carom_number_schema, number_fields, NULL);
#undef OWNER
