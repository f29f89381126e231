// Scripts that could fall off a fast path, each beside a near twin that shows what it should cost.
#include "bench.h"
#include "scene.h"
#include <math.h>
#include <stdio.h>

/// Returns the work of the second's last tick.
static carom_stats compare(const char *first, const char *second, int rounds, double most) {
    scene *scenes[] = {scene_open("%s", first), scene_open("%s", second)};
    bench_side sides[] = {{first, scene_round, scenes[0]}, {second, scene_round, scenes[1]}};
    bench_race(sides, 2, rounds, "tick", NULL);
    bench_at_most("the second against the first", sides[1].seconds / sides[0].seconds, most);
    carom_stats work = carom_world_stats(scenes[1]->world);
    for (int i = 0; i < 2; i++) scene_close(scenes[i]);
    return work;
}

BENCH(chain, "a chain of 1,000 parents, all posed every tick, against one of 100") {
    compare("chain count=100", "chain count=1000", 6, 15);
}

BENCH(coins, "10,000 coins that spin in place with nothing near, against as many that travel") {
    compare("coins spins=false", "coins spins=true", 6, 2);
}

BENCH(boulders, "walkers on scaled hulls of 1,000 vertices, against hulls of 100") {
    compare("boulders vertices=100", "boulders vertices=1000", 10, 2.5);
}

BENCH(swarm_walls_growth, "the swarm between walls, with 1,000 boxes and with 10,000") {
    compare("swarm count=1000", "swarm count=10000", 10, 15);
}

BENCH(hitboxes_growth, "the hitboxes of 200 walkers and of 2,000") {
    compare("hitboxes count=200", "hitboxes count=2000", 2, 15);
}

/// Ten times the statics put about 3.2 times as many near its surface.
BENCH(trigger, "a trigger that moves over 100,000 statics, against one over 10,000") {
    static const char *const ways[] = {"velocity", "parent", "position"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        char calls[2][64];
        (void)snprintf(calls[0], sizeof calls[0], "trigger moved_by=%s count=10000", ways[i]);
        (void)snprintf(calls[1], sizeof calls[1], "trigger moved_by=%s", ways[i]);
        carom_stats work = compare(calls[0], calls[1], 6, 1.5 * sqrt(10));
        bench_at_most("% of the statics tested in a tick",
                      100 * (double)work.pairs_tested / (double)work.actors, 2);
    }
}
