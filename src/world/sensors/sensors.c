// The sensors' memory, copy and invariants.
#include "world/sensors/sensors.h"
#include "base/aligned.h"

bool carom_sensors_init(carom_sensors *sensors, const carom_allocator *allocator,
                        const carom_threads *threads) {
    *sensors = (carom_sensors){
        .allocator = allocator,
        .forecast = carom_forecast_create(allocator, threads->pool, threads->count),
        .scratch = carom_allocate(allocator, threads->count, sizeof(carom_sensor_scratch))};
    sensors->threads = sensors->scratch ? threads->count : 0;
    return sensors->forecast && sensors->scratch;
}

void carom_sensors_free(carom_sensors *sensors) {
    const carom_allocator *memory = sensors->allocator;
    for (uint32_t i = 0; i < sensors->threads; i++) {
        carom_free(memory, sensors->scratch[i].fattened.items);
        carom_free(memory, sensors->scratch[i].intervals.items);
    }
    carom_free(memory, sensors->scratch);
    carom_free(memory, sensors->moving.items);
    carom_free(memory, sensors->spinners.items);
    carom_aligned_free(memory, sensors->swept_boxes);
    carom_aligned_free(memory, sensors->coasts);
    carom_aligned_free(memory, sensors->swerved);
    carom_forecast_destroy(sensors->forecast);
}

bool carom_sensors_grow(carom_sensors *sensors, size_t slots) {
    const carom_allocator *memory = sensors->allocator;
    if (slots <= sensors->capacity) return true;
    // Lists are made without branches, by writing each slot and then counting it or not.
    if (!CAROM_RESERVE(memory, &sensors->moving, slots + 1) ||
        !CAROM_ALIGNED_GROW(memory, sensors->swept_boxes, sensors->capacity, slots) ||
        !CAROM_ALIGNED_GROW(memory, sensors->coasts, sensors->capacity, slots) ||
        !CAROM_ALIGNED_GROW(memory, sensors->swerved, sensors->capacity, slots))
        return false;
    for (; sensors->capacity < slots; sensors->capacity++)
        sensors->swept_boxes[sensors->capacity].box.item = (uint32_t)sensors->capacity;
    return true;
}

bool carom_sensors_reserve_copy(carom_sensors *to, const carom_sensors *from) {
    return CAROM_RESERVE(to->allocator, &to->spinners, from->spinners.count);
}

void carom_sensors_copy(carom_sensors *to, const carom_sensors *from, size_t slots,
                        size_t old_slots) {
    CAROM_COPY_ITEMS(to->swept_boxes, from->swept_boxes, slots);
    CAROM_COPY_ITEMS(to->coasts, from->coasts, slots);
    for (size_t i = slots; i < old_slots; i++) to->coasts[i] = 0;
    CAROM_COPY(&to->spinners, &from->spinners);
    CAROM_COPY(&to->moving, &from->moving);
    to->latecomers = from->latecomers;
    carom_forecast_forget(to->forecast);
}

static bool has_dynamic_blocker(const carom_broadphase *broad, const carom_actors *actors,
                                uint32_t slot) {
    carom_edges edges = carom_edges_of(&broad->cache, slot);
    for (size_t i = 0; i < edges.count; i++)
        if (edges.items[i].response == CAROM_BLOCK &&
            (carom_body_at(actors, edges.items[i].other)->flags &
             (CAROM_IS_DYNAMIC | CAROM_IS_CHANGED)) == CAROM_IS_DYNAMIC)
            return true;
    return false;
}

/// An actor that is neither awake nor changed may go through the next tick with the box it has.
/// One that spins alone needs none: it pairs only with statics, and any new pair wakes it.
static bool has_outdated_box(const carom_sensors *sensors, const carom_body *body, uint32_t slot) {
    if ((body->flags & (CAROM_IS_COLLIDABLE | CAROM_IS_AWAKE | CAROM_IS_CHANGED)) !=
        CAROM_IS_COLLIDABLE)
        return false;
    carom_box swept = carom_swept_box_box(&sensors->swept_boxes[slot].box, &body->position);
    return !carom_bounds_enclose(carom_box_bounds(swept), body->box);
}

const char *carom_sensors_validate(const carom_sensors *sensors, const carom_actors *actors,
                                   const carom_broadphase *broad) {
    size_t listed = 0, spinning = 0;
    for (uint32_t slot = 0; slot < actors->bodies.count; slot++) {
        const carom_body *body = carom_body_at(actors, slot);
        bool spins = carom_is(body, CAROM_IS_COASTING | CAROM_IS_SPINNING);
        bool travels = carom_is(body, CAROM_IS_COASTING) && !spins;
        listed += sensors->coasts[slot] != 0;
        spinning += spins;
        if (carom_is(body, CAROM_IS_MOVING) != travels) return "an actor is still in a pass";
        if (carom_is(body, CAROM_IS_COASTING) &&
            (carom_is(body, CAROM_IS_AWAKE) || has_dynamic_blocker(broad, actors, slot)))
            return "a coasting actor is awake, or may be blocked";
        if (travels && (!carom_is_moving_sensor(broad, slot) || sensors->coasts[slot] < 2))
            return "an actor coasts along that should not";
        if (carom_is_moving_sensor(broad, slot) && !broad->proxies[slot].moved && !travels &&
            !carom_is(body, CAROM_IS_AWAKE))
            return "a moving sensor is asleep";
        if (!spins && has_outdated_box(sensors, body, slot))
            return "an actor has left its swept box";
    }
    for (size_t i = 0; i < sensors->spinners.count; i++)
        spinning -= carom_is(carom_body_at(actors, sensors->spinners.items[i].slot),
                             CAROM_IS_COASTING | CAROM_IS_SPINNING);
    return listed == sensors->moving.count && spinning == 0 ? NULL : "a list of sensors is wrong";
}
