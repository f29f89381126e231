// The paths of children, which follow from their parents' and are never blocked. A child that only
// rides, or whose parent does not turn, has a parabola and a steady turn as any actor does. Any
// other path is cut into parts that are near enough to that. A child that only rides a parent that
// does not turn needs no path of its own, and nor does one that also swings to a pose in one tick.
#include "world/actors/family.h"
#include "world/islands/planning.h"

/// Metres by which a child's path may stray from its true one, at any point of it or its
/// descendants.
static const double PATH_TOLERANCE = CAROM_SLOP / 20;
/// Radians. Past this the box of a swing would be too loose.
static const double WIDEST_SWING = 0.5;
enum { MOST_PARTS = 16384 }; ///< Of one leg.

/// A child's path in the making, in world space.
typedef struct {
    carom_island_solver *solver;
    const carom_mover *mover;
    carom_vec parent_scale;
    double radius; ///< How far its family reaches from it, or 0 until that is needed.
} composer;

static carom_transform transform_of(const carom_waypoint *point, carom_vec scale) {
    return (carom_transform){point->position, point->rotation, scale};
}

/// Where the child is, given where its parent is and where it is in its parent's frame.
static carom_waypoint compose(const composer *c, const carom_waypoint *parent,
                              const carom_waypoint *local) {
    carom_transform frame = transform_of(parent, c->parent_scale),
                    within = transform_of(local, c->mover->extras->local.scale);
    carom_transform placed = carom_transform_under(&frame, &within);
    return (carom_waypoint){
        placed.position, placed.rotation, parent->time, {.pivot = placed.position}};
}

static carom_waypoint compose_at(const composer *c, const carom_leg *leg, double time) {
    carom_waypoint parent = carom_waypoint_at(&leg->a, time),
                   local = carom_waypoint_at(&leg->b, time);
    return compose(c, &parent, &local);
}

static void append(const composer *c, carom_waypoint point) {
    (void)CAROM_KEEP(c->solver->island.worker, &c->solver->waypoints, point);
}

static double family_radius(const carom_actors *actors, uint32_t top) {
    double radius = CAROM_SLOP;
    for (uint32_t slot = top; slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(actors, top, slot)) {
        const carom_body *body = carom_body_at(actors, slot);
        const carom_shape *shape = carom_detail_at(actors, slot)->shape;
        const carom_sphere *sphere =
            shape ? &carom_shape_describe(shape)->sphere : &(carom_sphere){0};
        double own = (carom_length(sphere->center) + sphere->radius) *
                     carom_largest(carom_detail_at(actors, slot)->scale);
        radius = carom_most(
            radius, own + carom_distance(body->position, carom_body_at(actors, top)->position));
    }
    return radius;
}

/// Into how many parts a leg must be cut, for a parabola and a steady turn to fit each.
static int parts_needed(composer *c, const carom_leg *leg, const carom_sweep *local) {
    double seconds = leg->to - leg->from, rate = carom_length(leg->a.sweep.spin);
    double acceleration = carom_length(local->acceleration),
           speed = carom_length(local->velocity) + acceleration * seconds;
    double arm = carom_distance(local->pivot, leg->a.sweep.pivot) + speed * seconds;
    // A parabola through three points is off by at most jerk * h^3 / 124.
    double jerk = rate * (rate * (rate * arm + 3 * speed) + 3 * acceleration);
    double parts = carom_exp(carom_log(jerk / (124 * PATH_TOLERANCE)) / 3);
    // Turning about a moving axis strays from a steady turn by at most its change * h^2 / 8.
    double wobble = carom_length(carom_cross(leg->a.sweep.spin, local->spin));
    if (wobble > 0 && c->radius == 0)
        c->radius = family_radius(c->solver->island.actors, c->mover->slot);
    parts = carom_most(parts, sqrt(wobble * c->radius / (8 * PATH_TOLERANCE)));
    return (int)carom_clamp(ceil(carom_most(parts, rate + carom_length(local->spin)) * seconds), 1,
                            MOST_PARTS);
}

/// Appends the waypoints from the start of a leg up to, but without, its end.
static void compose_leg(composer *c, const carom_leg *leg) {
    carom_waypoint start = compose(c, &leg->a, &leg->b);
    const carom_sweep *parent = &leg->a.sweep;
    carom_transform frame = {CAROM_VEC_ZERO, leg->a.rotation, c->parent_scale};
    carom_sweep local = {carom_transform_point(&frame, leg->b.sweep.velocity),
                         carom_transform_point(&frame, leg->b.sweep.acceleration),
                         carom_spin_under(&frame, leg->b.sweep.spin), start.position};
    bool rides = carom_is_zero(local.velocity) && carom_is_zero(local.acceleration) &&
                 carom_is_zero(local.spin);
    if (rides || carom_is_zero(parent->spin) || leg->from == leg->to) {
        start.sweep = rides ? *parent
                            : (carom_sweep){carom_add(parent->velocity, local.velocity),
                                            carom_add(parent->acceleration, local.acceleration),
                                            local.spin, start.position};
        append(c, start);
        return;
    }
    for (int parts = parts_needed(c, leg, &local), i = 1; i <= parts; i++) {
        double time = leg->from + (leg->to - leg->from) * i / parts, seconds = time - start.time;
        carom_waypoint middle = compose_at(c, leg, start.time + seconds / 2),
                       end = compose_at(c, leg, time);
        carom_vec half = carom_sub(middle.position, start.position),
                  whole = carom_sub(end.position, start.position);
        if (seconds <= 0) continue;
        start.sweep.velocity =
            carom_scale(carom_add_scaled(carom_negate(whole), half, 4), 1 / seconds);
        start.sweep.acceleration =
            carom_scale(carom_add_scaled(whole, half, -2), 4 / (seconds * seconds));
        start.sweep.spin = carom_spin_between(start.rotation, end.rotation, seconds);
        append(c, start);
        start = end;
    }
}

static carom_bounds bounds_of_path(const carom_actors *actors, uint32_t slot,
                                   const carom_waypoints *points) {
    const carom_body *body = carom_body_at(actors, slot);
    carom_bounds covered = carom_body_bounds(body);
    bool turned = false;
    for (size_t i = 0; i + 1 < points->count; i++) {
        const carom_waypoint *point = &points->items[i];
        carom_bounds box = body->box;
        double seconds = point[1].time - point->time;
        turned |= carom_detail_at(actors, slot)->shape && !carom_is_zero(point->sweep.spin);
        if (turned) {
            carom_placed placed = carom_posed(actors, slot, point->position, point->rotation);
            box = carom_turning_reach(&placed, i == 0 ? box : carom_placed_reach(&placed),
                                      &point->sweep, seconds);
        } else {
            box = carom_bounds_sum(box, carom_sweep_travel_bounds(&point->sweep, seconds));
        }
        if (seconds == 0)
            box = carom_bounds_swept(box, carom_sub(point[1].position, point->position));
        covered = carom_bounds_union(
            covered, carom_bounds_grown(carom_bounds_moved(box, point->position), CAROM_SLOP));
    }
    return covered;
}

/// Turns the mover's path from its parent's frame into the world's.
static void compose_path(carom_island_solver *solver, carom_mover *mover) {
    const carom_island *island = &solver->island;
    const carom_paths paths = {island->actors, &island->movers->tracks, island->pass};
    composer c = {solver, mover,
                  carom_detail_at(island->actors, mover->extras->parent.index)->scale, 0};
    carom_path parent, local;
    carom_path_of(&paths, mover->extras->parent.index, &parent);
    carom_path_of(&paths, mover->slot, &local);
    carom_legs legs = carom_legs_of(&parent, &local);
    solver->waypoints.count = 0;
    for (carom_leg leg; carom_legs_next(&legs, &leg);)
        if (leg.from < leg.to || !carom_is_zero(leg.delta_a) || !carom_is_zero(leg.delta_b))
            compose_leg(&c, &leg);
    append(&c, compose(&c, &legs.a.at, &legs.b.at));
    if (island->worker->out_of_memory) return;
    carom_waypoints spare = mover->track->points;
    mover->track->points = solver->waypoints;
    solver->waypoints = spare;
    mover->track->covered = bounds_of_path(island->actors, mover->slot, &mover->track->points);
    carom_track_cover_end(mover->track, island->actors, mover->slot);
}

static bool plan_child(const carom_planner *p, uint32_t slot) {
    carom_enlist(p->actors, &p->actors->moving, CAROM_IS_MOVING, slot);
    uint32_t index = (uint32_t)p->movers->count;
    if (!carom_add_member(p, slot, (carom_bounds){0})) return false;
    carom_mover *mover = &p->movers->items[index];
    carom_island_solver *solver = carom_solver_for(p, 0);
    carom_start_member(solver, index);
    carom_move_island(solver, &index, 1);
    carom_finish_island(solver, &index, 1);
    if (!solver->island.worker->out_of_memory) compose_path(solver, mover);
    if (!carom_threads_succeeded(p->threads)) return false;
    const carom_track *track = mover->track;
    solver->members[index].done = true;
    for (size_t i = 0; solver->members[index].pusher && i < track->points.count; i++)
        mover->turns |= !carom_is_zero(track->points.items[i].sweep.spin);
    carom_vec travel = carom_sub(track->points.items[track->points.count - 1].position,
                                 track->points.items[0].position);
    if (carom_proxy_misses(p->broad, slot, track->covered))
        carom_proxy_move(p->broad, p->actors, p->pass->clock, slot, track->covered, travel);
    return true;
}

/// What the riders of one parent share.
typedef struct {
    uint32_t parent, carrier;
    bool turns, arrives; ///< It has a new rotation at some time, or a new position at the end.
    bool travels;        ///< It has a new position at some time.
    carom_vec end;
    carom_parent_frame frame;
    carom_bounds travel;
} ride;

static ride ride_on(const carom_planner *p, uint32_t parent) {
    const carom_paths paths = {p->actors, &p->movers->tracks, p->pass};
    const carom_body *body = carom_body_at(p->actors, parent);
    carom_transform transform = carom_transform_at(p->actors, parent);
    ride r = {parent, parent, .frame = carom_parent_frame_of(&transform),
              .travel = carom_path_travel(&paths, parent)};
    if (carom_rides(body)) {
        r.carrier = carom_detail_at(p->actors, parent)->carrier;
        r.travels = true;
        r.end = body->destination;
    } else {
        carom_path path;
        carom_path_of(&paths, parent, &path);
        for (const carom_waypoint *point = path.points; point < path.points + path.count; point++) {
            r.turns |= !carom_is_zero(point->sweep.spin) ||
                       !carom_quat_identical(point->rotation, path.points->rotation);
            r.travels |= !carom_is_zero(point->sweep.velocity) ||
                         !carom_equal(point->position, body->position);
        }
        r.end = path.points[path.count - 1].position;
    }
    r.arrives = !carom_equal(r.end, body->position);
    return r;
}

static bool has_own_motion(const carom_planner *p, uint32_t slot) {
    uint32_t flags = carom_body_at(p->actors, slot)->flags;
    if ((flags & (CAROM_IS_PUSHER | CAROM_IS_ACCELERATED | CAROM_IS_SPINNING)) ||
        slot == p->pass->slot)
        return true;
    bool asleep = (flags & (CAROM_IS_AWAKE | CAROM_IS_ENABLED)) == CAROM_IS_ENABLED;
    return !asleep && (!carom_is_zero(carom_detail_at(p->actors, slot)->velocity) ||
                       carom_extras_at(p->actors, slot)->goal.travel.active);
}

/// Whether all of its own motion is to a pose that it reaches just as the tick ends.
static bool only_swings(const carom_planner *p, uint32_t slot) {
    const uint32_t barred = CAROM_IS_PUSHER | CAROM_IS_ACCELERATED | CAROM_IS_PARENT |
                            CAROM_IS_IN_CONTACT | CAROM_IS_BORNE;
    const carom_body *body = carom_body_at(p->actors, slot);
    if (!carom_pass_is_tick(p->pass) ||
        (body->flags & (barred | CAROM_IS_ENABLED)) != CAROM_IS_ENABLED)
        return false;
    const carom_extras *extras = carom_extras_at(p->actors, slot);
    const carom_travel *travel = &extras->goal.travel;
    const carom_turn *turn = &extras->goal.turn;
    double seconds = p->pass->duration;
    if (turn->active ? turn->seconds != seconds || carom_length(turn->spin) * seconds > WIDEST_SWING
                     : carom_is(body, CAROM_IS_SPINNING))
        return false;
    if (!travel->active) return carom_is_zero(carom_detail_at(p->actors, slot)->velocity);
    return travel->seconds == seconds && extras->traits.lock == CAROM_LOCK_NONE &&
           carom_distance(travel->position, extras->local.position) <=
               travel->speed * seconds + CAROM_NOISE;
}

static void move_riders_proxy(const carom_planner *p, uint32_t slot, const ride *r,
                              carom_bounds covered, const carom_swing *swing) {
    const carom_teleport *last = &carom_extras_at(p->actors, slot)->teleport;
    if (swing)
        covered = carom_room_for_swings(covered, swing->shift);
    else if (last->tick == p->pass->clock.tick + 1)
        covered = carom_room_for_swings(covered, carom_sub(last->to, last->from));
    carom_proxy_move(p->broad, p->actors, p->pass->clock, slot, covered,
                     carom_sub(r->end, r->frame.transform.position));
}

/// `seat` is where it ends in its parent's frame. `swing` may be NULL.
static inline __attribute__((always_inline)) void plan_rider(const carom_planner *p, uint32_t slot,
                                                             const ride *r, carom_vec seat,
                                                             const carom_swing *swing) {
    carom_body *body = carom_edit_body(p->actors, slot);
    carom_enlist(p->actors, &p->actors->moving, CAROM_IS_MOVING, slot);
    carom_edit_detail(p->actors, slot)->carrier = r->carrier;
    carom_bounds covered = carom_bounds_sum(
        carom_bounds_moved(carom_swing_reach(body, swing), body->position), r->travel);
    body->destination = r->arrives || (swing && !carom_is_zero(swing->shift))
                            ? carom_add(carom_mat_apply(&r->frame.basis, seat), r->end)
                            : body->position;
    if (carom_proxy_misses(p->broad, slot, covered)) move_riders_proxy(p, slot, r, covered, swing);
}

/// Has `stray` hold the box that the actor will have at the end, which is loose round some shapes.
static void cover_end(const carom_actors *actors, carom_swing *swing) {
    const carom_shape *shape = carom_detail_at(actors, swing->slot)->shape;
    if (!shape || carom_is_round_piece(&shape->info)) return;
    carom_placed placed = carom_posed(actors, swing->slot, CAROM_VEC_ZERO, swing->rotation);
    carom_bounds start = carom_body_at(actors, swing->slot)->box, end = carom_placed_reach(&placed);
    carom_vec growth = carom_vec_most(carom_sub(end.max, start.max), carom_sub(start.min, end.min));
    swing->stray = carom_most(swing->stray, carom_largest(carom_vec_most(growth, CAROM_VEC_ZERO)));
}

static bool plan_swing(const carom_planner *p, uint32_t slot, const ride *r) {
    carom_actors *actors = p->actors;
    if (!CAROM_RESERVE(actors->allocator, &actors->swings, actors->swings.count + 1)) return false;
    carom_edit_detail(actors, slot)->mover = (uint32_t)actors->swings.count;
    carom_swing *swing = &actors->swings.items[actors->swings.count++];
    const carom_extras *extras = carom_extras_at(actors, slot);
    const carom_goal *goal = &extras->goal;
    carom_vec seat = goal->travel.active ? goal->travel.position : extras->local.position;
    *swing =
        (carom_swing){carom_body_at(actors, slot)->id,
                      carom_mat_apply(&r->frame.basis, carom_sub(seat, extras->local.position)),
                      CAROM_VEC_ZERO,
                      carom_detail_at(actors, slot)->rotation,
                      0,
                      slot};
    if (goal->turn.active) {
        swing->spin = carom_spin_in(&r->frame, goal->turn.spin);
        swing->rotation = carom_rotation_in(&r->frame, goal->turn.rotation);
        swing->stray =
            carom_turning_stray(actors, slot, carom_length(goal->turn.spin) * p->pass->duration);
        cover_end(actors, swing);
    }
    plan_rider(p, slot, r, seat, swing);
    return true;
}

static bool plan_family(const carom_planner *p, uint32_t root) {
    const carom_actors *actors = p->actors;
    ride r = {.parent = CAROM_NO_SLOT};
    // The next family is likely to be like this one, and to follow it in memory.
    int span = (int)(carom_extras_at(actors, root)->first_child + 1 - root);
    for (uint32_t slot = carom_next_descendant(actors, root, root); slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(actors, root, slot)) {
        if (carom_is(carom_body_at(actors, slot), CAROM_IS_AWAKE))
            CAROM_FETCH_SIBLING(actors, slot, span, goal, local.scale);
        else
            CAROM_FETCH_SIBLING(actors, slot, span, parent, local.rotation);
        uint32_t parent = carom_parent_of(actors, slot);
        if (!((carom_body_at(actors, slot)->flags | carom_body_at(actors, parent)->flags) &
              CAROM_IS_MOVING))
            continue;
        if (r.parent != parent) r = ride_on(p, parent);
        if (!r.turns && !r.travels && !carom_is(carom_body_at(actors, slot), CAROM_IS_MOVING))
            continue;
        if (!r.turns && !has_own_motion(p, slot))
            plan_rider(p, slot, &r, carom_extras_at(actors, slot)->local.position, NULL);
        else if (!(!r.turns && only_swings(p, slot) ? plan_swing(p, slot, &r)
                                                    : plan_child(p, slot)))
            return false;
    }
    return true;
}

/// Plans the actor's whole family, if that is its turn and is not done.
static bool plan_kin(const carom_planner *p, uint32_t slot, bool blockable) {
    uint32_t root = carom_root_of(p->actors, slot);
    carom_body *body = carom_edit_body(p->actors, root);
    if (carom_is(body, CAROM_IS_MARKED) || carom_can_be_blocked(body) != blockable) return true;
    if (!CAROM_APPEND(p->islands->allocator, &p->islands->marked, root)) return false;
    body->flags |= CAROM_IS_MARKED;
    return plan_family(p, root);
}

bool carom_plan_children(const carom_planner *planner, bool blockable) {
    const carom_slots *moving = &planner->actors->moving;
    bool whole = true;
    for (size_t i = 0, count = moving->count; whole && i < count; i++)
        if (carom_body_at(planner->actors, moving->items[i])->flags &
            (CAROM_IS_CHILD | CAROM_IS_PARENT))
            whole = plan_kin(planner, moving->items[i], blockable);
    carom_unmark_all(planner);
    return whole;
}
