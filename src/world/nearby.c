#include "world/nearby.h"
#include "world/scratch.h"

/// With more pieces than this, a search of the tree is the quicker way.
enum { MOST_PIECES = 48 };

static bool list_piece(void *context, const carom_convex *piece) {
    carom_scratch *scratch = context;
    carom_nearby *nearby = &scratch->nearby;
    carom_near_piece entry = {*piece, carom_convex_bounds(piece), .clearance = -INFINITY};
    return nearby->pieces.count < MOST_PIECES && CAROM_KEEP(scratch, &nearby->pieces, entry);
}

/// Lists the pieces that the mover is likely to look at in the rest of the pass, unless it will go
/// farther than its own size.
static void fill(carom_scratch *scratch, const carom_mover *mover, const carom_obstacle *obstacle,
                 carom_vec position) {
    carom_nearby *nearby = &scratch->nearby;
    carom_vec travel =
        carom_scale(mover->plan.motion.travel, scratch->world->pass.duration - scratch->now);
    double stride = carom_length(travel);
    nearby->filled = true;
    nearby->origin = position;
    nearby->region =
        carom_bounds_grown(carom_bounds_swept(mover->box, travel), 2 * CAROM_CONTACT_RELEASE);
    nearby->region.max.y += stride;
    nearby->region.min.y -= stride;
    if (mover->movement == CAROM_WALK) nearby->region.min.y -= mover->traits->step_height + stride;
    nearby->pieces.count = 0;
    nearby->overflowed =
        stride > carom_length(carom_bounds_size(mover->box)) ||
        !carom_placed_pieces(&obstacle->placed, position, nearby->region, list_piece, scratch);
}

static bool is_listed(carom_scratch *scratch, const carom_mover *mover,
                      const carom_obstacle *obstacle, carom_vec position, carom_bounds swept) {
    carom_nearby *nearby = &scratch->nearby;
    if (nearby->owner != mover || nearby->slot != obstacle->slot) return false;
    if (!nearby->filled) fill(scratch, mover, obstacle, position);
    nearby->offset = carom_sub(position, nearby->origin);
    return !nearby->overflowed &&
           carom_bounds_enclose(nearby->region, carom_bounds_moved(swept, nearby->offset));
}

void carom_nearby_start(carom_scratch *scratch, const carom_mover *mover) {
    carom_nearby *nearby = &scratch->nearby;
    nearby->owner = NULL;
    nearby->filled = false;
    if (!mover || mover->pieces.count != 1 || mover->turns > 0) return;
    // The oldest level is chosen, because the order of links is an accident.
    uint64_t oldest = UINT64_MAX;
    for (size_t i = 0; i < mover->blocker_count; i++) {
        uint32_t slot = carom_mover_blocker(scratch->world, mover, i);
        const carom_body *body = carom_body_at(scratch->world, slot);
        if (body->mover || body->id > oldest ||
            !carom_shape_describe(carom_detail_at(scratch->world, slot)->shape)->surface)
            continue;
        oldest = body->id;
        nearby->owner = mover;
        nearby->slot = slot;
    }
}

static bool stays_clear(const carom_near_piece *entry, carom_vec offset, carom_vec delta,
                        double within) {
    double clearance = entry->clearance + carom_dot(entry->normal, offset);
    double change = carom_dot(entry->normal, delta);
    if (clearance + carom_least(change, 0) > within + CAROM_PRECISION) return true;
    return !carom_is_zero(delta) && clearance > 0 && change > -CAROM_PRECISION / 1000;
}

typedef struct {
    carom_visit_piece_along visit;
    void *context;
} standing;

static bool visit_standing(void *context, const carom_convex *piece) {
    const standing *s = context;
    return s->visit(s->context, piece, 1) >= 0;
}

void carom_nearby_visit(carom_scratch *scratch, const carom_mover *mover,
                        const carom_obstacle *obstacle, carom_vec position, carom_bounds box,
                        carom_vec delta, double within, carom_visit_piece_along visit,
                        void *context) {
    carom_nearby *nearby = &scratch->nearby;
    carom_bounds swept = carom_bounds_swept(box, delta);
    if (!is_listed(scratch, mover, obstacle, position, swept)) {
        if (carom_is_zero(delta))
            carom_placed_pieces(&obstacle->placed, position, box, visit_standing,
                                &(standing){visit, context});
        else
            carom_placed_pieces_along(&obstacle->placed, position, box, delta, 1, visit, context);
        return;
    }
    swept = carom_bounds_moved(swept, nearby->offset);
    double limit = 1;
    for (size_t i = 0; i < nearby->pieces.count && limit >= 0; i++) {
        carom_near_piece *entry = &nearby->pieces.items[i];
        if (stays_clear(entry, nearby->offset, delta, within) ||
            !carom_bounds_overlap(entry->box, swept))
            continue;
        carom_convex piece = entry->piece;
        piece.center = carom_sub(piece.center, nearby->offset);
        nearby->visited = entry;
        limit = visit(context, &piece, limit);
    }
    nearby->visited = NULL;
}
