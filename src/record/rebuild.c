#include "record/rebuild.h"
#include "base/error.h"
#include "base/memory.h"
#include "record/frame/fields.h"

static carom_status spawn(carom_world *world, const carom_frame_actor *actor, carom_actor *handle,
                          carom_error *error) {
    carom_actor_def def = carom_actor_def_default();
    def.type = actor->type;
    def.shape = actor->shape;
    def.position = actor->motion.position;
    def.rotation = actor->motion.rotation;
    def.scale = actor->scale;
    def.layer = actor->layer;
    def.collision = actor->collision;
    // A mesh that is a child has any movement, but on its own it may only push.
    bool surface = actor->shape && carom_shape_describe(actor->shape)->surface;
    def.movement = actor->parent && surface ? CAROM_PUSH : actor->movement;
    def.one_way = actor->one_way;
    def.enabled = actor->enabled;
    def.user = (void *)actor;
    carom_frame_fields_apply(actor->other_fields, &def);
    if (actor->type == CAROM_DYNAMIC && !actor->parent) def.velocity = actor->motion.velocity;
    return carom_actor_spawn(world, &def, handle, error);
}

static carom_status link_up(const carom_rebuilt *rebuilt, const carom_frame_actor *actor,
                            carom_actor handle, carom_error *error) {
    if (carom_actor_is_null(handle) || (!actor->parent && actor->ignore.count == 0))
        return CAROM_OK;
    carom_actor *ignored = carom_allocate(NULL, actor->ignore.count, sizeof *ignored);
    if (!ignored) return CAROM_FAIL_MEMORY(error);
    carom_actor_def def = {.parent = carom_rebuilt_handle(rebuilt, actor->parent),
                           .ignore.items = ignored};
    for (size_t i = 0; i < actor->ignore.count; i++) {
        carom_actor other = carom_rebuilt_handle(rebuilt, actor->ignore.items[i]);
        if (!carom_actor_is_null(other)) ignored[def.ignore.count++] = other;
    }
    uint64_t fields =
        CAROM_FIELD_IGNORE | (carom_actor_is_null(def.parent) ? 0 : CAROM_FIELD_PARENT);
    carom_status status = carom_actor_set(rebuilt->world, handle, &def, fields, error);
    carom_free(NULL, ignored);
    return status;
}

static carom_status fill(carom_rebuilt *rebuilt, carom_rebuild_filter *filter, const void *context,
                         carom_error *error) {
    const carom_frame_actor *actors = rebuilt->frame->actors.items;
    size_t count = rebuilt->frame->actors.count;
    rebuilt->handles = carom_allocate(NULL, count, sizeof *rebuilt->handles);
    if (!rebuilt->handles) return CAROM_FAIL_MEMORY(error);
    CAROM_TRY(carom_world_create(NULL, &rebuilt->world, error));
    for (size_t i = 0; i < count; i++)
        if (!filter || filter(context, &actors[i]))
            CAROM_TRY(spawn(rebuilt->world, &actors[i], &rebuilt->handles[i], error));
    for (size_t i = 0; i < count; i++)
        CAROM_TRY(link_up(rebuilt, &actors[i], rebuilt->handles[i], error));
    return CAROM_OK;
}

carom_status carom_rebuild(const carom_frame *frame, carom_rebuild_filter *filter,
                           const void *context, carom_rebuilt *rebuilt, carom_error *error) {
    *rebuilt = (carom_rebuilt){.frame = frame};
    carom_status status = fill(rebuilt, filter, context, error);
    if (status != CAROM_OK) carom_rebuilt_release(rebuilt);
    return status;
}

void carom_rebuilt_release(carom_rebuilt *rebuilt) {
    carom_world_destroy(rebuilt->world);
    carom_free(NULL, rebuilt->handles);
    *rebuilt = (carom_rebuilt){0};
}

carom_actor carom_rebuilt_handle(const carom_rebuilt *rebuilt, uint64_t id) {
    const carom_frame_actor *actor = carom_frame_find(rebuilt->frame, id);
    return actor ? rebuilt->handles[actor - rebuilt->frame->actors.items] : (carom_actor){0};
}
