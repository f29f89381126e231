#include "world/snap.h"
#include "world/gather.h"
#include "world/scratch.h"
#include "world/solve.h"

enum { MOST_LEGS = 3 };

/// A way down to the ground.
typedef struct {
    carom_vec legs[MOST_LEGS];
    size_t count;
    double drop;
} descent;

/// Looks for ground down to `most` below the walker, sliding down any steep slope in the way: at
/// the foot of a bank, the floor is under the bank's edge and not under the walker.
static carom_ground descend(carom_scratch *scratch, carom_mover *mover, double most, descent *way) {
    carom_vec position = mover->position;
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

carom_ground carom_snap(carom_scratch *scratch, carom_mover *mover) {
    carom_mover_advance(scratch, mover);
    double limit = mover->ground_limit;
    double steepest = carom_least(sqrt(1 - limit * limit) / limit, 10);
    double rising = carom_most(0, carom_normalized(mover->plan.motion.travel).y);
    double most = mover->lifted + mover->traits->step_height + CAROM_CONTACT_RELEASE +
                  mover->roamed * (steepest + rising);
    descent way = {0};
    carom_ground ground = descend(scratch, mover, most, &way);
    // A round walker rolls part of the way down an edge, so the drop is taken from face to face.
    if (way.drop + mover->sunk - ground.rise > most) ground.touch = NULL;
    if (ground.touch) {
        for (size_t i = 0; i < way.count; i++) carom_mover_jump(scratch, mover, way.legs[i]);
    } else {
        // Without ground it keeps its height, but for a step up that came to nothing.
        carom_mover_jump(scratch, mover, carom_upward(carom_most(way.legs[0].y, -mover->lifted)));
        carom_gather(scratch, mover, mover->position);
    }
    mover->lifted = 0;
    return ground;
}
