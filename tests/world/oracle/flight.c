#include "oracle/flight.h"

static carom_quat product(carom_quat a, carom_quat b) {
    carom_vec u = {a.x, a.y, a.z}, v = {b.x, b.y, b.z};
    carom_vec axis = carom_add_scaled(carom_add_scaled(carom_cross(u, v), v, a.w), u, b.w);
    return (carom_quat){axis.x, axis.y, axis.z, a.w * b.w - carom_dot(u, v)};
}

carom_transform flight_at(const carom_actor_def *def, double time) {
    double half = carom_length(def->spin) * time * CAROM_PI / 360;
    carom_vec axis = carom_scale(carom_normalized(def->spin), sin(half));
    carom_vec mean = carom_add_scaled(def->velocity, def->acceleration, time / 2);
    return (carom_transform){
        carom_add_scaled(def->position, mean, time),
        product((carom_quat){axis.x, axis.y, axis.z, cos(half)}, def->rotation), def->scale};
}

carom_transform flight_compose(const carom_transform *parent, const carom_transform *child) {
    carom_quat q = parent->rotation;
    carom_vec p = child->position;
    carom_quat turned =
        product(product(q, (carom_quat){p.x, p.y, p.z, 0}), (carom_quat){-q.x, -q.y, -q.z, q.w});
    return (carom_transform){carom_add(parent->position, V(turned.x, turned.y, turned.z)),
                             product(q, child->rotation), child->scale};
}

double flight_top_speed(const carom_actor_def *def, double reach, double time) {
    return carom_length(def->velocity) + carom_length(def->acceleration) * time +
           carom_length(def->spin) * CAROM_PI / 180 * reach;
}
