#include "host/files/watch.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "platform/clock.h"
#include <stdlib.h>
#include <string.h>

// Longer than a tick of the clock that dates files, so that a write after a read has a new date.
static const double debounce_seconds = 0.015;
// An editor that truncates or renames first has this long to write the new text.
static const double rewrite_seconds = 0.75;

void carom_watch_free(carom_watch *watch) {
    for (size_t i = 0; i < watch->files.count; i++) free(watch->files.items[i].path);
    CAROM_RELEASE(NULL, &watch->files);
    watch->changes = 0;
}

carom_watched_file *carom_watch_find(const carom_watch *watch, const char *path) {
    for (size_t i = 0; i < watch->files.count; i++)
        if (strcmp(watch->files.items[i].path, path) == 0) return &watch->files.items[i];
    return NULL;
}

bool carom_watch_note_stamp(carom_watch *watch, const char *path, carom_file_stamp stamp) {
    carom_watched_file *known = carom_watch_find(watch, path);
    if (known) {
        known->used = true;
        return true;
    }
    carom_watched_file file = {.path = strdup(path), .stamp = stamp, .used = true};
    if (file.path && CAROM_APPEND(NULL, &watch->files, file)) return true;
    free(file.path);
    return false;
}

bool carom_watch_note(carom_watch *watch, const char *path) {
    const carom_watched_file *known = carom_watch_find(watch, path);
    return carom_watch_note_stamp(watch, path,
                                  known ? known->stamp : carom_file_examine(path).stamp);
}

void carom_watch_prune(carom_watch *watch) {
    size_t kept = 0;
    for (size_t i = 0; i < watch->files.count; i++) {
        if (watch->files.items[i].used)
            watch->files.items[kept++] = watch->files.items[i];
        else
            free(watch->files.items[i].path);
    }
    watch->files.count = kept;
}

/// Takes every file as it now is, and returns the first that has changed.
static const char *accept_save(carom_watch *watch) {
    const char *first = NULL;
    for (size_t i = 0; i < watch->files.count; i++) {
        carom_watched_file *file = &watch->files.items[i];
        carom_file_stamp stamp = carom_file_examine(file->path).stamp;
        file->saved = stamp.digest != file->stamp.digest;
        file->stamp = stamp;
        if (file->saved && !first) first = file->path;
    }
    for (size_t i = 0; first && i < watch->files.count; i++) watch->files.items[i].used = false;
    watch->changes = 0;
    return first;
}

const char *carom_watch_poll(carom_watch *watch) {
    uint64_t changes = 0;
    bool half_saved = false;
    for (size_t i = 0; i < watch->files.count; i++) {
        carom_file_stamp stamp = carom_file_examine(watch->files.items[i].path).stamp;
        if (stamp.digest == watch->files.items[i].stamp.digest) continue;
        changes = carom_hash_word(changes + i, stamp.digest) | 1;
        half_saved |= stamp.size == 0;
    }
    if (changes != watch->changes) {
        watch->changes = changes;
        watch->since = carom_now();
    }
    double wait = half_saved ? rewrite_seconds : debounce_seconds;
    return changes && carom_now() - watch->since >= wait ? accept_save(watch) : NULL;
}
