// The world's invariants, checked the slow way.
#include "world/broad.h"
#include "world/couples.h"
#include "world/family.h"
#include "world/links.h"

static const char *check_links(const carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    for (size_t i = 0; i < body->links.count; i++) {
        const carom_link *link = &body->links.items[i];
        const carom_body *other = carom_body_at(world, link->other);
        if (link->other == slot || !carom_is(other, CAROM_IS_USED)) return "a link leads to no one";
        const carom_couple *couple = carom_couple_of(world, link);
        if (couple->slots[link->side] != slot || couple->places[link->side] != i ||
            couple->slots[!link->side] != link->other || link->side != (body->id > other->id))
            return "a link's couple does not lead back";
        bool settled = !((body->flags | other->flags) & CAROM_IS_CHANGED) &&
                       (body->flags & other->flags & CAROM_IS_ALIVE);
        uint32_t place = couple->places[!link->side];
        if (place >= other->links.count || other->links.items[place].couple != link->couple)
            return "a link has no twin";
        if (other->links.items[place].response != link->response ||
            (settled && (couple->chase > 0) != (link->response == CAROM_OVERLAP &&
                                                ((body->flags ^ other->flags) & CAROM_IS_ROAMING))))
            return "the two sides of a link differ";
        if (carom_couple_find(world, slot, link->other, UINT32_MAX) != couple)
            return "a pair has two links";
        if (settled && link->response != carom_pair_response(world, slot, link->other, NULL))
            return "a link's response is out of date";
    }
    return NULL;
}

typedef struct {
    const carom_world *world;
    uint32_t slot;
    bool filed;
} audit;

static bool has_link_if_needed(void *context, uint32_t other) {
    audit *a = context;
    const carom_body *first = carom_body_at(a->world, a->slot);
    const carom_body *second = carom_body_at(a->world, other);
    a->filed |= other == a->slot;
    return other == a->slot || ((first->flags | second->flags) & CAROM_IS_UNLINKED) ||
           (first->flags & second->flags & CAROM_IS_ROAMING) ||
           !carom_bounds_overlap(carom_broad_fat(a->world, a->slot),
                                 carom_broad_fat(a->world, other)) ||
           carom_pair_response(a->world, a->slot, other, NULL) == CAROM_IGNORE ||
           carom_couple_find(a->world, a->slot, other, UINT32_MAX);
}

static const char *check_actor(const carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    bool due =
        carom_is(body, CAROM_IS_ALIVE | CAROM_IS_ENABLED) && carom_detail_at(world, slot)->shape;
    bool set_off = world->courses[slot] > CAROM_COURSE_OVER;
    if (body->mover || carom_is(body, CAROM_IS_MARKED) ||
        carom_is(body, CAROM_IS_MOVING) != set_off)
        return "an actor is still in a pass";
    if (!isfinite(carom_dot(body->position, body->velocity))) return "a number is not finite";
    uint32_t parent = carom_parent_of(world, slot);
    if (parent != CAROM_NO_SLOT &&
        !carom_is(carom_body_at(world, parent), CAROM_IS_ALIVE | CAROM_IS_PARENT))
        return "a child has no parent";
    if (carom_is(body, CAROM_IS_FILED) != due) return "an actor is filed wrongly";
    if (carom_is(body, CAROM_IS_ROAMING) &&
        (carom_is(body, CAROM_IS_AWAKE) == set_off || carom_is(body, CAROM_IS_SOLID)))
        return "a roamer is asleep or solid";
    if (set_off && !carom_is(body, CAROM_IS_ROAMING))
        return "an actor that does not roam has a course";
    if (!due) return NULL;
    if (!carom_bounds_enclose(carom_bounds_grown(carom_broad_fat(world, slot), CAROM_NOISE),
                              carom_bounds_moved(body->box, body->position)))
        return "an actor is outside its fat box";
    audit a = {world, slot, false};
    for (int i = 0; i < CAROM_INDEXES; i++)
        if (!carom_dynamic_tree_query(world->indexes[i], carom_broad_fat(world, slot),
                                      has_link_if_needed, &a))
            return "a pair lacks its link";
    return a.filed ? NULL : "an actor is missing from its tree";
}

static const char *check_chase(const carom_world *world, const carom_chase *chase) {
    if (!carom_is(carom_body_at(world, chase->roamer), CAROM_IS_ALIVE)) return NULL;
    int32_t wait = (int32_t)(chase->due - (uint32_t)world->tick);
    return wait > 0 && wait > world->courses[chase->roamer] - CAROM_COURSE_OVER
               ? "a chase is put off past its roamer's course"
               : NULL;
}

const char *carom_world_validate(const carom_world *world) {
    const char *fault = NULL;
    for (int i = 0; !fault && i < CAROM_INDEXES; i++)
        fault = carom_dynamic_tree_validate(world->indexes[i]);
    for (size_t i = 0; !fault && i < world->chases.count; i++)
        fault = check_chase(world, &world->chases.items[i]);
    size_t alive = 0;
    size_t awake = 0;
    size_t coasting = 0;
    for (uint32_t slot = 0; !fault && slot < world->bodies.count; slot++) {
        alive += carom_is(carom_body_at(world, slot), CAROM_IS_ALIVE);
        awake += carom_is(carom_body_at(world, slot), CAROM_IS_AWAKE);
        coasting += world->courses[slot] != CAROM_NO_COURSE;
        fault = check_links(world, slot);
        if (!fault) fault = check_actor(world, slot);
    }
    if (fault) return fault;
    return alive == world->alive && awake == world->awake.count && coasting == world->coasting.count
               ? NULL
               : "a count is wrong";
}
