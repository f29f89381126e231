// When the answer so far fails a new plane, the new answer lies on that plane. The same holds
// within the plane, which gives a crease, and then within the crease, which gives a corner.
#include "math/plane_solver.h"
#include "math/linear.h"

/// The sine of an angle that is only rounding.
static const double NO_ANGLE = 1e-12;

static double shortfall(carom_plane plane, carom_vec v) {
    return plane.least - carom_dot(v, plane.normal);
}

/// Slides `*v` along `direction` by as little as suits the first `count` planes.
static bool fit_crease(const carom_plane_solver *solver, size_t count, carom_vec direction,
                       carom_vec *v) {
    double low = -INFINITY;
    double high = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double lack = shortfall(solver->planes[i], *v);
        double rate = carom_dot(direction, solver->planes[i].normal);
        // A plane that is met to within rounding may stay that way.
        if (lack <= solver->rounding) lack = carom_least(lack, 0);
        if (rate > NO_ANGLE)
            low = carom_most(low, lack / rate);
        else if (rate < -NO_ANGLE)
            high = carom_least(high, lack / rate);
        else if (lack > 0)
            return false;
    }
    if (low > high + solver->rounding) return false;
    *v = carom_add_scaled(*v, direction, carom_clamp(0, low, high));
    return true;
}

bool carom_plane_solver_add(carom_plane_solver *solver, carom_plane plane) {
    if (solver->count == CAROM_MOST_PLANES) return false;
    carom_vec on_plane =
        carom_add_scaled(solver->wanted, plane.normal, shortfall(plane, solver->wanted));
    carom_vec v = on_plane;
    for (size_t i = 0; i < solver->count; i++) {
        carom_plane other = solver->planes[i];
        if (shortfall(other, v) <= solver->rounding) continue;
        carom_vec crease = carom_cross(plane.normal, other.normal);
        double sine = carom_length(crease);
        if (sine < NO_ANGLE) return false;
        crease = carom_normalized(crease);
        v = carom_add_scaled(on_plane, carom_cross(crease, plane.normal),
                             shortfall(other, on_plane) / sine);
        if (!fit_crease(solver, i, crease, &v)) return false;
    }
    solver->planes[solver->count++] = plane;
    solver->nearest = v;
    return true;
}
