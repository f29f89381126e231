#include "soak/replay.h"

static void write_vec(FILE *file, const char *before, carom_vec v) {
    fprintf(file, "%s{ %.17g, %.17g, %.17g }, ", before, v.x, v.y, v.z);
}

static void write_convex(FILE *file, const carom_shape_info *info) {
    if (info->kind == CAROM_SHAPE_SPHERE) {
        fprintf(file, "S.sphere(%.17g)", info->radius);
    } else if (info->kind == CAROM_SHAPE_CAPSULE) {
        fprintf(file, "S.capsule(%.17g, %.17g)", info->radius, info->height);
    } else if (info->kind == CAROM_SHAPE_BOX) {
        write_vec(file, "S.box { min = ", info->bounds.min);
        write_vec(file, "max = ", info->bounds.max);
        fputs("}", file);
    } else {
        fputs("S.hull { ", file);
        for (size_t i = 0; i < info->vertex_count; i++) write_vec(file, "", info->vertices[i]);
        fputs("}", file);
    }
}

static void write_actor(FILE *file, const char *name, const carom_actor_def *def) {
    const char *const movements[] = {"stop", "slide", "bounce", "walk", "push"};
    carom_quat q = def->rotation;
    fprintf(file, "world:spawn { name = '%s', shape = ", name);
    write_convex(file, carom_shape_describe(def->shape));
    write_vec(file, ",\n  position = ", def->position);
    fprintf(file, "rotation = carom.quat(%.17g, %.17g, %.17g, %.17g), scale = %.17g,\n", q.x, q.y,
            q.z, q.w, def->scale.x);
    if (def->type == CAROM_DYNAMIC) {
        write_vec(file, "  velocity = ", def->velocity);
        write_vec(file, "acceleration = ", def->acceleration);
        write_vec(file, "spin = ", def->spin);
        if (!carom_is_zero(def->one_way)) write_vec(file, "one_way = ", def->one_way);
        fprintf(file, "\n  type = 'dynamic', movement = '%s', step_height = %g, max_slope = %g, ",
                movements[def->movement], def->step_height, def->max_slope);
        fprintf(file, "bounciness = %g, friction = %g, priority = %g,\n", def->bounciness,
                def->friction, def->priority);
        if (def->lock) fprintf(file, "  lock = '%c',\n", 'x' + (int)def->lock - CAROM_LOCK_X);
    }
    fputs("}\n", file);
}

typedef struct {
    FILE *file;
    size_t piece;
} selection;

static bool is_of_piece(const soup_triangle *t, const void *context) {
    return t->piece == ((const selection *)context)->piece;
}

static bool write_triangle(const soup_triangle *t, const void *context) {
    FILE *file = ((const selection *)context)->file;
    if (!is_of_piece(t, context)) return false;
    for (int i = 0; i < 3; i++) write_vec(file, i ? "" : "  ", t->corners[i]);
    fputs("\n", file);
    return false;
}

static void write_level(FILE *file, const soak_round *k, carom_bounds region) {
    for (size_t i = 0; i < k->level->pieces.count; i++) {
        const selection piece = {file, i};
        carom_actor_def def = k->level->pieces.items[i];
        def.position = carom_add(def.position, k->scene.origin);
        if (!soup_search(&k->level->surface, region, is_of_piece, &piece)) continue;
        if (carom_shape_describe(def.shape)->convex) {
            write_actor(file, "solid", &def);
            continue;
        }
        write_vec(file, "world:spawn { name = 'mesh', position = ", k->scene.origin);
        fputs("shape = mesh {\n", file);
        soup_search(&k->level->surface, region, write_triangle, &piece);
        fputs("} }\n", file);
    }
}

static const char HEAD[] =
    "local carom = require 'carom'\n"
    "local world, S = carom.new_world { tick_rate = %g }, carom.shape\n"
    "local function mesh(corners)\n"
    "  local triangles = {}\n"
    "  for i = 3, #corners, 3 do triangles[i // 3] = { i - 2, i - 1, i } end\n"
    "  return S.mesh { vertices = corners, triangles = triangles }\n"
    "end\n";

static const char TAIL[] =
    "local it = world:find 'it'\n"
    "local start = it.position\n"
    "for _, kind in ipairs { 'hit', 'crush' } do\n"
    "  it:on(kind, function(_, other, e) print(kind, other.name, e.time, e.normal) end)\n"
    "end\n"
    "world:step()\n"
    "print('moved', it.position - start, 'ground', it.ground and it.ground.name)\n"
    "print('in the soak', carom.vec(%.9f, %.9f, %.9f))\n";

void replay_write(FILE *file, const soak_round *k, const mover *m) {
    carom_bounds near = box_grown(m->swept, 0.1), region = near;
    for (const mover *other = k->movers; other < k->movers + RUNNERS; other++)
        if (other->travel < 1 && boxes_meet(&near, &other->swept))
            region = box_union(region, other->swept);
    fprintf(file, HEAD, k->scene.rate);
    write_level(file, k, box_grown(region, m->before.step_height));
    for (const mover *other = k->movers; other < k->movers + RUNNERS + PUSHERS; other++) {
        bool runs = other < k->movers + RUNNERS;
        if (boxes_meet(&region, &other->swept))
            write_actor(file, other == m ? "it" : runs ? "runner" : "pusher", &other->before);
    }
    carom_vec moved = carom_sub(m->end.transform.position, m->start.transform.position);
    fprintf(file, TAIL, moved.x, moved.y, moved.z);
}
