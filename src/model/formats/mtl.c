#include "model/formats/mtl.h"
#include <string.h>

/// Reads the lines of one material, up to the next `newmtl`.
static carom_model_color read_color(carom_scanner text) {
    carom_vec diffuse = CAROM_VEC_ZERO;
    bool colored = false;
    double opacity = 1;
    for (; carom_scanner_more_lines(&text); carom_scanner_skip_line(&text)) {
        carom_word keyword = carom_scanner_word(&text);
        if (carom_word_is(keyword, "newmtl")) break;
        if (carom_word_is(keyword, "d")) (void)carom_scanner_number(&text, &opacity);
        if (!carom_word_is(keyword, "kd") || carom_scanner_number(&text, &diffuse.x) != CAROM_OK)
            continue;
        diffuse = carom_splat(diffuse.x); // One number is a grey.
        colored =
            !carom_scanner_more(&text) || (carom_scanner_number(&text, &diffuse.y) == CAROM_OK &&
                                           carom_scanner_number(&text, &diffuse.z) == CAROM_OK);
    }
    // Some exporters write `d 0` for a solid material, and nobody means an invisible one.
    return colored ? carom_color_from(diffuse, opacity > 0 ? opacity : 1) : CAROM_NO_COLOR;
}

static bool add_materials(carom_materials *materials, carom_scanner text) {
    for (; carom_scanner_more_lines(&text); carom_scanner_skip_line(&text)) {
        if (!carom_word_is(carom_scanner_word(&text), "newmtl")) continue;
        carom_word name = carom_scanner_rest(&text);
        carom_material material = {materials->names.length, name.length, read_color(text)};
        carom_buffer_add_bytes(&materials->names, name.start, name.length);
        if (materials->names.failed || !CAROM_APPEND(NULL, &materials->materials, material))
            return false;
    }
    return true;
}

/// A library that is missing, unreadable or refused is no error, and leaves `found` false.
static carom_status read_library(carom_materials *materials, carom_input *input, carom_word name,
                                 bool *found) {
    if (name.length >= 2 && name.start[0] == '"' && name.start[name.length - 1] == '"')
        name = (carom_word){name.start + 1, name.length - 2};
    if (name.length == 0) return CAROM_OK;
    size_t known = input->files.count;
    const carom_input_file *library = carom_input_add_beside(input, name);
    if (!library) return CAROM_NO_MEMORY;
    carom_buffer file = {0};
    if (input->files.count == known || carom_input_load(library, &file, NULL) != CAROM_OK)
        return CAROM_OK;
    *found = true;
    bool added = carom_input_decode(&file) == CAROM_OK &&
                 add_materials(materials, carom_scanner_from(library->path, file, NULL));
    carom_buffer_free(&file);
    return added ? CAROM_OK : CAROM_NO_MEMORY;
}

carom_status carom_materials_read(carom_materials *materials, carom_input *input,
                                  carom_scanner *line) {
    // The line holds one name, which may have spaces, or else several names.
    carom_scanner words = *line;
    size_t known = input->files.count;
    bool found = false;
    CAROM_TRY(read_library(materials, input, carom_scanner_rest(line), &found));
    if (found || input->files.count == known) return CAROM_OK;
    while (carom_scanner_more(&words))
        CAROM_TRY(read_library(materials, input, carom_scanner_word(&words), &found));
    return CAROM_OK;
}

carom_model_color carom_materials_find(const carom_materials *materials, carom_word name) {
    for (size_t i = 0; i < materials->materials.count; i++) {
        const carom_material *material = &materials->materials.items[i];
        if (material->length == name.length &&
            memcmp(carom_buffer_string(&materials->names) + material->start, name.start,
                   name.length) == 0)
            return material->color;
    }
    return CAROM_NO_COLOR;
}

void carom_materials_free(carom_materials *materials) {
    carom_buffer_free(&materials->names);
    CAROM_RELEASE(NULL, &materials->materials);
}
