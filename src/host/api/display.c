// What a script shows: `carom.draw`, `hud`, `plot` and `camera`.
// Arguments are checked alike with or without a picture, so a script fails alike in both.
#include "host/api/api.h"
#include "sandbox/sandbox.h"

/// Reads the options at `index`, and records the drawing.
static int draw(lua_State *L, int index, carom_frame_draw drawing) {
    static const char *const names[] = {"color", "seconds", NULL};
    carom_run *run = carom_run_of(L);
    // The top level runs once, so what it draws would otherwise be gone before anyone saw it.
    double seconds = run->set_up ? 0 : INFINITY;
    if (carom_lua_check_options(L, index, "draw", names)) {
        if (carom_lua_push_option(L, index, "color"))
            drawing.color = carom_capture_color(carom_lua_check_color(L, -1, "color"));
        if (carom_lua_push_option(L, index, "seconds"))
            seconds = carom_lua_check_range(L, -1, "seconds", 0, INFINITY);
    }
    if (!run->capture) return 0;
    drawing.until = carom_world_time(carom_run_world(run)) + seconds;
    carom_capture_draw(run->capture, drawing);
    return 0;
}

static carom_frame_draw drawing_at(lua_State *L, carom_draw_kind kind, const char *what) {
    carom_frame_draw drawing = {.kind = kind, .at = CAROM_TRANSFORM_IDENTITY};
    drawing.at.position = carom_lua_check_vec(L, 1, what);
    return drawing;
}

static int draw_between(lua_State *L, carom_draw_kind kind) {
    carom_frame_draw drawing = drawing_at(L, kind, "from");
    drawing.to = carom_lua_check_vec(L, 2, "to");
    return draw(L, 3, drawing);
}

static int draw_line(lua_State *L) {
    return draw_between(L, CAROM_DRAW_LINE);
}

static int draw_arrow(lua_State *L) {
    return draw_between(L, CAROM_DRAW_ARROW);
}

static int draw_point(lua_State *L) {
    return draw(L, 2, drawing_at(L, CAROM_DRAW_POINT, "point"));
}

static int draw_shape(lua_State *L) {
    lua_settop(L, 3);
    carom_frame_draw drawing = {CAROM_DRAW_SHAPE, .shape = carom_lua_check_shape(L, 1, "shape")};
    drawing.at = carom_lua_check_transform(L, 2, "transform");
    return draw(L, 3, drawing);
}

static int draw_text(lua_State *L) {
    carom_frame_draw drawing = drawing_at(L, CAROM_DRAW_TEXT, "point");
    if (lua_isnone(L, 2)) carom_lua_fail_type(L, 2, "text", "a string");
    lua_settop(L, 3);
    drawing.text = carom_sandbox_to_text(L, 2, NULL);
    return draw(L, 3, drawing);
}

static int hud(lua_State *L) {
    const char *text = lua_isnoneornil(L, 1) ? NULL : carom_sandbox_to_text(L, 1, NULL);
    carom_capture *capture = carom_run_of(L)->capture;
    if (capture) carom_capture_hud(capture, text);
    return 0;
}

static int plot(lua_State *L) {
    const char *name = carom_lua_check_text(L, 1, "the plot's name");
    double value = carom_lua_check_number(L, 2, "the plot's value");
    carom_capture *capture = carom_run_of(L)->capture;
    if (capture) carom_capture_plot(capture, name, value);
    return 0;
}

static bool read_vec_option(lua_State *L, const char *name, carom_vec *vec) {
    if (!carom_lua_push_option(L, 1, name)) return false;
    *vec = carom_lua_check_vec(L, -1, name);
    return true;
}

static int camera(lua_State *L) {
    static const char *const names[] = {"position", "target", "follow", "offset", "fov", NULL};
    carom_run *run = carom_run_of(L);
    const double narrowest = 1, widest = 170;
    carom_frame_camera wanted = {0};
    if (carom_lua_check_options(L, 1, "camera", names)) {
        wanted.has_position = read_vec_option(L, "position", &wanted.position);
        wanted.has_target = read_vec_option(L, "target", &wanted.target);
        wanted.has_offset = read_vec_option(L, "offset", &wanted.offset);
        if (carom_lua_push_option(L, 1, "follow")) {
            const carom_looks *actor = carom_lua_check_actor(L, -1, "follow");
            if (carom_lua_actor_world(actor) == carom_run_world(run)) wanted.follow = actor->id;
        }
        if (carom_lua_push_option(L, 1, "fov"))
            wanted.fov = carom_lua_check_range(L, -1, "fov", narrowest, widest);
    }
    if (run->capture) carom_capture_camera(run->capture, wanted);
    return 0;
}

void carom_open_display(lua_State *L) {
    static const luaL_Reg drawings[] = {{"line", draw_line},   {"arrow", draw_arrow},
                                        {"point", draw_point}, {"shape", draw_shape},
                                        {"text", draw_text},   {NULL, NULL}};
    static const luaL_Reg others[] = {
        {"hud", hud}, {"plot", plot}, {"camera", camera}, {NULL, NULL}};
    luaL_setfuncs(L, others, 0);
    luaL_newlib(L, drawings);
    carom_lua_hint_missing_keys(L, -1, "carom.draw function");
    lua_setfield(L, -2, "draw");
}
