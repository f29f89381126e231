#include "clouds.h"

static carom_vec lattice_point(test_rng *rng) {
    carom_vec v = test_vec(rng, 2.5);
    return (carom_vec){round(v.x), round(v.y), round(v.z)};
}

static carom_vec cloud_point(cloud_kind kind, test_rng *rng, double thin) {
    double angle = test_below(rng, 48) * CAROM_PI / 24;
    switch (kind) {
    case CLOUD_SPHERE: return test_direction(rng);
    case CLOUD_LATTICE: return lattice_point(rng);
    case CLOUD_CYLINDER: return (carom_vec){cos(angle), test_below(rng, 3), sin(angle)};
    case CLOUD_CLUSTERS: {
        carom_vec center = lattice_point(rng);
        return carom_add(carom_normalized(center), test_vec(rng, thin));
    }
    case CLOUD_SLAB: return carom_mul(test_vec(rng, 1), (carom_vec){1, thin, 1});
    case CLOUD_NEEDLE: return carom_mul(test_vec(rng, 1), (carom_vec){1, thin, 3 * thin});
    case CLOUD_CIRCLE: return (carom_vec){cos(angle), 0, sin(angle)};
    default: return test_vec(rng, 1);
    }
}

void make_cloud(unsigned seed, carom_vec *points, size_t count) {
    test_rng rng = test_rng_from(seed);
    double thin = pow(10, test_between(&rng, -16, -5));
    carom_quat rotation = test_below(&rng, 2) ? test_rotation(&rng) : CAROM_QUAT_IDENTITY;
    unsigned placing = test_below(&rng, 3);
    carom_vec offset = placing == 1 ? test_vec(&rng, 9.9e6) : CAROM_VEC_ZERO;
    for (size_t i = 0; i < count; i++) {
        carom_vec v = cloud_point(seed % CLOUD_KINDS, &rng, thin);
        v = carom_add(carom_quat_rotate(rotation, v), offset);
        volatile float rounded[3] = {(float)v.x, (float)v.y, (float)v.z};
        points[i] = placing == 2 ? (carom_vec){rounded[0], rounded[1], rounded[2]} : v;
    }
}
