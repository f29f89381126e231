#include "world/slots.h"
#include "base/aligned.h"
#include "base/sort.h"
#include "shape/convex/core.h"

enum { LIST_FLAGS = CAROM_IS_AWAKE | CAROM_IS_CHANGED | CAROM_IS_UNLINKED | CAROM_IS_ALTERED };

/// `items` is the address of the array's pointer, which is copied as bytes because its real type is
/// not `void *`.
static bool grow(const carom_world *world, void *items, size_t size, size_t wanted) {
    void *block = NULL;
    memcpy(&block, items, sizeof block);
    block =
        carom_aligned_resize(&world->allocator, block, world->bodies.count * size, wanted * size);
    if (block) memcpy(items, &block, sizeof block);
    return block;
}

#define GROW(array) grow(world, &(array), sizeof *(array), wanted)

/// These arrays are most of a world's memory, so they grow by only a little at a time.
static bool grow_slots(carom_world *world) {
    const carom_allocator *memory = &world->allocator;
    size_t count = world->bodies.count, wanted = count + count / 16 + 16;
    carom_slots *lists[] = {&world->awake,    &world->coasting, &world->changed,
                            &world->unlinked, &world->moving,   &world->altered};
    for (size_t i = 0; i < CAROM_COUNT_OF(lists); i++)
        if (!CAROM_RESERVE(memory, lists[i], wanted + 1)) return false;
    if (!GROW(world->details) || !GROW(world->outlines) || !GROW(world->fat_boxes) ||
        !GROW(world->courses) || !GROW(world->bodies.items))
        return false;
    carom_body *bodies = world->bodies.items;
    for (size_t i = 0; i < count; i++)
        if (bodies[i].links.capacity == CAROM_FEW_LINKS)
            bodies[i].links.items = bodies[i].few_links;
    world->bodies.capacity = wanted;
    return true;
}

bool carom_slot_reserve(carom_world *world) {
    if (world->first_free != CAROM_NO_SLOT) return true;
    if (world->bodies.count == world->bodies.capacity && !grow_slots(world)) return false;
    world->first_free = (uint32_t)world->bodies.count++;
    *carom_detail_at(world, world->first_free) = (carom_detail){.next = CAROM_NO_SLOT};
    world->outlines[world->first_free].outline = (carom_swept_box){.item = world->first_free};
    world->fat_boxes[world->first_free] = (carom_fat_box){0};
    world->courses[world->first_free] = CAROM_NO_COURSE;
    carom_body *body = carom_body_at(world, world->first_free);
    *body = (carom_body){.generation = 1, .links = {body->few_links, 0, CAROM_FEW_LINKS}};
    return true;
}

uint32_t carom_slot_take(carom_world *world) {
    uint32_t slot = world->first_free;
    carom_body *body = carom_body_at(world, slot);
    carom_detail *detail = carom_detail_at(world, slot);
    world->first_free = detail->next;
    world->alive++;
    body->flags |= CAROM_IS_USED | CAROM_IS_ALIVE | CAROM_IS_ENABLED;
    body->id = ++world->last_id;
    detail->rotation = CAROM_QUAT_IDENTITY;
    detail->scale = carom_splat(1);
    detail->next = CAROM_NO_SLOT;
    return slot;
}

void carom_slot_free(carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    carom_detail *detail = carom_detail_at(world, slot);
    CAROM_ASSERT(body->links.count == 0);
    carom_shape_release(detail->shape);
    if (detail->extras) {
        carom_free(&world->allocator, detail->extras->ignore);
        CAROM_RELEASE(&world->allocator, &detail->extras->holds);
        carom_free(&world->allocator, detail->extras->nearby);
        carom_free(&world->allocator, detail->extras);
    }
    *body = (carom_body){.flags = body->flags & LIST_FLAGS,
                         .generation = body->generation == UINT32_MAX ? 1 : body->generation + 1,
                         .links = body->links};
    *detail = (carom_detail){.next = world->first_free};
    world->first_free = slot;
}

carom_extras *carom_slot_extras(carom_world *world, uint32_t slot) {
    carom_detail *detail = carom_detail_at(world, slot);
    if (detail->extras) return detail->extras;
    detail->extras = carom_allocate(&world->allocator, 1, sizeof *detail->extras);
    if (detail->extras) *detail->extras = world->default_extras;
    return detail->extras;
}

void carom_slot_classify(carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    const carom_detail *detail = carom_detail_at(world, slot);
    const carom_extras *extras = carom_extras_at(world, slot);
    carom_end_course(world, slot);
    bool child = !carom_actor_is_null(extras->parent);
    bool pusher = carom_is(body, CAROM_IS_DYNAMIC) && !child && detail->movement == CAROM_PUSH;
    bool surface = detail->shape && carom_shape_describe(detail->shape)->surface;
    carom_set_flag(body, CAROM_IS_CHILD, child);
    carom_set_flag(body, CAROM_IS_PARENT, extras->first_child != CAROM_NO_SLOT);
    carom_set_flag(body, CAROM_IS_PUSHER, pusher);
    carom_set_flag(body, CAROM_IS_SOLID, body->collision.block != 0 && !child);
    carom_set_flag(body, CAROM_IS_CHOOSY, child || pusher || surface || extras->ignore_count > 0);
    carom_set_flag(body, CAROM_IS_ONE_WAY, !carom_is_zero(extras->one_way));
    carom_set_flag(body, CAROM_IS_ACCELERATED, !carom_is_zero(extras->acceleration));
    carom_set_flag(body, CAROM_IS_INTRICATE,
                   child || detail->movement == CAROM_WALK || !carom_is_zero(extras->spin) ||
                       extras->footing.seeking || extras->holds.count > 0);
}

static bool note_girth(void *context, const carom_convex *piece) {
    double *girth = context;
    *girth = carom_least(*girth, carom_convex_inradius(piece));
    return true;
}

static bool is_boxy(const carom_placed *placed, carom_bounds box) {
    carom_shape_kind kind = carom_shape_describe(placed->shape)->kind;
    if (carom_smallest_part(carom_bounds_size(box)) < CAROM_SEAM) return false;
    return kind == CAROM_SHAPE_AABB ||
           (kind == CAROM_SHAPE_BOX && carom_is_aligned(&placed->basis));
}

void carom_slot_measure(carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    carom_detail *detail = carom_detail_at(world, slot);
    body->box = (carom_bounds){0};
    body->flags &= ~(uint32_t)CAROM_IS_BOXY;
    detail->girth = INFINITY;
    if (!detail->shape) return;

    carom_placed placed = carom_placed_at(world, slot);
    body->box = carom_placed_reach(&placed);
    carom_set_flag(body, CAROM_IS_BOXY, is_boxy(&placed, body->box));
    if (carom_is(body, CAROM_IS_DYNAMIC | CAROM_IS_SOLID) && !carom_is(body, CAROM_IS_PUSHER))
        carom_placed_pieces(&placed, placed.position, carom_bounds_grown(body->box, CAROM_SEAM),
                            note_girth, &detail->girth);
}

carom_status carom_check_handle(const carom_world *world, carom_actor actor, carom_error *error) {
    if (carom_body_of(world, actor)) return CAROM_OK;
    return CAROM_FAIL(error, CAROM_STALE, "the actor has been destroyed, or is of another world");
}

static bool has_lower_id(const void *world, const void *a, const void *b) {
    return carom_body_at(world, ((const carom_actor *)a)->index)->id <
           carom_body_at(world, ((const carom_actor *)b)->index)->id;
}

carom_actor_list carom_lend_actors(carom_world *world) {
    carom_sort(world->found_actors.items, world->found_actors.count, sizeof(carom_actor),
               has_lower_id, world);
    return (carom_actor_list){world->found_actors.items, world->found_actors.count};
}
