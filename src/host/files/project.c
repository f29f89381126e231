#include "host/files/project.h"
#include "platform/folder.h"
#include <lua.h>
#include <stdlib.h>
#include <string.h>

/// Takes the folder over, unless its path is incomplete.
static void add(carom_project *project, carom_project_folder folder) {
    if (folder.real.failed || !folder.real.length || !CAROM_APPEND(NULL, &project->folders, folder))
        carom_buffer_free(&folder.real);
}

/// The folder that the first `length` bytes of `path` name, resolved; or else empty.
static carom_buffer resolve_start(const char *path, size_t length) {
    carom_buffer start = {0}, real = {0};
    carom_buffer_format(&start, "%.*s", (int)length, path);
    if (start.failed || carom_path_resolve(carom_buffer_string(&start), &real))
        carom_buffer_clear(&real);
    carom_buffer_free(&start);
    return real;
}

static void add_unless_home(carom_project *project, carom_project_folder folder) {
    if (carom_folder_holds_home(carom_buffer_string(&folder.real)))
        carom_buffer_clear(&folder.real);
    add(project, folder);
}

/// Moves `folder` up to the nearest that holds ".git". False if it comes to the home folder first.
static bool find_repository(carom_buffer *folder) {
    carom_buffer mark = {0};
    bool found = false;
    while (folder->length > 0 && !carom_folder_holds_home(folder->bytes)) {
        carom_buffer_clear(&mark);
        carom_buffer_format(&mark, "%s/.git", folder->bytes);
        found = carom_path_taken(carom_buffer_string(&mark));
        if (found || !carom_path_go_up(folder)) break;
    }
    carom_buffer_free(&mark);
    return found;
}

static void add_script_folder(carom_project *project) {
    size_t length = (size_t)(carom_path_name(project->script) - project->script);
    carom_project_folder folder = {.real = resolve_start(project->script, length)};
    if (!find_repository(&folder.real)) {
        carom_buffer_free(&folder.real);
        folder.real = resolve_start(project->script, length);
        folder.shallow = carom_folder_holds_home(carom_buffer_string(&folder.real));
    }
    add(project, folder);
}

/// Adds the folder of each absolute template of a search path such as `package.path`.
static void add_libraries(carom_project *project, const char *templates) {
    for (const char *at = templates; at && *at; at += strcspn(at, ";"), at += *at == ';') {
        if (!carom_path_is_absolute(at)) continue;
        carom_project_folder folder = {resolve_start(at, strcspn(at, "?;")), .library = true};
        // Debian keeps a library under one version of Lua, and links to it from the others.
        const char *name = carom_path_name(carom_buffer_string(&folder.real));
        if (strcmp(name, LUA_VERSION_MAJOR "." LUA_VERSION_MINOR) == 0)
            carom_path_go_up(&folder.real);
        add_unless_home(project, folder);
    }
}

static void find_folders(carom_project *project) {
    project->found = true;
    add_unless_home(project, (carom_project_folder){.real = resolve_start(".", 1)});
    add_script_folder(project);
    for (size_t i = 0; i < project->allowed_count; i++) {
        const char *path = project->allowed[i];
        add(project, (carom_project_folder){.real = resolve_start(path, strlen(path))});
    }
    add_libraries(project, LUA_PATH_DEFAULT);
    add_libraries(project, getenv("LUA_PATH"));
    add_libraries(project, getenv("LUA_PATH_" LUA_VERSION_MAJOR "_" LUA_VERSION_MINOR));
    carom_buffer rocks = {0};
    if (carom_home_folder())
        carom_buffer_format(&rocks, "%s/.luarocks/share/lua", carom_home_folder());
    add_libraries(project, rocks.failed ? NULL : rocks.bytes);
    carom_buffer_free(&rocks);
}

bool carom_is_hidden(const char *rest) {
    return rest[0] == '.' || strstr(rest, "/.");
}

/// Whether a place is in one of the folders, or on the way down to one.
static bool is_near(const carom_project *project, const char *real) {
    for (size_t i = 0; i < project->folders.count; i++) {
        const char *folder = project->folders.items[i].real.bytes;
        const char *rest = carom_path_below(real, folder);
        if (carom_path_below(folder, real)) return true;
        if (rest && !project->folders.items[i].shallow && !carom_is_hidden(rest)) return true;
    }
    return false;
}

/// Whether the path goes elsewhere and comes back by "..", which works only if that place exists.
/// A start that it shares with the script's own path is exempt, since the user typed that.
static bool makes_a_detour(const carom_project *project, const char *path) {
    bool detour = false;
    for (const char *up = path; !detour && (up = strstr(up, "/..")); up++) {
        size_t length = (size_t)(up - path) + 1;
        if ((up[3] && up[3] != '/') || strncmp(path, project->script, length) == 0) continue;
        carom_buffer place = resolve_start(path, length);
        detour = place.length == 0 || !is_near(project, place.bytes);
        carom_buffer_free(&place);
    }
    return detour;
}

bool carom_project_is_foreign(carom_project *project, const char *path) {
    if (!project->found) find_folders(project);
    bool foreign = carom_path_is_foreign(path, "");
    for (size_t i = 0; foreign && i < project->folders.count; i++)
        foreign = carom_path_is_foreign(path, project->folders.items[i].real.bytes);
    return foreign;
}

const char *carom_project_refuse(carom_project *project, const char *path, bool as_module) {
    const char *reason = "it is outside the project; --allow DIR lets scripts read a folder";
    if (carom_project_is_foreign(project, path)) return reason;
    if (makes_a_detour(project, path) || carom_path_resolve(path, &project->real)) return reason;
    const char *real = project->real.bytes, *dot = strrchr(real, '.');
    as_module = as_module && dot && strcmp(dot, ".lua") == 0;
    for (size_t i = 0; i < project->folders.count; i++) {
        const carom_project_folder *folder = &project->folders.items[i];
        const char *rest = carom_path_below(real, folder->real.bytes);
        if (!rest || (folder->library && !as_module) || (folder->shallow && strchr(rest, '/')))
            continue;
        if (carom_is_hidden(rest)) {
            reason = "names that start with a dot are outside the project; --allow DIR lets "
                     "scripts read such a folder, and --unsafe any file";
            continue;
        }
        // A link under /proc can open another file than its text names.
        carom_file_info file = carom_file_examine(path);
        if (file.kind == CAROM_FILE_MISSING || carom_file_same(file, carom_file_examine(real)))
            return NULL;
    }
    return reason;
}

void carom_project_free(carom_project *project) {
    for (size_t i = 0; i < project->folders.count; i++)
        carom_buffer_free(&project->folders.items[i].real);
    CAROM_RELEASE(NULL, &project->folders);
    carom_buffer_free(&project->real);
}
