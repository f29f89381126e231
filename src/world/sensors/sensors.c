// The sensors' memory, copy and invariants.
#include "world/sensors/sensors.h"
#include "base/aligned.h"

bool carom_sensors_init(carom_sensors *sensors, const carom_allocator *allocator,
                        const carom_threads *threads) {
    *sensors = (carom_sensors){
        .allocator = allocator,
        .sap = carom_sap_create(allocator, threads->pool, threads->count),
        .scratch = carom_allocate(allocator, threads->count, sizeof(carom_sensor_scratch))};
    sensors->threads = sensors->scratch ? threads->count : 0;
    return sensors->sap && sensors->scratch;
}

void carom_sensors_free(carom_sensors *sensors) {
    const carom_allocator *memory = sensors->allocator;
    for (uint32_t i = 0; i < sensors->threads; i++) {
        carom_free(memory, sensors->scratch[i].fattened.items);
        carom_free(memory, sensors->scratch[i].intervals.items);
    }
    carom_free(memory, sensors->scratch);
    carom_free(memory, sensors->coasting.items);
    carom_aligned_free(memory, sensors->swept_boxes);
    carom_aligned_free(memory, sensors->coasts);
    carom_sap_destroy(sensors->sap);
}

bool carom_sensors_grow(carom_sensors *sensors, size_t slots) {
    const carom_allocator *memory = sensors->allocator;
    if (slots <= sensors->capacity) return true;
    // Lists are made without branches, by writing each slot and then counting it or not.
    if (!CAROM_RESERVE(memory, &sensors->coasting, slots + 1) ||
        !CAROM_ALIGNED_GROW(memory, sensors->swept_boxes, sensors->capacity, slots) ||
        !CAROM_ALIGNED_GROW(memory, sensors->coasts, sensors->capacity, slots))
        return false;
    for (; sensors->capacity < slots; sensors->capacity++)
        sensors->swept_boxes[sensors->capacity].box.item = (uint32_t)sensors->capacity;
    return true;
}

void carom_sensors_copy(carom_sensors *to, const carom_sensors *from, size_t slots,
                        size_t old_slots) {
    CAROM_COPY_ITEMS(to->swept_boxes, from->swept_boxes, slots);
    CAROM_COPY_ITEMS(to->coasts, from->coasts, slots);
    for (size_t i = slots; i < old_slots; i++) to->coasts[i] = CAROM_NOT_COASTING;
    CAROM_COPY(&to->coasting, &from->coasting);
    to->latecomers = from->latecomers;
}

const char *carom_sensors_validate(const carom_sensors *sensors, const carom_actors *actors,
                                   const carom_broadphase *broad) {
    size_t listed = 0;
    for (uint32_t slot = 0; slot < actors->bodies.count; slot++) {
        const carom_body *body = carom_body_at(actors, slot);
        bool coasts = sensors->coasts[slot] > CAROM_COAST_OVER;
        listed += sensors->coasts[slot] != CAROM_NOT_COASTING;
        if (carom_is(body, CAROM_IS_MOVING) != coasts) return "an actor is still in a pass";
        if (!carom_is_moving_sensor(broad, slot)
                ? coasts
                : carom_is(body, CAROM_IS_AWAKE) == coasts || carom_is(body, CAROM_IS_SOLID))
            return "a moving sensor is asleep or solid, or another actor coasts";
    }
    return listed == sensors->coasting.count ? NULL : "the count of coasting actors is wrong";
}
