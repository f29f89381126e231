// The Lua of the test that a finding or a route becomes.
#include "cli/explore/session.h"
#include "cli/options/level_options.h"
#include "math/linear.h"
#include "platform/folder.h"
#include <inttypes.h>

static void add_names(carom_buffer *lua, const carom_arguments *arguments, const char *option) {
    if (!carom_option_given(arguments, option)) return;
    carom_buffer_format(lua, " %s = ", option);
    carom_add_lua_list(lua, arguments, option);
    carom_buffer_add(lua, ",");
}

static void add_cell(carom_buffer *lua, const carom_arguments *arguments) {
    double cell = carom_option_number(arguments, "cell", 0);
    if (cell > 0) carom_buffer_format(lua, " cell = %s,", carom_number_exact(cell).text);
}

/// Ends a table whose fields each end in a comma.
static void end_table(carom_buffer *lua) {
    bool has_field = lua->length > 0 && lua->bytes[lua->length - 1] == ',';
    lua->length -= has_field;
    carom_buffer_add(lua, has_field ? " }" : "}");
}

void carom_add_level_rules(carom_buffer *lua, const carom_arguments *arguments, bool reach,
                           bool avoid) {
    carom_buffer_add(lua, "{");
    if (reach) add_names(lua, arguments, "reach");
    if (avoid) add_names(lua, arguments, "avoid");
    add_cell(lua, arguments);
    end_table(lua);
}

/// From the folder, so that the two can be moved or committed together.
static void add_relative_path(carom_buffer *lua, const char *folder, const char *path) {
    carom_buffer from = {0}, to = {0}, relative = {0};
    // The file's own name stays, since a link's may say what format it has.
    bool resolved = carom_locate(path, &to) && !carom_path_resolve(folder, &from);
    const char *rest = NULL;
    while (resolved && !(rest = carom_path_below(to.bytes, from.bytes)) && carom_path_go_up(&from))
        carom_buffer_add(&relative, "../");
    if (!rest) carom_buffer_clear(&relative);
    carom_buffer_add(&relative, rest ? rest : to.length > 0 ? to.bytes : path);
    carom_add_lua_string(lua, carom_buffer_string(&relative));
    lua->failed |= relative.failed;
    carom_buffer_free(&from);
    carom_buffer_free(&to);
    carom_buffer_free(&relative);
}

static void add_params(carom_buffer *lua, const carom_explore_session *session) {
    size_t count = 0, added = 0;
    const carom_frame_param *params = carom_run_params(session->run, &count);
    for (size_t i = 0; i < count; i++) {
        const char *text = carom_run_setting(session->run, params[i].name);
        if (!text) continue;
        carom_buffer_add(lua, added++ ? " [" : " params = { [");
        carom_add_lua_string(lua, params[i].name);
        carom_buffer_add(lua, "] = ");
        if (params[i].kind == CAROM_PARAM_TEXT)
            carom_add_lua_string(lua, text);
        else
            carom_buffer_add(lua, params[i].kind == CAROM_PARAM_NUMBER
                                      ? carom_number_exact(params[i].value).text
                                      : text);
        carom_buffer_add(lua, ",");
    }
    if (added == 0) return;
    end_table(lua);
    carom_buffer_add(lua, ",");
}

static void add_game(carom_buffer *lua, const carom_explore_session *session,
                     carom_finding_kind kind) {
    carom_buffer_format(lua, "local game = playthrough.of_%s(", session->name ? "script" : "level");
    add_relative_path(lua, session->folder, session->def.script);
    carom_buffer_add(lua, ", ");
    if (session->name) {
        carom_add_lua_string(lua, session->name);
        carom_buffer_add(lua, ", {");
        add_params(lua, session);
        add_cell(lua, session->arguments);
        end_table(lua);
    } else {
        carom_buffer_format(lua, "%s, ", session->walk_options);
        carom_add_level_rules(lua, session->arguments,
                              kind == CAROM_FINDING_TRAP || kind == CAROM_FINDING_REACHED,
                              kind == CAROM_FINDING_TOUCHED);
    }
    carom_buffer_add(lua, ")\n\n");
}

static void add_input(carom_buffer *lua, const carom_explore_session *session,
                      const carom_route *route) {
    carom_buffer_add(lua, session->name
                              ? "-- Each line is a count of ticks, and the keys that are held.\n"
                              : "-- Each line is the X and Z of a point to head for.\n");
    carom_buffer_add(lua, "local input = {\n");
    for (const carom_action *action = route->items; action < route->items + route->count;
         action++) {
        if (session->name) {
            carom_buffer_format(lua, "  { %" PRIu32, action->ticks);
            for (uint32_t bit = 0; bit < CAROM_MOST_EXPLORED_KEYS; bit++) {
                if (!(action->keys >> bit & 1)) continue;
                carom_buffer_add(lua, ", ");
                carom_add_lua_string(lua, carom_run_explored_key(session->run, bit));
            }
        } else {
            carom_buffer_format(lua, "  { %s, %s%s", carom_number_exact(action->x).text,
                                carom_number_exact(action->z).text,
                                action->keys & CAROM_JUMPS ? ", jump = true" : "");
            if (action->ticks) carom_buffer_format(lua, ", wait = %" PRIu32, action->ticks);
            if (action->keys & CAROM_TURNS) carom_buffer_add(lua, ", turn = true");
        }
        carom_buffer_add(lua, " },\n");
    }
    carom_buffer_add(lua, "}\n\n");
}

static void add_point(carom_buffer *lua, carom_vec point) {
    carom_buffer_format(lua, "{ %.10g, %.10g, %.10g }", round(point.x * 100) / 100 + 0.0,
                        round(point.y * 100) / 100 + 0.0, round(point.z * 100) / 100 + 0.0);
}

static void add_check(carom_buffer *lua, const carom_explore_session *session,
                      const carom_finding *finding) {
    static const char *const checks[] = {[CAROM_FINDING_FALL] = "stays_in_bounds",
                                         [CAROM_FINDING_TRAP] = "gets_out",
                                         [CAROM_FINDING_TOUCHED] = "avoids",
                                         [CAROM_FINDING_BROKEN] = "keeps_rules",
                                         [CAROM_FINDING_REACHED] = "reaches"};
    carom_finding_kind kind = finding->claim.kind;
    carom_buffer_format(lua, "  game:%s(t, input", checks[kind]);
    if (kind == CAROM_FINDING_TOUCHED || kind == CAROM_FINDING_REACHED) {
        const carom_target *target =
            &carom_run_rules(session->run)->targets.items[finding->claim.value];
        carom_buffer_add(lua, ", ");
        carom_add_lua_string(lua, target->name);
        if (target->id) carom_buffer_add(lua, ", ");
        if (target->id) add_point(lua, carom_bounds_center(target->bounds));
    }
    for (size_t i = 0; i < finding->refuge_count; i++) {
        carom_buffer_add(lua,
                         i == 0 ? ", { -- The start, and places in the main area.\n    " : "    ");
        add_point(lua, finding->refuges[i]);
        carom_buffer_add(lua, i + 1 < finding->refuge_count ? ",\n" : ",\n  }");
    }
    carom_buffer_add(lua, ")\n");
}

void carom_add_finding_test(carom_buffer *lua, const carom_explore_session *session,
                            const carom_finding *finding, const char *title) {
    // A name from a level may hold anything, and must not end the comment.
    carom_buffer_add(lua, "-- From `carom explore`: ");
    for (const char *at = carom_buffer_string(&finding->message); *at; at++)
        carom_buffer_add_bytes(lua, (unsigned char)*at < ' ' ? " " : at, 1);
    carom_buffer_add(lua, "\nlocal carom = require \"carom\"\n"
                          "local playthrough = require \"carom.playthrough\"\n");
    add_game(lua, session, finding->claim.kind);
    add_input(lua, session, &finding->claim.route);
    carom_buffer_add(lua, "carom.test(");
    carom_add_lua_string(lua, title);
    // Input ends by itself, and a mended level may make it take longer.
    carom_buffer_format(lua, ", { seed = %" PRId64 ", timeout = 1e9 }, function(t)\n",
                        session->def.seed);
    add_check(lua, session, finding);
    carom_buffer_add(lua, "end)\n");
}
