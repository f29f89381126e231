#include "model/formats/mtl.h"

static carom_word unquoted(carom_word name) {
    bool quoted = name.length >= 2 && name.start[0] == '"' && name.start[name.length - 1] == '"';
    return quoted ? (carom_word){name.start + 1, name.length - 2} : name;
}

/// The file of a `map_Kd` line, after any options: each is a word with a dash, and its values.
static carom_word read_image(carom_scanner *text) {
    for (bool in_option = false;;) {
        carom_scanner before = *text;
        carom_word word = carom_scanner_word(text);
        double number = 0;
        bool is_value = carom_word_number(word, &number) || carom_word_is(word, "on") ||
                        carom_word_is(word, "off");
        in_option = word.length > 0 && (word.start[0] == '-' || (in_option && is_value));
        if (!in_option) return unquoted(carom_scanner_rest(&before));
    }
}

/// Reads the lines of one material, up to the next `newmtl`.
static carom_model_color read_color(carom_scanner text, carom_word *image) {
    carom_vec diffuse = CAROM_VEC_ZERO;
    bool colored = false;
    double opacity = 1;
    for (; carom_scanner_more_lines(&text); carom_scanner_skip_line(&text)) {
        carom_word keyword = carom_scanner_word(&text);
        if (carom_word_is(keyword, "newmtl")) break;
        if (carom_word_is(keyword, "map_kd")) *image = read_image(&text);
        if (carom_word_is(keyword, "d")) (void)carom_scanner_number(&text, &opacity);
        if (!carom_word_is(keyword, "kd") || carom_scanner_number(&text, &diffuse.x) != CAROM_OK)
            continue;
        diffuse = carom_splat(diffuse.x); // One number is a grey.
        colored =
            !carom_scanner_more(&text) || (carom_scanner_number(&text, &diffuse.y) == CAROM_OK &&
                                           carom_scanner_number(&text, &diffuse.z) == CAROM_OK);
    }
    // White or black under a texture says only that the texture has the colours.
    if (image->length > 0 && (carom_is_zero(diffuse) || carom_equal(diffuse, carom_splat(1))))
        return CAROM_NO_COLOR;
    // Some exporters write `d 0` for a solid material, and nobody means an invisible one.
    return colored ? carom_color_from(diffuse, opacity > 0 ? opacity : 1) : CAROM_NO_COLOR;
}

static bool add_materials(carom_materials *materials, carom_scanner text) {
    for (; carom_scanner_more_lines(&text); carom_scanner_skip_line(&text)) {
        if (!carom_word_is(carom_scanner_word(&text), "newmtl")) continue;
        carom_word name = carom_scanner_rest(&text);
        if (carom_table_find(&materials->by_name, name) != CAROM_ABSENT) continue;
        carom_word image = CAROM_NO_NAME;
        size_t index = materials->materials.count;
        if (!CAROM_APPEND(NULL, &materials->materials,
                          (carom_material){read_color(text, &image), text.path, NULL}) ||
            carom_table_set(&materials->by_name, name, index) != CAROM_OK)
            return false;
        if (image.length > 0) materials->materials.items[index].image = carom_word_copy(image);
    }
    return true;
}

/// A library that is missing, unreadable or refused is no error, and leaves `found` false.
static carom_status read_library(carom_materials *materials, carom_input *input, carom_word name,
                                 bool *found) {
    name = unquoted(name);
    if (name.length == 0) return CAROM_OK;
    size_t known = input->files.count;
    const carom_input_file *library = carom_input_add_beside(input, input->path, name);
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

carom_status carom_materials_use(const carom_materials *materials, carom_word name,
                                 carom_scene *scene, const carom_texture **texture) {
    size_t index = carom_table_find(&materials->by_name, name);
    carom_material found = {0};
    if (index < materials->materials.count) found = materials->materials.items[index];
    scene->color = found.color;
    *texture = carom_texture_load(&scene->textures, &scene->input, found.library,
                                  carom_word_of(found.image));
    // Blender writes this name for faces that have no material.
    return carom_scene_set_material(scene, carom_word_is(name, "(null)") ? CAROM_NO_NAME : name);
}

void carom_materials_free(carom_materials *materials) {
    for (size_t i = 0; i < materials->materials.count; i++)
        carom_free(NULL, materials->materials.items[i].image);
    CAROM_RELEASE(NULL, &materials->materials);
    carom_table_free(&materials->by_name);
}
