#include "model/level/quake/entity.h"
#include "model/input/json.h"

// Quake 2's flags, of a brush's contents and of a face's surface.
enum {
    SOLID = 0x1 | 0x2, ///< Or a window.
    LIQUID = 0x8 | 0x10 | 0x20,
    MIST = 0x4 | 0x40,
    AREA_PORTAL = 0x8000,
    PLAYER_CLIP = 0x10000,
    MONSTER_CLIP = 0x20000,
    ORIGIN = 0x1000000,
};
enum { SKY = 0x4, NO_DRAW = 0x80, HINT = 0x100, SKIP = 0x200 };

/// An entity gives an actor for each of the first three that it has brushes of.
typedef enum { DRY, WET, MISTY, PIVOT, LEFT_OUT } brush_kind;

/// The brushes of one actor, in world space until it is added.
typedef struct {
    CAROM_ARRAY(carom_part) parts; ///< It owns their shapes.
    carom_bounds bounds;
    carom_scene looks;
    bool drawn; ///< By its faces, and not as its shape.
} body;

typedef struct {
    carom_level_draft *draft;
    const carom_map_entity *entity;
    carom_polyhedron solid;
    carom_arena arena; ///< Holds the names and faces of the parts.
    body bodies[MISTY + 1];
    bool in_world;  ///< The compiler would merge it into `worldspawn`.
    bool has_pivot; ///< From an origin brush.
    carom_vec pivot;
} builder;

/// Less its folder, as in "common/clip".
static carom_word short_name(carom_word texture) {
    size_t at = texture.length;
    while (at > 0 && texture.start[at - 1] != '/') at--;
    return (carom_word){texture.start + at, texture.length - at};
}

static bool ends_with(carom_word word, const char *lower) {
    return word.length >= strlen(lower) && carom_word_has(word, word.length - strlen(lower), lower);
}

static bool is_skipped(carom_word name) {
    return carom_word_is(name, "skip") || (carom_word_has(name, 0, "*") && ends_with(name, "skip"));
}

static bool is_drawn(const carom_brush_face *face) {
    carom_word name = short_name(face->texture);
    return !is_skipped(name) && !carom_word_is(name, "clip") && !carom_word_has(name, 0, "sky") &&
           !(face->surface & (SKY | NO_DRAW | SKIP)) &&
           (face->contents & (SOLID | PLAYER_CLIP)) != PLAYER_CLIP;
}

static brush_kind kind_of(const builder *b, const carom_brush_face *faces, size_t count) {
    bool wet = false, dry = false, pivot = false;
    uint32_t contents = 0;
    for (size_t i = 0; i < count; i++) {
        carom_word name = short_name(faces[i].texture);
        if (carom_word_is(name, "hint") || carom_word_is(name, "hintskip") ||
            faces[i].surface & HINT)
            return LEFT_OUT;
        pivot |= carom_word_is(name, "origin");
        wet |= carom_word_has(name, 0, "*");
        dry |= !carom_word_has(name, 0, "*") && !is_skipped(name);
        contents |= faces[i].contents;
    }
    if (pivot || contents & ORIGIN) return PIVOT;
    // As in Quake, a liquid face among solid ones makes a liquid only of a brush of the world.
    if (wet && (b->in_world || !dry)) return WET;
    if (contents & (SOLID | PLAYER_CLIP)) return DRY;
    if (contents & LIQUID) return WET;
    if (contents & MIST) return MISTY;
    return contents & (MONSTER_CLIP | AREA_PORTAL) ? LEFT_OUT : DRY;
}

static carom_status draw(const builder *b, const carom_brush_face *faces, size_t count,
                         carom_scene *looks) {
    size_t first = looks->vertices.count;
    for (size_t i = 0; i < b->solid.vertices.count; i++)
        CAROM_TRY(carom_scene_add_vertex(looks, b->solid.vertices.items[i], CAROM_NO_COLOR));
    for (const carom_brush_face *face = faces; face < faces + count; face++) {
        if (!is_drawn(face)) continue;
        looks->color = carom_material_tint(face->texture);
        CAROM_TRY(carom_scene_set_material(looks, face->texture));
        for (size_t i = 0; i < face->corner_count; i++)
            CAROM_TRY(carom_scene_add_corner(
                looks, first + b->solid.corners.items[face->first_corner + i]));
        CAROM_TRY(carom_scene_end_face(looks));
    }
    return CAROM_OK;
}

/// Each face has its texture's name. So has the part: that of the face that most nearly faces up,
/// and is not skipped.
static carom_status name_materials(builder *b, const carom_brush_face *faces, size_t count,
                                   carom_part *part) {
    carom_scene *scene = b->draft->scene; // It keeps the names.
    carom_face *named = carom_arena_take(&b->arena, count, sizeof *named);
    if (!named) return CAROM_NO_MEMORY;
    part->faces = named;
    carom_mat inverse = carom_mat_inverse(&scene->placement);
    double best = -INFINITY;
    for (const carom_brush_face *face = faces; face < faces + count; face++) {
        CAROM_TRY(carom_scene_set_material(scene, face->texture));
        if (face->corner_count == 0 || scene->material == CAROM_NO_INDEX) continue;
        carom_face made = {carom_normalized(carom_mat_apply_transposed(&inverse, face->normal)),
                           scene->materials.items[scene->material]};
        named[part->face_count++] = made;
        double rank = made.normal.y - 4 * is_skipped(short_name(face->texture));
        if (rank > best) best = rank, part->material = made.material;
    }
    return CAROM_OK;
}

/// The solid's vertices are in world space, and are left about the part's own middle.
static carom_status make_shape(builder *b, carom_part *part, carom_bounds *bounds) {
    carom_error cause;
    carom_winding *vertices = &b->solid.vertices;
    carom_points points = carom_points_from(vertices->items, vertices->count);
    CAROM_TRY(carom_level_check(b->draft, carom_bounds_of(points, bounds, &cause), &cause));
    part->position = carom_bounds_center(*bounds);
    bool is_box = vertices->count == 8;
    for (carom_vec *at = vertices->items; at < vertices->items + vertices->count; at++) {
        carom_vec off = carom_vec_least(carom_sub(*at, bounds->min), carom_sub(bounds->max, *at));
        is_box = is_box && carom_is_zero(off);
        *at = carom_sub(*at, part->position);
    }
    carom_status status =
        is_box ? carom_shape_box(NULL, carom_bounds_moved(*bounds, carom_negate(part->position)),
                                 &part->shape, &cause)
               : carom_shape_hull(NULL, points, &part->shape, &cause);
    return carom_level_check(b->draft, status, &cause);
}

/// The entity turns about the middle of the solid.
static carom_status set_pivot(builder *b) {
    carom_error cause;
    carom_bounds bounds;
    carom_points points = carom_points_from(b->solid.vertices.items, b->solid.vertices.count);
    CAROM_TRY(carom_level_check(b->draft, carom_bounds_of(points, &bounds, &cause), &cause));
    b->pivot = carom_bounds_center(bounds);
    b->has_pivot = !b->in_world;
    return CAROM_OK;
}

static carom_status add_brush(builder *b, size_t index) {
    carom_scene *scene = b->draft->scene;
    const carom_map_brush *brush = &b->entity->brushes.items[index];
    carom_brush_face *faces = brush->face_count ? b->entity->faces.items + brush->first_face : NULL;
    brush_kind kind = kind_of(b, faces, brush->face_count);
    if (kind == LEFT_OUT) return CAROM_OK;
    const char *fault = "it has no faces";
    if (faces) CAROM_TRY(carom_brush_solve(faces, brush->face_count, &b->solid, &fault));
    if (fault)
        return carom_level_warn(b->draft, scene->input.path, brush->line, "a brush is left out: %s",
                                fault);
    scene->input.line = brush->line;
    for (size_t i = 0; i < b->solid.vertices.count; i++)
        b->solid.vertices.items[i] = carom_mat_apply(&scene->placement, b->solid.vertices.items[i]);
    if (kind == PIVOT) return set_pivot(b);
    body *into = &b->bodies[kind];
    if (into->drawn && into->parts.count == 0)
        CAROM_TRY(carom_level_begin_model(b->draft, &into->looks));
    into->looks.input.line = brush->line;
    into->looks.mirrored = scene->mirrored;
    if (into->drawn) CAROM_TRY(draw(b, faces, brush->face_count, &into->looks));

    carom_line name = carom_format("brush %zu", index); // As TrenchBroom numbers it.
    if (!CAROM_APPEND(NULL, &into->parts,
                      (carom_part){.rotation = CAROM_QUAT_IDENTITY,
                                   .name = carom_arena_text(&b->arena, name.text)}))
        return CAROM_NO_MEMORY;
    carom_part *part = &into->parts.items[into->parts.count - 1];
    carom_bounds bounds;
    CAROM_TRY(make_shape(b, part, &bounds));
    into->bounds = into->parts.count > 1 ? carom_bounds_union(into->bounds, bounds) : bounds;
    return b->arena.failed ? CAROM_NO_MEMORY : name_materials(b, faces, brush->face_count, part);
}

static carom_status add_body(builder *b, body *from, carom_level_actor actor) {
    carom_vec middle = b->has_pivot ? b->pivot : carom_bounds_center(from->bounds);
    actor.transform.position = middle;
    for (size_t i = 0; i < from->parts.count; i++)
        from->parts.items[i].position = carom_sub(from->parts.items[i].position, middle);
    for (size_t i = 0; i < from->looks.vertices.count; i++)
        from->looks.vertices.items[i] = carom_sub(from->looks.vertices.items[i], middle);
    carom_error cause;
    carom_status status = carom_level_check(
        b->draft,
        carom_shape_compound(NULL, from->parts.items, from->parts.count, &actor.shape, &cause),
        &cause);
    status = carom_level_end_model(b->draft, &from->looks, status, &actor.model);
    actor.hidden = from->drawn && !actor.model;
    if (status == CAROM_OK) status = carom_level_add(b->draft, actor);
    carom_shape_release(actor.shape);
    carom_model_release(actor.model);
    return status;
}

/// Reads the numbers of a key's text, or returns false.
static bool read_numbers(const carom_map_entity *entity, const char *key, double *numbers,
                         size_t count) {
    const char *at = carom_json_member_text(entity->keys, key);
    for (size_t i = 0; i < count; i++) {
        at += strspn(at, " \t");
        carom_word word = {at, strcspn(at, " \t")};
        if (!carom_word_number(word, &numbers[i])) return false;
        at += word.length;
    }
    return true;
}

/// A marker faces as its `angles` or `angle` say: +X at 0, and up and down at -1 and -2.
static carom_status add_marker(builder *b, carom_level_actor actor) {
    carom_scene *scene = b->draft->scene;
    double at[3] = {0}, turn[3] = {0};
    const char *origin = carom_json_member_text(b->entity->keys, "origin");
    if (origin[0] && !read_numbers(b->entity, "origin", at, 3))
        return CAROM_SCENE_FAIL(scene, "this entity's origin, '%s', is not three numbers",
                                carom_word_show(carom_word_of(origin)).text);
    if (!read_numbers(b->entity, "angles", turn, 3)) {
        if (!read_numbers(b->entity, "angle", &turn[1], 1)) turn[1] = 0;
        turn[0] = turn[1] == -1 ? -90 : turn[1] == -2 ? 90 : 0;
        if (turn[0] != 0) turn[1] = 0;
        turn[2] = 0;
    }
    carom_quat facing = carom_quat_multiply(
        carom_quat_from_axis((carom_vec){0, 0, 1}, turn[1]),
        carom_quat_multiply(carom_quat_from_axis((carom_vec){0, 1, 0}, turn[0]),
                            carom_quat_from_axis((carom_vec){1, 0, 0}, turn[2])));
    carom_mat axes = carom_mat_from(facing, carom_splat(1));
    actor.transform.position = carom_mat_apply(&scene->placement, (carom_vec){at[0], at[1], at[2]});
    actor.transform.rotation = carom_quat_look(carom_mat_apply(&scene->placement, axes.x),
                                               carom_mat_apply(&scene->placement, axes.z));
    return carom_level_add(b->draft, actor);
}

/// That of all its parts, or NULL if they differ. The scene keeps one copy of each name.
static const char *shared_material(const body *of) {
    for (size_t i = 1; i < of->parts.count; i++)
        if (of->parts.items[i].material != of->parts.items[0].material) return NULL;
    return of->parts.items[0].material;
}

static carom_status add_actors(builder *b, const char *parent, bool omitted) {
    const carom_map_entity *entity = b->entity;
    const char *name = carom_json_member_text(entity->keys, "targetname");
    const char *class_name = carom_json_member_text(entity->keys, "classname");
    carom_word kind = carom_word_of(class_name);
    carom_level_actor actor = {.name = name[0]         ? name
                                       : class_name[0] ? class_name
                                                       : "entity",
                               .class_name = class_name,
                               .parent = parent,
                               .transform = CAROM_TRANSFORM_IDENTITY,
                               .collision = carom_word_has(kind, 0, "trigger_") ? CAROM_OVERLAP
                                                                                : CAROM_BLOCK,
                               .data = entity->keys};
    if (ends_with(kind, "illusionary")) actor.collision = CAROM_IGNORE;
    body *dry = &b->bodies[DRY], *wet = &b->bodies[WET], *mist = &b->bodies[MISTY];
    dry->drawn = mist->drawn = actor.collision != CAROM_OVERLAP;
    b->in_world = carom_word_is(kind, "worldspawn") || carom_word_is(kind, "func_group") ||
                  carom_word_has(kind, 0, "func_detail");
    bool bodiless = omitted || carom_word_is(kind, "func_areaportal");
    for (size_t i = 0; !bodiless && i < entity->brushes.count; i++) CAROM_TRY(add_brush(b, i));
    b->draft->scene->input.line = entity->line;
    if (dry->parts.count + wet->parts.count + mist->parts.count == 0) return add_marker(b, actor);
    if (dry->parts.count > 0) CAROM_TRY(add_body(b, dry, actor));
    carom_level_actor veil = actor;
    veil.collision = CAROM_IGNORE;
    if (mist->parts.count > 0) CAROM_TRY(add_body(b, mist, veil));
    if (wet->parts.count == 0) return CAROM_OK;
    if (actor.collision == CAROM_BLOCK) actor.collision = CAROM_OVERLAP;
    actor.material = shared_material(wet);
    actor.color = (carom_model_color){70, 140, 230, UINT8_MAX};
    return add_body(b, wet, actor);
}

carom_status carom_map_entity_add(carom_level_draft *draft, const carom_map_entity *entity,
                                  json_t *groups) {
    const char *id = carom_json_member_text(entity->keys, "_tb_id");
    const char *group = carom_json_member_text(entity->keys, "_tb_group");
    if (!group[0]) group = carom_json_member_text(entity->keys, "_tb_layer");
    // The default layer has no id, and `worldspawn` speaks for it. No layer is inside another.
    bool is_world = strcmp(carom_json_member_text(entity->keys, "classname"), "worldspawn") == 0;
    bool is_layer =
        is_world || strcmp(carom_json_member_text(entity->keys, "_tb_type"), "_tb_layer") == 0;
    bool omitted =
        is_layer
            ? strcmp(carom_json_member_text(entity->keys, "_tb_layer_omit_from_export"), "1") == 0
            : json_is_false(json_object_get(groups, group));
    json_t *own_name = omitted ? json_false() : json_object_get(entity->keys, "_tb_name");
    if (own_name && (id[0] || (is_world && omitted))) {
        if (json_object_set(groups, id, own_name) != 0) return CAROM_NO_MEMORY;
        group = id; // This entity holds the brushes that are in the group.
    }
    if (omitted && !is_world) return CAROM_OK;

    builder b = {.draft = draft, .entity = entity};
    carom_status status = add_actors(&b, carom_json_member_text(groups, group), omitted);
    for (body *done = b.bodies; done < b.bodies + CAROM_COUNT_OF(b.bodies); done++) {
        for (size_t i = 0; i < done->parts.count; i++)
            carom_shape_release(done->parts.items[i].shape);
        CAROM_RELEASE(NULL, &done->parts);
        carom_scene_free(&done->looks);
    }
    carom_polyhedron_free(&b.solid);
    carom_arena_clear(&b.arena);
    return status;
}
