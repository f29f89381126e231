// The faults of a model's drawn triangles.
#include "base/memory.h"
#include "cli/inspect/inspect.h"
#include "math/linear.h"
#include "record/containers/map.h"

/// A triangle that is thinner than this, for its length, is a line that rounding has bent.
#define DEGENERATE_SLENDERNESS 1e-12
/// Vertices this close, for the model's length, differ only by an exporter's rounding.
#define WELD_SHARE 1e-8
// Few models outside these lengths, in metres, are meant to be.
#define LARGEST_LIKELY 100
#define SMALLEST_LIKELY 0.05

/// Gives vertices at one place one number. False when out of memory.
static bool weld(const carom_model_info *model, uint32_t *places) {
    double step = carom_most(WELD_SHARE * carom_largest(carom_bounds_size(model->bounds)), 1e-100);
    carom_vec low = carom_scale(model->bounds.min, 1 / step);
    carom_map cells = {0};
    bool done = true;
    for (size_t i = 0; i < model->vertex_count && done; i++) {
        carom_vec v = carom_scale(model->vertices[i], 1 / step);
        uint64_t xy =
            (uint64_t)(round(v.x) - round(low.x)) << 32 | (uint64_t)(round(v.y) - round(low.y));
        uint64_t z = (uint64_t)(round(v.z) - round(low.z));
        places[i] = (uint32_t)carom_map_get(&cells, xy, z);
        if (!places[i]) done = carom_map_put(&cells, xy, z, places[i] = (uint32_t)cells.count + 1);
    }
    carom_map_clear(&cells);
    return done;
}

static bool is_degenerate(const carom_model_info *model, const uint32_t corners[3]) {
    carom_vec a = carom_sub(model->vertices[corners[1]], model->vertices[corners[0]]);
    carom_vec b = carom_sub(model->vertices[corners[2]], model->vertices[corners[0]]);
    return carom_length(carom_cross(a, b)) <=
           DEGENERATE_SLENDERNESS * (carom_dot(a, a) + carom_dot(b, b));
}

/// `seen` has each distinct triangle, by its corners in rising order, and for each edge how many of
/// those it borders. Places count from 1, so an edge is kept as a triangle whose last corner is 0.
static bool note_triangle(carom_map *seen, uint64_t a, uint64_t b, uint64_t c,
                          carom_model_faults *faults) {
    if (a > b) return note_triangle(seen, b, a, c, faults);
    if (b > c) return note_triangle(seen, a, c, b, faults);
    // A flat triangle with three corners of its own still closes the surface, so it counts.
    if (a == b || b == c) return true;
    if (carom_map_get(seen, a << 32 | b, c)) {
        faults->duplicate++;
        return true;
    }
    const uint64_t edges[] = {a << 32 | b, a << 32 | c, b << 32 | c};
    for (size_t i = 0; i < 3; i++) {
        uint64_t sides = carom_map_get(seen, edges[i], 0) + 1;
        if (!carom_map_put(seen, edges[i], 0, sides)) return false;
        faults->open_edges += sides == 1;
        faults->open_edges -= sides == 2;
        faults->branch_edges += sides == 3;
    }
    return carom_map_put(seen, edges[0], c, 1);
}

static const char *unit_fault(carom_bounds bounds) {
    double longest = carom_largest(carom_bounds_size(bounds));
    if (longest >= LARGEST_LIKELY)
        return "it is 100 m or more across; if its unit is the centimetre or the millimetre, load "
               "it with scale = 0.01 or 0.001";
    if (longest < SMALLEST_LIKELY)
        return "it is under 5 cm across; if its unit was converted twice, load it with scale = 100 "
               "or 1000";
    return NULL;
}

bool carom_inspect_faults(const carom_model_info *model, carom_model_faults *faults) {
    *faults = (carom_model_faults){.unit = unit_fault(model->bounds)};
    uint32_t *places = carom_allocate(NULL, model->vertex_count, sizeof *places);
    bool done = places && weld(model, places);
    carom_map seen = {0};
    for (size_t i = 0; i < model->triangle_count && done; i++) {
        const uint32_t *corners = &model->triangles[3 * i];
        faults->degenerate += is_degenerate(model, corners);
        done = note_triangle(&seen, places[corners[0]], places[corners[1]], places[corners[2]],
                             faults);
    }
    carom_map_clear(&seen);
    carom_free(NULL, places);
    return done;
}
