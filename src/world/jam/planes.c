// Finding a jam's separating planes.
#include "base/sort.h"
#include "world/jam/jam.h"

void carom_jam_free(carom_jam *jam, const carom_allocator *allocator) {
    void *blocks[] = {jam->bodies.items, jam->planes.items, jam->fixtures.items, jam->sides.items,
                      jam->order.items,  jam->stack.items,  jam->places.items,   jam->pieces.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(allocator, blocks[i]);
}

/// What a plane asks of pieces that are so far apart along it.
static double least_for(double clearance) {
    return clearance > CAROM_TOUCHING ? CAROM_SKIN - clearance : 0;
}

static const carom_convex *own_piece(const carom_jam *jam, const carom_jam_plane *plane) {
    return &jam->bodies.items[plane->a].pieces[plane->own];
}

/// From the start of `a`. A fixture is where it ends, and a body where it starts.
static carom_convex other_piece(const carom_jam *jam, const carom_jam_plane *plane) {
    if (plane->b == CAROM_NO_INDEX) return jam->fixtures.items[plane->other].piece;
    const carom_jam_body *a = &jam->bodies.items[plane->a], *b = &jam->bodies.items[plane->b];
    return carom_convex_moved(&b->pieces[plane->other], carom_sub(b->start, a->start), 1);
}

carom_gap carom_jam_gap(const carom_jam *jam, const carom_jam_plane *plane, carom_vec relative) {
    carom_convex own = carom_convex_moved(own_piece(jam, plane), relative, 1),
                 piece = other_piece(jam, plane);
    return carom_convex_gap(&own, &piece);
}

/// Takes a plane if it separates the pieces, and the two fail it by less in going by `relative`.
static void offer_plane(carom_jam_plane *plane, const carom_candidate *pair, carom_vec normal,
                        carom_vec relative, carom_vec going) {
    if (carom_square(normal) < 0.5 || carom_equal(normal, plane->normal)) return;
    double clearance = carom_convex_clearance(&pair->own, &pair->piece, normal),
           least = least_for(clearance);
    least += plane->widened ? CAROM_JAM_BERTH : 0;
    if (clearance < -CAROM_SEAM / 2 ||
        (!carom_is_zero(going) && carom_dot(normal, going) < least) ||
        carom_dot(normal, relative) - least <= carom_dot(plane->normal, relative) - plane->least)
        return;
    plane->normal = normal;
    plane->least = least;
}

void carom_jam_settle_plane(carom_jam *jam, carom_jam_plane *plane, carom_vec relative,
                            carom_vec going) {
    plane->settled = true;
    bool round = own_piece(jam, plane)->core < CAROM_CORE_TRIANGLE,
         near = plane->gap <= CAROM_CONTACT_RELEASE;
    if (round && near) return;
    carom_candidate pair;
    pair.own = *own_piece(jam, plane);
    pair.piece = other_piece(jam, plane);
    if (!round && pair.piece.core >= CAROM_CORE_TRIANGLE) {
        static const carom_obstacle body = {.mover = true, .inradius = INFINITY};
        pair.gap = (carom_gap){0, plane->normal, plane->point, plane->point};
        pair.passable = false;
        carom_find_separators(&pair, &body, 0, &(carom_persistent_contacts){0});
        offer_plane(plane, &pair, carom_plane_toward(&pair, relative), relative, going);
    }
    if (!near)
        offer_plane(plane, &pair,
                    carom_normalized(carom_without(plane->normal, carom_normalized(relative))),
                    relative, going);
}

static void add_plane(carom_jam *jam, uint32_t a, uint32_t b, uint32_t own, uint32_t other,
                      const carom_gap *gap) {
    carom_jam_body *bodies = jam->bodies.items;
    bodies[a].irregular |= gap->distance < -CAROM_SEAM;
    bodies[a].count++;
    if (b != CAROM_NO_INDEX) {
        bodies[b].irregular |= gap->distance < -CAROM_SEAM;
        bodies[b].count++;
    }
    (void)CAROM_KEEP(jam->island->worker, &jam->planes,
                     (carom_jam_plane){gap->normal, least_for(gap->distance), a, b, gap->distance,
                                       gap->point_b, own, other, .settled = false});
}

static void pair_bodies(carom_jam *jam, uint32_t a, uint32_t b) {
    carom_jam_body *first = &jam->bodies.items[a], *second = &jam->bodies.items[b];
    const carom_actors *actors = jam->island->actors;
    carom_vec offset = carom_sub(second->start, first->start);
    bool touching = false;
    for (uint32_t k = 0; k < second->piece_count; k++) {
        carom_convex piece = carom_convex_moved(&second->pieces[k], offset, 1);
        for (uint32_t i = 0; i < first->piece_count; i++) {
            carom_gap gap = carom_convex_gap(&first->pieces[i], &piece);
            touching |= gap.distance <= CAROM_CONTACT_RELEASE;
            add_plane(jam, a, b, i, k, &gap);
        }
    }
    jam->touching += touching;
    first->packed |= touching;
    second->packed |= touching;
    if ((carom_body_at(actors, first->actor.index)->flags |
         carom_body_at(actors, second->actor.index)->flags) &
        CAROM_IS_ONE_WAY)
        first->irregular = second->irregular = true;
}

typedef struct {
    carom_jam *jam;
    uint32_t slot;
} fixture_search;

static bool keep_fixture(void *context, const carom_convex *piece) {
    const fixture_search *search = context;
    return CAROM_KEEP(search->jam->island->worker, &search->jam->fixtures,
                      (carom_jam_fixture){*piece, CAROM_VEC_ZERO, search->slot});
}

static bool precedes(const void *context, const void *first, const void *second) {
    const carom_convex *a = first, *b = second;
    (void)context;
    return a->part != b->part ? a->part < b->part : a->triangle < b->triangle;
}

/// Takes the newest plane, and its piece, on to where their pusher ends.
static void follow_pusher(carom_jam *jam, const carom_mover *pusher, carom_vec origin) {
    carom_jam_plane *plane = &jam->planes.items[jam->planes.count - 1];
    carom_jam_fixture *fixture = &jam->fixtures.items[plane->other];
    const carom_waypoint *start = pusher->track->points.items,
                         *end = start + pusher->track->points.count - 1;
    carom_vec travel = carom_sub(end->position, start->position),
              pivot = carom_sub(start->position, origin);
    carom_convex *piece = &fixture->piece;
    plane->settled = true;
    fixture->travel = travel;
    if (pusher->turns) {
        carom_mat turn =
            carom_mat_from(carom_quat_multiply(end->rotation, carom_quat_inverse(start->rotation)),
                           carom_splat(1));
        carom_vec arm = carom_sub(plane->point, pivot);
        fixture->travel = carom_add(travel, carom_sub(carom_mat_apply(&turn, arm), arm));
        piece->center = carom_add(pivot, carom_mat_apply(&turn, carom_sub(piece->center, pivot)));
        piece->axes = carom_mat_product(&turn, &piece->axes);
        plane->normal = carom_mat_apply(&turn, plane->normal);
    } else if (carom_dot(travel, plane->normal) > -plane->least) {
        carom_jam_settle_plane(jam, plane, carom_negate(travel), CAROM_VEC_ZERO);
    }
    piece->center = carom_add(piece->center, travel);
    double clearance = carom_convex_clearance(own_piece(jam, plane), piece, plane->normal);
    plane->least = clearance > CAROM_TOUCHING
                       ? CAROM_SKIN - clearance
                       : carom_most(0, carom_least(plane->gap, CAROM_SKIN) - clearance);
    if (plane->least > CAROM_NOISE)
        jam->push = carom_most(jam->push,
                               carom_most(plane->least, carom_dot(fixture->travel, plane->normal)));
}

/// Whether a pusher's path is near enough to a straight line for a plane to follow it.
static bool goes_simply(const carom_jam *jam, const carom_mover *pusher) {
    const double most_turn = 0.2; // Radians.
    const carom_waypoints *points = &pusher->track->points;
    double turn = 0;
    for (size_t i = 0; pusher->turns && i + 1 < points->count; i++)
        turn += carom_length(points->items[i].sweep.spin) *
                (points->items[i + 1].time - points->items[i].time);
    const carom_shape *shape = carom_detail_at(jam->island->actors, pusher->slot)->shape;
    return turn == 0 || (turn < most_turn && carom_shape_describe(shape)->kind != CAROM_SHAPE_AABB);
}

static bool pair_fixtures(carom_jam *jam, uint32_t index, uint32_t slot, carom_bounds region) {
    const carom_actors *actors = jam->island->actors;
    carom_jam_body *body = &jam->bodies.items[index];
    const carom_mover *mover = body->mover, *pusher = carom_island_mover(jam->island, slot);
    const carom_body *other = carom_body_at(actors, slot);
    carom_placed placed = carom_placed_at(actors, slot);
    bool one_way = carom_is(other, CAROM_IS_ONE_WAY) || !carom_is_zero(mover->collider.front);
    // Planes know no one-way rule, so the body meets such a pusher in exact time.
    if (one_way) pusher = NULL;
    if (pusher) {
        if (!goes_simply(jam, pusher)) return false;
        // No point of it goes farther than its box has grown.
        carom_bounds start = carom_body_bounds(other), covered = pusher->track->covered;
        region = carom_bounds_sum(region, (carom_bounds){carom_sub(start.max, covered.max),
                                                         carom_sub(start.min, covered.min)});
        if (pusher->turns)
            region = carom_bounds_grown(region, 0.2 * carom_length(carom_bounds_size(start)));
    }
    size_t first = jam->fixtures.count;
    carom_placed_pieces(&placed, mover->position, region, keep_fixture,
                        &(fixture_search){jam, slot});
    size_t count = jam->fixtures.count - first;
    if (count > 1)
        carom_sort(jam->fixtures.items + first, count, sizeof(carom_jam_fixture), precedes, NULL);
    for (uint32_t i = 0; i < mover->collider.pieces.count; i++) {
        for (size_t k = first; k < first + count; k++) {
            carom_gap gap =
                carom_convex_gap(&mover->collider.pieces.items[i], &jam->fixtures.items[k].piece);
            size_t piece = pusher ? jam->fixtures.count : k;
            if (pusher) { // Each plane takes a copy along.
                carom_jam_fixture copy = jam->fixtures.items[k];
                if (!CAROM_KEEP(jam->island->worker, &jam->fixtures, copy)) return false;
            }
            add_plane(jam, index, CAROM_NO_INDEX, i, (uint32_t)piece, &gap);
            if (jam->island->worker->out_of_memory) return false;
            if (pusher) follow_pusher(jam, pusher, mover->position);
            body->packed |= gap.distance <= CAROM_CONTACT_RELEASE && carom_can_be_blocked(other);
        }
    }
    body->irregular |= one_way && (count > 0 || carom_is(other, CAROM_HAS_MOVER));
    return true;
}

static bool is_still_fixture(const carom_jam *jam, const carom_jam_plane *plane) {
    return plane->b == CAROM_NO_INDEX && carom_is_zero(jam->fixtures.items[plane->other].travel);
}

/// A piece that lies behind a surface that the body touches takes that surface's plane, so that no
/// seam catches it.
static void hide_seams(carom_jam *jam, size_t first) {
    carom_jam_plane *planes = jam->planes.items;
    for (size_t i = first; i < jam->planes.count; i++) {
        const carom_jam_plane *surface = &planes[i];
        if (surface->gap > CAROM_CONTACT_RELEASE || surface->settled ||
            !is_still_fixture(jam, surface))
            continue;
        const carom_convex *own = own_piece(jam, surface),
                           *piece = &jam->fixtures.items[surface->other].piece;
        for (size_t k = first; k < jam->planes.count; k++) {
            carom_jam_plane *plane = &planes[k];
            if (k == i || plane->settled || !is_still_fixture(jam, plane)) continue;
            double clearance = carom_convex_clearance(
                own_piece(jam, plane), &jam->fixtures.items[plane->other].piece, surface->normal);
            if (clearance + surface->least < -CAROM_SEAM || clearance > surface->gap + CAROM_SEAM ||
                (plane->gap < surface->gap &&
                 carom_convex_clearance(own, piece, plane->normal) >= -CAROM_SEAM))
                continue;
            plane->normal = surface->normal;
            plane->least = surface->least;
            plane->settled = true;
        }
    }
}

static bool has_lower_id(const void *actors, const void *a, const void *b) {
    return carom_body_at(actors, *(const uint32_t *)a)->id <
           carom_body_at(actors, *(const uint32_t *)b)->id;
}

static bool find_planes_of(carom_jam *jam, uint32_t index) {
    carom_island *island = jam->island;
    carom_jam_body *body = &jam->bodies.items[index];
    carom_mover *mover = body->mover;
    uint32_t *blockers = island->movers->blockers.items + mover->first_blocker;
    carom_bounds region = carom_bounds_moved(body->claim, carom_negate(mover->position));
    carom_sort(blockers, mover->blocker_count, sizeof *blockers, has_lower_id, island->actors);
    body->irregular |= mover->collider.entrapment.stuck || carom_mover_is_crushed(mover);
    body->squeezed = carom_mover_is_crushed(mover) && carom_jam_is_large(jam);
    // A bullet passes more of the level than is worth finding planes for.
    bool fast =
        carom_square(body->wish) > 16 * carom_square(carom_bounds_size(mover->collider.box));
    body->irregular |= fast;
    size_t first = jam->planes.count, fixtures = jam->fixtures.count;
    for (size_t i = 0; i < mover->blocker_count; i++) {
        const carom_body *other = carom_body_at(island->actors, blockers[i]);
        if ((other->flags & (CAROM_HAS_MOVER | CAROM_IS_PUSHER)) != CAROM_HAS_MOVER) {
            if (!fast && !pair_fixtures(jam, index, blockers[i], region)) return false;
        } else if (other->id > mover->collider.id) {
            pair_bodies(jam, index,
                        jam->places.items[carom_detail_at(island->actors, blockers[i])->mover]);
        }
    }
    island->worker->pairs_tested += mover->blocker_count;
    if (jam->fixtures.count > fixtures + 1) hide_seams(jam, first);
    return !island->worker->out_of_memory;
}

bool carom_jam_find_planes(carom_jam *jam) {
    carom_jam_body *bodies = jam->bodies.items;
    jam->planes.count = jam->fixtures.count = jam->touching = 0;
    jam->push = 0;
    for (uint32_t i = 0; i < jam->bodies.count; i++)
        if (!find_planes_of(jam, i)) return false;
    if (!CAROM_MAKE_ROOM(jam->island->worker, &jam->sides, 2 * jam->planes.count)) return false;
    for (uint32_t i = 0, first = 0; i < jam->bodies.count; i++) {
        bodies[i].first = first;
        first += bodies[i].count;
        bodies[i].count = 0;
    }
    for (uint32_t i = 0; i < jam->planes.count; i++) {
        const carom_jam_plane *plane = &jam->planes.items[i];
        jam->sides.items[bodies[plane->a].first + bodies[plane->a].count++] = 2 * i;
        if (plane->b != CAROM_NO_INDEX)
            jam->sides.items[bodies[plane->b].first + bodies[plane->b].count++] = 2 * i + 1;
    }
    return true;
}
