#include "world/solve.h"
#include "world/holds.h"
#include "world/planes.h"
#include "world/scratch.h"

typedef struct {
    carom_scratch *scratch;
    const carom_terms *terms;
    const carom_vec *ground; ///< NULL unless the velocity is a walker's level one.
    carom_vec carry;
    bool yields; ///< The level velocity must make up for what `carry` takes into a blocker.
} problem;

typedef struct {
    carom_touch *touch;
    carom_vec normal;  ///< The touch's own.
    carom_plane plane; ///< What it asks, in the problem's terms.
    double excess;
} demand;

/// Restates a plane for a level velocity that follows the ground.
static bool level_plane(const problem *p, carom_plane *plane) {
    carom_vec n = plane->normal;
    carom_vec level = carom_level(carom_add_scaled(n, *p->ground, -n.y / p->ground->y));
    double length = carom_length(level);
    if (length < 1e-9) return false;
    double least = plane->least - carom_dot(n, p->carry);
    if (!p->yields) least = carom_least(0, least);
    *plane = (carom_plane){carom_scale(level, 1 / length), least / length};
    return true;
}

static demand demand_of(const problem *p, carom_touch *touch, carom_vec v) {
    demand d = {.touch = touch};
    if (!carom_touch_holds(touch) || (p->ground && touch->underfoot)) return d;
    carom_vec velocity = p->ground ? carom_add(carom_along_slope(v, *p->ground), p->carry) : v;
    d.excess = carom_touch_excess(touch, carom_obstacle_at(p->scratch, touch), p->terms, velocity,
                                  &d.normal, &d.plane.least);
    d.plane.normal = d.normal;
    if (d.excess == 0 || !p->ground) return d;
    if (!level_plane(p, &d.plane) ||
        carom_dot(v, d.plane.normal) >= d.plane.least - carom_speed_rounding(v))
        d.excess = 0;
    return d;
}

static void mark(const demand *d) {
    d->touch->blocking = true;
    d->touch->plane = d->normal;
}

/// A mover keeps to a surface from the moment that it lands, before that is a contact.
static void keep_to(carom_scratch *scratch, carom_vec surface) {
    for (size_t i = 0; i < scratch->touches.count; i++) {
        carom_touch *touch = &scratch->touches.items[i];
        if (!carom_obstacle_at(scratch, touch)->mover) carom_touch_keep_to(touch, surface);
    }
}

/// Of several actors that are met flush, one plane serves for all. The dynamic ones are marked all
/// the same, because each is a thing that was hit, where flush statics are one surface.
static void mark_flush_movers(const problem *p, const demand *taken, carom_vec wanted) {
    carom_scratch *scratch = p->scratch;
    for (size_t i = 0; scratch->obstacles.count > 1 && i < scratch->touches.count; i++) {
        carom_touch *touch = &scratch->touches.items[i];
        if (touch->obstacle == taken->touch->obstacle ||
            !carom_is(carom_obstacle_at(scratch, touch)->body, CAROM_IS_DYNAMIC))
            continue;
        demand d = demand_of(p, touch, wanted);
        if (d.excess > 0 && carom_dot(d.normal, taken->normal) > CAROM_PARALLEL) mark(&d);
    }
}

/// A rim comes last, since it may be hidden under a face that will leave it nothing to ask. Ties go
/// by direction, so that they do not depend on which blocker was spawned first.
static bool is_worse(const demand *a, const demand *b) {
    if (a->excess > 0 && b->touch && carom_touch_is_rim(a->touch) != carom_touch_is_rim(b->touch))
        return carom_touch_is_rim(b->touch);
    if (a->excess != b->excess || a->excess == 0) return a->excess > b->excess;
    if (a->normal.y != b->normal.y) return a->normal.y > b->normal.y;
    return a->normal.x != b->normal.x ? a->normal.x > b->normal.x : a->normal.z > b->normal.z;
}

/// One way to suit the touches: the demands taken up, and the velocity that they leave.
typedef struct {
    carom_planes set;
    demand taken[CAROM_MOST_PLANES + 1];
    size_t count;
    bool solved;
} attempt;

static void start(attempt *a, carom_vec wanted) {
    // Half the rounding that a touch allows, so that no plane in the set is ever asked for twice.
    carom_planes_start(&a->set, wanted, carom_speed_rounding(CAROM_VEC_ZERO) / 2);
    a->count = 0;
    a->solved = true;
}

static void take(attempt *a, const demand *d) {
    a->taken[a->count++] = *d;
    a->solved = carom_planes_add(&a->set, d->plane);
}

static void take_the_rest(const problem *p, attempt *a) {
    carom_scratch *scratch = p->scratch;
    while (a->solved) {
        demand worst = {0};
        for (size_t i = 0; i < scratch->touches.count; i++) {
            demand d = demand_of(p, &scratch->touches.items[i], a->set.nearest);
            if (is_worse(&d, &worst)) worst = d;
        }
        if (!worst.touch) return;
        take(a, &worst);
    }
}

/// How much of the wanted velocity the attempt gives up.
static double loss_of(const attempt *a) {
    return carom_distance(a->solved ? a->set.nearest : CAROM_VEC_ZERO, a->set.wanted);
}

/// Whether `velocity` takes the mover off the `face` of `touch` only to put it, within a seam, on a
/// flush piece that does not hold it yet.
static bool lands_beside(const carom_scratch *scratch, const carom_touch *touch, carom_vec face,
                         carom_vec velocity) {
    if (carom_dot(velocity, face) >= 0 || carom_touch_clearance(touch, face) <= 0) return false;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *next = &scratch->touches.items[i];
        if (!carom_touch_holds(next) && !next->passable && next->gap.distance < CAROM_SEAM &&
            !carom_obstacle_at(scratch, next)->mover && carom_dot(velocity, next->gap.normal) < 0 &&
            fabs(carom_touch_clearance(next, face)) < CAROM_SEAM)
            return true;
    }
    return false;
}

/// Starts again from the face of a piece that `taken` would have passed by a face of the mover's.
/// Replaces `best` if that loses no more, or if `best` only puts the loss off.
static bool try_side(const problem *p, const demand *taken, attempt *best) {
    carom_touch *touch = taken->touch;
    if (touch->sides == 0 || touch->sides == touch->face_count || touch->held) return false;
    carom_touch flat = *touch;
    flat.face_count = touch->sides;
    flat.faces[0] = flat.gap.normal = carom_touch_plane_toward(&flat, taken->normal);
    if (carom_equal(flat.faces[0], taken->normal)) return false;
    bool lands = lands_beside(p->scratch, touch, flat.faces[0], best->set.nearest);
    if (!lands && best->count == 1) return false;
    flat.face_count = 1;
    flat.held = 1; // So that it is not grazed past instead.
    demand first = demand_of(p, &flat, best->set.wanted);
    if (first.excess == 0) return false;
    first.touch = touch;

    attempt other;
    start(&other, best->set.wanted);
    take(&other, &first);
    take_the_rest(p, &other);
    bool dearer = loss_of(&other) > loss_of(best) + carom_speed_rounding(other.set.wanted);
    if (!other.solved || (dearer && !lands)) return false;
    *best = other;
    return true;
}

/// A mover may head equally into two planes of a touch, and take the wrong one. If a later demand
/// is for the other, this starts again from that, and replaces `best` if it loses less.
static void undo_tie(const problem *p, attempt *best) {
    const demand *first = &best->taken[0];
    double rounding = carom_speed_rounding(best->set.wanted);
    for (size_t i = 1; i < best->count; i++) {
        const demand *later = &best->taken[i];
        carom_vec shared = carom_touch_plane_toward(first->touch, later->normal);
        if (carom_dot(shared, later->normal) < CAROM_PARALLEL ||
            fabs(carom_dot(carom_sub(shared, first->normal), best->set.wanted)) > rounding)
            continue;
        attempt other;
        start(&other, best->set.wanted);
        demand again = demand_of(p, later->touch, best->set.wanted);
        if (again.excess == 0) continue;
        take(&other, &again);
        take_the_rest(p, &other);
        if (!other.solved || loss_of(&other) >= loss_of(best) - rounding) continue;
        *best = other;
        return;
    }
}

static bool solve(const problem *p, carom_vec *velocity) {
    attempt a;
    start(&a, *velocity);
    take_the_rest(p, &a);
    if (a.count == 0) return true;
    undo_tie(p, &a);
    // A tip that lands on a join could slip past either tile alone, by one of its own faces. What
    // stops it is not the wedge of those faces, but the tiles' top.
    for (size_t i = 0; i < a.count; i++)
        if (try_side(p, &a.taken[i], &a)) break;

    bool still = !a.solved || carom_length(a.set.nearest) < CAROM_STILL / 2;
    *velocity = still ? CAROM_VEC_ZERO : a.set.nearest;
    for (size_t i = 0; i < a.count; i++) {
        const demand *taken = &a.taken[i];
        double slack = carom_dot(a.set.nearest, taken->plane.normal) - taken->plane.least;
        if (a.solved && slack > carom_speed_rounding(a.set.wanted)) continue;
        mark(taken);
        if (!taken->touch->held) keep_to(p->scratch, taken->normal);
        mark_flush_movers(p, taken, a.set.wanted);
    }
    return a.solved;
}

bool carom_solve(carom_scratch *scratch, const carom_terms *terms, carom_vec *velocity) {
    return solve(&(problem){.scratch = scratch, .terms = terms}, velocity);
}

void carom_solve_level(carom_scratch *scratch, carom_moment moment, carom_vec ground,
                       carom_vec carry, carom_vec *velocity) {
    solve(&(problem){scratch, &(carom_terms){.moment = moment}, &ground, carry, false}, velocity);
    velocity->y = 0;
}

static bool turn_aside(carom_scratch *scratch, const carom_terms *terms, carom_vec *velocity) {
    carom_vec vertical = {0, velocity->y, 0};
    *velocity = carom_level(*velocity);
    bool solved = solve(&(problem){scratch, terms, &CAROM_UP, vertical, true}, velocity);
    velocity->y = vertical.y;
    return solved;
}

void carom_solve_aside(carom_scratch *scratch, carom_moment moment, carom_vec *velocity) {
    turn_aside(scratch, &(carom_terms){.moment = moment}, velocity);
}

void carom_solve_pushed(carom_scratch *scratch, carom_vec *velocity) {
    const carom_terms terms = {.moment = CAROM_AT_TRAVEL, .forced = true};
    bool scooped = false;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        scooped |= carom_obstacle_at(scratch, touch)->pusher && !touch->underfoot &&
                   touch->gap.normal.y > 0;
    }
    carom_vec turned = *velocity;
    if (scooped && turn_aside(scratch, &terms, &turned)) *velocity = turned;
}

/// What the touches leave of a velocity. It marks none of them.
static carom_vec try_solve(carom_scratch *scratch, const carom_mover *mover, bool level,
                           carom_vec velocity) {
    if (level)
        carom_solve_level(scratch, CAROM_AT_NOW, CAROM_UP, mover->footing.carry, &velocity);
    else
        carom_solve(scratch, &(carom_terms){.moment = CAROM_AT_NOW}, &velocity);
    for (size_t i = 0; i < scratch->touches.count; i++) scratch->touches.items[i].blocking = false;
    return velocity;
}

carom_vec carom_wish(carom_scratch *scratch, carom_mover *mover, bool level) {
    carom_vec velocity = carom_mover_velocity(scratch, mover);
    carom_vec denied = mover->denied;
    if (carom_is_zero(denied)) return velocity;
    // What a contact took is gone for good once the mover has left that contact, unless the next
    // would drive it back from there: the two are then the sides of one notch, left by a tangent.
    double rounding = carom_speed_rounding(denied);
    if (carom_length(try_solve(scratch, mover, level, denied)) > rounding &&
        carom_dot(try_solve(scratch, mover, level, velocity), carom_normalized(denied)) > -rounding)
        mover->denied = CAROM_VEC_ZERO;
    return carom_add(velocity, mover->denied);
}

void carom_wish_granted(const carom_scratch *scratch, carom_mover *mover, carom_vec wish,
                        carom_vec left) {
    if (scratch->now == 0 || !carom_is_zero(mover->denied) || carom_holds_pressed(scratch, mover))
        mover->denied = carom_sub(wish, left);
}

bool carom_is_held_back(carom_scratch *scratch, const carom_mover *mover) {
    const carom_plan *plan = &mover->plan;
    carom_terms terms = carom_terms_of(plan);
    problem p = {.scratch = scratch, .terms = &terms};
    for (size_t i = 0; i < scratch->touches.count; i++)
        if (demand_of(&p, &scratch->touches.items[i], plan->motion.travel).excess > 0) return true;
    return false;
}
