// The inverse trigonometric functions, each within an ulp. All are the angle of some point.
#include "base/memory.h"
#include "carom/math.h"
#include "math/linear.h"
#include "math/wide.h"

/// The arctangent of a slope from 0 to 1: that of the nearest eighth, plus a short series.
static carom_wide angle_of_slope(carom_wide slope) {
    static const carom_wide at_eighths[] = {{0, 0},
                                            {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
                                            {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                            {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
                                            {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                            {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
                                            {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                            {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
                                            {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
    static const double terms[] = {-1.0 / 3,  1.0 / 5,  -1.0 / 7, 1.0 / 9,
                                   -1.0 / 11, 1.0 / 13, -1.0 / 15};
    int eighths = (int)(slope.high * 8 + 0.5);
    carom_wide near = carom_wide_from(eighths / 8.0);
    carom_wide rest =
        eighths == 0
            ? slope
            : carom_wide_div(carom_wide_sub(slope, near),
                             carom_wide_add(carom_wide_from(1), carom_wide_mul(slope, near)));
    double square = rest.high * rest.high;
    rest.low += rest.high * square * carom_polynomial(terms, CAROM_COUNT_OF(terms), square);
    return carom_wide_add(at_eighths[eighths], rest);
}

/// The angle of the point `up` above the X axis and `along` it: to the left, if `leftward`. Neither
/// is negative, and the larger is far from overflow and underflow.
static double angle_of_point(carom_wide up, carom_wide along, bool leftward) {
    const carom_wide quarter = CAROM_WIDE_HALF_PI;
    carom_wide angle = up.high <= along.high
                           ? angle_of_slope(carom_wide_div(up, along))
                           : carom_wide_sub(quarter, angle_of_slope(carom_wide_div(along, up)));
    return (leftward ? carom_wide_sub(carom_wide_add(quarter, quarter), angle) : angle).high;
}

/// The square root of 1 - x^2.
static carom_wide other_leg(double x) {
    carom_wide square = carom_wide_mul(carom_wide_sum(1, x), carom_wide_sum(1, -x));
    double root = sqrt(square.high);
    if (root == 0) return carom_wide_from(0);
    carom_wide miss = carom_wide_sub(square, carom_wide_product(root, root));
    return carom_wide_sum(root, miss.high / (2 * root));
}

double carom_asin(double x) {
    if (!(fabs(x) <= 1)) return NAN;
    if (fabs(x) < 0x1p-28) return x;
    return copysign(angle_of_point(carom_wide_from(fabs(x)), other_leg(x), false), x);
}

double carom_acos(double x) {
    if (!(fabs(x) <= 1)) return NAN;
    return angle_of_point(other_leg(x), carom_wide_from(fabs(x)), x < 0);
}

double carom_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    double up = fabs(y);
    double along = fabs(x);
    if (isinf(up) || isinf(along)) {
        up = isinf(up) ? 1 : 0;
        along = isinf(along) ? 1 : 0;
    }
    if (up == 0) along = 1;
    if (!signbit(x) && up / along < 0x1p-60) return copysign(up / along, y);
    double larger = carom_most(up, along);
    double scale = 1;
    if (larger > 0x1p500) scale = 0x1p-600;
    if (larger < 0x1p-500) scale = 0x1p600;
    return copysign(
        angle_of_point(carom_wide_from(up * scale), carom_wide_from(along * scale), signbit(x)), y);
}

double carom_angle(carom_vec a, carom_vec b) {
    if (carom_is_zero(a) || carom_is_zero(b)) return 0;
    a = carom_direction(a);
    b = carom_direction(b);
    // Unlike the arccosine of the dot product, this keeps its accuracy near 0 and 180 degrees.
    return carom_atan2(carom_length(carom_cross(a, b)), carom_dot(a, b)) / CAROM_PI * 180;
}
