// Walkers with posed hitboxes. Jolt is handed each tick's poses off the clock, and must end every
// round with the pairs that carom has open.
#include "bench.h"
#include "peers/peers.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/// Jolt works in floats, so the two may disagree on a pair that is this near to touching.
#define DOUBT 1e-3

typedef struct {
    scene *scene;
    const scene_player *peer; ///< NULL for carom.
    void *copy;
    pair_list pairs;
} player;

static double play_round(void *state) {
    player *p = state;
    p->pairs.count = 0;
    if (!p->peer) {
        double seconds = scene_round(p->scene);
        scene_list_pairs(p->scene, &p->pairs);
        return seconds;
    }
    for (int tick = 0; tick < SCENE_TICKS_A_ROUND; tick++) {
        scene_tick(p->scene);
        p->peer->cue(p->copy, p->scene);
    }
    double start = bench_seconds();
    for (int tick = 0; tick < SCENE_TICKS_A_ROUND; tick++) p->peer->tick(p->copy);
    double seconds = bench_seconds() - start;
    p->peer->list_pairs(p->copy, &p->pairs);
    return seconds / SCENE_TICKS_A_ROUND;
}

static void check_pairs(const void *first, const void *state, const char *name) {
    const player *a = first, *b = state;
    if (b->pairs.count == 0) bench_fail("%s has no pairs", name);
    pair_list odd = {0};
    for (int side = 0; side < 2; side++) {
        const pair_list *pairs = side ? &b->pairs : &a->pairs;
        for (size_t i = 0; i < pairs->count; i++)
            pair_list_add(&odd, (uint32_t)(pairs->keys[i] >> 32), (uint32_t)pairs->keys[i]);
    }
    pair_list_keep_odd(&odd);
    for (size_t i = 0; i < odd.count; i++) {
        carom_separation apart;
        BENCH_OK(carom_world_distance(a->scene->world, a->scene->actors[odd.keys[i] >> 32],
                                      a->scene->actors[(uint32_t)odd.keys[i]], &apart, &error));
        if (fabs(apart.distance) > DOUBT)
            bench_fail("%s disagrees on a pair that is %g m apart", name, apart.distance);
    }
    free(odd.keys);
}

static void race(const char *call) {
    player players[2] = {0};
    bench_side sides[2];
    size_t count = 0;
    if (bench_wants("carom")) {
        players[0].scene = scene_open("%s", call);
        sides[count++] = (bench_side){"carom", play_round, &players[0]};
    }
#ifdef BENCH_HAS_JOLT
    if (bench_wants(scene_jolt.name)) {
        player *p = &players[count];
        *p = (player){scene_open("%s", call), &scene_jolt};
        p->copy = p->peer->create(p->scene, 0);
        sides[count++] = (bench_side){p->peer->name, play_round, p};
    }
#endif
    bench_race(sides, count, 8, "tick", check_pairs);
    if (count > 1) printf("  both find the same %zu pairs\n", players[0].pairs.count);
    bench_floor(sides, count, NULL, 1.5);
    bench_goal(sides, count, NULL, 3);
    for (player *p = players; p < players + count; p++) {
        if (p->peer) p->peer->destroy(p->copy);
        scene_close(p->scene);
        free(p->pairs.keys);
    }
}

BENCH(hitboxes, "200 walkers with 15 hitboxes, whose position and rotation are set every tick") {
    race("hitboxes");
}

BENCH(hitboxes_swept, "the same with pose_to, which carom follows all the way and Jolt does not") {
    race("hitboxes swept=true");
}
