#include "world/snap.h"
#include "world/gather.h"
#include "world/scratch.h"
#include "world/solve.h"

enum { MOST_LEGS = 3, MOST_HALVINGS = 10 };

/// A way down to the ground.
typedef struct {
    carom_vec legs[MOST_LEGS];
    size_t count;
    double drop;
} descent;

/// Looks for ground down to `most` below `position`, sliding down any steep slope in the way: at
/// the foot of a bank, the floor is under the bank's edge and not under the walker.
static carom_ground descend(carom_scratch *scratch, carom_mover *mover, carom_vec position,
                            double most, descent *way) {
    *way = (descent){0};
    carom_vec leg = carom_upward(-most);
    for (;;) {
        double share = carom_probe(scratch, mover, position, leg);
        leg = way->legs[way->count++] = carom_scale(leg, share);
        position = carom_add(position, leg);
        way->drop -= leg.y;
        carom_gather(scratch, mover, position);
        carom_ground ground = carom_find_ground(scratch, mover, CAROM_TOUCHING);
        if (ground.touch || share == 1 || way->count == MOST_LEGS) return ground;
        leg = carom_upward(way->drop - most);
        carom_solve(scratch, &(carom_terms){.moment = CAROM_AT_TRAVEL}, &leg);
        if (carom_is_zero(leg)) return ground;
    }
}

/// The ground under one point of the way that the walker has come.
typedef struct {
    carom_vec offset; ///< Of the point, from the walker.
    double height;    ///< Of the face, above the walker's feet. A round walker hangs below an edge.
    carom_vec face;
} sounding;

/// A walker that is looking for ground.
typedef struct {
    carom_scratch *scratch;
    carom_mover *mover;
    double step;     ///< The most that the ground may drop at one place.
    double steepest; ///< The gradient of the steepest slope that it can stand on.
    double depth;    ///< The most that both together can have taken the ground below it.
    bool looked;     ///< The scratch's touches have changed.
} search;

static sounding sounding_of(carom_vec offset, const descent *way, const carom_ground *ground) {
    return (sounding){offset, offset.y - way->drop + ground->rise, ground->face};
}

/// Whether steps and walkable slopes join two places. One fast stride may cover two stairs, a steep
/// slope or a ledge with the same drop, and only the ground in between tells them apart.
static bool leads_down(search *s, const sounding *from, const sounding *to, int halvings) {
    carom_vec run = carom_level(carom_sub(to->offset, from->offset));
    double excess = from->height - to->height - s->step;
    double by_slope =
        -carom_most(carom_along_slope(run, from->face).y, carom_along_slope(run, to->face).y);
    if (excess > carom_length(run) * s->steepest) return false;
    if (excess <= by_slope || halvings == MOST_HALVINGS) return true;

    carom_vec offset = carom_lerp(from->offset, to->offset, 0.5);
    descent way;
    carom_ground ground =
        descend(s->scratch, s->mover, carom_add(s->mover->position, offset), s->depth, &way);
    s->looked = true;
    // It strode over a crack or a steep patch, which only the drop as a whole can be judged by.
    if (!ground.touch) return excess <= 0;
    sounding middle = sounding_of(offset, &way, &ground);
    return leads_down(s, from, &middle, halvings + 1) && leads_down(s, &middle, to, halvings + 1);
}

carom_ground carom_snap(carom_scratch *scratch, carom_mover *mover) {
    carom_mover_advance(scratch, mover);
    double limit = mover->ground_limit;
    search s = {scratch, mover, .step = mover->traits->step_height + CAROM_CONTACT_RELEASE,
                .steepest = carom_least(sqrt(1 - limit * limit) / limit, 10)};
    carom_vec roamed = mover->roamed;
    s.depth = mover->lifted + s.step + carom_length(roamed) * s.steepest + carom_most(0, roamed.y);
    descent way;
    carom_ground ground = descend(scratch, mover, mover->position, s.depth, &way);
    sounding from = {carom_negate(roamed), mover->sunk - mover->lifted - roamed.y,
                     mover->footing.ground_normal};
    sounding to = sounding_of(CAROM_VEC_ZERO, &way, &ground);
    if (ground.touch && leads_down(&s, &from, &to, 0)) {
        if (s.looked) ground = descend(scratch, mover, mover->position, s.depth, &way);
        for (size_t i = 0; i < way.count; i++) carom_mover_jump(scratch, mover, way.legs[i]);
    } else {
        // Without ground it keeps its height, but for a step up that came to nothing.
        ground.touch = NULL;
        carom_mover_jump(scratch, mover, carom_upward(carom_most(way.legs[0].y, -mover->lifted)));
        carom_gather(scratch, mover, mover->position);
    }
    mover->lifted = 0;
    return ground;
}
