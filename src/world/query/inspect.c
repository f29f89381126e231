// Reading what the world has worked out about an actor.
#include "base/sort.h"
#include "world/query/queries.h"

/// Contacts are brought up to date by movement, so one that a change has broken since is left out.
static bool still_touch(const carom_queries *queries, carom_actor a, carom_actor b) {
    if (!carom_is_alive(queries->actors, b)) return false;
    uint32_t flags = carom_body_at(queries->actors, a.index)->flags |
                     carom_body_at(queries->actors, b.index)->flags;
    if (!(flags & CAROM_IS_CHANGED)) return true;
    return carom_blocking_gap(queries->actors, a.index, b.index) <= CAROM_CONTACT_RELEASE;
}

static const char *ground_material(const carom_queries *queries, const carom_ground_state *ground) {
    return carom_present_material(queries->actors, ground->actor.index,
                                  (carom_spot){ground->part, ground->triangle, ground->normal});
}

carom_actor_state carom_state_of(const carom_queries *queries, uint32_t slot) {
    const carom_body *body = carom_body_at(queries->actors, slot);
    const carom_shape *shape = carom_detail_at(queries->actors, slot)->shape;
    const carom_ground_state *ground = &carom_memory_of(queries->movers, slot)->ground;
    carom_actor_state state = {.id = body->id,
                               .alive = carom_is(body, CAROM_IS_ALIVE),
                               .transform = carom_transform_at(queries->actors, slot),
                               .bounds = carom_body_bounds(body)};
    const carom_travel *travel = &carom_extras_at(queries->actors, slot)->goal.travel;
    const carom_turn *turn = &carom_extras_at(queries->actors, slot)->goal.turn;
    if (turn->active) state.turn_left = carom_length(turn->spin) * turn->seconds * 180 / CAROM_PI;
    state.has_goal = travel->active;
    if (travel->active) state.goal = travel->position;
    if (shape && (carom_shape_describe(shape)->surface ||
                  carom_is(body, CAROM_IS_COASTING | CAROM_IS_SPINNING)))
        state.bounds = carom_shape_bounds(shape, &state.transform);
    if (still_touch(queries, carom_handle_at(queries->actors, slot), ground->actor)) {
        state.ground = ground->actor;
        state.ground_normal = ground->normal;
        state.ground_material = ground_material(queries, ground);
    }
    return state;
}

bool carom_actor_get_state(const carom_world *world, carom_actor actor, carom_actor_state *state) {
    const carom_queries *queries = carom_unsettled_view_of(world);
    if (!carom_body_of(queries->actors, actor)) return false;
    carom_settle(&queries->changes, actor.index);
    carom_settle(&queries->changes,
                 carom_memory_of(queries->movers, actor.index)->ground.actor.index);
    *state = carom_state_of(queries, actor.index);
    return true;
}

uint64_t carom_actor_id(const carom_world *world, carom_actor actor) {
    return carom_id_of(carom_unsettled_view_of(world)->actors, actor);
}

void *carom_actor_user(const carom_world *world, carom_actor actor) {
    const carom_actors *actors = carom_unsettled_view_of(world)->actors;
    return carom_body_of(actors, actor) ? carom_detail_at(actors, actor.index)->user : NULL;
}

bool carom_actor_alive(const carom_world *world, carom_actor actor) {
    return carom_is_alive(carom_unsettled_view_of(world)->actors, actor);
}

carom_status carom_world_actors(carom_world *world, carom_actor_list *actors, carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    if (!CAROM_RESERVE(queries->actors->allocator, &queries->found_actors, queries->actors->alive))
        return CAROM_FAIL_MEMORY(error);
    queries->found_actors.count = 0;
    for (uint32_t slot = 0; slot < queries->actors->bodies.count; slot++)
        if (carom_is(carom_body_at(queries->actors, slot), CAROM_IS_ALIVE))
            queries->found_actors.items[queries->found_actors.count++] =
                carom_handle_at(queries->actors, slot);
    *actors = carom_lend_actors(queries);
    return CAROM_OK;
}

/// Appends enough points from within a leg that straight lines between them keep to its curve.
static bool add_curve(carom_queries *queries, const carom_waypoint *start, double seconds) {
    const double tolerance = 1e-3, most_parts = 1024;
    const carom_sweep *sweep = &start->sweep;
    double bend =
        carom_length(sweep->acceleration) +
        carom_length(sweep->spin) *
            carom_length(carom_cross(sweep->spin, carom_sub(start->position, sweep->pivot)));
    int parts = (int)carom_least(ceil(seconds * sqrt(bend / (8 * tolerance))), most_parts);
    for (int i = 1; i < parts; i++)
        if (!CAROM_APPEND(queries->actors->allocator, &queries->found_points,
                          carom_waypoint_at(start, start->time + seconds * i / parts).position))
            return false;
    return true;
}

/// Where an actor was from the one whose path it followed.
typedef struct {
    carom_vec offset; ///< At the start.
    carom_vec velocity;
} seat;

static carom_waypoint seated(carom_waypoint point, const seat *on) {
    carom_vec offset = carom_add_scaled(on->offset, on->velocity, point.time);
    point.position = carom_add(point.position, offset);
    point.sweep.pivot = carom_add(point.sweep.pivot, offset);
    point.sweep.velocity = carom_add(point.sweep.velocity, on->velocity);
    return point;
}

/// An actor that fell freely has no track. Its flight is worked back from its end.
static bool add_flight(carom_queries *queries, uint32_t slot, const seat *on) {
    const carom_body *body = carom_body_at(queries->actors, slot);
    if (!carom_is(body, CAROM_IS_ACCELERATED | CAROM_IS_AWAKE | CAROM_IS_ENABLED) ||
        carom_is(body, CAROM_IS_FRESH))
        return true;
    carom_waypoint end = {body->position, .time = queries->movers->flight_time,
                          .sweep = {carom_detail_at(queries->actors, slot)->velocity,
                                    carom_traits_at(queries->actors, slot)->acceleration,
                                    .pivot = body->position}};
    carom_waypoint start = seated(carom_waypoint_at(&end, 0), on);
    return add_curve(queries, &start, queries->movers->flight_time);
}

/// NULL if it had none in the last pass.
static const carom_track *last_track_of(const carom_queries *queries, uint32_t slot) {
    const carom_tracks *tracks = &queries->movers->tracks;
    uint32_t index = carom_detail_at(queries->actors, slot)->mover;
    return index < tracks->count &&
                   tracks->items[index].id == carom_body_at(queries->actors, slot)->id
               ? &tracks->items[index]
               : NULL;
}

static bool add_corners(carom_queries *queries, uint32_t slot, const seat *on) {
    const carom_track *track = last_track_of(queries, slot);
    if (!track) return add_flight(queries, slot, on);
    const carom_waypoint *point = track->points.items, *last = point + track->points.count - 1;
    for (; point < last; point++) {
        carom_waypoint from = seated(point[0], on), to = seated(point[1], on);
        if (!add_curve(queries, &from, to.time - from.time)) return false;
        if (point + 1 < last && !carom_equal(to.position, from.position) &&
            !CAROM_APPEND(queries->actors->allocator, &queries->found_points, to.position))
            return false;
    }
    return true;
}

/// Fills `found_points`. False when out of memory.
static bool find_corners(carom_queries *queries, uint32_t slot) {
    const carom_body *body = carom_body_at(queries->actors, slot);
    queries->found_points.count = 0;
    if (!carom_is(body, CAROM_IS_CHILD | CAROM_IS_ALIVE) || last_track_of(queries, slot))
        return add_corners(queries, slot, &(seat){0});
    uint32_t carrier = carom_detail_at(queries->actors, slot)->carrier;
    seat on = {.offset =
                   carom_sub(body->position, carom_body_at(queries->actors, carrier)->position)};
    const carom_swing *swing = carom_swing_of(queries->actors, slot);
    if (swing)
        on = (seat){carom_sub(on.offset, swing->shift),
                    carom_scale(swing->shift, 1 / queries->movers->flight_time)};
    return add_corners(queries, carrier, &on);
}

carom_status carom_actor_path(carom_world *world, carom_actor actor, carom_points *corners,
                              carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    CAROM_TRY(carom_check_handle(queries->actors, actor, error));
    if (!find_corners(queries, actor.index)) return CAROM_FAIL_MEMORY(error);
    *corners = carom_points_from(queries->found_points.items, queries->found_points.count);
    return CAROM_OK;
}

carom_status carom_actor_overlapping(carom_world *world, carom_actor actor,
                                     carom_actor_list *others, carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    CAROM_TRY(carom_check_handle(queries->actors, actor, error));
    carom_edges edges = carom_edges_of(&queries->broad->cache, actor.index);
    queries->found_actors.count = 0;
    for (size_t i = 0; i < edges.count; i++) {
        const carom_contact_edge *edge = &edges.items[i];
        if (queries->broad->cache.pairs.items[edge->pair].reported &&
            !CAROM_APPEND(queries->actors->allocator, &queries->found_actors,
                          carom_handle_at(queries->actors, edge->other)))
            return CAROM_FAIL_MEMORY(error);
    }
    *others = carom_lend_actors(queries);
    return CAROM_OK;
}

/// Lists the contacts that `keeper` has with `other`, as `asker`, one of the two, sees them.
static bool list_contacts(carom_queries *queries, uint32_t keeper, uint32_t other, uint32_t asker) {
    const carom_persistent_contacts *kept = &carom_memory_of(queries->movers, keeper)->contacts;
    for (size_t i = 0; i < kept->count; i++) {
        carom_contact contact = kept->items[i].contact;
        if (kept->items[i].parted ||
            !carom_actor_equal(contact.other, carom_handle_at(queries->actors, other)) ||
            !still_touch(queries, carom_handle_at(queries->actors, keeper), contact.other))
            continue;
        if (asker != keeper) {
            contact.other = carom_handle_at(queries->actors, keeper);
            contact.normal = carom_negate(contact.normal);
            contact.part = kept->items[i].own_part;
            contact.triangle = CAROM_NO_INDEX;
        }
        contact.material =
            carom_present_material(queries->actors, contact.other.index,
                                   (carom_spot){contact.part, contact.triangle, contact.normal});
        if (!CAROM_APPEND(queries->actors->allocator, &queries->found_contacts, contact))
            return false;
    }
    return true;
}

static bool contact_precedes(const void *context, const void *first, const void *second) {
    const carom_queries *queries = context;
    const carom_contact *a = first;
    const carom_contact *b = second;
    if (a->other.index != b->other.index)
        return carom_id_of(queries->actors, a->other) < carom_id_of(queries->actors, b->other);
    if (a->normal.y != b->normal.y) return a->normal.y > b->normal.y;
    return a->normal.x != b->normal.x ? a->normal.x < b->normal.x : a->normal.z < b->normal.z;
}

/// Fills `found_contacts`. False when out of memory.
static bool find_contacts(carom_queries *queries, uint32_t slot) {
    carom_edges edges = carom_edges_of(&queries->broad->cache, slot);
    queries->found_contacts.count = 0;
    for (size_t i = 0; i < edges.count; i++) {
        uint32_t other = edges.items[i].other;
        if (edges.items[i].response != CAROM_BLOCK) continue;
        // When both were blocked, both keep the contact; it is listed once.
        size_t before = queries->found_contacts.count;
        if (!list_contacts(queries, slot, other, slot) ||
            (queries->found_contacts.count == before && !list_contacts(queries, other, slot, slot)))
            return false;
    }
    carom_sort(queries->found_contacts.items, queries->found_contacts.count, sizeof(carom_contact),
               contact_precedes, queries);
    return true;
}

carom_status carom_actor_contacts(carom_world *world, carom_actor actor,
                                  carom_contact_list *contacts, carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    CAROM_TRY(carom_check_handle(queries->actors, actor, error));
    if (!find_contacts(queries, actor.index)) return CAROM_FAIL_MEMORY(error);
    *contacts = (carom_contact_list){queries->found_contacts.items, queries->found_contacts.count};
    return CAROM_OK;
}

carom_status carom_actor_get_travel(carom_world *world, carom_actor actor,
                                    carom_actor_travel *travel, carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    const carom_body *body = carom_body_of(queries->actors, actor);
    if (!body) return carom_check_handle(queries->actors, actor, error);
    queries->found_contacts.count = queries->found_points.count = 0;
    if (carom_is(body, CAROM_IS_DYNAMIC) &&
        !(find_contacts(queries, actor.index) && find_corners(queries, actor.index)))
        return CAROM_FAIL_MEMORY(error);
    const carom_detail *detail = carom_detail_at(queries->actors, actor.index);
    const carom_ground_state *ground = &carom_memory_of(queries->movers, actor.index)->ground;
    bool stands = !carom_actor_is_null(ground->actor) && still_touch(queries, actor, ground->actor);
    // Member by member, since clearing the whole struct first takes as long as all the rest.
    travel->id = body->id;
    travel->alive = carom_is(body, CAROM_IS_ALIVE);
    travel->enabled = carom_is(body, CAROM_IS_ENABLED);
    travel->coasting = carom_is(body, CAROM_IS_ALIVE | CAROM_IS_STEADY);
    travel->transform.position = body->position;
    travel->transform.rotation = detail->rotation;
    travel->transform.scale = detail->scale;
    travel->velocity = detail->velocity;
    travel->carried_velocity = carom_memory_of(queries->movers, actor.index)->carry;
    travel->ground_material = stands ? ground_material(queries, ground) : NULL;
    travel->ground = stands ? ground->actor : (carom_actor){0};
    travel->ground_normal = stands ? ground->normal : CAROM_VEC_ZERO;
    travel->contacts =
        (carom_contact_list){queries->found_contacts.items, queries->found_contacts.count};
    travel->corners = queries->found_points.items;
    travel->corner_count = queries->found_points.count;
    return CAROM_OK;
}
