// STL, binary or text. Many binary files start with "solid" too, so the contents tell them apart.
#include "model/formats/formats.h"
#include "model/input/binary.h"

#define HEADER_SIZE 84 ///< With the count of triangles, which ends it.
#define FACET_SIZE 50  ///< A normal, three vertices and two spare bytes.

static carom_status add_corner(carom_scene *scene, carom_vec position) {
    CAROM_TRY(carom_scene_add_vertex(scene, position, CAROM_NO_COLOR));
    return carom_scene_add_corner(scene, scene->vertices.count - 1);
}

static carom_status read_binary(carom_scene *scene, carom_buffer file) {
    if (file.length < HEADER_SIZE)
        return CAROM_SCENE_FAIL(
            scene, "it is cut off, or not an STL: %zu bytes are too few for a header", file.length);
    size_t declared = carom_binary_whole(file.bytes + HEADER_SIZE - 4, 4, false);
    size_t present = (file.length - HEADER_SIZE) / FACET_SIZE;
    CAROM_TRY(carom_scene_check_count(scene, (double)declared, CAROM_MAX_TRIANGLES, "triangles"));
    if (present < declared)
        return CAROM_SCENE_FAIL(scene, "it is cut off after %zu of its %zu triangles", present,
                                declared);
    // An exporter that streams its output cannot go back to fill in the count.
    size_t count = declared == 0 ? present : declared;
    for (size_t i = 0; i < count; i++) {
        for (size_t corner = 1; corner <= 3; corner++) {
            const char *at = file.bytes + HEADER_SIZE + i * FACET_SIZE + 12 * corner;
            CAROM_TRY(add_corner(scene, (carom_vec){carom_binary_real(at, 4, false),
                                                    carom_binary_real(at + 4, 4, false),
                                                    carom_binary_real(at + 8, 4, false)}));
        }
        CAROM_TRY(carom_scene_end_face(scene));
    }
    return CAROM_OK;
}

/// The next word, on whichever line.
static carom_word next_word(carom_scanner *text) {
    (void)carom_scanner_more_lines(text);
    return carom_scanner_word(text);
}

static carom_status unexpected(carom_scanner *text, carom_word word, const char *wanted) {
    if (text->at == text->end)
        return CAROM_SCANNER_FAIL(text, "the file is cut off before '%s'", wanted);
    return CAROM_SCANNER_FAIL(text, "expected '%s', not '%s'", wanted, carom_word_show(word).text);
}

/// Reads from after "facet" to after "endfacet". The normal is passed over: it may well be NaN.
static carom_status read_facet(carom_scene *scene, carom_scanner *text) {
    carom_word word = next_word(text);
    for (int passed = 0; passed < 5 && !carom_word_is(word, "loop"); passed++)
        word = next_word(text);
    if (!carom_word_is(word, "loop")) return unexpected(text, word, "outer loop");
    while (word = next_word(text), carom_word_is(word, "vertex")) {
        carom_vec position;
        CAROM_TRY(carom_scanner_vec(text, &position));
        scene->input.line = text->line;
        CAROM_TRY(add_corner(scene, position));
    }
    if (scene->face.count < 3) return unexpected(text, word, "vertex");
    if (!carom_word_is(word, "endloop")) return unexpected(text, word, "endloop");
    word = next_word(text);
    return carom_word_is(word, "endfacet") ? carom_scene_end_face(scene)
                                           : unexpected(text, word, "endfacet");
}

static carom_status read_text(carom_scene *scene, carom_scanner *text) {
    while (carom_scanner_more_lines(text)) {
        carom_word word = next_word(text);
        if (!carom_word_is(word, "solid")) return unexpected(text, word, "solid");
        CAROM_TRY(carom_scene_begin(scene, carom_role_of(carom_scanner_rest(text), CAROM_NO_NAME),
                                    false));
        for (word = next_word(text);
             !carom_word_is(word, "endsolid") && !carom_word_is(word, "end");
             word = next_word(text)) {
            if (carom_word_is(word, "facet"))
                CAROM_TRY(read_facet(scene, text));
            else if (carom_word_is(word, "color"))
                carom_scanner_skip_line(text);
            else
                return unexpected(text, word, "endsolid");
        }
        carom_scanner_skip_line(text);
    }
    return CAROM_OK;
}

carom_status carom_stl_read(carom_scene *scene, carom_buffer *file) {
    bool sized_as_binary =
        file->length >= HEADER_SIZE &&
        file->length - HEADER_SIZE ==
            FACET_SIZE * carom_binary_whole(file->bytes + HEADER_SIZE - 4, 4, false);
    if (sized_as_binary) return read_binary(scene, *file);
    CAROM_TRY(carom_input_decode(file));
    carom_scanner text = carom_scanner_from(scene->input.path, *file, scene->input.error);
    size_t sample = (size_t)(text.end - text.at);
    if (memchr(text.at, '\0', sample < 1024 ? sample : 1024)) return read_binary(scene, *file);
    return read_text(scene, &text);
}
