#include "scratch.h"
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[512];

int scratch_create(__attribute__((unused)) void **state) {
    const char *base = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/carom models XXXXXX", base ? base : "/tmp");
    return mkdtemp(folder) ? 0 : -1;
}

int scratch_remove(__attribute__((unused)) void **state) {
    DIR *listing = opendir(folder);
    if (!listing) return -1;
    for (const struct dirent *entry = NULL; (entry = readdir(listing));)
        if (entry->d_name[0] != '.') (void)remove(scratch_path(entry->d_name));
    (void)closedir(listing);
    return rmdir(folder);
}

const char *scratch_path(const char *name) {
    static char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

const char *scratch_bytes(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_text(const char *name, const char *text) {
    return scratch_bytes(name, text, strlen(text));
}

void draft_print(draft *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    file->size += (size_t)vsnprintf(file->data + file->size, sizeof file->data - file->size, format,
                                    arguments);
    va_end(arguments);
    assert_true(file->size < sizeof file->data);
}

void draft_put(draft *file, const void *number, size_t size, bool swapped) {
    char *first = memcpy(file->data + file->size, number, size), *last = first + size;
    file->size += size;
    for (; swapped && first < --last; first++) {
        char held = *first;
        *first = *last;
        *last = held;
    }
}

void draft_double_quotes(draft *file) {
    for (size_t i = 0; i < file->size; i++)
        if (file->data[i] == '\'') file->data[i] = '"';
}

void draft_glb(draft *file, draft *json, const void *buffer, size_t size) {
    while (json->size % 4) draft_print(json, " ");
    const uint32_t header[] = {0x46546c67, 2, 28 + json->size + size, json->size, 0x4e4f534a};
    draft_put(file, header, sizeof header, false);
    draft_put(file, json->data, json->size, false);
    draft_put(file, (uint32_t[]){size, 0x004e4942}, 8, false);
    draft_put(file, buffer, size, false);
}

void draft_box(draft *file, const char *name, carom_bounds box, const carom_transform *transform) {
    carom_vec corners[8];
    carom_bounds_corners(box, transform, corners);
    draft_print(file, "%s\n", name);
    for (int i = 0; i < 8; i++)
        draft_print(file, "v %.17g %.17g %.17g\n", corners[i].x, corners[i].y, corners[i].z);
    draft_print(file, "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 "
                      "-6\nf -7 -5 -1 -3\n");
}

carom_model *load(const char *path, const carom_model_options *options) {
    carom_model *model = NULL;
    carom_error error;
    if (carom_model_load(NULL, path, options, NULL, &model, &error) != CAROM_OK)
        fail_msg("%s", error.message);
    return model;
}

const carom_shape_info *shape_of(carom_model *model, carom_volume volume) {
    carom_shape *shape = NULL;
    carom_error error;
    if (carom_model_shape(model, volume, &shape, &error) != CAROM_OK) fail_msg("%s", error.message);
    return carom_shape_describe(shape);
}

carom_vec triangle_normal(const carom_model_info *info, size_t triangle) {
    const uint32_t *corners = &info->triangles[3 * triangle];
    carom_vec first = info->vertices[corners[0]];
    return carom_cross(carom_sub(info->vertices[corners[1]], first),
                       carom_sub(info->vertices[corners[2]], first));
}

double enclosed_volume(const carom_model *model) {
    const carom_model_info *info = carom_model_describe(model);
    double volume = 0;
    for (size_t i = 0; i < info->triangle_count; i++)
        volume += carom_dot(triangle_normal(info, i), info->vertices[info->triangles[3 * i]]) / 6;
    return volume;
}

void assert_rejected(const char *path, const char *rest) {
    carom_model *model = NULL;
    carom_error error = {0};
    if (carom_model_load(NULL, path, NULL, NULL, &model, &error) != CAROM_INVALID)
        fail_msg("it loaded, but wanted '%s'", rest);
    assert_null(model);
    if (strncmp(error.message, path, strlen(path)) != 0 ||
        strncmp(error.message + strlen(path), rest, strlen(rest)) != 0)
        fail_msg("the error is '%s', but wanted '%s'", error.message, rest);
}

void assert_same_model(carom_model *got, const carom_model *want) {
    const carom_model_info *a = carom_model_describe(got);
    const carom_model_info *b = carom_model_describe(want);
    assert_int_equal(a->triangle_count, b->triangle_count);
    for (size_t i = 0; i < 3 * a->triangle_count; i++) {
        carom_vec wanted = b->vertices[b->triangles[i]];
        assert_vec_near(a->vertices[a->triangles[i]], wanted.x, wanted.y, wanted.z, 0);
    }
    carom_model_release(got);
}

void assert_bounds(carom_bounds got, carom_bounds want, double tolerance) {
    assert_vec_near(got.min, want.min.x, want.min.y, want.min.z, tolerance);
    assert_vec_near(got.max, want.max.x, want.max.y, want.max.z, tolerance);
}

void assert_color(carom_model_color got, carom_model_color want) {
    assert_memory_equal(&got, &want, sizeof got);
}
