// Making and ending worlds, and reading them as a whole.
#include "world/world.h"
#include "base/hash.h"
#include "world/actors/rules.h"

static const double LEAST_TICK_RATE = 1e-3;
static const double MOST_TICK_RATE = 1e6;
static const double MOST_THREADS = 256;

carom_world_def carom_world_def_default(void) {
    return (carom_world_def){.tick_rate = 60, .threads = 1};
}

static carom_status check_tick_rate(double tick_rate, carom_error *error) {
    return carom_check_number(tick_rate, LEAST_TICK_RATE, MOST_TICK_RATE, "tick_rate", error);
}

static bool init(carom_world *world, uint32_t threads) {
    const carom_allocator *memory = &world->allocator;
    world->queries = (carom_queries){.actors = &world->actors,
                                     .movers = &world->movers,
                                     .broad = &world->broad,
                                     .changes = {&world->actors, &world->broad, &world->clock}};
    world->movers.allocator = memory;
    world->delivery.ending = CAROM_NO_SLOT;
    world->threads =
        (carom_threads){carom_workers_create(memory, threads),
                        carom_allocate(memory, threads, sizeof(carom_worker)), threads};
    if (!world->threads.pool || !world->threads.workers) return false;
    for (uint32_t i = 0; i < threads; i++) world->threads.workers[i].allocator = memory;
    return carom_actors_init(&world->actors, memory) &&
           carom_queue_init(&world->queue, memory, threads) &&
           carom_broadphase_init(&world->broad, memory, threads) &&
           carom_sensors_init(&world->sensors, memory, &world->threads) &&
           carom_islands_init(&world->islands, memory, threads);
}

carom_status carom_world_create(const carom_world_def *def, carom_world **world,
                                carom_error *error) {
    carom_world_def chosen = def ? *def : carom_world_def_default();
    CAROM_TRY(check_tick_rate(chosen.tick_rate, error));
    CAROM_TRY(carom_check_number(chosen.threads, 1, MOST_THREADS, "threads", error));
    carom_world *made = carom_allocate(chosen.allocator, 1, sizeof *made);
    if (!made) return CAROM_FAIL_MEMORY(error);
    made->allocator = carom_allocator_or_default(chosen.allocator);
    made->clock.rate = chosen.tick_rate;
    if (!init(made, chosen.threads)) {
        carom_world_destroy(made);
        return CAROM_FAIL_MEMORY(error);
    }
    *world = made;
    return CAROM_OK;
}

void carom_world_destroy(carom_world *world) {
    if (!world) return;
    carom_allocator memory = world->allocator;
    carom_queries_free(&world->queries);
    carom_islands_free(&world->islands);
    carom_movers_free(&world->movers);
    carom_sensors_free(&world->sensors);
    carom_broadphase_free(&world->broad);
    carom_queue_free(&world->queue);
    carom_actors_free(&world->actors);
    carom_workers_destroy(world->threads.pool);
    carom_free(&memory, world->threads.workers);
    carom_free(&memory, world);
}

bool carom_world_grow(carom_world *world, size_t slots) {
    // The actors go last, since their room is what says that all have enough.
    return carom_broadphase_grow(&world->broad, slots) &&
           carom_sensors_grow(&world->sensors, slots) && carom_actors_grow(&world->actors, slots);
}

const char *carom_world_validate(const carom_world *world) {
    carom_settle_all(&world->queries.changes);
    const char *fault = carom_actors_validate(&world->actors);
    if (!fault) fault = carom_broadphase_validate(&world->broad, &world->actors);
    return fault ? fault : carom_sensors_validate(&world->sensors, &world->actors, &world->broad);
}

uint64_t carom_world_tick(const carom_world *world) {
    return world->clock.tick;
}

double carom_world_time(const carom_world *world) {
    return carom_clock_time(world->clock);
}

double carom_world_tick_rate(const carom_world *world) {
    return world->clock.rate;
}

carom_status carom_world_set_tick_rate(carom_world *world, double tick_rate, carom_error *error) {
    CAROM_TRY(check_tick_rate(tick_rate, error));
    if (world->clock.tick > 0)
        return CAROM_FAIL(error, CAROM_INVALID, "tick_rate can be set only before the first step");
    for (uint32_t slot = 0; slot < world->actors.bodies.count; slot++)
        if (carom_is(carom_body_at(&world->actors, slot), CAROM_IS_ALIVE))
            CAROM_TRY(
                carom_check_spin(carom_traits_at(&world->actors, slot)->spin, tick_rate, error));
    world->clock.rate = tick_rate;
    // A first step that failed may have left some coasting.
    for (size_t i = 0; i < world->sensors.moving.count; i++)
        carom_end_coast(&world->actors, world->sensors.moving.items[i]);
    return CAROM_OK;
}

static uint64_t hash_name(uint64_t hash, const char *name) {
    for (; name && *name; name++) hash = carom_hash_word(hash, (unsigned char)*name);
    return carom_hash_word(hash, 0);
}

static uint64_t hash_field(uint64_t hash, const carom_actors *actors, const carom_actor_def *def,
                           const carom_field_info *field) {
    const void *value = (const char *)def + field->offset;
    const double *numbers = value;
    switch (field->kind) {
    case CAROM_VALUE_CHOICE:
    case CAROM_VALUE_LAYER: return carom_hash_word(hash, *(const uint32_t *)value);
    case CAROM_VALUE_FLAG: return carom_hash_word(hash, *(const bool *)value);
    case CAROM_VALUE_SIGNED:
    case CAROM_VALUE_NUMBER: return carom_hash_number(hash, *numbers);
    case CAROM_VALUE_VECTOR: return carom_hash_vec(hash, *(const carom_vec *)value);
    case CAROM_VALUE_ROTATION:
        return carom_hash_number(
            carom_hash_vec(hash, (carom_vec){numbers[0], numbers[1], numbers[2]}), numbers[3]);
    case CAROM_VALUE_SHAPE:
        return carom_hash_word(hash, def->shape ? carom_shape_describe(def->shape)->hash : 0);
    case CAROM_VALUE_COLLISION:
        return carom_hash_word(carom_hash_word(hash, def->collision.block), def->collision.overlap);
    case CAROM_VALUE_ACTOR:
        return carom_hash_word(hash, carom_id_of(actors, *(const carom_actor *)value));
    case CAROM_VALUE_ACTORS:
        for (size_t i = 0; i < def->ignore.count; i++)
            hash = carom_hash_word(hash, carom_id_of(actors, def->ignore.items[i]));
        break;
    case CAROM_VALUE_NAME: return hash_name(hash, *(const char *const *)value);
    case CAROM_VALUE_RULES:
        for (size_t i = 0; i < def->movement_rules.count; i++) {
            const carom_movement_rule *rule = &def->movement_rules.items[i];
            hash = carom_hash_word(hash_name(hash, rule->material),
                                   (uint64_t)rule->layer << 8 | rule->movement);
        }
        break;
    case CAROM_VALUE_POINTER: break;
    }
    return hash;
}

static uint64_t hash_actor(const carom_world *world, uint32_t slot) {
    const carom_actors *actors = &world->actors;
    const carom_extras *extras = carom_extras_at(actors, slot);
    const carom_mover_memory *memory = carom_memory_of(&world->movers, slot);
    carom_actor_def def;
    carom_world_def_at(world, slot, &def);
    uint64_t hash = carom_hash_word(0, carom_body_at(actors, slot)->id);
    size_t count = 0;
    const carom_field_info *fields = carom_actor_fields(&count);
    for (size_t i = 0; i < count; i++) hash = hash_field(hash, actors, &def, &fields[i]);
    const carom_goal *goal = &extras->goal;
    if (goal->travel.active) hash = carom_hash_vec(hash, goal->travel.position);
    if (goal->turn.active)
        hash = carom_hash_number(carom_hash_vec(hash, goal->turn.spin), goal->turn.seconds);
    return carom_hash_word(hash, carom_id_of(actors, memory->ground.actor));
}

uint64_t carom_world_hash(const carom_world *world) {
    // A sum, so that the order of the slots does not matter.
    uint64_t sum = 0;
    for (uint32_t slot = 0; slot < world->actors.bodies.count; slot++)
        if (carom_is(carom_body_at(&world->actors, slot), CAROM_IS_ALIVE))
            sum += hash_actor(world, slot);
    return carom_hash_word(carom_hash_word(world->queue.hash, sum), world->clock.tick);
}

carom_stats carom_world_stats(const carom_world *world) {
    return world->stats;
}

void carom_world_walk_tree(const carom_world *world, carom_tree_kind tree,
                           void (*visit)(void *context, carom_bounds box, int depth),
                           void *context) {
    carom_settle_all(&world->queries.changes);
    for (int i = CAROM_STATICS; i < CAROM_TREE_END; i++) {
        if ((i == CAROM_STATICS) == (tree == CAROM_TREE_DYNAMIC)) continue;
        // A tree's arrangement is a cache, on which no result depends.
        carom_dynamic_tree_commit(world->broad.trees[i]);
        carom_dynamic_tree_walk(world->broad.trees[i], visit, context);
    }
}
