// Rewrites a glTF into one that means the same, and that Assimp reads rightly. Assimp takes all
// positions and weights for floats, knows joints only by name, keeps one skin for each mesh, needs
// inverse bind matrices, and knows nothing of instancing.
#include "model/gltf.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *at;
    size_t removed, order;
    char *text;
} edit;

typedef struct {
    carom_gltf gltf;
    CAROM_ARRAY(edit) edits;
    CAROM_ARRAY(float) extra; ///< A buffer of our own, with one view.
    size_t added_accessors, added_meshes;
    bool *widened, *used; ///< For each accessor, and for each mesh.
} mender;

__attribute__((format(printf, 4, 5))) static void change(mender *self, const char *at,
                                                         size_t removed, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    edit made = {at, removed, self->edits.count, carom_import_allocate(self->gltf.job, size, 1)};
    va_start(arguments, format);
    (void)vsnprintf(made.text, size, format, arguments);
    va_end(arguments);
    carom_import_need(self->gltf.job, CAROM_APPEND(NULL, &self->edits, made));
}

static size_t length_of(const char *value) {
    return (size_t)(carom_json_end(value) - value);
}

/// Writes an accessor in the place of `removed` bytes, for floats that it adds to the extra buffer.
static void add_floats(mender *self, const char *at, size_t removed, const float *floats,
                       size_t count, size_t width) {
    change(self, at, removed,
           "{\"bufferView\":%zu,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%zu,\"type\":\"%"
           "s\"}",
           self->gltf.views.values.count, self->extra.count * sizeof *floats, CAROM_GLTF_FLOAT,
           count,
           width == 16  ? "MAT4"
           : width == 4 ? "VEC4"
                        : "VEC3");
    for (size_t i = 0; i < count * width; i++)
        carom_import_need(self->gltf.job, CAROM_APPEND(NULL, &self->extra, floats[i]));
}

/// Turns an attribute into floats, if it is stored as whole numbers. False if there is none.
static bool widen(mender *self, const char *primitive, const char *attribute, size_t width) {
    carom_gltf *gltf = &self->gltf;
    size_t index =
        carom_json_whole(carom_json_member(primitive, "attributes"), attribute, SIZE_MAX);
    if (index == SIZE_MAX) return false;
    const char *accessor = carom_gltf_item(gltf, &gltf->accessors, index);
    if (self->widened[index] || carom_json_whole(accessor, "componentType", 0) == CAROM_GLTF_FLOAT)
        return true;
    // Only Assimp can unpack these. Its wrong weights do no harm to a skin in its bind pose.
    if (carom_json_member(carom_json_member(primitive, "extensions"),
                          "KHR_draco_mesh_compression")) {
        if (strcmp(attribute, "POSITION") != 0) return true;
        carom_import_fail(
            gltf->job, 0,
            "quantization under Draco compression is not supported; export with one or the other");
    }
    size_t count = 0;
    float *floats = carom_gltf_floats(gltf, index, width, &count);
    add_floats(self, accessor, length_of(accessor), floats, count, width);
    carom_free(NULL, floats);
    self->widened[index] = true;
    return true;
}

static void mend_mesh(mender *self, const char *mesh) {
    const char *primitive = carom_json_first(carom_json_member(mesh, "primitives"));
    for (; primitive; primitive = carom_json_next(primitive)) {
        (void)widen(self, primitive, "POSITION", 3);
        char weights[32] = "WEIGHTS_0";
        for (int set = 1; widen(self, primitive, weights, 4); set++)
            (void)snprintf(weights, sizeof weights, "WEIGHTS_%d", set);
    }
}

/// Inverse bind matrices that are left out are the identity.
static void mend_skin(mender *self, const char *skin) {
    const carom_gltf_list *accessors = &self->gltf.accessors;
    const char *joint = carom_json_first(carom_json_member(skin, "joints"));
    if (!joint || carom_json_member(skin, "inverseBindMatrices")) return;
    size_t count = 0;
    for (; joint; joint = carom_json_next(joint)) count++;
    float *matrices = carom_import_allocate(self->gltf.job, count, 16 * sizeof *matrices);
    for (size_t i = 0; i < 16 * count; i++) matrices[i] = i % 16 % 5 == 0;
    change(self, skin + 1, 0, "\"inverseBindMatrices\":%zu,",
           accessors->values.count + self->added_accessors++);
    change(self, accessors->close, 0, ",");
    add_floats(self, accessors->close, 0, matrices, count, 16);
    carom_free(NULL, matrices);
}

/// Starts the node's name with its number and a colon.
static void number_node(mender *self, const char *node, size_t number) {
    const char *name = carom_json_member(node, "name");
    if (carom_json_is(name, "\""))
        change(self, name + 1, 0, "%zu:", number);
    else if (*node == '{')
        change(self, node + 1, 0, "\"name\":\"%zu:\"%s", number,
               node[1 + strspn(node + 1, " \t\r\n")] == '}' ? "" : ",");
}

/// Gives the node a copy of its mesh, if that has joints and an earlier node has it too.
static void unshare_mesh(mender *self, const char *node) {
    const carom_gltf_list *meshes = &self->gltf.meshes;
    size_t index = carom_json_whole(node, "mesh", SIZE_MAX);
    if (index >= meshes->values.count) return;
    const char *mesh = meshes->values.items[index], *reference = carom_json_member(node, "mesh");
    const char *primitive = carom_json_first(carom_json_member(mesh, "primitives"));
    if (self->used[index] &&
        carom_json_member(carom_json_member(primitive, "attributes"), "JOINTS_0")) {
        change(self, reference, length_of(reference), "%zu",
               meshes->values.count + self->added_meshes++);
        change(self, meshes->close, 0, ",%.*s", (int)length_of(mesh), mesh);
    }
    self->used[index] = true;
}

static carom_import_copies copies_of(carom_gltf *gltf, const char *node) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const char *attributes = carom_json_member(
        carom_json_member(carom_json_member(node, "extensions"), "EXT_mesh_gpu_instancing"),
        "attributes");
    const float *found[3] = {0};
    size_t count = SIZE_MAX;
    for (size_t i = 0; i < 3; i++) {
        size_t accessor = carom_json_whole(attributes, names[i], SIZE_MAX), before = count;
        if (accessor != SIZE_MAX)
            found[i] = carom_gltf_floats(gltf, accessor, i == 1 ? 4 : 3, &count);
        if (before != SIZE_MAX && count != before)
            carom_import_fail(gltf->job, 0,
                              "it is damaged: the attributes of some instances differ in number");
    }
    return (carom_import_copies){count == SIZE_MAX ? 1 : count, found[0], found[1], found[2]};
}

static void add_extra_buffer(mender *self) {
    carom_gltf *gltf = &self->gltf;
    size_t size = self->extra.count * sizeof(float);
    if (size == 0) return;
    gltf->job->extra = (carom_contents){(char *)self->extra.items, size};
    change(self, gltf->views.close, 0, ",{\"buffer\":%zu,\"byteLength\":%zu}",
           gltf->buffers.values.count, size);
    change(self, gltf->buffers.close, 0, ",{\"uri\":\"" CAROM_IMPORT_EXTRA "\",\"byteLength\":%zu}",
           size);
}

static int compare_edits(const void *first, const void *second) {
    const edit *a = first, *b = second;
    if (a->at != b->at) return a->at < b->at ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void add_bytes(carom_contents *to, const char *bytes, size_t size) {
    memcpy(to->data + to->size, bytes, size);
    to->size += size;
}

static void store_size(char *at, size_t size) {
    for (size_t i = 0; i < 4; i++) at[i] = (char)(size >> 8 * i);
}

static carom_contents apply_edits(mender *self) {
    carom_import_job *job = self->gltf.job;
    carom_contents chunk = self->gltf.chunk;
    size_t room = job->bytes.size + 4; // For a GLB's padding, and a zero.
    for (size_t i = 0; i < self->edits.count; i++) room += strlen(self->edits.items[i].text);
    carom_contents mended = {carom_import_allocate(job, room, 1), 0};
    if (self->edits.count > 0)
        qsort(self->edits.items, self->edits.count, sizeof(edit), compare_edits);
    const char *from = job->bytes.data;
    for (size_t i = 0; i < self->edits.count; i++) {
        const edit *next = &self->edits.items[i];
        add_bytes(&mended, from, (size_t)(next->at - from));
        add_bytes(&mended, next->text, strlen(next->text));
        from = next->at + next->removed;
    }
    add_bytes(&mended, from, job->bytes.size - chunk.size - (size_t)(from - job->bytes.data));
    if (job->format != CAROM_IMPORT_GLB) return mended;
    add_bytes(&mended, "   ", (0 - mended.size) % 4);
    store_size(mended.data + 12, mended.size - CAROM_GLB_HEADER_SIZE);
    add_bytes(&mended, chunk.data, chunk.size);
    store_size(mended.data + 8, mended.size);
    return mended;
}

void carom_gltf_mend(carom_import_job *job) {
    mender self = {.gltf = carom_gltf_open(job)};
    carom_gltf *gltf = &self.gltf;
    // Then it is of glTF 1, which has objects for lists, or else it has nothing to draw.
    if (!gltf->accessors.close || !gltf->views.close || !gltf->buffers.close) return;
    self.widened = carom_import_allocate(job, gltf->accessors.values.count, sizeof(bool));
    self.used = carom_import_allocate(job, gltf->meshes.values.count, sizeof(bool));
    job->node_count = gltf->nodes.values.count;
    job->copies = carom_import_allocate(job, job->node_count, sizeof *job->copies);
    for (size_t i = 0; i < job->node_count; i++) {
        const char *node = gltf->nodes.values.items[i];
        number_node(&self, node, i);
        unshare_mesh(&self, node);
        job->copies[i] = copies_of(gltf, node);
    }
    for (size_t i = 0; i < gltf->meshes.values.count; i++)
        mend_mesh(&self, gltf->meshes.values.items[i]);
    for (size_t i = 0; i < gltf->skins.values.count; i++)
        mend_skin(&self, gltf->skins.values.items[i]);
    add_extra_buffer(&self);
    job->bytes = apply_edits(&self);
}
