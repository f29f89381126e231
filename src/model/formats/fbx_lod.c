// Finds the LOD groups of an FBX, whose children are one object at several levels of detail. Assimp
// gives such a group as a plain node.
#include "model/formats/assimp_scene.h"
#include "model/input/binary.h"
#include <stdlib.h>

#define BINARY_HEADER_SIZE 27
#define FIRST_WIDE_VERSION 7500 ///< From this on, a binary record's offsets have 8 bytes.
#define PREFIX_LENGTH 5         ///< Of "Model".

/// A record's first values: an object's id, name and class, or a connection's kind, child and
/// parent.
typedef struct {
    carom_word key, texts[2];
    uint64_t ids[2];
    size_t text_count, id_count;
} record;

typedef CAROM_ARRAY(uint64_t) id_list;

typedef struct {
    CAROM_ARRAY(record) models, connections;
    id_list attributes, groups; ///< The attributes and the models whose class is "LodGroup".
} outline;

static bool note(outline *found, record read) {
    if (carom_word_is(read.key, "c")) return CAROM_APPEND(NULL, &found->connections, read);
    bool is_model = carom_word_is(read.key, "model") && read.texts[0].length > PREFIX_LENGTH;
    if (is_model && !CAROM_APPEND(NULL, &found->models, read)) return false;
    id_list *list = is_model ? &found->groups : &found->attributes;
    return !carom_word_is(read.texts[1], "lodgroup") || read.id_count == 0 ||
           CAROM_APPEND(NULL, list, read.ids[0]);
}

/// A record is where it ends, the count and size of its values, its key, the values, and then the
/// records inside it. Each value starts with a letter for its type.
static bool read_binary(outline *found, carom_word file, size_t width) {
    for (size_t at = BINARY_HEADER_SIZE; at + 3 * width + 1 < file.length;) {
        uint64_t end = carom_binary_whole(file.start + at, width, false);
        at += 3 * width + 1;
        if (end == 0) continue; // It closes a list.
        record read = {.key = {file.start + at, (unsigned char)file.start[at - 1]}};
        at += read.key.length;
        if (end < at || end > file.length) break;
        if (carom_word_is(read.key, "objects") || carom_word_is(read.key, "connections")) continue;
        while (at + 5 <= end && read.text_count + read.id_count < 3) {
            char type = file.start[at++];
            size_t size = type == 'S' ? 4 + carom_binary_whole(file.start + at, 4, false) : 8;
            if (size > end - at) break;
            if (type == 'S' && read.text_count < 2)
                read.texts[read.text_count++] = (carom_word){file.start + at + 4, size - 4};
            else if (type == 'L' && read.id_count < 2)
                read.ids[read.id_count++] = carom_binary_whole(file.start + at, 8, false);
            else
                break;
            at += size;
        }
        if (!note(found, read)) return false;
        at = end;
    }
    return true;
}

/// A record starts a line, as in `Model: 12, "Model::rock", "Mesh" {`.
static bool read_text(outline *found, const char *at) {
    for (; *(at += strspn(at, " \t\r\n")); at += strcspn(at, "\r\n")) {
        record read = {.key = {at, strcspn(at, ":\r\n")}};
        at += read.key.length;
        while (*at == ':' || *at == ',') {
            at += 1 + strspn(at + 1, " \t");
            char *end = NULL;
            if (*at == '"' && read.text_count < 2) {
                carom_word text = {at + 1, strcspn(at + 1, "\"\r\n")};
                read.texts[read.text_count++] = text;
                at = text.start + text.length + (text.start[text.length] == '"');
            } else if (*at >= '0' && *at <= '9' && read.id_count < 2) {
                read.ids[read.id_count++] = strtoull(at, &end, 10);
                at = end;
            }
        }
        if (!note(found, read)) return false;
    }
    return true;
}

static int compare_ids(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint64_t));
}

static void sort(id_list *list) {
    if (list->count > 0) qsort(list->items, list->count, sizeof(uint64_t), compare_ids);
}

static bool holds(const id_list *sorted, uint64_t id) {
    return sorted->count > 0 && bsearch(&id, sorted->items, sorted->count, sizeof id, compare_ids);
}

static bool mark(outline *found, bool binary) {
    // A model is a group too if such an attribute is connected to it.
    sort(&found->attributes);
    for (size_t i = 0; i < found->connections.count; i++) {
        const uint64_t *ids = found->connections.items[i].ids;
        if (holds(&found->attributes, ids[0]) && !CAROM_APPEND(NULL, &found->groups, ids[1]))
            return false;
    }
    sort(&found->groups);
    for (size_t i = 0; i < found->models.count; i++) {
        const record *model = &found->models.items[i];
        // A binary file has the prefix after the name.
        carom_word name = model->texts[0];
        char *prefix = (char *)name.start + (binary ? name.length - PREFIX_LENGTH : 0);
        if (memcmp(prefix, "Model", PREFIX_LENGTH) == 0 && holds(&found->groups, model->ids[0]))
            memcpy(prefix, CAROM_LOD_MARK, PREFIX_LENGTH);
    }
    return true;
}

bool carom_fbx_mark_lod_groups(carom_word file, bool binary, unsigned long version) {
    outline found = {0};
    bool done = binary ? read_binary(&found, file, version < FIRST_WIDE_VERSION ? 4 : 8)
                       : read_text(&found, file.start);
    done = done && mark(&found, binary);
    CAROM_RELEASE(NULL, &found.models);
    CAROM_RELEASE(NULL, &found.connections);
    CAROM_RELEASE(NULL, &found.attributes);
    CAROM_RELEASE(NULL, &found.groups);
    return done;
}
