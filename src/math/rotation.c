// Quaternions, their matrices, and transforms. Points turn through the matrix, so that every layer
// gets the same bits for them, and quarter turns are exact.
#include "math/rotation.h"

/// Two unit vectors whose cross product is shorter than this are parallel.
#define PARALLEL 1e-10

static double snap(double entry) {
    return fabs(entry) < CAROM_UNIT_ROUNDING ? 0 : entry;
}

/// Scales a column of a rotation's matrix to unit length, and makes a quarter turn's exact.
static inline __attribute__((always_inline)) carom_vec unit_column(carom_vec column,
                                                                   double factor) {
    carom_vec v = carom_scale(column, factor);
    if (carom_smallest_part(carom_vec_abs(v)) >= CAROM_UNIT_ROUNDING) return v;
    v = (carom_vec){snap(v.x), snap(v.y), snap(v.z)};
    if (v.x * v.y + v.y * v.z + v.z * v.x != 0) return v; // No two parts are zero.
    if (v.y == 0 && v.z == 0) v.x = copysign(1, v.x);
    if (v.z == 0 && v.x == 0) v.y = copysign(1, v.y);
    if (v.x == 0 && v.y == 0) v.z = copysign(1, v.z);
    return v;
}

static carom_mat matrix_of(carom_quat q) {
    if (q.x == 0 && q.y == 0 && q.z == 0) return CAROM_MAT_IDENTITY;
    double xx = q.x * q.x;
    double yy = q.y * q.y;
    double zz = q.z * q.z;
    double ww = q.w * q.w;
    double factor = 1 / carom_quat_square(q);
    carom_vec x = {(ww + xx) - (yy + zz), 2 * (q.x * q.y + q.w * q.z), 2 * (q.x * q.z - q.w * q.y)};
    carom_vec z = {2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x), (ww + zz) - (xx + yy)};
    return (carom_mat){unit_column(x, factor), unit_column(carom_quat_up(q), factor),
                       unit_column(z, factor)};
}

carom_mat carom_mat_from(carom_quat rotation, carom_vec scale) {
    carom_mat m = matrix_of(rotation);
    return (carom_mat){carom_scale(m.x, scale.x), carom_scale(m.y, scale.y),
                       carom_scale(m.z, scale.z)};
}

carom_quat carom_quat_from_axes(const carom_mat *axes) {
    carom_vec x = axes->x;
    carom_vec y = axes->y;
    carom_vec z = axes->z;
    // Each of these is the quaternion times one of its parts. The largest loses least to rounding.
    carom_quat q = {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    const carom_quat others[] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, q.x},
                                 {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, q.y},
                                 {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, q.z}};
    for (int i = 0; i < 3; i++)
        if (carom_quat_square(others[i]) > carom_quat_square(q)) q = others[i];
    return carom_quat_normalized(q);
}

carom_quat carom_quat_from_axis(carom_vec axis, double degrees) {
    if (carom_is_zero(axis)) return CAROM_QUAT_IDENTITY;
    double sine = 0;
    double cosine = 0;
    carom_sin_cos_degrees(degrees / 2, &sine, &cosine);
    carom_vec v = carom_add_scaled(CAROM_VEC_ZERO, carom_direction(axis), sine);
    return (carom_quat){v.x, v.y, v.z, cosine};
}

carom_quat carom_quat_from_euler(carom_vec degrees) {
    carom_quat x = carom_quat_from_axis((carom_vec){1, 0, 0}, degrees.x);
    carom_quat y = carom_quat_from_axis((carom_vec){0, 1, 0}, degrees.y);
    carom_quat z = carom_quat_from_axis((carom_vec){0, 0, 1}, degrees.z);
    return carom_quat_multiply(y, carom_quat_multiply(x, z));
}

static double degrees_of_point(double y, double x) {
    return carom_atan2(y + 0.0, x) / CAROM_PI * 180;
}

carom_vec carom_quat_to_euler(carom_quat q) {
    carom_mat m = matrix_of(q);
    double level = sqrt(m.z.x * m.z.x + m.z.z * m.z.z);
    double pitch = degrees_of_point(-m.z.y, level);
    // Looking straight up or down, the turns about Y and Z share an axis, and Y takes them both.
    if (level < PARALLEL) return (carom_vec){pitch, degrees_of_point(-m.x.z, m.x.x), 0};
    // Roll is measured after undoing the yaw, so that it makes up for any error in the yaw.
    carom_vec right = {m.z.z, 0, -m.z.x};
    return (carom_vec){pitch, degrees_of_point(m.z.x, m.z.z),
                       degrees_of_point(-carom_dot(right, m.y), carom_dot(right, m.x))};
}

carom_quat carom_quat_look(carom_vec direction, carom_vec up) {
    if (carom_is_zero(direction)) return CAROM_QUAT_IDENTITY;
    carom_vec back = carom_negate(carom_direction(direction));
    carom_vec right = carom_cross(carom_direction(up), back);
    if (carom_length(right) < PARALLEL) right = carom_cross((carom_vec){0, 1, 0}, back);
    if (carom_length(right) < PARALLEL) right = (carom_vec){1, 0, 0};
    carom_vec top = carom_normalized(carom_cross(back, right));
    return carom_quat_from_axes(&(carom_mat){carom_cross(top, back), top, back});
}

carom_quat carom_quat_multiply(carom_quat a, carom_quat b) {
    return carom_quat_product(a, b);
}

carom_quat carom_quat_inverse(carom_quat q) {
    return (carom_quat){0 - q.x, 0 - q.y, 0 - q.z, q.w};
}

static carom_quat divided(carom_quat q, double divisor) {
    return (carom_quat){q.x / divisor, q.y / divisor, q.z / divisor, q.w / divisor};
}

carom_quat carom_quat_normalized(carom_quat q) {
    if (carom_quat_is_unit(q)) return q;
    double largest = carom_most(carom_largest((carom_vec){q.x, q.y, q.z}), fabs(q.w));
    if (largest == 0) return CAROM_QUAT_IDENTITY;
    q = divided(q, largest);
    return divided(q, sqrt(carom_quat_square(q)));
}

carom_quat carom_quat_slerp(carom_quat from, carom_quat to, double fraction) {
    if (fraction == 1) return to;
    carom_quat turn = carom_quat_multiply(to, carom_quat_inverse(from));
    carom_vec axis = carom_times_sign((carom_vec){turn.x, turn.y, turn.z}, turn.w < 0 ? -1 : 1);
    double degrees = 2 * degrees_of_point(carom_length(axis), fabs(turn.w));
    return carom_quat_normalized(
        carom_quat_multiply(carom_quat_from_axis(axis, degrees * fraction), from));
}

carom_vec carom_quat_rotate(carom_quat q, carom_vec v) {
    carom_mat m = matrix_of(q);
    return carom_add(carom_mat_apply(&m, v), CAROM_VEC_ZERO); // The sum turns -0 into 0.
}

carom_vec carom_transform_point(const carom_transform *transform, carom_vec local) {
    carom_mat m = carom_mat_from(transform->rotation, transform->scale);
    return carom_add(carom_mat_apply(&m, local), transform->position);
}

carom_vec carom_transform_to_local(const carom_transform *transform, carom_vec point) {
    carom_mat m = matrix_of(transform->rotation);
    carom_vec v = carom_mat_apply_transposed(&m, carom_sub(point, transform->position));
    carom_vec scale = transform->scale;
    return carom_add((carom_vec){v.x / scale.x, v.y / scale.y, v.z / scale.z}, CAROM_VEC_ZERO);
}
