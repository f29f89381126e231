// Shapes and looks as records. Like schema.c, the tables here are the file format.
#include "base/error.h"
#include "base/hash.h"
#include "record/format/codec.h"

typedef struct stored_shape stored_shape;
typedef CAROM_SPAN(carom_vec) vertex_span;
typedef CAROM_SPAN(uint32_t) index_span;

/// A shape, or a part of a compound.
struct stored_shape {
    uint64_t number;
    carom_shape_kind kind;
    carom_bounds box;
    double radius, height;
    vertex_span vertices;
    index_span triangles;
    CAROM_SPAN(double) heights;
    size_t columns;
    carom_vec size;
    const char *name;
    carom_vec position;
    carom_quat rotation;
    CAROM_SPAN(stored_shape) parts;
    const char *material;
    CAROM_SPAN(carom_face) faces;
    carom_frame_texts materials;
    index_span triangle_materials; ///< Indices of `materials`, or CAROM_NO_INDEX.
};

typedef struct {
    uint64_t number;
    vertex_span vertices;
    index_span triangles;
    CAROM_SPAN(carom_rgba) colors;
} stored_look;

#define FIELD(member, label, kind, ...) CAROM_MEMBER(stored_shape, member, label, kind, __VA_ARGS__)
#define PIECE_FIELDS                                                                               \
    FIELD(number, "number", U64, .list = false),                                                   \
        FIELD(kind, "kind", U32, .words = carom_shape_words),                                      \
        FIELD(box.min, "min", VEC, .list = false), FIELD(box.max, "max", VEC, .list = false),      \
        FIELD(radius, "radius", NUMBER, .list = false),                                            \
        FIELD(height, "height", NUMBER, .list = false),                                            \
        FIELD(vertices, "vertices", VEC, .list = true),                                            \
        FIELD(triangles, "triangles", U32, .list = true),                                          \
        FIELD(heights, "heights", NUMBER, .list = true),                                           \
        FIELD(columns, "columns", SIZE, .list = false), FIELD(size, "size", VEC, .list = false),   \
        FIELD(name, "name", TEXT, .list = false), FIELD(position, "position", VEC, .list = false), \
        FIELD(rotation, "rotation", QUAT, .list = false)
#define MATERIAL_FIELDS                                                                            \
    FIELD(materials, "materials", TEXT, .list = true),                                             \
        FIELD(triangle_materials, "triangle_materials", U32, .list = true)

static const carom_schema_field face_fields[] = {
    CAROM_MEMBER(carom_face, normal, "normal", VEC, .list = false),
    CAROM_MEMBER(carom_face, material, "material", TEXT, .list = false),
};
CAROM_DEFINE_SCHEMA(carom_face_schema, carom_face, face_fields, CAROM_COUNT_OF(face_fields), NULL);

/// A part has no parts, so a file cannot nest them without end.
static const carom_schema_field part_fields[] = {
    PIECE_FIELDS,
    FIELD(material, "material", TEXT, .list = false),
    FIELD(faces, "faces", STRUCT, .list = true, .item = &carom_face_schema),
    MATERIAL_FIELDS,
};
CAROM_DEFINE_SCHEMA(carom_part_schema, stored_shape, part_fields, CAROM_COUNT_OF(part_fields),
                    NULL);

static const carom_schema_field shape_fields[] = {
    PIECE_FIELDS,
    FIELD(parts, "parts", STRUCT, .list = true, .item = &carom_part_schema),
    MATERIAL_FIELDS,
};
CAROM_DEFINE_SCHEMA(carom_shape_schema, stored_shape, shape_fields, CAROM_COUNT_OF(shape_fields),
                    NULL);

static const carom_schema_field look_fields[] = {
    CAROM_MEMBER(stored_look, number, "number", U64, .list = false),
    CAROM_MEMBER(stored_look, vertices, "vertices", VEC, .list = true),
    CAROM_MEMBER(stored_look, triangles, "triangles", U32, .list = true),
    CAROM_MEMBER(stored_look, colors, "colors", COLOR, .list = true),
};
CAROM_DEFINE_SCHEMA(carom_look_schema, stored_look, look_fields, CAROM_COUNT_OF(look_fields), NULL);

static stored_shape store_piece(const carom_shape *shape) {
    const carom_shape_info *info = carom_shape_describe(shape);
    stored_shape stored = {.kind = info->kind};
    switch (info->kind) {
    case CAROM_SHAPE_BOX:
    case CAROM_SHAPE_AABB: stored.box = info->bounds; break;
    case CAROM_SHAPE_SPHERE:
    case CAROM_SHAPE_CAPSULE:
        stored.radius = info->radius;
        stored.height = info->height;
        break;
    case CAROM_SHAPE_HULL:
    case CAROM_SHAPE_MESH:
        stored.vertices = (vertex_span){info->vertices, info->vertex_count};
        stored.triangles = (index_span){info->triangles, info->triangle_count * 3};
        stored.materials = (carom_frame_texts){info->materials.names, info->materials.count};
        if (info->materials.of_triangle)
            stored.triangle_materials =
                (index_span){info->materials.of_triangle, info->triangle_count};
        break;
    case CAROM_SHAPE_HEIGHTFIELD:
        stored.heights.items = info->heights;
        stored.heights.count = info->rows * info->columns;
        stored.columns = info->columns;
        stored.size = info->size;
        break;
    case CAROM_SHAPE_COMPOUND: break;
    }
    return stored;
}

static void write_shape(carom_buffer *out, uint64_t number, const carom_shape *shape) {
    const carom_shape_info *info = carom_shape_describe(shape);
    stored_shape stored = store_piece(shape), *parts = NULL;
    if (info->part_count > 0) {
        parts = carom_allocate(NULL, info->part_count, sizeof *parts);
        out->failed |= !parts;
    }
    for (size_t i = 0; parts && i < info->part_count; i++) {
        parts[i] = store_piece(info->parts[i].shape);
        parts[i].name = info->parts[i].name;
        parts[i].material = info->parts[i].material;
        parts[i].faces.items = info->parts[i].faces;
        parts[i].faces.count = info->parts[i].face_count;
        parts[i].position = info->parts[i].position;
        parts[i].rotation = info->parts[i].rotation;
        stored.parts.count++;
    }
    stored.number = number;
    stored.parts.items = parts;
    carom_put_record(out, CAROM_RECORD_SHAPE, &carom_shape_schema, &stored, NULL);
    carom_free(NULL, parts);
}

static void write_look(carom_buffer *out, uint64_t number, const carom_look *look) {
    stored_look stored = {number,
                          {look->vertices, look->vertex_count},
                          {look->triangles, look->triangle_count * 3},
                          {look->colors, look->colors ? look->triangle_count : 0}};
    carom_put_record(out, CAROM_RECORD_LOOK, &carom_look_schema, &stored, NULL);
}

void carom_assets_write(const carom_assets *assets, uint64_t after, carom_buffer *out) {
    const carom_roster *roster = &assets->roster;
    for (size_t place = carom_roster_place(roster, after + 1); place < roster->ids.count; place++) {
        const carom_asset *asset = carom_roster_at(roster, place);
        if (asset && asset->shape) write_shape(out, roster->ids.items[place], asset->shape);
        if (asset && asset->look) write_look(out, roster->ids.items[place], asset->look);
    }
}

static carom_status make_mesh(const stored_shape *from, carom_points points, carom_shape **shape,
                              carom_error *error) {
    size_t count = from->triangles.count / 3;
    carom_mesh_materials materials = {0};
    if (from->triangle_materials.count == count)
        materials = (carom_mesh_materials){from->materials.items, from->materials.count,
                                           from->triangle_materials.items};
    else if (from->triangle_materials.count > 0)
        return CAROM_FAIL(error, CAROM_INVALID, "a mesh has the wrong number of materials");
    return carom_shape_mesh_with_materials(NULL, points, from->triangles.items, count, materials,
                                           shape, error);
}

static carom_status make_piece(const stored_shape *from, carom_shape **shape, carom_error *error) {
    carom_points points = carom_points_from(from->vertices.items, from->vertices.count);
    switch (from->kind) {
    case CAROM_SHAPE_BOX: return carom_shape_box(NULL, from->box, shape, error);
    case CAROM_SHAPE_AABB: return carom_shape_aabb(NULL, from->box, shape, error);
    case CAROM_SHAPE_SPHERE: return carom_shape_sphere(NULL, from->radius, shape, error);
    case CAROM_SHAPE_CAPSULE:
        return carom_shape_capsule(NULL, from->radius, from->height, shape, error);
    case CAROM_SHAPE_HULL: return carom_shape_hull(NULL, points, shape, error);
    case CAROM_SHAPE_MESH: return make_mesh(from, points, shape, error);
    case CAROM_SHAPE_HEIGHTFIELD:
        return carom_shape_heightfield(NULL, from->heights.items, from->columns,
                                       from->columns ? from->heights.count / from->columns : 0,
                                       from->size, shape, error);
    case CAROM_SHAPE_COMPOUND: break;
    }
    return CAROM_FAIL(error, CAROM_INVALID, "a compound is a part of another");
}

static carom_status make_shape(const stored_shape *from, carom_shape **shape, carom_error *error) {
    if (from->kind != CAROM_SHAPE_COMPOUND) return make_piece(from, shape, error);
    size_t count = from->parts.count;
    carom_part *parts = carom_allocate(NULL, count, sizeof *parts);
    if (!parts) return CAROM_FAIL_MEMORY(error);
    carom_status status = CAROM_OK;
    for (size_t i = 0; i < count && status == CAROM_OK; i++) {
        const stored_shape *part = &from->parts.items[i];
        parts[i] = (carom_part){NULL,           part->position,    part->rotation,   part->name,
                                part->material, part->faces.items, part->faces.count};
        status = make_piece(part, &parts[i].shape, error);
    }
    if (status == CAROM_OK) status = carom_shape_compound(NULL, parts, count, shape, error);
    for (size_t i = 0; i < count; i++) carom_shape_release(parts[i].shape);
    carom_free(NULL, parts);
    return status;
}

static carom_status make_look(const stored_look *from, carom_look **look, carom_error *error) {
    size_t count = from->triangles.count / 3;
    if (from->colors.count != 0 && from->colors.count != count)
        return CAROM_FAIL(error, CAROM_INVALID, "a model has the wrong number of colours");
    return carom_look_create(carom_points_from(from->vertices.items, from->vertices.count),
                             from->triangles.items, from->colors.count ? from->colors.items : NULL,
                             count, look, error);
}

static uint64_t digest_of(carom_reader body, bool is_shape) {
    uint64_t digest = carom_hash_word(carom_reader_left(&body), is_shape);
    while (carom_reader_left(&body) >= sizeof digest)
        digest = carom_hash_word(digest, carom_get_word(&body));
    for (const uint8_t *byte = body.at; byte < body.end; byte++)
        digest = carom_hash_word(digest, *byte);
    return digest;
}

/// Takes the next asset from the earlier ones, if theirs of that number came from the same record.
static bool share_next(carom_assets *assets, uint64_t source) {
    const carom_asset *same =
        assets->earlier ? carom_assets_find(assets->earlier, assets->last + 1) : NULL;
    carom_asset *asset =
        same && same->source == source ? carom_roster_add(&assets->roster, assets->last + 1) : NULL;
    if (!asset) return false;
    *asset = (carom_asset){carom_shape_retain(same->shape), carom_look_retain(same->look),
                           .source = source};
    assets->last++;
    return true;
}

static carom_status read_asset(carom_assets *assets, bool is_shape, carom_reader body,
                               carom_arena *arena, carom_error *error) {
    uint64_t source = digest_of(body, is_shape);
    if (share_next(assets, source)) return CAROM_OK;
    carom_decoding decoding = {assets, arena};
    stored_shape shape = {0};
    stored_look look = {0};
    bool read = is_shape ? carom_shape_schema.get(body, &shape, &decoding)
                         : carom_look_schema.get(body, &look, &decoding);
    uint64_t number = is_shape ? shape.number : look.number;
    if (arena->failed) return CAROM_FAIL_MEMORY(error);
    if (!read || number <= assets->last)
        return CAROM_FAIL(error, CAROM_INVALID, "a shape or model makes no sense");

    carom_asset *asset = carom_roster_add(&assets->roster, number);
    if (!asset) return CAROM_FAIL_MEMORY(error);
    *asset = (carom_asset){.source = source};
    assets->last = number;
    carom_status status =
        is_shape ? make_shape(&shape, &asset->shape, error) : make_look(&look, &asset->look, error);
    if (status != CAROM_OK) carom_roster_remove(&assets->roster, number);
    return status;
}

carom_status carom_assets_read(carom_assets *assets, carom_reader records, carom_error *error) {
    while (carom_reader_left(&records) > 0) {
        uint64_t tag = carom_get_varint(&records);
        carom_reader body = carom_get_sized(&records);
        if (tag != CAROM_RECORD_SHAPE && tag != CAROM_RECORD_LOOK) continue;
        carom_arena arena = {0};
        carom_status status = read_asset(assets, tag == CAROM_RECORD_SHAPE, body, &arena, error);
        carom_arena_clear(&arena);
        CAROM_TRY(status);
    }
    return records.failed ? CAROM_FAIL(error, CAROM_INVALID, "a record is cut short") : CAROM_OK;
}
