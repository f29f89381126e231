// Sizing fat boxes, and keeping each proxy in its tree. Only speed depends on either.
#include "base/hash.h"
#include "bvh/box.h"
#include "world/actors/family.h"
#include "world/broadphase/broadphase.h"

/// More ticks mean fewer searches but more pairs to test in each tick.
static const double TICKS_AHEAD = 12;
/// A fast actor looks ahead no farther than this many times its own size.
static const double SIZES_AHEAD = 2;
/// How many times as far a moving sensor looks, by its `solitude`. Its pairs are the cheapest to
/// test, so it always looks a little farther.
static const double SENSOR_LOOKAHEAD[] = {1.4, 1.4, 3, 6};
/// The same for a child, whose searches are dear among its kin; and how many more poses like its
/// last it makes room for.
static const double CHILD_LOOKAHEAD = 1.5, SWINGS_AHEAD = 6;
/// Room all round, as a share of its size: for a child that is being posed, and for an actor whose
/// many pairs make a search dear.
static const double ROOM_TO_SWING = 0.1, ROOM_AMONG_MANY = 1.0 / 32;
/// Moving a box in a tree takes as long as searching a list of this many.
static const double TREE_MOVE_COST = 100;

static void buffer_move(carom_broadphase *broad, uint32_t slot) {
    if (broad->proxies[slot].moved) return;
    broad->proxies[slot].moved = true;
    broad->moved_sensors += carom_is_moving_sensor(broad, slot);
    broad->move_buffer.items[broad->move_buffer.count++] = slot;
}

bool carom_proxy_set_tree(carom_broadphase *broad, uint32_t slot, carom_proxy_tree tree,
                          carom_bounds box) {
    carom_proxy *proxy = &broad->proxies[slot];
    if (tree != CAROM_NO_TREE && !carom_dynamic_tree_insert(broad->trees[tree], slot, box))
        return false;
    if (proxy->tree != CAROM_NO_TREE) carom_dynamic_tree_remove(broad->trees[proxy->tree], slot);
    proxy->tree = (uint8_t)tree;
    if (tree == CAROM_NO_TREE) return true;
    carom_edges edges = carom_edges_of(&broad->cache, slot);
    broad->tree_pairs[slot] = edges.count > 0;
    for (size_t i = 0; i < edges.count; i++)
        broad->tree_pairs[edges.items[i].other] = CAROM_ANY_TREE_PAIRS;
    return true;
}

static double lookahead(carom_broadphase *broad, const carom_body *body, uint32_t slot) {
    carom_proxy *proxy = &broad->proxies[slot];
    if (proxy->tree != CAROM_MOVING_SENSORS)
        return carom_is(body, CAROM_IS_CHILD) ? CHILD_LOOKAHEAD : 1;
    // Larger boxes would slow the searches of the sensors' tree, if it is in use.
    if (!carom_is(body, CAROM_IS_MOVING) || broad->sensors_in_tree || broad->tree_pairs[slot])
        proxy->solitude = 0;
    else if (proxy->solitude + 1U < CAROM_COUNT_OF(SENSOR_LOOKAHEAD))
        proxy->solitude++;
    return SENSOR_LOOKAHEAD[proxy->solitude];
}

void carom_proxy_fatten(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                        uint32_t slot, carom_bounds reach, carom_vec delta) {
    const carom_body *body = carom_body_at(actors, slot);
    double stride = carom_largest(delta);
    double size = carom_largest(carom_bounds_size(body->box)), farthest = SIZES_AHEAD * size;
    double room =
        carom_is(body, CAROM_IS_CHILD) && (body->flags & (CAROM_IS_FRESH | CAROM_IS_SPINNING))
            ? ROOM_TO_SWING
            : 0;
    if (carom_has_many_pairs(broad, slot) && carom_is(body, CAROM_IS_DYNAMIC))
        room = ROOM_AMONG_MANY;
    double ticks = stride * TICKS_AHEAD > farthest ? farthest / stride : TICKS_AHEAD;
    ticks *= lookahead(broad, body, slot);
    // Actors that set off together must not all search in the same ticks.
    double chance = (double)(carom_hash_word(carom_hash_word(0, slot), clock.tick) >> 48) * 0x1p-16;
    ticks *= carom_is(body, CAROM_IS_MOVING) ? 0.75 + chance / 2 : 1.25 * chance;
    carom_box fat = carom_box_around(carom_bounds_swept(
        carom_bounds_grown(reach, CAROM_REACH_MARGIN + room * size), carom_scale(delta, ticks)));
    carom_proxy *proxy = &broad->proxies[slot];
    memcpy(proxy->min, &fat.min, sizeof proxy->min);
    memcpy(proxy->max, &fat.max, sizeof proxy->max);
}

void carom_proxy_move(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                      uint32_t slot, carom_bounds reach, carom_vec delta) {
    carom_proxy_fatten(broad, actors, clock, slot, reach, delta);
    carom_dynamic_tree_move(broad->trees[broad->proxies[slot].tree], slot,
                            carom_fat_box(broad, slot));
    buffer_move(broad, slot);
}

carom_bounds carom_room_for_swings(carom_bounds reach, carom_vec swing) {
    return SWINGS_AHEAD * carom_largest(swing) <
                   SIZES_AHEAD * carom_largest(carom_bounds_size(reach))
               ? carom_bounds_swept(reach, carom_scale(swing, SWINGS_AHEAD))
               : reach;
}

void carom_proxy_follow_pose(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                             uint32_t slot, carom_vec swing) {
    if (broad->proxies[slot].tree == CAROM_NO_TREE) return;
    carom_bounds reach = carom_standing_reach(actors, slot);
    if (carom_is(carom_body_at(actors, slot), CAROM_IS_CHILD))
        reach = carom_room_for_swings(reach, swing);
    carom_proxy_move(broad, actors, clock, slot, reach,
                     carom_scale(carom_detail_at(actors, carom_root_of(actors, slot))->velocity,
                                 1 / clock.rate));
}

void carom_proxy_reset(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                       uint32_t slot) {
    carom_proxy_follow_pose(broad, actors, clock, slot, CAROM_VEC_ZERO);
}

void carom_proxy_shrink(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                        uint32_t slot) {
    double needed = carom_largest(carom_bounds_size(carom_standing_reach(actors, slot)));
    if (carom_largest(carom_bounds_size(carom_fat_box(broad, slot))) >
        (2 + 2 * SIZES_AHEAD) * needed)
        carom_proxy_reset(broad, actors, clock, slot);
}

static bool belongs_among_sensors(const carom_broadphase *broad, const carom_actors *actors,
                                  uint32_t slot) {
    if (!carom_moves_as_sensor(actors, slot)) return false;
    const carom_body *body = carom_body_at(actors, slot);
    const carom_sensor_layers *layers = &broad->sensor_layers;
    for (uint64_t left = body->collision.block & layers->used; left; left &= left - 1)
        if (layers->blocked_by[__builtin_ctzll(left)] >> body->layer & 1) return false;
    return true;
}

static void note_sensor_layers(carom_sensor_layers *layers, const carom_body *body) {
    if (!body->collision.block) return;
    layers->used |= UINT64_C(1) << body->layer;
    layers->blocked |= body->collision.block;
    layers->blocked_by[body->layer] |= body->collision.block;
}

void carom_proxy_review(carom_broadphase *broad, const carom_actors *actors, uint32_t slot) {
    if (belongs_among_sensors(broad, actors, slot) != carom_is_moving_sensor(broad, slot))
        buffer_move(broad, slot);
}

bool carom_proxy_leave_sensors(carom_broadphase *broad, uint32_t slot) {
    if (!carom_is_moving_sensor(broad, slot)) return true;
    if (!carom_proxy_set_tree(broad, slot, CAROM_DYNAMICS, carom_fat_box(broad, slot)))
        return false;
    buffer_move(broad, slot);
    broad->moved_sensors = 0;
    return true;
}

bool carom_broadphase_sort_proxies(carom_broadphase *broad, const carom_actors *actors,
                                   const carom_pass *pass) {
    if (!carom_pass_is_tick(pass) && !carom_proxy_leave_sensors(broad, pass->slot)) return false;
    if (broad->sensor_layers.used &&
        carom_dynamic_tree_count(broad->trees[CAROM_MOVING_SENSORS]) == 0)
        broad->sensor_layers = (carom_sensor_layers){0};
    broad->moved_sensors = 0;
    for (size_t i = 0; i < broad->move_buffer.count; i++) {
        uint32_t slot = broad->move_buffer.items[i];
        bool sensor = belongs_among_sensors(broad, actors, slot) && slot != pass->slot;
        if (sensor != carom_is_moving_sensor(broad, slot) &&
            !carom_proxy_set_tree(broad, slot, sensor ? CAROM_MOVING_SENSORS : CAROM_DYNAMICS,
                                  carom_fat_box(broad, slot)))
            return false;
        if (sensor) note_sensor_layers(&broad->sensor_layers, carom_body_at(actors, slot));
        broad->moved_sensors += sensor;
    }
    return true;
}

/// Adds to the work that a tree of the moving sensors has saved lately, or would have. The list
/// changes form only when that has grown to the cost of a change, so no pattern of use costs over a
/// few times the best choice.
static void weigh_sensor_tree(carom_broadphase *broad, double saving) {
    carom_dynamic_tree *tree = broad->trees[CAROM_MOVING_SENSORS];
    double most = TREE_MOVE_COST * (double)carom_dynamic_tree_count(tree);
    broad->tree_saving = carom_clamp(broad->tree_saving + saving, 0, most);
    if (broad->tree_saving == most) {
        broad->sensors_in_tree = true;
    } else if (broad->tree_saving == 0 && broad->sensors_in_tree) {
        broad->sensors_in_tree = false;
        carom_dynamic_tree_flatten(tree);
    }
}

void carom_proxies_move_fattened(carom_broadphase *broad, const carom_slots *slots) {
    for (size_t i = 0; i < slots->count; i++) {
        carom_dynamic_tree_move(broad->trees[CAROM_MOVING_SENSORS], slots->items[i],
                                carom_fat_box(broad, slots->items[i]));
        buffer_move(broad, slots->items[i]);
    }
    if (slots->count > 0) weigh_sensor_tree(broad, -TREE_MOVE_COST * (double)slots->count);
}

void carom_broadphase_prepare(carom_broadphase *broad, size_t sensor_searches) {
    carom_dynamic_tree_commit(broad->trees[CAROM_STATICS]);
    carom_dynamic_tree_commit(broad->trees[CAROM_DYNAMICS]);
    if (sensor_searches == 0) return;
    size_t count = carom_dynamic_tree_count(broad->trees[CAROM_MOVING_SENSORS]);
    if (count == 0) return;
    weigh_sensor_tree(broad, (double)sensor_searches * (double)count);
    if (broad->sensors_in_tree) carom_dynamic_tree_commit(broad->trees[CAROM_MOVING_SENSORS]);
}
