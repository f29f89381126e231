// Making and ending worlds, and reading them as a whole.
#include "base/aligned.h"
#include "base/hash.h"
#include "world/couples.h"
#include "world/queue.h"
#include "world/scratch.h"
#include "world/slots.h"

static const double LEAST_TICK_RATE = 1e-3;
static const double MOST_TICK_RATE = 1e6;
static const double MOST_THREADS = 256;

carom_world_def carom_world_def_default(void) {
    return (carom_world_def){.tick_rate = 60, .threads = 1};
}

static carom_extras default_extras(void) {
    carom_actor_def def = carom_actor_def_default();
    return (carom_extras){.bounciness = def.bounciness,
                          .friction = def.friction,
                          .step_height = def.step_height,
                          .max_slope = def.max_slope,
                          .expiry = INFINITY,
                          .first_child = CAROM_NO_SLOT,
                          .next_sibling = CAROM_NO_SLOT,
                          .previous_sibling = CAROM_NO_SLOT};
}

static carom_status check_tick_rate(double tick_rate, carom_error *error) {
    return carom_check_number(tick_rate, LEAST_TICK_RATE, MOST_TICK_RATE, "tick_rate", error);
}

carom_status carom_world_create(const carom_world_def *def, carom_world **world,
                                carom_error *error) {
    carom_world_def chosen = def ? *def : carom_world_def_default();
    CAROM_TRY(check_tick_rate(chosen.tick_rate, error));
    CAROM_TRY(carom_check_number(chosen.threads, 1, MOST_THREADS, "threads", error));
    carom_world *made = carom_allocate(chosen.allocator, 1, sizeof *made);
    if (!made) return CAROM_FAIL_MEMORY(error);
    *made = (carom_world){
        .allocator = carom_allocator_or_default(chosen.allocator),
        .tick_rate = chosen.tick_rate,
        .default_extras = default_extras(),
        .first_free = CAROM_NO_SLOT,
        .next_expiry = INFINITY,
        .queue = {.first_dead = CAROM_NO_SLOT, .ending = CAROM_NO_SLOT},
        .threads = chosen.threads,
        .workers = carom_workers_create(chosen.allocator, chosen.threads),
        .scratch = carom_allocate(chosen.allocator, chosen.threads, sizeof(carom_scratch)),
    };
    made->join = carom_sap_create(chosen.allocator, made->workers, made->threads);
    bool whole = made->workers && made->scratch && made->join;
    for (int i = 0; whole && i < CAROM_INDEXES; i++) {
        made->indexes[i] = carom_dynamic_tree_create(chosen.allocator);
        whole = made->indexes[i];
    }
    if (!whole) {
        carom_world_destroy(made);
        return CAROM_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < made->threads; i++) made->scratch[i].world = made;
    *world = made;
    return CAROM_OK;
}

void carom_world_destroy(carom_world *world) {
    if (!world) return;
    carom_allocator memory = world->allocator;
    carom_workers_destroy(world->workers);
    carom_scratch_free(world);
    carom_movers_free(world);
    carom_queue_free(world);
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        carom_body_at(world, slot)->links.count = 0;
        carom_slot_free(world, slot);
    }
    carom_couples_free(world);
    carom_aligned_free(&memory, world->bodies.items);
    carom_aligned_free(&memory, world->details);
    carom_aligned_free(&memory, world->outlines);
    carom_aligned_free(&memory, world->fat_boxes);
    carom_aligned_free(&memory, world->courses);
    for (int i = 0; i < CAROM_INDEXES; i++) carom_dynamic_tree_destroy(world->indexes[i]);
    carom_sap_destroy(world->join);
    void *blocks[] = {
        world->awake.items,        world->changed.items,      world->unlinked.items,
        world->moving.items,       world->altered.items,      world->mortals.items,
        world->members.items,      world->islands.items,      world->search.items,
        world->found_actors.items, world->found_hits.items,   world->found_contacts.items,
        world->found_events.items, world->found_points.items, world->coasting.items,
        world->blockers.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(&memory, blocks[i]);
    carom_free(&memory, world);
}

uint64_t carom_world_tick(const carom_world *world) {
    return world->tick;
}

double carom_world_time(const carom_world *world) {
    return (double)world->tick / world->tick_rate;
}

double carom_world_tick_rate(const carom_world *world) {
    return world->tick_rate;
}

carom_status carom_world_set_tick_rate(carom_world *world, double tick_rate, carom_error *error) {
    CAROM_TRY(check_tick_rate(tick_rate, error));
    if (world->tick > 0)
        return CAROM_FAIL(error, CAROM_INVALID, "tick_rate can be set only before the first step");
    world->tick_rate = tick_rate;
    // A first step that failed may have set some off.
    for (size_t i = 0; i < world->coasting.count; i++)
        carom_end_course(world, world->coasting.items[i]);
    return CAROM_OK;
}

static uint64_t hash_actor(const carom_world *world, uint32_t slot) {
    carom_actor_def def;
    carom_actor_get(world, carom_handle_at(world, slot), &def);
    const carom_extras *extras = carom_extras_at(world, slot);
    const uint64_t words[] = {carom_body_at(world, slot)->id,
                              def.type,
                              def.shape ? carom_shape_describe(def.shape)->hash : 0,
                              def.layer,
                              def.collision.block,
                              def.collision.overlap,
                              def.movement,
                              def.enabled,
                              carom_actor_id(world, def.parent),
                              carom_actor_id(world, extras->footing.ground),
                              extras->footing.seeking};
    const carom_vec vectors[] = {def.position,
                                 {def.rotation.x, def.rotation.y, def.rotation.z},
                                 def.scale,
                                 def.velocity,
                                 def.acceleration,
                                 def.spin,
                                 def.one_way,
                                 {def.rotation.w, def.bounciness, def.friction},
                                 {def.step_height, def.max_slope, def.lifetime},
                                 extras->footing.carry,
                                 extras->goal};
    uint64_t hash = 0;
    for (size_t i = 0; i < CAROM_COUNT_OF(words); i++) hash = carom_hash_word(hash, words[i]);
    for (size_t i = 0; i < CAROM_COUNT_OF(vectors); i++) hash = carom_hash_vec(hash, vectors[i]);
    for (size_t i = 0; i < def.ignore.count; i++)
        hash = carom_hash_word(hash, carom_actor_id(world, def.ignore.items[i]));
    return hash;
}

uint64_t carom_world_hash(const carom_world *world) {
    // A sum, so that the order of the slots does not matter.
    uint64_t actors = 0;
    for (uint32_t slot = 0; slot < world->bodies.count; slot++)
        if (carom_is(carom_body_at(world, slot), CAROM_IS_ALIVE)) actors += hash_actor(world, slot);
    return carom_hash_word(carom_hash_word(world->queue.hash, actors), world->tick);
}

carom_stats carom_world_stats(const carom_world *world) {
    return world->stats;
}

void carom_world_walk_tree(const carom_world *world, carom_tree_kind tree,
                           void (*visit)(void *context, carom_bounds box, int depth),
                           void *context) {
    for (int i = 0; i < CAROM_INDEXES; i++) {
        if ((i == CAROM_INDEX_STATIC) == (tree == CAROM_TREE_DYNAMIC)) continue;
        carom_dynamic_tree_tidy(world->indexes[i]);
        carom_dynamic_tree_walk(world->indexes[i], visit, context);
    }
}
