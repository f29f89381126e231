// How well each volume fits a model, and what it costs. Fit is judged by lines and not by volume,
// because lines work for open meshes too, and are what a shot or a glance is.
#include "base/error.h"
#include "cli/inspect/inspect.h"
#include "cli/inspect/lines.h"
#include "platform/clock.h"
#include <stdio.h>

/// Lines are drawn until this many have hit the model, which fixes each share to about 1%.
#define WANTED_HITS 4000
#define MOST_LINES 200000
#define TIMED_LINES 200
#define TIMED_ROUNDS 5
#define ROUND_SECONDS 0.02 ///< A round ends early after this long, as for a huge hull.
#define BALL_SHARE 0.05    ///< The swept ball's radius, over the model's.
#define GOOD_FIT 0.15      ///< The most false hits that a simple shape is recommended with,
#define FAIR_FIT 0.35      ///< and any, when its only rival cannot move.
#define MOST_MISSES 0.35   ///< With more than either of these, authored collision does not
#define LOOSEST_FIT 0.8    ///< stand for the model.
#define HEAVY_HULL 1000    ///< Vertices. A hull's cost grows with them.
#define LEVEL_LENGTH 20    ///< In metres. Something longer is walked on or in.

typedef struct {
    carom_vec from, delta;
} line;

/// Chords between random points of a sphere fill it evenly, in every place and direction.
static line draw_line(carom_sphere round, uint64_t *drawn) {
    carom_vec from = carom_scale(carom_draw_direction(drawn), round.radius);
    carom_vec to = carom_scale(carom_draw_direction(drawn), round.radius);
    return (line){carom_add(round.center, from), carom_sub(to, from)};
}

static carom_sphere sphere_round_all(const carom_inspection *inspection) {
    carom_sphere round = inspection->sphere;
    for (size_t i = 0; i < CAROM_VOLUME_COUNT; i++) {
        if (!inspection->fits[i].shape) continue;
        carom_sphere own = carom_shape_describe(inspection->fits[i].shape)->sphere;
        round.radius =
            carom_most(round.radius, carom_distance(own.center, round.center) + own.radius);
    }
    round.radius *= 1 + 2 * BALL_SHARE;
    return round;
}

static bool crosses(const carom_shape *shape, line path) {
    return carom_line_hits(shape, path.from, path.delta, &(carom_impact){0});
}

static double share(size_t part, size_t whole) {
    return whole > 0 ? (double)part / (double)whole : 0;
}

/// A hull's surface stops the same lines as the hull, and has a tree. NULL if it has no area.
static carom_shape *surface_of(const carom_shape *hull) {
    const carom_shape_info *info = carom_shape_describe(hull);
    carom_shape *surface = NULL;
    (void)carom_shape_mesh(NULL, carom_points_from(info->vertices, info->vertex_count),
                           info->triangles, info->triangle_count, &surface, NULL);
    return surface;
}

/// Also fills `timed` with lines, as many as there are that hit the model.
static void measure_fits(carom_inspection *inspection, const carom_shape *surface,
                         line timed[TIMED_LINES]) {
    carom_volume_fit *fits = inspection->fits;
    carom_sphere round = sphere_round_all(inspection);
    size_t hits[CAROM_VOLUME_COUNT] = {0};
    size_t true_hits[CAROM_VOLUME_COUNT] = {0};
    size_t *model_hits = &hits[CAROM_VOLUME_MESH];
    uint64_t drawn = 0;
    for (size_t lines = 0; lines < MOST_LINES && *model_hits < WANTED_HITS; lines++) {
        line path = draw_line(round, &drawn);
        bool truly = crosses(fits[CAROM_VOLUME_MESH].shape, path);
        if (lines < TIMED_LINES) timed[lines] = path;
        if (truly && *model_hits < TIMED_LINES) timed[*model_hits] = path;
        for (size_t i = 0; i < CAROM_VOLUME_COUNT; i++) {
            const carom_shape *shape = i == CAROM_VOLUME_HULL && surface ? surface : fits[i].shape;
            bool hit = i == CAROM_VOLUME_MESH ? truly : crosses(shape, path);
            hits[i] += hit;
            true_hits[i] += hit && truly;
        }
    }
    for (size_t i = 0; i < CAROM_VOLUME_COUNT; i++) {
        fits[i].false_hits = share(hits[i] - true_hits[i], hits[i]);
        fits[i].misses = share(*model_hits - true_hits[i], *model_hits);
    }
}

/// The best of several rounds, because other programs only ever add time.
static double sweep_seconds(const carom_shape *ball, const carom_shape *shape, const line *timed) {
    carom_placed mover = carom_place(ball, &CAROM_TRANSFORM_IDENTITY);
    carom_placed still = carom_place(shape, &CAROM_TRANSFORM_IDENTITY);
    double best = INFINITY;
    for (int round = 0; round < TIMED_ROUNDS; round++) {
        double start = carom_processor_seconds();
        double seconds = 0;
        size_t done = 0;
        while (done < TIMED_LINES && seconds < ROUND_SECONDS) {
            // Reading the clock costs as much as a cheap sweep, so it is read ever less often.
            for (size_t end = 4 * done + 2; done < end && done < TIMED_LINES; done++) {
                carom_impact impact;
                mover.position = timed[done].from;
                (void)carom_pair_sweep(&mover, timed[done].delta, &still, 1, &impact);
            }
            seconds = carom_processor_seconds() - start;
        }
        best = carom_least(best, seconds / (double)done);
    }
    return carom_most(best, 1e-12);
}

static double volume_of(const carom_shape *shape) {
    const carom_shape_info *info = carom_shape_describe(shape);
    carom_vec size = carom_bounds_size(info->bounds);
    double radius = info->radius;
    double sum = 0;
    switch (info->kind) {
    case CAROM_SHAPE_BOX:
    case CAROM_SHAPE_AABB: return size.x * size.y * size.z;
    case CAROM_SHAPE_SPHERE:
    case CAROM_SHAPE_CAPSULE: return CAROM_PI * radius * radius * (size.y - 2 * radius / 3);
    case CAROM_SHAPE_HULL:
        for (size_t i = 0; i < info->triangle_count; i++) {
            carom_vec v[3];
            for (size_t k = 0; k < 3; k++)
                v[k] = carom_sub(info->vertices[info->triangles[3 * i + k]], info->vertices[0]);
            sum += carom_dot(v[0], carom_cross(v[1], v[2])) / 6;
        }
        return carom_most(sum, 0);
    case CAROM_SHAPE_COMPOUND:
        for (size_t i = 0; i < info->part_count; i++) sum += volume_of(info->parts[i].shape);
        return sum;
    default: return NAN;
    }
}

/// Leaves measured time out of it, so that the advice is the same on every run.
static carom_volume best_fitted(const carom_inspection *inspection, const char **reason) {
    const carom_volume_fit *fits = inspection->fits;
    *reason = "its triangles have no area, so they make no mesh";
    if (!fits[CAROM_VOLUME_MESH].shape) return CAROM_VOLUME_HULL;
    *reason = "at this size it is a level, whose floors and rooms any convex volume would fill";
    if (carom_largest(carom_bounds_size(inspection->model->bounds)) > LEVEL_LENGTH)
        return CAROM_VOLUME_MESH;
    *reason = "it has room inside, which any convex volume would fill";
    if (inspection->has_room) return CAROM_VOLUME_MESH;

    carom_volume best = CAROM_VOLUME_SPHERE;
    const carom_volume others[] = {CAROM_VOLUME_BOX, CAROM_VOLUME_CAPSULE};
    for (size_t i = 0; i < CAROM_COUNT_OF(others); i++)
        if (fits[others[i]].false_hits < fits[best].false_hits - 0.01) best = others[i];
    *reason = "it is a simple shape, and fits closely";
    if (fits[best].false_hits <= GOOD_FIT) return best;
    *reason = "no simple shape fits closely, and unlike the mesh it is solid and can move";
    bool heavy = carom_shape_describe(fits[CAROM_VOLUME_HULL].shape)->vertex_count > HEAVY_HULL;
    if (!heavy && fits[CAROM_VOLUME_HULL].false_hits <= FAIR_FIT) return CAROM_VOLUME_HULL;
    *reason = "it fits fairly, and the hull has too many vertices to be quick";
    if (heavy && fits[best].false_hits <= FAIR_FIT) return best;
    *reason = "no quick convex volume fits closely. If it must move, author a few boxes or hulls";
    return CAROM_VOLUME_MESH;
}

/// Why the authored collision does not stand for the model, or NULL if it does.
static const char *objection_to_authored(const carom_inspection *inspection) {
    const carom_volume_fit *fit = &inspection->fits[CAROM_VOLUME_AUTHORED];
    if (inspection->model->triangle_count == 0 || !inspection->fits[CAROM_VOLUME_MESH].shape)
        return NULL;
    if (fit->misses > MOST_MISSES) return "misses too much of the model";
    if (inspection->room_is_filled) return "fills the room inside";
    return fit->false_hits > LOOSEST_FIT ? "is mostly where the model is not" : NULL;
}

static void recommend(carom_inspection *inspection) {
    bool has_authored = inspection->model->authored_count > 0;
    const char *objection = has_authored ? objection_to_authored(inspection) : NULL;
    const char *reason = "it is the collision that the artist made";
    inspection->recommended =
        has_authored && !objection ? CAROM_VOLUME_AUTHORED : best_fitted(inspection, &reason);
    (void)snprintf(inspection->reason, sizeof inspection->reason, "%s%s%s", reason,
                   objection ? ". The authored collision " : "", objection ? objection : "");
}

carom_status carom_inspect_fits(carom_model *model, carom_inspection *inspection,
                                carom_error *error) {
    carom_volume_fit *fits = inspection->fits;
    carom_volume count =
        inspection->model->authored_count > 0 ? CAROM_VOLUME_COUNT : CAROM_VOLUME_AUTHORED;
    for (carom_volume i = 0; i < count; i++) {
        carom_status status = carom_model_shape(model, i, &fits[i].shape, error);
        // Triangles with no area make no mesh, and are just what the report should go on to show.
        if (status != CAROM_OK && (i != CAROM_VOLUME_MESH || status != CAROM_INVALID))
            return status;
    }
    line timed[TIMED_LINES];
    carom_shape *surface = surface_of(fits[CAROM_VOLUME_HULL].shape);
    measure_fits(inspection, surface, timed);
    carom_status probed = carom_inspect_space(inspection, surface, error);
    carom_shape_release(surface);
    CAROM_TRY(probed);

    carom_shape *ball = NULL;
    CAROM_TRY(carom_shape_sphere(NULL, BALL_SHARE * inspection->sphere.radius, &ball, error));
    for (carom_volume i = 0; i < count; i++) {
        if (!fits[i].shape) continue;
        fits[i].volume = volume_of(fits[i].shape);
        fits[i].cost = sweep_seconds(ball, fits[i].shape, timed);
    }
    carom_shape_release(ball);
    double unit = fits[CAROM_VOLUME_SPHERE].cost;
    for (carom_volume i = 0; i < count; i++) fits[i].cost /= unit;
    recommend(inspection);
    return CAROM_OK;
}
