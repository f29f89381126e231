#include "world/movement/huddle.h"
#include "world/movement/obstacles.h"
#include "world/movement/priority.h"

/// Two movers part at this speed, since each finds their normal with its own rounding.
static const double PARTING = 100 * CAROM_STILL;
enum { MOST_ADDED = 2048 }; ///< Constraints. This only makes sure that a search ends.

typedef struct {
    carom_huddle *huddle;
    carom_island *island;
    carom_contact_set *set;
    double force;    ///< Only what has a lower priority gives way.
    size_t gathered; ///< How many of the movers have their contacts listed.
    double fastest;  ///< Of the surfaces that shove them.
    bool steady;     ///< Those keep their velocities.
    int relaxation;  ///< For `carom_relaxed`, or 0.
} problem;

static uint32_t index_of(const carom_huddle *huddle, const carom_mover *mover) {
    for (uint32_t i = 0; i < huddle->movers.count; i++)
        if (huddle->movers.items[i] == mover) return i;
    return CAROM_NO_INDEX;
}

static void join(problem *p, carom_mover *mover) {
    carom_huddle *huddle = p->huddle;
    carom_worker *worker = p->island->worker;
    if (index_of(huddle, mover) != CAROM_NO_INDEX ||
        !CAROM_KEEP(worker, &huddle->shoves, (carom_motion){0}) ||
        !CAROM_KEEP(worker, &huddle->solver.velocities, CAROM_VEC_ZERO) ||
        !CAROM_KEEP(worker, &huddle->movers, mover))
        return;
    for (size_t i = 0; i < huddle->contacts.count; i++)
        if (huddle->contacts.items[i].shovable == mover)
            huddle->contacts.items[i].other = (uint32_t)huddle->movers.count - 1;
}

/// Lists what one mover touches. Those that are being shoved join the huddle.
static void gather(problem *p, uint32_t body) {
    carom_mover *mover = p->huddle->movers.items[body];
    carom_mover_advance(p->island, mover);
    carom_collide(p->island, mover, p->set);
    carom_follow_turning(p->set, &mover->collider, mover->position, mover->plan.path.now);
    for (size_t i = 0; i < p->set->count; i++) {
        const carom_candidate *candidate = &p->set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(p->set, candidate);
        if (!carom_is_touching(candidate)) continue;
        carom_huddle_contact contact = {*candidate, body, .other = CAROM_NO_INDEX};
        carom_mover *other =
            obstacle->mover ? carom_island_mover(p->island, obstacle->actor.index) : NULL;
        if (other && obstacle->outranks && carom_is_still(other->plan.shove) && !other->plan.jammed)
            contact.higher = other;
        if (!other || contact.higher) {
            contact.surface =
                (carom_motion){carom_surface_velocity(candidate, obstacle, CAROM_AT_NOW),
                               carom_surface_velocity(candidate, obstacle, CAROM_AT_END)};
            p->steady &= carom_is_steady(contact.surface);
            p->fastest = carom_most(
                p->fastest, carom_most(carom_dot(contact.surface.now, candidate->gap.normal),
                                       carom_dot(contact.surface.end, candidate->gap.normal)));
        } else if ((!other->waiting || p->island->now > other->waits_until) &&
                   !carom_mover_is_crushed(other) && carom_priority_of(other) < p->force) {
            if (other->plan.jammed || !carom_is_still(other->plan.shove)) join(p, other);
            contact.shovable = other;
            contact.other = index_of(p->huddle, other);
        }
        (void)CAROM_KEEP(p->island->worker, &p->huddle->contacts, contact);
    }
}

/// The contact that the velocities fail by most, and its constraint; or NULL.
static const carom_huddle_contact *worst_failed(const problem *p, carom_moment moment,
                                                carom_joint_row *row) {
    const carom_huddle *huddle = p->huddle;
    const carom_vec *velocities = huddle->solver.velocities.items;
    const carom_huddle_contact *worst = NULL;
    double most = 0;
    for (size_t i = 0; i < huddle->contacts.count; i++) {
        const carom_huddle_contact *c = &huddle->contacts.items[i];
        carom_vec theirs = c->other == CAROM_NO_INDEX ? carom_motion_at(&c->surface, moment)
                                                      : velocities[c->other];
        carom_vec relative = carom_sub(velocities[c->body], theirs), normal;
        double closing = carom_closing_speed(&c->candidate, relative, &normal);
        if (closing <= carom_speed_rounding(relative)) continue;
        if (p->relaxation > 0) {
            carom_candidate plain = carom_relaxed(&c->candidate, p->relaxation);
            closing = carom_closing_speed(&plain, relative, &normal);
        }
        // An edge that a face may hide waits for the faces.
        double rank = carom_may_be_hidden(&c->candidate) ? closing * CAROM_ROUNDING : closing;
        if (rank <= most) continue;
        most = rank;
        worst = c;
        *row = (carom_joint_row){
            c->body, c->other, carom_unlocked(huddle->movers.items[c->body], normal),
            .least = c->shovable ? PARTING : carom_dot(theirs, normal), .tag = i};
        if (c->shovable) row->other_normal = carom_unlocked(c->shovable, carom_negate(normal));
    }
    return worst;
}

/// Finds the higher mover that has most to do with there being no room: with the contact that
/// `failed`, or else with the shoves being too fast. Returns false.
static bool blame(problem *p, const carom_huddle_contact *failed) {
    carom_huddle *huddle = p->huddle;
    double most = CAROM_STILL;
    for (size_t i = 0; i < huddle->solver.rows.count; i++) {
        const carom_joint_row *row = &huddle->solver.rows.items[i];
        double share = failed ? -row->response : row->force;
        if (!huddle->contacts.items[row->tag].higher || share <= most) continue;
        most = share;
        huddle->refused = &huddle->contacts.items[row->tag];
    }
    if (failed && failed->higher) huddle->refused = failed;
    for (size_t i = 0; !huddle->refused && p->force < INFINITY && i < huddle->contacts.count; i++)
        if (huddle->contacts.items[i].higher) huddle->refused = &huddle->contacts.items[i];
    return false;
}

static bool solve_at(problem *p, carom_moment moment) {
    carom_huddle *huddle = p->huddle;
    carom_joint_solver *solver = &huddle->solver;
    solver->rows.count = 0;
    memset(solver->velocities.items, 0, solver->velocities.count * sizeof(carom_vec));
    for (int added = 0;; added++) {
        while (p->gathered < huddle->movers.count) gather(p, (uint32_t)p->gathered++);
        if (p->island->worker->out_of_memory) return false;
        if (added == MOST_ADDED) return blame(p, NULL);
        carom_joint_row row;
        const carom_huddle_contact *failed = worst_failed(p, moment, &row);
        if (!failed) break;
        if (failed->shovable && failed->other == CAROM_NO_INDEX)
            join(p, failed->shovable);
        else if (!carom_joint_solver_add(solver, p->island->worker, row))
            return blame(p, failed);
    }
    for (size_t i = 0; i < huddle->movers.count; i++) {
        carom_vec shove = solver->velocities.items[i];
        if (carom_length(shove) > CAROM_MOST_LEVERAGE * p->fastest) return blame(p, NULL);
        huddle->shoves.items[i].end = shove;
        if (moment == CAROM_AT_NOW) huddle->shoves.items[i].now = shove;
    }
    return true;
}

static bool solve_any_way(problem *p, carom_moment moment) {
    for (p->relaxation = 0; p->relaxation <= CAROM_RELAXATIONS && !p->huddle->refused;
         p->relaxation++)
        if (solve_at(p, moment)) return true;
    return false;
}

bool carom_huddle_solve(carom_huddle *huddle, carom_island *island, carom_mover *first,
                        carom_contact_set *set) {
    problem p = {huddle, island, set, first->plan.force, .steady = true};
    huddle->refused = NULL;
    huddle->movers.count = huddle->contacts.count = huddle->shoves.count = 0;
    huddle->solver.velocities.count = 0;
    join(&p, first);
    return huddle->movers.count > 0 && solve_any_way(&p, CAROM_AT_NOW) &&
           (p.steady || solve_any_way(&p, CAROM_AT_END));
}

void carom_huddle_free(carom_huddle *huddle, const carom_allocator *allocator) {
    CAROM_RELEASE(allocator, &huddle->movers);
    CAROM_RELEASE(allocator, &huddle->contacts);
    CAROM_RELEASE(allocator, &huddle->shoves);
    carom_joint_solver_free(&huddle->solver, allocator);
}
