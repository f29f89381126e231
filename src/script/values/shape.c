// `carom.shape`. Each constructor reads all its input, then makes the Lua value, and only then the
// shape, so that no error can leak one.
#include "script/values/model.h"

enum { DEFAULT_CYLINDER_SIDES = 16 };

/// A shape in the making.
typedef struct {
    const carom_script *script;
    const carom_allocator *allocator;
    carom_shape **shape;
    carom_error error;
} build;

static const carom_lua_class shape_class;

carom_shape **carom_lua_new_shape(lua_State *L) {
    return &carom_lua_new_holder(L, &shape_class, 0)->shape;
}

carom_shape *carom_lua_check_shape(lua_State *L, int index, const char *what) {
    const char *wanted = "a shape such as carom.shape.box(1)";
    return carom_lua_check_holder(L, index, &shape_class, what, wanted)->shape;
}

const char *carom_lua_part_name(const carom_shape *shape, uint32_t part) {
    if (!shape || part == CAROM_NO_INDEX) return NULL;
    const carom_shape_info *info = carom_shape_describe(shape);
    return part < info->part_count ? info->parts[part].name : NULL;
}

/// Raise no error between this and `finish`.
static void start(lua_State *L, build *b) {
    b->script = carom_script_of(L);
    b->allocator = b->script->hooks.allocator;
    b->shape = carom_lua_new_shape(L);
    carom_script_engine(b->script, true);
}

static int finish(lua_State *L, const build *b, carom_status status) {
    enum { BYTES_PER_TRIANGLE = 64 }; // Roughly, with its vertices and its share of the tree.
    carom_script_engine(b->script, false);
    carom_lua_try(L, status, &b->error);
    const carom_shape_info *info = carom_shape_describe(*b->shape);
    carom_lua_charge_collector(L, info->triangle_count * BYTES_PER_TRIANGLE +
                                      info->rows * info->columns * sizeof(double));
    return 1;
}

/// Returns, from a constructor, the shape that a function of the core makes of these arguments.
#define RETURN_SHAPE(L, make, ...)                                                                 \
    build b;                                                                                       \
    start(L, &b);                                                                                  \
    return finish(L, &b, make(b.allocator, __VA_ARGS__, b.shape, &b.error))

static carom_bounds check_box(lua_State *L, const char *what) {
    if (carom_lua_is_bounds(L, 1)) return carom_lua_check_bounds(L, 1, what);
    if (lua_type(L, 1) == LUA_TNUMBER && lua_type(L, 2) == LUA_TNUMBER)
        carom_lua_fail(L, "%s takes one size; put braces round it, as in %s { 1, 2, 3 }", what,
                       what);
    carom_vec size = carom_lua_check_extent(L, 1, "size");
    carom_lua_limit_vec(L, size, "size", 0, CAROM_MAX_COORDINATE);
    carom_vec half = carom_scale(size, 0.5);
    return (carom_bounds){carom_negate(half), half};
}

static int box(lua_State *L) {
    carom_bounds bounds = check_box(L, "box");
    RETURN_SHAPE(L, carom_shape_box, bounds);
}

static int aabb(lua_State *L) {
    carom_bounds bounds = check_box(L, "aabb");
    RETURN_SHAPE(L, carom_shape_aabb, bounds);
}

static int sphere(lua_State *L) {
    double radius = carom_lua_check_number(L, 1, "radius");
    RETURN_SHAPE(L, carom_shape_sphere, radius);
}

static int capsule(lua_State *L) {
    double radius = carom_lua_check_number(L, 1, "radius");
    double height = carom_lua_check_number(L, 2, "height");
    RETURN_SHAPE(L, carom_shape_capsule, radius, height);
}

static int cylinder(lua_State *L) {
    double radius = carom_lua_check_number(L, 1, "radius");
    double height = carom_lua_check_number(L, 2, "height");
    uint32_t sides = lua_isnoneornil(L, 3)
                         ? DEFAULT_CYLINDER_SIDES
                         : (uint32_t)carom_lua_check_integer(L, 3, "sides", 3, UINT32_MAX);
    RETURN_SHAPE(L, carom_shape_cylinder, radius, height, sides);
}

static int hull(lua_State *L) {
    carom_points points = carom_lua_push_points(L, 1, "points");
    RETURN_SHAPE(L, carom_shape_hull, points);
}

static int polygon(lua_State *L) {
    double depth = lua_isnoneornil(L, 2) ? 1 : carom_lua_check_number(L, 2, "depth");
    carom_points points = carom_lua_push_points(L, 1, "points");
    RETURN_SHAPE(L, carom_shape_polygon, points, depth);
}

/// Reads the triangle on top of the stack, which is number `number` of its list.
static void read_triangle(lua_State *L, lua_Integer number, size_t vertex_count, uint32_t *out) {
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) != 3)
        carom_lua_fail_type(L, -2, lua_pushfstring(L, "triangles[%I]", number),
                            "three vertex numbers, as in { 1, 2, 3 }");
    for (int corner = 1; corner <= 3; corner++) {
        lua_Integer vertex = lua_rawgeti(L, -1, corner) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
        if (vertex < 1 || (size_t)vertex > vertex_count)
            carom_lua_check_integer(L, -2, lua_pushfstring(L, "triangles[%I][%d]", number, corner),
                                    1, (lua_Integer)vertex_count);
        out[corner - 1] = (uint32_t)(vertex - 1);
        lua_pop(L, 1);
    }
}

static int mesh(lua_State *L) {
    static const char *const keys[] = {"vertices", "triangles", NULL};
    lua_settop(L, 1);
    carom_lua_check_options(L, 1, "mesh", keys);
    carom_lua_push_required(L, 1, "mesh", "vertices");
    carom_lua_push_required(L, 1, "mesh", "triangles");
    carom_points vertices = carom_lua_push_points(L, 2, "vertices");
    size_t count = carom_lua_check_list(L, 3, "triangles");
    uint32_t *triangles = carom_lua_push_buffer(L, count, 3 * sizeof *triangles);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 3, (lua_Integer)i + 1);
        read_triangle(L, (lua_Integer)i + 1, vertices.count, &triangles[3 * i]);
        lua_pop(L, 1);
    }
    RETURN_SHAPE(L, carom_shape_mesh, vertices, triangles, count);
}

/// Pushes a row of the heights at `index`, and returns its length.
static size_t push_row(lua_State *L, int index, size_t row) {
    if (lua_rawgeti(L, index, (lua_Integer)row + 1) != LUA_TTABLE)
        carom_lua_fail_type(L, -2, lua_pushfstring(L, "heights[%I]", (lua_Integer)row + 1),
                            "a list of numbers");
    return lua_rawlen(L, -1);
}

/// Reads the rows on top of the stack into a buffer, which it pushes.
static carom_height_image push_heights(lua_State *L) {
    int index = lua_gettop(L);
    carom_height_image grid = {.rows = carom_lua_check_list(L, index, "heights")};
    grid.columns = grid.rows ? push_row(L, index, 0) : 0;
    if (grid.rows > CAROM_MAX_HEIGHTFIELD_SIDE || grid.columns > CAROM_MAX_HEIGHTFIELD_SIDE)
        carom_lua_fail(L, "heights has %zu rows of %zu; the limit is %d of each", grid.rows,
                       grid.columns, CAROM_MAX_HEIGHTFIELD_SIDE);
    double *next = carom_lua_push_buffer(L, grid.rows * grid.columns, sizeof *next);
    grid.heights = next;
    for (size_t row = 0; row < grid.rows; row++) {
        size_t length = push_row(L, index, row);
        if (length != grid.columns)
            carom_lua_fail(L, "heights[%zu] has %zu numbers; every row must have the first's %zu",
                           row + 1, length, grid.columns);
        for (lua_Integer column = 1; column <= (lua_Integer)length; column++, next++) {
            *next = lua_rawgeti(L, -1, column) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
            if (!isfinite(*next))
                carom_lua_check_number(
                    L, -2, lua_pushfstring(L, "heights[%I][%I]", (lua_Integer)row + 1, column));
            lua_pop(L, 1);
        }
        lua_pop(L, 1);
    }
    return grid;
}

static carom_raw_layout check_raw_layout(lua_State *L, int index) {
    static const char *const byte_orders[] = {"little", "big", NULL};
    carom_raw_layout layout = {0};
    int top = lua_gettop(L);
    if (carom_lua_push_option(L, index, "columns"))
        layout.columns =
            (size_t)carom_lua_check_integer(L, -1, "columns", 2, CAROM_MAX_HEIGHTFIELD_SIDE);
    if (carom_lua_push_option(L, index, "bits"))
        layout.bits = (size_t)carom_lua_check_integer(L, -1, "bits", 8, 32);
    if (carom_lua_push_option(L, index, "byte_order"))
        layout.byte_order = carom_lua_check_name(L, -1, "byte order", byte_orders)
                                ? CAROM_BIG_ENDIAN
                                : CAROM_LITTLE_ENDIAN;
    lua_settop(L, top);
    return layout;
}

static int heightfield(lua_State *L) {
    static const char *const keys[] = {"heights", "image",      "size", "columns",
                                       "bits",    "byte_order", NULL};
    lua_settop(L, 1);
    carom_lua_check_options(L, 1, "heightfield", keys);
    carom_lua_push_required(L, 1, "heightfield", "size");
    carom_vec size = carom_lua_check_xyz(L, -1, "size");
    carom_raw_layout layout = check_raw_layout(L, 1);
    bool from_image = carom_lua_push_option(L, 1, "image");
    if (carom_lua_push_option(L, 1, "heights") == from_image)
        carom_lua_fail(L, "heightfield needs either 'heights' or 'image', and not both");
    if (!from_image && (layout.columns || layout.bits || layout.byte_order))
        carom_lua_fail(L, "'columns', 'bits' and 'byte_order' go with 'image', not 'heights'");
    const char *path = from_image ? carom_lua_push_path(L, -1, "image") : NULL;
    carom_height_image grid = from_image ? (carom_height_image){0} : push_heights(L);

    build b;
    start(L, &b);
    carom_file_observer observer = carom_script_observer(b.script);
    carom_status status =
        from_image ? carom_height_image_load(path, &layout, &observer, &grid, &b.error) : CAROM_OK;
    if (status == CAROM_OK)
        status = carom_shape_heightfield(b.allocator, grid.heights, grid.columns, grid.rows, size,
                                         b.shape, &b.error);
    if (from_image) carom_height_image_free(&grid);
    return finish(L, &b, status);
}

/// The part at `index`, whose table keeps its shape and names alive.
static carom_part check_part(lua_State *L, int index, const char *what) {
    static const char *const keys[] = {"shape", "position", "rotation", "name", "material", NULL};
    if (!lua_istable(L, index))
        carom_lua_fail_type(L, index, what, "a table such as { shape = ..., position = ... }");
    carom_lua_check_options(L, index, what, keys);
    carom_lua_push_required(L, index, what, "shape");
    carom_part part = {.shape = carom_lua_check_shape(L, -1, "shape"),
                       .rotation = CAROM_QUAT_IDENTITY};
    if (carom_lua_push_option(L, index, "position"))
        part.position = carom_lua_check_vec(L, -1, "position");
    if (carom_lua_push_option(L, index, "rotation"))
        part.rotation = carom_lua_check_rotation(L, -1, "rotation");
    if (carom_lua_push_option(L, index, "name")) part.name = carom_lua_check_text(L, -1, "name");
    if (carom_lua_push_option(L, index, "material"))
        part.material = carom_lua_check_text(L, -1, "material");
    return part;
}

static int compound(lua_State *L) {
    lua_settop(L, 1);
    size_t count = carom_lua_check_list(L, 1, "parts");
    carom_part *parts = carom_lua_push_buffer(L, count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        parts[i] = check_part(L, 3, lua_pushfstring(L, "parts[%I]", (lua_Integer)i + 1));
        lua_settop(L, 2);
    }
    RETURN_SHAPE(L, carom_shape_compound, parts, count);
}

static const carom_shape_info *info_of(lua_State *L) {
    return carom_shape_describe(carom_lua_check_shape(L, 1, "shape"));
}

static const char *kind_of(lua_State *L) {
    static const char *const kinds[] = {
        [CAROM_SHAPE_BOX] = "box",
        [CAROM_SHAPE_AABB] = "aabb",
        [CAROM_SHAPE_SPHERE] = "sphere",
        [CAROM_SHAPE_CAPSULE] = "capsule",
        [CAROM_SHAPE_HULL] = "hull",
        [CAROM_SHAPE_MESH] = "mesh",
        [CAROM_SHAPE_HEIGHTFIELD] = "heightfield",
        [CAROM_SHAPE_COMPOUND] = "compound",
    };
    return kinds[info_of(L)->kind];
}

CAROM_LUA_GETTER(get_kind) {
    lua_pushstring(L, kind_of(L));
}

CAROM_LUA_GETTER(get_bounds) {
    carom_lua_push_bounds(L, info_of(L)->bounds);
}

CAROM_LUA_GETTER(get_sphere) {
    carom_lua_push_sphere(L, info_of(L)->sphere);
}

static int to_text(lua_State *L) {
    lua_pushfstring(L, "%s shape", kind_of(L));
    return 1;
}

static const carom_lua_field fields[] = {
    {"kind", .get = get_kind}, {"bounds", .get = get_bounds}, {"sphere", .get = get_sphere}, {0}};

static const carom_lua_class shape_class = {
    .name = "shape",
    .noun = "a shape",
    .members.fields = fields,
    .metamethods =
        (const luaL_Reg[]){{"__gc", carom_lua_collect_holder}, {"__tostring", to_text}, {0}},
    .advice = "A shape is immutable, so give the actor a new one",
};

void carom_lua_open_shape(lua_State *L) {
    static const luaL_Reg constructors[] = {
        {"box", box},
        {"aabb", aabb},
        {"sphere", sphere},
        {"capsule", capsule},
        {"cylinder", cylinder},
        {"hull", hull},
        {"mesh", mesh},
        {"heightfield", heightfield},
        {"compound", compound},
        {"polygon", polygon},
        {0},
    };
    carom_lua_define(L, &shape_class);
    luaL_newlib(L, constructors);
    carom_lua_hint_missing_keys(L, -1, "shape");
    lua_setfield(L, -2, "shape");
}
