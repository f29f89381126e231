#include "soak/report.h"
#include "soak/replay.h"
#include <stdlib.h>

#define NAME_AND_TEXT(name, text) {#name, text},
static const struct { const char *name, *text; } faults[] = {SOAK_FAULTS(NAME_AND_TEXT)};

static void save_replay(const soak_round *k, const mover *m, fault_kind kind, const char *folder) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s-%s-%u-%d.lua", folder, faults[kind].name, k->tally->scene,
             k->number, (int)carom_world_tick(k->scene.world));
    FILE *file = fopen(path, "w");
    if (!file) {
        fail_msg("cannot write %s", path);
        return;
    }
    replay_write(file, k, m);
    fclose(file);
}

void report_fault(soak_round *k, mover *m, fault_kind kind, double amount) {
    const char *const movements[] = {"stopper", "slider", "bouncer", "walker"};
    const char *const shapes[] = {"box", "ball", "capsule", "prism"};
    const char *count = getenv("CAROM_SOAK_COUNT"), *folder = getenv("CAROM_SOAK_REPLAYS");
    if (m->spent) return;
    m->spent = true;
    size_t earlier = k->tally->faults[kind]++;
    if (count && earlier >= strtoul(count, NULL, 10)) return;
    carom_vec at = m->end.transform.position;
    print_message("%s round %u tick %d: %s: actor %d (%s %s%s%s) at (%.4f, %.4f, %.4f) %s [%.3g]\n",
                  k->tally->scene, k->number, (int)carom_world_tick(k->scene.world),
                  faults[kind].name, (int)carom_actor_id(k->scene.world, m->actor),
                  shapes[m->shape.kind], movements[m->before.movement],
                  carom_is_zero(m->before.spin) ? "" : ", turning",
                  m->driven ? ", near a shover" : "", at.x, at.y, at.z, faults[kind].text, amount);
    if (folder) save_replay(k, m, kind, folder);
    if (count) return;
    if (!folder) replay_write(stdout, k, m);
    fail();
}

size_t report_tally(const tally *t) {
    size_t total = 0;
    print_message("%s: %zu actor-ticks, %zu paces, %zu hits, %zu overlaps, %zu crushes\n", t->scene,
                  t->actor_ticks, t->paces, t->hits, t->overlaps, t->crushes);
    for (int i = 0; i < FAULT_KINDS; i++) {
        if (t->faults[i]) print_message("%8zu %s\n", t->faults[i], faults[i].name);
        total += t->faults[i];
    }
    return total;
}
