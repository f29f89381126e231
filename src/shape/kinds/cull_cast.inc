// Culls triangles against a shape cast by their planes and edges, four at a time. It is compiled
// once for each instruction set. It only culls and orders: its rounding reaches no result.
#include "bvh/box.h"

enum { LANES = 4 };

/// A vector for each of four triangles.
typedef struct {
    carom_float4 x, y, z;
} vecs;

CULL_INLINE vecs splat(const float v[3]) {
    return (vecs){carom_float4_splat(v[0]), carom_float4_splat(v[1]), carom_float4_splat(v[2])};
}

CULL_INLINE vecs sub(vecs a, vecs b) {
    return (vecs){a.x - b.x, a.y - b.y, a.z - b.z};
}

CULL_INLINE vecs scale(vecs v, carom_float4 factor) {
    return (vecs){v.x * factor, v.y * factor, v.z * factor};
}

CULL_INLINE carom_float4 dot(vecs a, vecs b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

CULL_INLINE vecs cross(vecs a, vecs b) {
    return (vecs){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

CULL_INLINE carom_float4 times_sign(carom_float4 v, carom_float4 sign) {
    return (carom_float4)((carom_int4)v ^ ((carom_int4)sign & INT32_MIN));
}

CULL_INLINE carom_float4 positive(carom_float4 v) {
    return carom_float4_most(v, carom_float4_splat(0));
}

/// The corner of the box that is furthest along each direction.
CULL_INLINE vecs furthest(vecs half, vecs way) {
    return (vecs){times_sign(half.x, way.x), times_sign(half.y, way.y), times_sign(half.z, way.z)};
}

CULL_INLINE vecs corner_of(const carom_cluster *cluster, int corner, const int triangles[LANES]) {
    const uint8_t *of = cluster->corners[corner];
    const size_t at[LANES] = {of[triangles[0]], of[triangles[1]], of[triangles[2]],
                              of[triangles[3]]};
    const float *x = cluster->places[0], *y = cluster->places[1], *z = cluster->places[2];
    return (vecs){{x[at[0]], x[at[1]], x[at[2]], x[at[3]]},
                  {y[at[0]], y[at[1]], y[at[2]], y[at[3]]},
                  {z[at[0]], z[at[1]], z[at[2]], z[at[3]]}};
}

/// Gives a bit for each triangle that is missed, and in `*faces` for each that is met on its face.
/// The corners are relative to the start of the cast. It reasons as `carom_approach_triangle` does.
CULL_INLINE unsigned cull_four(const carom_cull_cast *cast, vecs path, const vecs corners[3],
                               unsigned *faces) {
    const vecs edges[3] = {sub(corners[1], corners[0]), sub(corners[2], corners[1]),
                           sub(corners[0], corners[2])};
    const carom_float4 squares[3] = {dot(edges[0], edges[0]), dot(edges[1], edges[1]),
                                     dot(edges[2], edges[2])};
    vecs front = cross(edges[0], edges[1]), half = splat(cast->half);
    carom_float4 area = dot(front, front);
    // Rounding can turn the normal of a sliver or a speck any way at all, so those are kept.
    carom_int4 sound = area > 1e-6F * squares[0] * squares[1] + 1e-30F;
    area = carom_float4_most(area, carom_float4_splat(1e-30F));
    front = scale(
        front, 1 / (carom_float4){sqrtf(area[0]), sqrtf(area[1]), sqrtf(area[2]), sqrtf(area[3])});

    carom_float4 side = dot(corners[0], front);
    vecs down = {times_sign(front.x, side), times_sign(front.y, side), times_sign(front.z, side)};
    vecs foot = furthest(half, down);
    carom_float4 height = carom_float4_least(dot(corners[1], down), dot(corners[2], down));
    height = carom_float4_least(height, times_sign(side, side)) - dot(foot, down);
    carom_float4 closing = positive(dot(path, down)), lowest = positive(height - closing);
    carom_int4 missed = lowest > cast->radius;
    carom_float4 early = positive(height - cast->radius);
    vecs start = scale(path, early / carom_float4_most(closing, early + 1e-30F));
    vecs rest = sub(path, start);
    carom_float4 room = cast->radius * cast->radius - lowest * lowest;
    carom_int4 within = sound;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vecs outward = cross(edges[i], front);
        carom_float4 out = dot(sub(start, corners[i]), outward);
        within &= out + dot(foot, outward) <= 0;
        carom_float4 clear =
            positive(out - positive(-dot(rest, outward)) - dot(furthest(half, outward), outward));
        missed |= clear * clear > room * squares[i];
    }
    *faces = carom_int4_signs(within);
    return carom_int4_signs(missed & sound);
}

CULL uint64_t along_cast(const carom_cull_cast *cast, double limit, const carom_cluster *cluster,
                         uint64_t *triangles) {
    vecs from = splat(cast->from);
    carom_vec delta = carom_scale(cast->delta, limit);
    vecs path = splat((const float[]){(float)delta.x, (float)delta.y, (float)delta.z});
    uint64_t all_missed = 0, all_faces = 0;
    for (uint64_t left = *triangles; left;) {
        // Spare lanes take the cluster's last place, and whatever they find of it is true too.
        const uint64_t last = UINT64_C(1) << (CAROM_CLUSTER_TRIANGLES - 1);
        int lanes[LANES];
        for (int i = 0; i < LANES; i++, left &= left - 1) lanes[i] = __builtin_ctzll(left | last);
        const vecs corners[3] = {sub(corner_of(cluster, 0, lanes), from),
                                 sub(corner_of(cluster, 1, lanes), from),
                                 sub(corner_of(cluster, 2, lanes), from)};
        unsigned faces = 0, missed = cull_four(cast, path, corners, &faces);
        for (int i = 0; i < LANES; i++) {
            all_missed |= (uint64_t)(missed >> i & 1) << lanes[i];
            all_faces |= (uint64_t)(faces >> i & 1) << lanes[i];
        }
    }
    *triangles &= ~all_missed;
    return *triangles & all_faces;
}
