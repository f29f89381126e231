// Model files in a folder that lasts for one test program, and assertions on loading them.
#pragma once
#include "base/memory.h"
#include "model/model.h"
#include "support/test.h"

/// A file being put together. All zero is empty.
typedef struct {
    char data[1 << 16];
    size_t size;
} draft;

/// The group's set-up and tear-down.
int scratch_create(void **state);
int scratch_remove(void **state);

/// Each returns the file's path, which lasts until the next call.
const char *scratch_path(const char *name);
const char *scratch_bytes(const char *name, const void *data, size_t size);
const char *scratch_text(const char *name, const char *text);

__attribute__((format(printf, 2, 3))) void draft_print(draft *file, const char *format, ...);
/// Appends a number in the machine's byte order, or else in the other.
void draft_put(draft *file, const void *number, size_t size, bool swapped);
/// Turns each single quote into a double one, which spares JSON in C its backslashes.
void draft_double_quotes(draft *file);
/// Appends a whole GLB. `size` is a multiple of 4.
void draft_glb(draft *file, draft *json, const void *buffer, size_t size);
/// Appends an OBJ object: a box with its own vertices.
void draft_box(draft *file, const char *name, carom_bounds box, const carom_transform *transform);

/// Fails the test if the model does not load.
carom_model *load(const char *path, const carom_model_options *options);
const carom_shape_info *shape_of(carom_model *model, carom_volume volume);
/// Twice the area of a model's triangle, along its normal.
carom_vec triangle_normal(const carom_model_info *info, size_t triangle);
/// The volume that a closed model encloses; negative if it is inside out.
double enclosed_volume(const carom_model *model);
/// Asserts that the error is the path, then `rest`, then anything.
void assert_rejected(const char *path, const char *rest);
/// Asserts that both have the same triangles, in order, bit for bit. Releases `got`.
void assert_same_model(carom_model *got, const carom_model *want);
void assert_bounds(carom_bounds got, carom_bounds want, double tolerance);
void assert_color(carom_model_color got, carom_model_color want);
