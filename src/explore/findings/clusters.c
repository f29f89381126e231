// Single linkage, by union and find. A fall has two points: where the actor last stood, and where
// it went down. If those are far apart it is a leap, which says little of where the fault is. So a
// leap is left out if it passes over a place that the actor has simply stepped off.
#include "explore/findings/clusters.h"
#include "math/linear.h"
#include <stdlib.h>

typedef struct {
    carom_vec at;
    uint32_t incident;
    uint32_t next; ///< One more than the index of another in its bucket, or 0.
} point;

typedef struct {
    const carom_incident *incidents;
    double distance;
    uint32_t *parents; ///< CAROM_NO_CELL for an incident that is left out.
    CAROM_ARRAY(point) points;
    carom_map buckets;
    carom_map sets; ///< From a closed set to one more than one of its incidents.
} linker;

double carom_cluster_distance(const carom_rules *rules) {
    // Random keys try an edge less evenly than a level's walks do.
    return (rules->key_count ? 3.2 : 2.2) * carom_most(rules->cell, carom_actor_width(rules));
}

static uint32_t root_of(const linker *l, uint32_t incident) {
    while (l->parents[incident] != incident) {
        l->parents[incident] = l->parents[l->parents[incident]];
        incident = l->parents[incident];
    }
    return incident;
}

static void unite(const linker *l, uint32_t a, uint32_t b) {
    a = root_of(l, a), b = root_of(l, b);
    l->parents[a > b ? a : b] = a > b ? b : a;
}

/// With `joins`, joins each earlier incident of its kind that has a point near. Without, only says
/// whether one has a point near or anywhere below.
static bool find_neighbours(const linker *l, uint32_t incident, carom_vec at, bool joins) {
    const carom_incident *own = &l->incidents[incident];
    carom_square_index middle = carom_square_at(at, l->distance);
    bool found = false;
    for (int i = 0; i < 9; i++) {
        size_t next = carom_map_get(&l->buckets, (uint64_t)(middle.x + i % 3 - 1),
                                    (uint64_t)(middle.z + i / 3 - 1));
        for (; next > 0 && next <= l->points.count; next = l->points.items[next - 1].next) {
            const point *near = &l->points.items[next - 1];
            const carom_incident *other = &l->incidents[near->incident];
            carom_vec from = {at.x, joins ? at.y : carom_least(at.y, near->at.y), at.z};
            // An edge goes up and down by more than a place is wide.
            if (own->kind == CAROM_FINDING_FALL) from.y = (from.y + near->at.y) / 2;
            if (other->kind != own->kind || carom_distance(near->at, from) > l->distance ||
                (own->kind == CAROM_FINDING_BROKEN && other->value != own->value))
                continue;
            if (!joins) return true;
            unite(l, incident, near->incident);
            found = true;
        }
    }
    return found;
}

static bool add_point(linker *l, uint32_t incident, carom_vec at) {
    find_neighbours(l, incident, at, true);
    carom_square_index bucket = carom_square_at(at, l->distance);
    uint64_t x = (uint64_t)bucket.x, z = (uint64_t)bucket.z;
    point added = {at, incident, (uint32_t)carom_map_get(&l->buckets, x, z)};
    return CAROM_APPEND(NULL, &l->points, added) &&
           carom_map_put(&l->buckets, x, z, l->points.count);
}

static bool is_leap(const carom_incident *incident, double distance) {
    return incident->kind == CAROM_FINDING_FALL &&
           carom_level_distance(incident->position, incident->drop) > distance / 2;
}

static bool passes_a_step_off(const linker *l, uint32_t leap) {
    enum { SAMPLES = 16 };
    const carom_incident *own = &l->incidents[leap];
    carom_vec end = {own->exit.x, own->position.y, own->exit.z};
    for (int i = 0; i <= SAMPLES; i++)
        if (find_neighbours(l, leap, carom_lerp(own->position, end, (double)i / SAMPLES), false))
            return true;
    return false;
}

static bool link_all(linker *l, uint32_t count) {
    bool whole = true;
    for (uint32_t i = 0; i < count; i++) l->parents[i] = i;
    for (uint32_t i = 0; i < count && whole; i++) {
        const carom_incident *own = &l->incidents[i];
        if (!is_leap(own, l->distance)) whole = add_point(l, i, own->position);
        if (own->kind != CAROM_FINDING_TRAP) continue;
        size_t earlier = carom_map_get(&l->sets, own->set, 0);
        if (earlier) unite(l, i, (uint32_t)earlier - 1);
        whole = whole && carom_map_put(&l->sets, own->set, 0, i + 1);
    }
    for (uint32_t i = 0; i < count; i++)
        if (is_leap(&l->incidents[i], l->distance) && passes_a_step_off(l, i))
            l->parents[i] = CAROM_NO_CELL;
    for (uint32_t i = 0; i < count && whole; i++)
        if (is_leap(&l->incidents[i], l->distance) && l->parents[i] != CAROM_NO_CELL)
            whole =
                add_point(l, i, l->incidents[i].position) && add_point(l, i, l->incidents[i].drop);
    return whole;
}

static int compare(const void *one, const void *other) {
    const carom_incident *a = one, *b = other;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->ticks != b->ticks) return a->ticks < b->ticks ? -1 : 1;
    if (a->trajectory != b->trajectory) return a->trajectory < b->trajectory ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

bool carom_find_clusters(carom_incident_list *incidents, const carom_rules *rules,
                         carom_cluster_list *clusters) {
    uint32_t count = (uint32_t)incidents->count;
    if (count > 0) qsort(incidents->items, count, sizeof *incidents->items, compare);
    linker l = {incidents->items, carom_cluster_distance(rules),
                .parents = carom_allocate(NULL, count, sizeof(uint32_t))};
    uint32_t *cluster_of = carom_allocate(NULL, count, sizeof *cluster_of);
    bool whole = l.parents && cluster_of && link_all(&l, count);
    for (uint32_t i = 0; i < count && whole; i++) {
        if (l.parents[i] == CAROM_NO_CELL) continue;
        carom_bounds at = {l.incidents[i].position, l.incidents[i].position};
        if (root_of(&l, i) == i) {
            cluster_of[i] = (uint32_t)clusters->count;
            whole = CAROM_APPEND(NULL, clusters, (carom_cluster){.bounds = at});
            if (!whole) break;
        }
        carom_cluster *cluster = &clusters->items[cluster_of[root_of(&l, i)]];
        cluster->slowest = i;
        cluster->bounds = carom_bounds_union(cluster->bounds, at);
        if (cluster->witness_count < CAROM_MOST_WITNESSES)
            cluster->witnesses[cluster->witness_count++] = i;
    }
    carom_free(NULL, l.parents);
    carom_free(NULL, cluster_of);
    CAROM_RELEASE(NULL, &l.points);
    carom_map_clear(&l.buckets);
    carom_map_clear(&l.sets);
    return whole;
}
