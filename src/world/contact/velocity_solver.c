#include "world/contact/velocity_solver.h"
#include "world/contact/internal_edges.h"

/// How much of its `oncoming` speed along `normal` the obstacle cannot give up.
static double insistence(const carom_obstacle *obstacle, const carom_terms *terms, carom_vec normal,
                         double oncoming) {
    if (!obstacle->mover || obstacle->outranks) return oncoming;
    double shove = carom_dot(carom_motion_at(&obstacle->shove, terms->moment), normal);
    return shove > 0 ? carom_least(oncoming, shove - carom_dot(terms->frame, normal)) : 0;
}

/// The one nearer to zero, or zero if they are on different sides of it.
static double common_part(double a, double b) {
    return carom_clamp(a, carom_least(0, b), carom_most(0, b));
}

/// The speed along `normal` that both the mover and another are being carried at.
static double common_carry(const carom_obstacle *obstacle, const carom_terms *terms,
                           carom_vec normal) {
    if (!obstacle->mover || obstacle->frozen || carom_is_zero(terms->carry)) return 0;
    double own = common_part(carom_dot(terms->carry, normal), carom_dot(terms->borne, normal));
    // Its plan may be yet to show that, and each would wait for the other.
    if (obstacle->in_step) return own;
    return common_part(
        own, common_part(carom_dot(carom_motion_at(&obstacle->carry, terms->moment), normal),
                         carom_dot(carom_motion_at(&obstacle->borne, terms->moment), normal)));
}

double carom_violation(const carom_candidate *candidate, const carom_obstacle *obstacle,
                       const carom_terms *terms, carom_vec velocity, carom_plane *plane) {
    carom_vec theirs =
        terms->frozen
            ? CAROM_VEC_ZERO
            : carom_sub(carom_surface_velocity(candidate, obstacle, terms->moment), terms->frame);
    double rounding = carom_speed_rounding(velocity);
    if (carom_closing_speed(candidate, carom_sub(velocity, theirs), &plane->normal) <= rounding)
        return 0;

    // A blocker that draws away is a wall at its speed, and one that comes on is a still wall.
    double oncoming = carom_dot(theirs, plane->normal);
    double insisted = terms->forced ? insistence(obstacle, terms, plane->normal, oncoming) : 0;
    plane->least = carom_least(common_carry(obstacle, terms, plane->normal), oncoming);
    // A shove toward the other counts for nothing while both are being carried the opposite way.
    double shoved = plane->least > 0 ? 0 : carom_dot(terms->shove, plane->normal);
    if (obstacle->mover && !obstacle->jammed)
        plane->least = terms->overbearing
                           ? -INFINITY
                           : carom_least(plane->least, shoved < 0 ? shoved : INFINITY);
    if (obstacle->yields && !terms->frozen) plane->least = -INFINITY;
    if (insisted > 0)
        plane->least = carom_most(insisted, plane->least);
    else if (terms->only_pushes)
        return 0;
    double violation = plane->least - carom_dot(velocity, plane->normal);
    return violation > rounding ? violation : 0;
}

bool carom_is_blocked(const carom_contact_set *set, const carom_terms *terms, carom_vec velocity) {
    carom_plane plane;
    for (size_t i = 0; i < set->count; i++)
        if (carom_constrains(&set->items[i], terms->moment) &&
            carom_violation(&set->items[i], carom_obstacle_at(set, &set->items[i]), terms, velocity,
                            &plane) > 0)
            return true;
    return false;
}

void carom_mark_leaving(carom_contact_set *set, carom_vec frame, carom_vec velocity) {
    for (size_t i = 0; i < set->count; i++) {
        carom_candidate *candidate = &set->items[i];
        carom_vec theirs =
            carom_surface_velocity(candidate, carom_obstacle_at(set, candidate), CAROM_AT_NOW);
        carom_vec relative = carom_sub(velocity, carom_sub(theirs, frame)), normal;
        candidate->leaving =
            carom_is_touching(candidate) && candidate->gap.distance > -CAROM_DRIFT &&
            (candidate->bounced || !candidate->blocking) &&
            carom_closing_speed(candidate, relative, &normal) < -carom_speed_rounding(relative);
    }
}

bool carom_blocks_spin(const carom_candidate *candidate, carom_vec relative, carom_vec spin,
                       carom_vec center) {
    if (carom_is_zero(spin)) return false;
    carom_vec swing = carom_cross(spin, carom_sub(candidate->gap.point_a, center)), normal;
    // A normal is only so exact, and a mover that turns flat on a floor must not be stopped by
    // that.
    double rounding = CAROM_STILL + 1e-7 * carom_length(swing);
    return carom_closing_speed(candidate, carom_add(relative, swing), &normal) > rounding &&
           -carom_dot(swing, normal) > rounding;
}

typedef struct {
    carom_contact_set *set;
    const carom_terms *terms;
    const carom_vec *ground; ///< NULL unless the velocity is a walker's level one.
    double rise;             ///< A vertical velocity that it keeps, and must make up for.
    int relaxation; ///< Unless it is 0, a candidate that blocks is asked again, so relaxed.
} problem;

typedef struct {
    carom_candidate *candidate;
    carom_vec normal;  ///< The candidate's own.
    carom_plane plane; ///< What it asks, in the problem's terms.
    double violation;
    bool hopeless; ///< It asks for motion along the locked axis.
} constraint;

/// Restates a plane for a velocity that has fewer than three directions to choose from: it is
/// locked, or level and follows the ground. False if none of those meets the plane.
static bool restate(const problem *p, carom_plane *plane) {
    carom_vec n = plane->normal, up = p->set->up;
    double least = plane->least;
    if (p->ground) {
        double height = carom_dot(n, up);
        n = carom_level(carom_add_scaled(n, *p->ground, -height / carom_dot(*p->ground, up)), up);
        least -= height * p->rise;
    }
    if (p->set->lock) n = carom_without(n, carom_locked_axis(p->set->lock));
    double length = carom_length(n);
    if (length < 1e-9) return false;
    *plane = (carom_plane){carom_scale(n, 1 / length), least / length};
    return true;
}

static constraint constraint_of(const problem *p, carom_candidate *candidate, carom_vec v) {
    constraint c = {.candidate = candidate};
    if (!carom_constrains(candidate, p->terms->moment) || (p->ground && candidate->underfoot) ||
        (p->terms->only_dull && !candidate->dull))
        return c;
    carom_vec up = p->set->up;
    carom_vec velocity =
        p->ground ? carom_add_scaled(v, up, carom_slope_rise(v, *p->ground, up) + p->rise) : v;
    c.violation = carom_violation(candidate, carom_obstacle_at(p->set, candidate), p->terms,
                                  velocity, &c.plane);
    if (p->relaxation > 0 && c.violation > 0) {
        carom_candidate plain = carom_relaxed(candidate, p->relaxation);
        c.violation = carom_violation(&plain, carom_obstacle_at(p->set, candidate), p->terms,
                                      velocity, &c.plane);
    }
    c.normal = c.plane.normal;
    if (c.violation == 0 || (!p->ground && !p->set->lock)) return c;
    if (!restate(p, &c.plane)) {
        c.hopeless = !p->ground;
        if (p->ground) c.violation = 0;
    } else if (carom_dot(v, c.plane.normal) >= c.plane.least - carom_speed_rounding(v)) {
        c.violation = 0;
    }
    return c;
}

static void mark(const constraint *c) {
    c->candidate->blocking = true;
    c->candidate->normal = c->normal;
}

/// Of several actors that are met flush, one plane serves for all. The dynamic ones are marked all
/// the same, because each is a thing that was hit, where flush statics are one surface.
static void mark_flush_movers(const problem *p, const constraint *taken, carom_vec wanted) {
    carom_contact_set *set = p->set;
    for (size_t i = 0; set->obstacles.count > 1 && i < set->count; i++) {
        carom_candidate *candidate = &set->items[i];
        if (candidate->obstacle == taken->candidate->obstacle ||
            !carom_obstacle_at(set, candidate)->dynamic)
            continue;
        constraint c = constraint_of(p, candidate, wanted);
        if (c.violation > 0 && carom_dot(c.normal, taken->normal) > CAROM_PARALLEL) mark(&c);
    }
}

/// Ties go by direction, so that they do not depend on which blocker was spawned first.
static bool is_worse(const constraint *a, const constraint *b) {
    if (a->violation > 0 && b->candidate &&
        carom_may_be_hidden(a->candidate) != carom_may_be_hidden(b->candidate))
        return carom_may_be_hidden(b->candidate);
    if (a->violation != b->violation || a->violation == 0) return a->violation > b->violation;
    if (a->normal.y != b->normal.y) return a->normal.y > b->normal.y;
    return a->normal.x != b->normal.x ? a->normal.x > b->normal.x : a->normal.z > b->normal.z;
}

/// The constraints taken, in order, and the velocity that they leave.
typedef struct {
    carom_plane_solver solver;
    constraint taken[CAROM_MOST_PLANES + 1];
    size_t count;
    bool solved;
} solution;

static void take(solution *s, const constraint *c) {
    s->taken[s->count++] = *c;
    s->solved = !c->hopeless && carom_plane_solver_add(&s->solver, c->plane);
}

/// `first` may be NULL.
static void solve_from(const problem *p, carom_vec wanted, const constraint *first, solution *s) {
    // Half the rounding that a candidate allows, so that no plane is ever asked for twice.
    carom_plane_solver_start(&s->solver, wanted, carom_speed_rounding(CAROM_VEC_ZERO) / 2);
    s->count = 0;
    s->solved = true;
    if (first) take(s, first);
    while (s->solved) {
        constraint worst = {0};
        for (size_t i = 0; i < p->set->count; i++) {
            constraint c = constraint_of(p, &p->set->items[i], s->solver.nearest);
            if (is_worse(&c, &worst)) worst = c;
        }
        if (!worst.candidate) return;
        take(s, &worst);
    }
}

/// How much of the wanted velocity the solution gives up.
static double loss_of(const solution *s) {
    return carom_distance(s->solved ? s->solver.nearest : CAROM_VEC_ZERO, s->solver.wanted);
}

/// Starts again from a later plane that tied with the first, and keeps that if it loses less.
static void retry_from_tie(const problem *p, solution *best) {
    const constraint *first = &best->taken[0];
    carom_vec wanted = best->solver.wanted;
    for (size_t i = 1; i < best->count; i++) {
        if (!carom_planes_tie(first->candidate, first->normal, best->taken[i].normal, wanted))
            continue;
        constraint again = constraint_of(p, best->taken[i].candidate, wanted);
        if (again.violation == 0) continue;
        solution other;
        solve_from(p, wanted, &again, &other);
        if (!other.solved || loss_of(&other) >= loss_of(best) - carom_speed_rounding(wanted))
            continue;
        *best = other;
        return;
    }
}

/// Starts again from the obstacle's face in place of the mover's own, and keeps that if it loses no
/// more, or if `best` only puts the loss off.
static bool retry_from_face(const problem *p, const constraint *taken, solution *best) {
    carom_vec wanted = best->solver.wanted;
    carom_candidate flat;
    if (!carom_restrict_to_face(taken->candidate, taken->normal, &flat)) return false;
    bool lands = carom_lands_across_seam(p->set, &flat, best->solver.nearest);
    if (!lands && best->count == 1) return false;
    constraint first = constraint_of(p, &flat, wanted);
    if (first.violation == 0) return false;
    first.candidate = taken->candidate;
    solution other;
    solve_from(p, wanted, &first, &other);
    bool dearer = loss_of(&other) > loss_of(best) + carom_speed_rounding(wanted);
    if (!other.solved || (dearer && !lands)) return false;
    *best = other;
    return true;
}

static void retry_relaxed(problem p, solution *failed) {
    for (p.relaxation = 1; p.relaxation <= CAROM_RELAXATIONS && !failed->solved; p.relaxation++) {
        solution other;
        solve_from(&p, failed->solver.wanted, NULL, &other);
        if (other.solved) *failed = other;
    }
}

static bool solve(const problem *p, carom_vec *velocity) {
    carom_vec wanted = *velocity;
    solution s;
    solve_from(p, wanted, NULL, &s);
    if (s.count == 0) return true;
    retry_from_tie(p, &s);
    for (size_t i = 0; i < s.count; i++)
        if (retry_from_face(p, &s.taken[i], &s)) break;
    if (!s.solved && p->terms->forced) retry_relaxed(*p, &s);

    *velocity = s.solved ? carom_unless_still(s.solver.nearest) : CAROM_VEC_ZERO;
    for (size_t i = 0; !p->terms->quiet && i < s.count; i++) {
        const constraint *taken = &s.taken[i];
        double slack = carom_dot(s.solver.nearest, taken->plane.normal) - taken->plane.least;
        if (s.solved && slack > carom_speed_rounding(wanted)) continue;
        mark(taken);
        carom_hold_plane(p->set, taken->candidate, taken->normal);
        mark_flush_movers(p, taken, wanted);
    }
    return s.solved;
}

bool carom_solve(carom_contact_set *set, const carom_terms *terms, carom_vec *velocity) {
    return solve(&(problem){.set = set, .terms = terms}, velocity);
}

bool carom_solve_level(carom_contact_set *set, const carom_terms *terms, carom_vec ground,
                       carom_vec *velocity) {
    bool solved = solve(&(problem){set, terms, &ground, .rise = 0}, velocity);
    *velocity = carom_level(*velocity, set->up);
    return solved;
}

bool carom_solve_aside(carom_contact_set *set, const carom_terms *terms, carom_vec *velocity) {
    double rise = carom_height(*velocity, set->up);
    *velocity = carom_level(*velocity, set->up);
    bool solved = solve(&(problem){set, terms, &set->up, .rise = rise}, velocity);
    *velocity = carom_add_scaled(carom_level(*velocity, set->up), set->up, rise);
    return solved;
}
