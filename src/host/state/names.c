#include "host/state/names.h"
#include "base/hash.h"
#include "script/args.h"
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_LETTERS = 5,            ///< Shorter words are often a letter apart by design: ball, wall.
    MOST_INDEXED = 4096,          ///< Of names that a script may well make without end.
    MOST_GIVEN_BYTES = 256 << 10, ///< In a bounded run, for numbered names. Others get twice that.
};

/// Digests of a name.
typedef struct {
    uint64_t whole;
    uint64_t digits; ///< 0 if it has none.
    size_t length;
} digest;

static digest digest_of(const char *name) {
    digest sum = {0};
    for (; name[sum.length]; sum.length++) {
        uint8_t byte = (uint8_t)name[sum.length];
        sum.whole = carom_hash_word(sum.whole, byte);
        if (byte >= '0' && byte <= '9') sum.digits = carom_hash_word(sum.digits, byte);
    }
    return sum;
}

static void note_given(carom_names *names, carom_naming how, const char *name, digest sum) {
    bool *lost = sum.digits ? &names->lost_numbered : &names->lost_plain;
    size_t most = sum.digits ? MOST_GIVEN_BYTES : 2 * MOST_GIVEN_BYTES;
    if (names->bounded && names->given.length > most) *lost = true;
    if (*lost) return;
    carom_buffer_add_bytes(&names->given, &(char){(char)how}, 1);
    carom_buffer_add_bytes(&names->given, name, sum.length + 1);
}

static void note_sought(carom_names *names, carom_naming how, const char *name, digest sum,
                        const carom_watchdog *watchdog) {
    if (names->bounded && names->sought.count >= MOST_INDEXED) return;
    char where[CAROM_WHERE_SIZE];
    carom_watchdog_locate(watchdog, where);
    carom_sought_name sought = {how, .name = names->sought_text.length,
                                .next = carom_map_get(&names->by_digits, sum.digits, 0)};
    carom_buffer_format(&names->sought_text, "%s%c%s%c", name, '\0', where, '\0');
    if (names->sought_text.failed || !CAROM_APPEND(NULL, &names->sought, sought)) return;
    (void)carom_map_put(&names->by_digits, sum.digits, 0, names->sought.count);
}

void carom_names_note(carom_names *names, carom_naming how, const char *name,
                      const carom_watchdog *watchdog) {
    digest sum = digest_of(name);
    // A million numbered names are quicker to list than to index.
    if (how != CAROM_GIVEN_NAME || !sum.digits || names->noted.count < MOST_INDEXED) {
        if (carom_map_get(&names->noted, sum.whole, how)) return;
        if (!names->bounded || names->noted.count < 4 * (size_t)MOST_INDEXED)
            (void)carom_map_put(&names->noted, sum.whole, how, 1);
    }
    if (how != CAROM_SOUGHT_NAME && how != CAROM_SOUGHT_LAYER) note_given(names, how, name, sum);
    if (how != CAROM_GIVEN_NAME && how != CAROM_GIVEN_LAYER)
        note_sought(names, how, name, sum, watchdog);
}

bool carom_names_have(const carom_names *names, const char *name) {
    const char *text = names->given.bytes;
    for (size_t place = 1; place < names->given.length; place += strlen(text + place) + 2)
        if (text[place - 1] == CAROM_GIVEN_NAME && strcmp(text + place, name) == 0) return true;
    return names->lost_plain || names->lost_numbered;
}

/// The bytes of the UTF-8 character at `text`; 0 at the end.
static size_t letter_size(const char *text) {
    size_t size = *text != '\0';
    while (size > 0 && (text[size] & 0xc0) == 0x80) size++;
    return size;
}

static char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static size_t count_letters(const char *text) {
    size_t letters = 0;
    for (; *text; text += letter_size(text)) letters++;
    return letters;
}

/// Whether `typed` is `real` in another case; or, if either is long enough, with a letter added,
/// dropped, changed or swapped with the next. They differ, and have the same digits.
static bool is_slip(const char *real, const char *typed) {
    size_t same = 0;
    while (real[same] && lower(real[same]) == lower(typed[same])) same++;
    if (!real[same] && !typed[same]) return true;
    if (count_letters(real) < LEAST_LETTERS && count_letters(typed) < LEAST_LETTERS) return false;

    for (size_t size;
         (size = letter_size(real)) == letter_size(typed) && memcmp(real, typed, size) == 0;)
        real += size, typed += size;
    size_t a = letter_size(real), b = letter_size(typed);
    return strcmp(real, typed + b) == 0 || strcmp(real + a, typed) == 0 ||
           strcmp(real + a, typed + b) == 0 ||
           (strncmp(real, typed + b, a) == 0 && strncmp(real + a, typed, b) == 0 &&
            strcmp(real + a + b, typed + a + b) == 0);
}

/// A key of `collision` is a layer to a query, even with no actor on it. It is none to another key:
/// a table may well list "team_a" and "team_b" in a scene with neither.
static bool answers(carom_naming given, carom_naming sought) {
    if (given == CAROM_GIVEN_NAME || sought == CAROM_SOUGHT_NAME)
        return given == CAROM_GIVEN_NAME && sought == CAROM_SOUGHT_NAME;
    return given != sought;
}

/// Only names with the same digits are compared: "team2" is no slip for "team1".
static void compare_all(carom_names *names) {
    for (size_t place = 1; place < names->given.length;) {
        const char *real = names->given.bytes + place;
        digest sum = digest_of(real);
        for (size_t next = carom_map_get(&names->by_digits, sum.digits, 0); next > 0;) {
            carom_sought_name *sought = &names->sought.items[next - 1];
            const char *typed = names->sought_text.bytes + sought->name;
            next = sought->next;
            if (sought->settled || !answers((carom_naming)real[-1], sought->how)) continue;
            sought->settled = strcmp(real, typed) == 0;
            if (!sought->settled && !sought->meant && is_slip(real, typed)) sought->meant = place;
        }
        place += sum.length + 2;
    }
}

bool carom_names_report(carom_names *names, const char *before, carom_buffer *text) {
    if (names->sought.count == 0) return false;
    carom_names_note(names, CAROM_GIVEN_LAYER, "default", NULL); // Every world has it.
    if (names->given.failed) return false;
    size_t size = names->given.length + names->sought_text.length;
    if (size != names->compared) compare_all(names);
    names->compared = size;
    for (size_t i = 0; i < names->sought.count; i++) {
        carom_sought_name *sought = &names->sought.items[i];
        const char *typed = names->sought_text.bytes + sought->name;
        if (sought->settled || !sought->meant) continue;
        if (digest_of(typed).digits ? names->lost_numbered : names->lost_plain) continue;
        sought->settled = true;
        carom_buffer_format(text, "%s%sno actor has been %s '%s'; did you mean '%s'?", before,
                            typed + strlen(typed) + 1,
                            sought->how == CAROM_SOUGHT_NAME ? "named" : "on the layer", typed,
                            names->given.bytes + sought->meant);
        return true;
    }
    return false;
}

void carom_names_free(carom_names *names) {
    carom_buffer_free(&names->given);
    carom_buffer_free(&names->sought_text);
    CAROM_RELEASE(NULL, &names->sought);
    carom_map_clear(&names->noted);
    carom_map_clear(&names->by_digits);
}

void carom_suggest(carom_buffer *text, const char *name, const void *names, size_t count,
                   size_t stride) {
    const char **list = count ? calloc(count + 1, sizeof *list) : NULL;
    if (!list) return;
    for (size_t i = 0, listed = 0; i < count; i++) {
        const char *next = *(const char *const *)((const char *)names + i * stride);
        if (carom_lua_find_name(list, next) < 0) list[listed++] = next;
    }
    carom_buffer_add(text, carom_lua_hint(list, name).text);
    free((void *)list);
}
