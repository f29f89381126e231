#include "model/authored.h"
#include <string.h>

static const struct {
    const char *tag;
    carom_volume volume;
    bool drawn;
} conventions[] = {
    {"ubx_", CAROM_VOLUME_BOX, false},      {"usp_", CAROM_VOLUME_SPHERE, false},
    {"ucp_", CAROM_VOLUME_CAPSULE, false},  {"ucx_", CAROM_VOLUME_HULL, false},
    {"-colonly", CAROM_VOLUME_MESH, false}, {"-convcolonly", CAROM_VOLUME_HULL, false},
    {"-col", CAROM_VOLUME_MESH, true},      {"-convcol", CAROM_VOLUME_HULL, true},
};

/// The length of a name without the number that an editor gives a copy, as in "wall-col.001".
static size_t length_before_number(carom_word name) {
    size_t length = name.length;
    while (length > 0 && name.start[length - 1] >= '0' && name.start[length - 1] <= '9') length--;
    if (length == 0 || length == name.length) return name.length;
    char separator = name.start[length - 1];
    return length - (separator == '.' || separator == '_' || separator == ' ');
}

carom_role carom_role_of(carom_word name) {
    size_t end = length_before_number(name);
    for (size_t i = 0; i < CAROM_COUNT_OF(conventions); i++) {
        size_t length = strlen(conventions[i].tag);
        bool suffix = conventions[i].tag[0] == '-';
        if (length > (suffix ? end : name.length)) continue;
        size_t at = suffix ? end - length : 0;
        if (carom_word_is((carom_word){name.start + at, length}, conventions[i].tag))
            return (carom_role){true, conventions[i].drawn, conventions[i].volume, at, length};
    }
    return (carom_role){.drawn = true};
}

char *carom_part_name(const char *node, carom_role role) {
    char *name = carom_allocate(NULL, role.tag + strlen(node + role.tag + role.tag_length) + 1, 1);
    if (!name) return NULL;
    const char *rest = node + role.tag + role.tag_length;
    memcpy(name, node, role.tag);
    memcpy(name + role.tag, rest, strlen(rest) + 1);
    return name;
}
