// Crowds and heaps: scripts in which most movers press on others. Jolt plays a copy of each scene,
// and the two take turns. Both are judged by where they leave the bodies.
#include "bench.h"
#include "peers/peers.h"
#include "shape/pair.h"
#include <stdio.h>
#include <stdlib.h>

enum { TICKS_A_SECOND = 60, TICKS_A_TURN = 15 };

#ifdef BENCH_HAS_JOLT
static const scene_player *const jolt = &scene_jolt;
#else
static const scene_player *const jolt = NULL;
#endif

/// The worst of all that was seen, but for `spread`, which is the last.
typedef struct {
    double depth;
    size_t escaped;
    double spread; ///< The mean level distance of the movers from the origin.
} outcome;

typedef struct {
    scene *scene;
    const scene_player *peer; ///< NULL for carom.
    void *copy;
    double seconds;
    int ticks;
    outcome outcome;
} player;

typedef struct {
    carom_placed placed;
    carom_bounds bounds;
    bool fixed, blocked;
} body;

static body body_of(const player *p, size_t actor) {
    carom_actor_def def = scene_def(p->scene, actor);
    carom_transform at = scene_transform(p->scene, actor);
    if (p->peer) at.position = p->peer->position(p->copy, actor);
    bool fixed = def.type == CAROM_STATIC;
    return (body){carom_place(def.shape, &at), carom_shape_bounds(def.shape, &at), fixed,
                  !fixed && def.movement != CAROM_PUSH};
}

/// A body has escaped if its middle is beside or under the statics.
static void judge(player *p) {
    size_t count = p->scene->count, movers = 0;
    body *bodies = bench_allocate(count, sizeof *bodies);
    carom_bounds room = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < count; i++) {
        bodies[i] = body_of(p, i);
        if (bodies[i].fixed) room = carom_bounds_union(room, bodies[i].bounds);
    }
    size_t escaped = 0;
    double spread = 0;
    for (const body *a = bodies; a < bodies + count; a++) {
        if (!a->blocked) continue;
        carom_vec at = a->placed.position;
        escaped += !(at.x > room.min.x && at.x < room.max.x && at.z > room.min.z &&
                     at.z < room.max.z && at.y > room.min.y);
        spread += hypot(at.x, at.z);
        movers++;
        for (const body *b = bodies; b < bodies + count; b++)
            if ((b < a || !b->blocked) && carom_bounds_overlap(a->bounds, b->bounds))
                p->outcome.depth =
                    fmax(p->outcome.depth, -carom_pair_gap(&a->placed, &b->placed).distance);
    }
    if (escaped > p->outcome.escaped) p->outcome.escaped = escaped;
    p->outcome.spread = spread / (double)movers;
    free(bodies);
}

/// Plays on to a tick. False if carom's time ran out first.
static bool play_to(player *p, int tick) {
    for (; p->ticks < tick && (p->peer || p->seconds < bench_patience()); p->ticks++) {
        if (p->peer) {
            double start = bench_seconds();
            p->peer->tick(p->copy);
            p->seconds += bench_seconds() - start;
        } else {
            p->seconds += scene_tick(p->scene);
        }
    }
    judge(p);
    return p->ticks == tick;
}

static void check_outcome(const player *p, int ticks) {
    bench_at_least("ticks played in the time allowed", p->ticks, ticks);
    bench_require("mm deep, at the worst", 1000 * p->outcome.depth, 1);
    bench_require("bodies that escaped", (double)p->outcome.escaped, 0);
}

typedef struct {
    const char *call; ///< As `scene_open` takes it, without the count.
    int count, seconds;
    double floor, goal;
    double speed; ///< At which the script steers its walkers to the origin, if it has any.
} jam;

static void race(jam def) {
    player players[2] = {0};
    bench_side sides[2];
    size_t count = 0;
    if (bench_wants("carom")) {
        players[count].scene = scene_open("%s count=%d", def.call, def.count);
        sides[count++] = (bench_side){"carom"};
    }
    if (jolt && bench_wants(jolt->name)) {
        players[count].peer = jolt;
        players[count].scene = scene_open("%s count=%d", def.call, def.count);
        players[count].copy = jolt->create(players[count].scene, def.speed);
        sides[count++] = (bench_side){jolt->name};
    }
    if (count == 0) return;
    int ticks = def.seconds * TICKS_A_SECOND;
    for (bool going = true; going && players[0].ticks < ticks;) {
        going = play_to(&players[0], players[0].ticks + TICKS_A_TURN);
        if (count > 1) play_to(&players[1], players[0].ticks);
    }
    for (size_t i = 0; i < count; i++) sides[i].seconds = players[i].seconds / players[i].ticks;
    bench_report(sides, count, "tick");
    const player *last = &players[count - 1];
    if (last->peer)
        printf("  %s's go %.3g mm deep, and %zu escape\n", last->peer->name,
               1000 * last->outcome.depth, last->outcome.escaped);
    if (!players[0].peer) check_outcome(&players[0], ticks);
    if (count > 1 && def.speed > 0)
        bench_require("the crowd's radius, over the peer's",
                      players[0].outcome.spread / last->outcome.spread, 1.02);
    bench_floor(sides, count, NULL, def.floor);
    bench_goal(sides, count, NULL, def.goal);
    for (player *p = players; p < players + count; p++) {
        if (p->peer) p->peer->destroy(p->copy);
        scene_close(p->scene);
    }
}

static const jam crowd = {"crowd", 1000, 3, 1.5, 3, .speed = 3}, shove = {"shove", 1000, 3, 1, 2},
                 bin = {"bin", 1000, 5, 1, 2}, rocks = {"bin vertices=250", 100, 5, 1, 2};

BENCH(crowd, "1,000 walkers that block each other and head for one point, for 3 s") {
    race(crowd);
}

BENCH(shove, "a pusher that shoves 1,000 balls, for 3 s") {
    race(shove);
}

BENCH(shove_small, "a pusher that shoves 100 balls, for 3 s") {
    jam small = shove;
    small.count = 100;
    race(small);
}

BENCH(bin, "1,000 balls poured into a bin, for 5 s") {
    race(bin);
}

BENCH(rocks, "100 hulls of 250 vertices poured into a bin, for 5 s") {
    race(rocks);
}

/// Holds the time of a second scene, as a multiple of the first's, to a limit.
static void compare(scene *first, scene *second, const char *const names[2], int seconds,
                    double most) {
    player players[2] = {{first}, {second}};
    int ticks = seconds * TICKS_A_SECOND;
    for (bool going = true; going && players[1].ticks < ticks;)
        going = play_to(&players[1], players[1].ticks + TICKS_A_TURN) &
                play_to(&players[0], players[1].ticks);
    bench_side sides[2];
    for (int i = 0; i < 2; i++)
        sides[i] = (bench_side){names[i], .seconds = players[i].seconds / players[i].ticks};
    bench_report(sides, 2, "tick");
    check_outcome(&players[1], ticks);
    bench_at_most("the second against the first", sides[1].seconds / sides[0].seconds, most);
    scene_close(first);
    scene_close(second);
}

static void grow(jam def) {
    compare(scene_open("%s count=100", def.call), scene_open("%s count=1000", def.call),
            (const char *[]){"100", "1,000"}, def.seconds, 15);
}

BENCH(crowd_growth, "the crowd, with 100 walkers and with 1,000") {
    grow(crowd);
}

BENCH(shove_growth, "the pusher, with 100 balls and with 1,000") {
    grow(shove);
}

BENCH(bin_growth, "the bin, with 100 balls and with 1,000") {
    grow(bin);
}

BENCH(rocks_growth, "the bin, with 100 hulls and with 1,000") {
    grow(rocks);
}

BENCH(rocks_detail, "the bin of 100 hulls, with 100 vertices each and with 1,000") {
    compare(scene_open("bin count=100 vertices=100"), scene_open("bin count=100 vertices=1000"),
            (const char *[]){"100 vertices", "1,000 vertices"}, rocks.seconds, 2.5);
}

/// All were let go at the start, so one has landed once it is slower than a free fall.
static bool any_falling(const scene *s) {
    for (size_t i = 0; i < s->count; i++) {
        carom_actor_def def = scene_def(s, i);
        double free_fall = def.acceleration.y * carom_world_time(s->world);
        if (def.type == CAROM_DYNAMIC && def.velocity.y < free_fall + 1e-6) return true;
    }
    return false;
}

/// From the last landing to the first tick in which nothing moves and no pair is tested.
static double seconds_to_sleep(player *p) {
    enum { LONGEST = 20 * TICKS_A_SECOND };
    int landed = 0;
    while (p->ticks < landed + LONGEST && p->seconds < bench_patience()) {
        p->seconds += scene_tick(p->scene);
        if (++p->ticks == landed + 1 && any_falling(p->scene)) landed++;
        carom_stats stats = carom_world_stats(p->scene->world);
        if (stats.moved == 0 && stats.pairs_tested == 0)
            return (double)(p->ticks - landed) / TICKS_A_SECOND;
    }
    return INFINITY;
}

BENCH(sleep, "seconds from the last landing until a heap of balls is asleep") {
    static const char *const kinds[] = {"bounciness=0.3", "friction=0.5",
                                        "bounciness=0.3 friction=0.5"};
    static const int counts[] = {30, 100, 1000};
    outcome worst = {0};
    for (size_t k = 0; k < CAROM_COUNT_OF(kinds); k++) {
        double spent = 0;
        for (size_t c = 0; c < CAROM_COUNT_OF(counts); c++) {
            char call[64];
            (void)snprintf(call, sizeof call, "count=%d %s", counts[c], kinds[k]);
            player p = {scene_open("bin %s", call), .seconds = spent, .outcome = worst};
            bench_at_most(call, seconds_to_sleep(&p), 10);
            judge(&p);
            spent = p.seconds;
            worst = p.outcome;
            scene_close(p.scene);
        }
    }
    bench_require("mm deep, at the worst", 1000 * worst.depth, 1);
    bench_require("bodies that escaped", (double)worst.escaped, 0);
}
