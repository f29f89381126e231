#include "model/scene/role.h"
#include <string.h>

typedef struct {
    const char *word;
    carom_volume volume;
    bool collides, drawn;
} tag;

static const tag unreal_prefixes[] = {{"ubx_", CAROM_VOLUME_BOX, true, false},
                                      {"usp_", CAROM_VOLUME_SPHERE, true, false},
                                      {"ucp_", CAROM_VOLUME_CAPSULE, true, false},
                                      {"ucx_", CAROM_VOLUME_HULL, true, false}};

static const tag godot_tags[] = {{.word = "noimp"},
                                 {.word = "navmesh"},
                                 {"col", CAROM_VOLUME_MESH, true, true},
                                 {"colonly", CAROM_VOLUME_MESH, true, false},
                                 {"convcol", CAROM_VOLUME_HULL, true, true},
                                 {"convcolonly", CAROM_VOLUME_HULL, true, false}};

/// The length of the number that an editor gives a copy, as in "wall-col.001", if one is at `at`.
static size_t number_length(carom_word name, size_t at) {
    size_t digits = at + (carom_word_has(name, at, ".") || carom_word_has(name, at, "_") ||
                          carom_word_has(name, at, " "));
    size_t end = digits;
    while (end < name.length && name.start[end] >= '0' && name.start[end] <= '9') end++;
    return end > digits && (end == name.length || name.start[end] == '_') ? end - at : 0;
}

/// A tag ends the name, but for a copy's number. Blender's older exporter then adds `_MeshName`,
/// which is allowed only after `-` or `$`, since "stone_col_top" is an ordinary name.
static const tag *find_godot_tag(carom_word name, carom_role *role) {
    for (size_t at = 0; at < name.length; at++) {
        char mark = name.start[at];
        if (mark != '-' && mark != '_' && mark != '$') continue;
        for (const tag *found = godot_tags; found < godot_tags + CAROM_COUNT_OF(godot_tags);
             found++) {
            if (!carom_word_has(name, at + 1, found->word)) continue;
            size_t after = at + 1 + strlen(found->word), end = after + number_length(name, after);
            if (end < name.length && (mark == '_' || name.start[end] != '_')) continue;
            role->stem = (carom_word){name.start, at};
            role->number = (carom_word){name.start + after, end - after};
            return found;
        }
    }
    return NULL;
}

carom_role carom_role_of(carom_word node, carom_word mesh) {
    carom_word name = node.length > 0 ? node : mesh;
    carom_role role = {.drawn = true, .name = name, .stem = name, .number = CAROM_NO_NAME};
    const tag *found = find_godot_tag(name, &role);
    for (size_t i = 0; i < CAROM_COUNT_OF(unreal_prefixes); i++) {
        size_t length = strlen(unreal_prefixes[i].word);
        if (!carom_word_has(name, 0, unreal_prefixes[i].word) || (found && !found->collides))
            continue;
        found = &unreal_prefixes[i];
        role.stem = (carom_word){name.start + length, name.length - length};
        role.number = CAROM_NO_NAME;
        role.prefixed = true;
    }
    if (!found) found = find_godot_tag(mesh, &(carom_role){0});
    if (!found) return role;
    role.collides = found->collides;
    role.drawn = found->drawn;
    role.volume = found->volume;
    return role;
}

bool carom_prunes(carom_word node) {
    const tag *found = find_godot_tag(node, &(carom_role){0});
    return found && strcmp(found->word, "noimp") == 0;
}

char *carom_role_name(carom_role role) {
    char *text = carom_allocate(NULL, role.stem.length + role.number.length + 1, 1);
    if (!text) return NULL;
    memcpy(text, role.stem.start, role.stem.length);
    memcpy(text + role.stem.length, role.number.start, role.number.length);
    return text;
}
