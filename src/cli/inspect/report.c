// An inspection as text for people, and as JSON.
#include "cli/inspect/inspect.h"
#include "math/linear.h"
#include "record/frame.h"
#include "record/json.h"
#include <stdio.h>

#define MOST_LISTED_PARTS 20

static const char *kind_name(const carom_shape *shape) {
    return carom_shape_words[carom_shape_describe(shape)->kind];
}

static const carom_part *authored_part(const carom_inspection *inspection, size_t index) {
    return &carom_shape_describe(inspection->fits[CAROM_VOLUME_AUTHORED].shape)->parts[index];
}

void carom_inspect_print_point(const char *before, carom_vec v) {
    printf("%s(%.12g, %.12g, %.12g)", before, round(v.x * 1e4) / 1e4 + 0.0,
           round(v.y * 1e4) / 1e4 + 0.0, round(v.z * 1e4) / 1e4 + 0.0);
}

static void print_parts(const carom_inspection *inspection) {
    size_t count = inspection->model->authored_count;
    if (count == 0) puts("  parts      no authored collision");
    for (size_t i = 0; i < count && i < MOST_LISTED_PARTS; i++) {
        const carom_part *part = authored_part(inspection, i);
        printf("  %-10s ", i == 0 ? "parts" : "");
        carom_inspect_print_name(part->name);
        printf(" (%s)\n", kind_name(part->shape));
    }
    if (count > MOST_LISTED_PARTS) printf("  %-10s and %zu more\n", "", count - MOST_LISTED_PARTS);
}

static void print_uncovered(const carom_inspection *inspection) {
    size_t count = inspection->uncovered_count;
    if (count > 0) puts("\nDrawn, with no collision");
    for (size_t i = 0; i < count && i < MOST_LISTED_PARTS; i++) {
        const char *name = inspection->uncovered[i].name;
        printf("  ");
        carom_inspect_print_name(name[0] ? name : "(no name)");
        putchar('\n');
    }
    if (count > MOST_LISTED_PARTS) printf("  and %zu more\n", count - MOST_LISTED_PARTS);
}

static void print_count(size_t count, const char *thing, const char *note) {
    if (count > 0) printf("  %zu %s%s: %s\n", count, thing, count == 1 ? "" : "s", note);
}

static void print_faults(const carom_model_faults *faults) {
    bool any = faults->degenerate || faults->duplicate || faults->open_edges ||
               faults->branch_edges || faults->unit;
    puts(any ? "\nFaults" : "\nNo faults");
    print_count(faults->degenerate, "degenerate triangle",
                "with no area, and left out of collision");
    print_count(faults->duplicate, "duplicate triangle", "tested twice, for the same result");
    print_count(faults->open_edges, "open edge", "the surface has rims or holes");
    print_count(faults->branch_edges, "non-manifold edge", "shared by more than two triangles");
    if (faults->unit) printf("  unit: %s\n", faults->unit);
}

static void print_fits(const carom_inspection *inspection) {
    puts("\nVolume     False hits  Misses   Cost  Cubic metres");
    for (size_t i = 0; i < CAROM_VOLUME_COUNT; i++) {
        const carom_volume_fit *fit = &inspection->fits[i];
        if (!fit->shape) continue;
        printf("  %-8s %9.0f%% %6.0f%% %6.1f ", carom_volume_names[i], 100 * fit->false_hits,
               100 * fit->misses, fit->cost);
        if (isnan(fit->volume))
            printf("%13s\n", "-");
        else
            printf("%13.4g\n", fit->volume);
    }
    printf("\nRecommended: model:shape(\"%s\"), because %s.\n",
           carom_volume_names[inspection->recommended], inspection->reason);
}

void carom_inspect_print(const carom_inspection *inspection) {
    const carom_model_info *model = inspection->model;
    carom_vec size = carom_bounds_size(model->bounds);
    printf("%s (%s)\n  triangles  %zu\n", model->path, model->format, model->triangle_count);
    printf("  size       %.5g x %.5g x %.5g m\n", size.x, size.y, size.z);
    carom_inspect_print_point("  bounds     ", model->bounds.min);
    carom_inspect_print_point(" to ", model->bounds.max);
    carom_inspect_print_point("\n  sphere     centre ", inspection->sphere.center);
    printf(", radius %.5g\n", inspection->sphere.radius);
    print_parts(inspection);
    print_uncovered(inspection);
    print_faults(&inspection->faults);
    print_fits(inspection);
}

static void print_json_volumes(const carom_inspection *inspection) {
    printf(",\"volumes\":{");
    for (size_t i = 0; i < CAROM_VOLUME_COUNT; i++) {
        const carom_volume_fit *fit = &inspection->fits[i];
        if (!fit->shape) continue;
        printf("%s\"%s\":{\"false_hits\":%.3f,\"misses\":%.3f,\"cost\":%.2f", i > 0 ? "," : "",
               carom_volume_names[i], fit->false_hits, fit->misses, fit->cost);
        if (isnan(fit->volume))
            printf(",\"volume\":null");
        else
            carom_json_number(stdout, "volume", fit->volume);
        putchar('}');
    }
    putchar('}');
}

void carom_inspect_print_json(const carom_inspection *inspection) {
    const carom_model_info *model = inspection->model;
    const carom_model_faults *faults = &inspection->faults;
    printf("{\"triangles\":%zu", model->triangle_count);
    carom_json_text(stdout, "path", model->path);
    carom_json_text(stdout, "format", model->format);
    printf(",\"bounds\":{\"min\":[%s,%s,%s]", carom_number_exact(model->bounds.min.x).text,
           carom_number_exact(model->bounds.min.y).text,
           carom_number_exact(model->bounds.min.z).text);
    carom_json_vec(stdout, "max", model->bounds.max);
    printf("},\"sphere\":{\"radius\":%s", carom_number_exact(inspection->sphere.radius).text);
    carom_json_vec(stdout, "center", inspection->sphere.center);
    printf("},\"parts\":[");
    for (size_t i = 0; i < model->authored_count; i++) {
        printf("%s{\"kind\":\"%s\"", i > 0 ? "," : "",
               kind_name(authored_part(inspection, i)->shape));
        carom_json_text(stdout, "name", carom_frame_text(authored_part(inspection, i)->name));
        putchar('}');
    }
    printf("],\"without_collision\":[");
    for (size_t i = 0; i < inspection->uncovered_count; i++) {
        printf("%s{\"triangles\":%zu", i > 0 ? "," : "", inspection->uncovered[i].triangle_count);
        carom_json_text(stdout, "name", inspection->uncovered[i].name);
        putchar('}');
    }
    printf(
        "],\"faults\":{\"degenerate_triangles\":%zu,\"duplicate_triangles\":%zu,\"open_edges\":%zu,"
        "\"non_manifold_edges\":%zu,\"suspect_unit\":%s}",
        faults->degenerate, faults->duplicate, faults->open_edges, faults->branch_edges,
        faults->unit ? "true" : "false");
    print_json_volumes(inspection);
    carom_json_text(stdout, "recommended", carom_volume_names[inspection->recommended]);
    carom_json_text(stdout, "reason", inspection->reason);
}
