// The faults of a model's drawn triangles. Each is found by sorting, so that equals are neighbours.
#include "base/memory.h"
#include "cli/inspect/inspect.h"
#include "math/linear.h"
#include <stdlib.h>
#include <string.h>

/// A triangle that is thinner than this, for its length, is a line that rounding has bent.
#define DEGENERATE_SLENDERNESS 1e-12
/// Vertices this close, for the model's length, differ only by an exporter's rounding.
#define WELD_SHARE 1e-8
// Few models outside these lengths, in metres, are meant to be.
#define LARGEST_LIKELY 100
#define SMALLEST_LIKELY 0.05

typedef struct {
    carom_vec position;
    uint32_t index;
} vertex;

typedef struct {
    uint32_t corners[3]; ///< In rising order. An edge leaves the last at 0.
} corner_set;

static int compare_vertices(const void *first, const void *second) {
    carom_vec a = ((const vertex *)first)->position;
    carom_vec b = ((const vertex *)second)->position;
    if (a.x != b.x) return a.x < b.x ? -1 : 1;
    if (a.y != b.y) return a.y < b.y ? -1 : 1;
    return (a.z > b.z) - (a.z < b.z);
}

static int compare_sets(const void *first, const void *second) {
    return memcmp(first, second, sizeof(corner_set));
}

/// Numbers each vertex by its place. NULL when out of memory.
static uint32_t *weld(const carom_model_info *model) {
    vertex *sorted = carom_allocate(NULL, model->vertex_count, sizeof *sorted);
    uint32_t *places = sorted ? carom_allocate(NULL, model->vertex_count, sizeof *places) : NULL;
    if (places) {
        double step =
            carom_most(WELD_SHARE * carom_largest(carom_bounds_size(model->bounds)), 1e-100);
        for (uint32_t i = 0; i < model->vertex_count; i++) {
            carom_vec v = carom_scale(model->vertices[i], 1 / step);
            sorted[i] = (vertex){{round(v.x), round(v.y), round(v.z)}, i};
        }
        qsort(sorted, model->vertex_count, sizeof *sorted, compare_vertices);
        for (size_t i = 1; i < model->vertex_count; i++)
            places[sorted[i].index] = places[sorted[i - 1].index] +
                                      !carom_equal(sorted[i].position, sorted[i - 1].position);
    }
    carom_free(NULL, sorted);
    return places;
}

static bool is_degenerate(const carom_model_info *model, const uint32_t corners[3]) {
    carom_vec a = carom_sub(model->vertices[corners[1]], model->vertices[corners[0]]);
    carom_vec b = carom_sub(model->vertices[corners[2]], model->vertices[corners[0]]);
    return carom_length(carom_cross(a, b)) <=
           DEGENERATE_SLENDERNESS * (carom_dot(a, a) + carom_dot(b, b));
}

static corner_set sorted_set(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t low = a < b ? a : b;
    uint32_t high = a < b ? b : a;
    if (c < low) return (corner_set){{c, low, high}};
    return c < high ? (corner_set){{low, c, high}} : (corner_set){{low, high, c}};
}

/// Writes the edges of each distinct triangle, and returns how many those are.
static size_t list_edges(corner_set *triangles, size_t count, corner_set *edges) {
    qsort(triangles, count, sizeof *triangles, compare_sets);
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_sets(&triangles[i], &triangles[i - 1]) == 0) continue;
        const uint32_t *corners = triangles[i].corners;
        edges[listed++] = (corner_set){{corners[0], corners[1], 0}};
        edges[listed++] = (corner_set){{corners[0], corners[2], 0}};
        edges[listed++] = (corner_set){{corners[1], corners[2], 0}};
    }
    return listed;
}

static void count_edges(corner_set *edges, size_t count, carom_model_faults *faults) {
    qsort(edges, count, sizeof *edges, compare_sets);
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && compare_sets(&edges[first], &edges[next]) == 0) next++;
        faults->open_edges += next - first == 1;
        faults->branch_edges += next - first > 2;
    }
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
    uint32_t *places = weld(model);
    corner_set *sets =
        places ? carom_allocate(NULL, 4 * model->triangle_count, sizeof *sets) : NULL;
    size_t count = 0;
    for (size_t i = 0; sets && i < model->triangle_count; i++) {
        const uint32_t *corners = &model->triangles[3 * i];
        faults->degenerate += is_degenerate(model, corners);
        // A flat triangle with three corners of its own still closes the surface, so it stays.
        corner_set set = sorted_set(places[corners[0]], places[corners[1]], places[corners[2]]);
        if (set.corners[0] != set.corners[1] && set.corners[1] != set.corners[2])
            sets[count++] = set;
    }
    carom_free(NULL, places);
    if (!sets) return false;
    size_t edge_count = list_edges(sets, count, sets + count);
    faults->duplicate = count - edge_count / 3;
    count_edges(sets + count, edge_count, faults);
    carom_free(NULL, sets);
    return true;
}
