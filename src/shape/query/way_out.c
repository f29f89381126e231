// Branch and bound over directions. The sphere of directions is split into ever smaller cones, and
// a cone is dropped once all its moves that would beat the best are proved blocked or barred. Each
// cone that is left is tried for a way, and each way is shortened to a local minimum by solving for
// separating planes, so the answer is exact long before the cones are small.
#include "math/tolerance.h"
#include "shape/query/way_probes.h"

enum {
    MOST_EFFORT = 30000,
    FIRST_EFFORT = 8000,   ///< Until a way is found,
    DOUBTFUL_EFFORT = 200, ///< and the same when there is probably none.
    MOST_WAITING = 1024,   ///< Cones.
    MOST_SPLITS = 12,
    MOST_LAYERS = 256, ///< Of pieces that one ray goes through.
    MOST_ROUNDS = 48,  ///< Of shortening one way.
};
/// A cone is not searched for a way that is shorter by less than this share, or than CAROM_SEAM.
static const double SLACK = 0.01;

typedef struct {
    carom_way_probe probe;
    double limit; ///< No longer way will do.
    bool cut_off; ///< Something was given up for its length.
    bool found;
    carom_vec way;
} search;

static carom_cone ray_along(carom_vec direction) {
    return (carom_cone){direction, {direction}, 1};
}

/// `v`, less its part along the locked axis.
static carom_vec unlocked(const search *s, carom_vec v) {
    return carom_sub(v, carom_mul(v, s->probe.query->locked));
}

/// Ways that differ in length by less than this are equal.
static double tie_of(const search *s) {
    return 2 * s->probe.query->gap + CAROM_PRECISION;
}

static bool is_too_long(search *s, double length) {
    s->cut_off |= length > s->limit;
    return length > s->limit;
}

/// Takes a move that ends clear, if it is allowed. A later one must then be clearly shorter.
static bool take(search *s, carom_vec way) {
    const carom_way_query *query = s->probe.query;
    double length = carom_length(way);
    if (length > CAROM_SKIN) {
        carom_cone ray = ray_along(carom_normalized(way));
        if (carom_probe_barred(&s->probe, &ray, length)) return false;
    }
    if (query->accepts && !query->accepts(query->context, way)) return false;
    s->way = way;
    s->found = true;
    s->limit = length - tie_of(s);
    return true;
}

/// The shortest move that is beyond a separating plane of each pair in its way. The planes are
/// those at `anchor`, or without one, those wherever each pair is met.
static bool solve_with_gap(search *s, const carom_vec *anchor, double gap, double limit,
                           carom_plane_solver *solver) {
    carom_plane_solver_start(solver, CAROM_VEC_ZERO, CAROM_PRECISION);
    for (carom_plane plane; carom_probe_plane(&s->probe, solver->nearest,
                                              anchor ? *anchor : solver->nearest, &plane) > 0;) {
        plane.least += gap;
        if (!carom_is_zero(s->probe.query->locked)) {
            double length = carom_length(unlocked(s, plane.normal));
            if (length < CAROM_PRECISION) return false;
            plane =
                (carom_plane){carom_normalized(unlocked(s, plane.normal)), plane.least / length};
        }
        if (!carom_plane_solver_add(solver, plane) || carom_length(solver->nearest) > limit)
            return false;
    }
    return true;
}

/// With no room for the gap, flush will do.
static bool solve(search *s, const carom_vec *anchor, double limit, carom_plane_solver *solver) {
    double gap = s->probe.query->gap;
    if (solve_with_gap(s, anchor, gap, limit, solver)) return true;
    bool too_long = carom_length(solver->nearest) > limit;
    return gap > 0 && !(too_long && anchor) && solve_with_gap(s, anchor, 0, limit, solver);
}

static bool try_ray(search *s, carom_vec direction, double distance) {
    if (carom_dot(direction, s->probe.query->locked) != 0) {
        direction = carom_normalized(unlocked(s, direction));
        if (carom_is_zero(direction)) return false;
    }
    carom_cone ray = ray_along(direction);
    for (int layer = 0; layer < MOST_LAYERS && !is_too_long(s, distance); layer++) {
        if (distance > s->probe.query->near && carom_probe_barred(&s->probe, &ray, distance)) break;
        double farther = carom_probe_cone(&s->probe, &ray, distance);
        if (farther == distance) return take(s, carom_scale(direction, distance));
        distance = farther;
    }
    return false;
}

/// The way is beyond its own separating planes, so solving for those can only shorten it.
static void shorten(search *s) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        carom_vec anchor = s->way;
        double length = carom_length(anchor);
        carom_plane_solver solver;
        if (!solve_with_gap(s, &anchor, s->probe.query->gap, length + tie_of(s), &solver)) break;
        if (carom_length(carom_sub(solver.nearest, anchor)) < CAROM_NOISE) return;
        if (!take(s, solver.nearest)) break;
    }
    // It has not settled, so it may not even touch.
    try_ray(s, carom_normalized(s->way), 0);
}

static void try_planes(search *s, const carom_vec *anchor) {
    carom_plane_solver solver;
    if (solve(s, anchor, s->limit, &solver) && take(s, solver.nearest) &&
        (anchor || solver.count > 1) && s->limit > CAROM_SEAM)
        shorten(s);
}

static void try_direction(search *s, carom_vec direction, double distance) {
    if (try_ray(s, direction, distance)) shorten(s);
}

/// Gives a direction the way if it is only as short as the best.
static void prefer(search *s, carom_vec direction) {
    double limit = s->limit;
    if (s->found) s->limit += 2 * tie_of(s);
    if (try_ray(s, direction, 0))
        shorten(s);
    else
        s->limit = limit;
}

/// A cone that is yet to be searched, in which no move shorter than `radius` is clear.
typedef struct {
    uint32_t path; ///< Three bits for its octant, then two for its quarter at each split.
    int splits;
    double radius;
} branch;

enum { MIDDLE_QUARTER = 3 };

/// Under a lock the cones are flat.
static carom_cone cone_of(const search *s, branch b) {
    carom_vec c[3] = {
        {b.path & 1 ? -1 : 1, 0, 0}, {0, b.path & 4 ? -1 : 1, 0}, {0, 0, b.path & 2 ? -1 : 1}};
    for (int i = 0; i < 3; i++)
        if (carom_is_zero(unlocked(s, c[i])))
            c[i] = carom_normalized(carom_add(c[(i + 1) % 3], c[(i + 2) % 3]));
    for (int split = 0; split < b.splits; split++) {
        uint32_t quarter = b.path >> (3 + 2 * split) & 3;
        carom_vec across[3];
        for (uint32_t i = 0; i < 3; i++)
            across[i] = carom_normalized(carom_add(c[(i + 1) % 3], c[(i + 2) % 3]));
        for (uint32_t i = 0; i < 3; i++)
            if (i != quarter) c[i] = across[quarter == MIDDLE_QUARTER ? i : 3 - i - quarter];
    }
    return (carom_cone){
        carom_normalized(carom_add(carom_add(c[0], c[1]), c[2])), {c[0], c[1], c[2]}, 3};
}

/// Whether a way of this length would be too long, or too little gain.
static bool is_futile(search *s, double length) {
    return is_too_long(s, length + (s->found ? carom_most(SLACK * s->limit, CAROM_SEAM) : 0));
}

/// False if the cone holds no better way.
static bool search_cone(search *s, branch *b) {
    carom_cone cone = cone_of(s, *b);
    for (bool gaining = true; gaining && !is_futile(s, b->radius);) {
        if (b->radius > s->probe.query->near && carom_probe_barred(&s->probe, &cone, b->radius))
            return false;
        double proved = carom_probe_cone(&s->probe, &cone, b->radius);
        gaining = proved > b->radius * (1 + SLACK);
        b->radius = proved;
    }
    if (is_futile(s, b->radius) || carom_probe_barred(&s->probe, &cone, b->radius)) return false;
    if (b->splits > 0 && b->path >> (1 + 2 * b->splits) == MIDDLE_QUARTER)
        return true; // Its axis is its parent's.
    // Planes find a pocket that is too narrow for any ray to hit.
    carom_vec front = carom_scale(cone.axis, b->radius);
    if (b->radius <= s->probe.query->near || s->found) try_planes(s, &front);
    try_direction(s, cone.axis, b->radius);
    return true;
}

/// The widest cones come first, so that effort is spread evenly if it runs out.
static void search_cones(search *s, double depth) {
    branch waiting[MOST_WAITING];
    size_t next = 0, end = 0, start = s->probe.effort;
    for (uint32_t octant = 0; octant < 8; octant++) waiting[end++] = (branch){octant, 0, depth};
    size_t first_effort = s->probe.query->doubtful ? DOUBTFUL_EFFORT : FIRST_EFFORT;
    while (next < end && s->probe.effort - start < (s->found ? MOST_EFFORT : first_effort)) {
        branch b = waiting[next++ % MOST_WAITING];
        if (!search_cone(s, &b) || b.splits == MOST_SPLITS || end - next + 4 > MOST_WAITING)
            continue;
        for (uint32_t quarter = 0; quarter < 4; quarter++)
            waiting[end++ % MOST_WAITING] =
                (branch){b.path | quarter << (3 + 2 * b.splits), b.splits + 1, b.radius};
    }
}

static void search_within(search *s, double limit, double depth) {
    static const carom_vec axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}};
    s->limit = limit;
    if (!carom_is_zero(s->probe.query->hint)) try_direction(s, s->probe.query->hint, 0);
    try_planes(s, NULL);
    if (s->found && s->way.y < 0) prefer(s, carom_normalized(carom_negate(s->way)));
    prefer(s, (carom_vec){0, 1, 0});
    if (is_futile(s, depth)) return;
    for (size_t i = 0; i < sizeof axes / sizeof *axes; i++) try_direction(s, axes[i], 0);
    for (size_t i = 0; i < 4; i++) {
        carom_vec crease = s->probe.query->creases[i / 2];
        if (!carom_is_axial(crease)) try_direction(s, i % 2 ? carom_negate(crease) : crease, 0);
    }
    search_cones(s, depth);
}

bool carom_shortest_way_out(const carom_way_query *query, carom_vec *way) {
    search s = {.probe = {query, 0}};
    carom_plane deepest;
    double depth = carom_probe_plane(&s.probe, CAROM_VEC_ZERO, CAROM_VEC_ZERO, &deepest);
    search_within(&s, query->near, depth);
    if (!s.found && s.cut_off && query->far > query->near) search_within(&s, query->far, depth);
    *way = s.way;
    return s.found;
}

bool carom_local_way_out(const carom_way_query *query, carom_vec *way) {
    search s = {.probe = {query, 0}, .limit = query->near};
    try_planes(&s, NULL);
    *way = s.way;
    return s.found;
}

carom_vec carom_shortened_way_out(const carom_way_query *query, carom_vec way) {
    search s = {.probe = {query, 0}, .found = true, .way = way};
    shorten(&s);
    return s.way;
}

bool carom_straight_way_out(const carom_way_query *query, carom_vec direction, double least,
                            carom_vec *way) {
    search s = {.probe = {query, 0}, .limit = query->far};
    try_ray(&s, direction, least);
    *way = s.way;
    return s.found;
}
