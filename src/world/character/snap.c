#include "world/character/snap.h"
#include "world/movement/obstacles.h"

enum { MOST_LEGS = 3, MOST_HALVINGS = 10 };

/// A way down to the ground.
typedef struct {
    carom_vec legs[MOST_LEGS];
    size_t count;
    double drop;
} descent;

/// Looks for ground down to `most` below `position`, sliding down any steep slope in the way: at
/// the foot of a bank, the floor is under the bank's edge and not under the walker.
static carom_ground descend(const carom_walker *w, carom_vec position, double most, descent *way) {
    *way = (descent){0};
    carom_vec up = carom_up_of(w->mover), leg = carom_upward(-most, up);
    for (;;) {
        double share = carom_cast_mover(w->island, w->mover, position, leg, 0);
        leg = way->legs[way->count++] = carom_scale(leg, share);
        position = carom_add(position, leg);
        way->drop -= carom_dot(leg, up);
        carom_collide_at(w->island, w->mover, position, 0, w->set);
        carom_ground ground = carom_find_ground(w->mover, w->set, CAROM_TOUCHING);
        if ((ground.candidate && !carom_only_brushes(w, &ground)) || share == 1 ||
            way->count == MOST_LEGS)
            return ground;
        carom_vec down = leg = carom_upward(way->drop - most, up);
        carom_solve(w->set, &(carom_terms){.frozen = true}, &leg);
        if (carom_is_zero(leg)) return ground;
        // Exactly along the slope, rounding would decide whether its far edge is met.
        leg = carom_add_scaled(leg, carom_normalized(carom_sub(leg, down)), CAROM_SKIN);
    }
}

/// A way that only brushes past the edge of a wall is as good as straight down.
static void straighten(carom_mover *mover, descent *way) {
    carom_vec whole = CAROM_VEC_ZERO;
    for (size_t i = 0; i < way->count; i++) whole = carom_add(whole, way->legs[i]);
    double aside = carom_length(carom_level(whole, carom_up_of(mover)));
    if (way->count == 1 || mover->nudged + aside > CAROM_MOST_NUDGE) return;
    mover->nudged += aside;
    way->legs[0] = whole;
    way->count = 1;
}

/// The ground under one point of the way that the walker has come.
typedef struct {
    carom_vec offset; ///< Of the point, from the walker.
    double height;    ///< Of the face, above the walker's feet. A round walker hangs below an edge.
    carom_vec face;
} sounding;

/// A walker that is looking for ground.
typedef struct {
    const carom_walker *walker;
    double step;     ///< The most that the ground may drop at one place.
    double steepest; ///< The gradient of the steepest slope that it can stand on.
    double depth;    ///< The most that both together can have taken the ground below it.
    bool looked;     ///< The contact set has been filled at another place.
} search;

static sounding sounding_of(carom_vec offset, carom_vec up, const descent *way,
                            const carom_ground *ground) {
    return (sounding){offset, carom_dot(offset, up) - way->drop + ground->rise, ground->face};
}

/// Whether steps and walkable slopes lead from one place to the other. One fast stride may cover
/// two stairs, a steep slope or a ledge with the same drop, and only the ground in between tells
/// them apart.
static bool leads_down(search *s, const sounding *from, const sounding *to, int halvings) {
    carom_vec up = carom_up_of(s->walker->mover),
              run = carom_level(carom_sub(to->offset, from->offset), up);
    double excess = from->height - to->height - s->step;
    double by_slope =
        -carom_most(carom_slope_rise(run, from->face, up), carom_slope_rise(run, to->face, up));
    if (excess > carom_length(run) * s->steepest) return false;
    if (excess <= by_slope || halvings == MOST_HALVINGS) return true;

    carom_vec offset = carom_lerp(from->offset, to->offset, 0.5);
    descent way;
    carom_ground ground =
        descend(s->walker, carom_add(s->walker->mover->position, offset), s->depth, &way);
    s->looked = true;
    // It strode over a crack or a steep patch, which only the drop as a whole can be judged by.
    if (!ground.candidate) return excess <= 0;
    sounding middle = sounding_of(offset, up, &way, &ground);
    return leads_down(s, from, &middle, halvings + 1) && leads_down(s, &middle, to, halvings + 1);
}

/// A mover that it only brushes past must not take it along.
static bool may_be_bank(const carom_walker *w, const carom_obstacle *obstacle) {
    return !obstacle->yields &&
           (!obstacle->mover ||
            carom_distance(obstacle->borne.now, w->mover->next->carry.now) <= CAROM_STILL);
}

const carom_candidate *carom_find_bank(const carom_walker *w) {
    const carom_plan *plan = w->mover->next;
    carom_vec up = w->set->up,
              heading = carom_level(carom_sub(plan->path.now, plan->carry.now), up);
    const carom_candidate *bank = NULL;
    for (size_t i = 0; i < w->set->count; i++) {
        const carom_candidate *candidate = &w->set->items[i];
        if (carom_is_touching(candidate) && may_be_bank(w, carom_obstacle_at(w->set, candidate)) &&
            carom_dot(candidate->gap.normal, up) >
                (bank ? carom_dot(bank->gap.normal, up) : CAROM_LEAST_SUPPORT))
            bank = candidate;
    }
    // One that stands there, or pushes straight at it, slides down.
    if (!bank) return NULL;
    carom_vec out = carom_normalized(carom_level(bank->gap.normal, up));
    heading = carom_add_scaled(heading, out, carom_most(0, -carom_dot(heading, out)));
    return carom_length(heading) > CAROM_STILL ? bank : NULL;
}

carom_ground carom_snap(const carom_walker *w) {
    carom_mover *mover = w->mover;
    carom_character *character = w->character;
    carom_mover_advance(w->island, mover);
    double limit = mover->ground_limit;
    search s = {w, .step = mover->extras->traits.step_height + CAROM_SLOP,
                .steepest = carom_least(sqrt(1 - limit * limit) / limit, 10)};
    carom_vec strayed = mover->strayed, up = carom_up_of(mover);
    s.depth = character->lifted + s.step + carom_length(strayed) * s.steepest +
              carom_most(0, carom_dot(strayed, up));
    descent way;
    carom_ground ground = descend(w, mover->position, s.depth, &way);
    if (ground.candidate) straighten(mover, &way);
    sounding from = {carom_negate(strayed),
                     character->sunk - character->lifted - carom_dot(strayed, up),
                     mover->ground.normal};
    sounding to = sounding_of(CAROM_VEC_ZERO, up, &way, &ground);
    bool found = ground.candidate && leads_down(&s, &from, &to, 0);
    // It only ever goes straight down, so on a bank it stops above the ground that it found.
    if (found && (s.looked || way.count > 1)) {
        carom_collide_at(w->island, mover, carom_add(mover->position, way.legs[0]), 0, w->set);
        if (way.count == 1)
            ground = carom_find_ground(mover, w->set, CAROM_TOUCHING);
        else
            ground = (carom_ground){
                .candidate = carom_find_bank(w), .face = ground.face, .slope = ground.face};
        found = ground.candidate;
    }
    // Without ground it keeps its height, but for a step up that came to nothing.
    carom_mover_jump(
        w->island, mover,
        found ? way.legs[0]
              : carom_upward(carom_most(carom_dot(way.legs[0], up), -character->lifted), up));
    character->lifted = 0;
    if (found) return ground;
    carom_collide(w->island, mover, w->set);
    return (carom_ground){0};
}
