// The actors that `world:load` would make of a file: as text, as JSON and as a picture.
#include "base/error.h"
#include "base/memory.h"
#include "cli/inspect/inspect.h"
#include "record/json.h"
#include "viewer/viewer.h"

enum { WIDEST_COLUMN = 32 };

static int width_of(const char *text) {
    int width = 0;
    for (; text && *text; text++) width += (*text & 0xc0) != 0x80;
    return width;
}

void carom_inspect_print_name(const char *name) {
    for (const unsigned char *at = (const unsigned char *)name; at && *at; at++) {
        bool wide_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
        at += wide_control;
        putchar(wide_control || *at < ' ' || *at == 127 ? '?' : *at);
    }
}

static void print_cell(const char *text, int width) {
    carom_inspect_print_name(text);
    printf("%*s", 2 + (width > width_of(text) ? width - width_of(text) : 0), "");
}

static const char *collision_of(const carom_level_actor *actor) {
    return actor->shape   ? carom_level_collision_name(actor)
           : actor->model ? "looks only"
                          : "marker";
}

void carom_inspect_print_actors(const carom_level_info *level) {
    int names = width_of("Name"), classes = width_of("Class");
    for (const carom_level_actor *at = level->actors; at < level->actors + level->actor_count;
         at++) {
        if (width_of(at->name) > names && width_of(at->name) <= WIDEST_COLUMN)
            names = width_of(at->name);
        if (width_of(at->class_name) > classes && width_of(at->class_name) <= WIDEST_COLUMN)
            classes = width_of(at->class_name);
    }
    printf("\nAs a level: %zu actor%s\n  %-*s  %-*s  Collision   Position\n", level->actor_count,
           level->actor_count == 1 ? "" : "s", names, "Name", classes, "Class");
    for (const carom_level_actor *at = level->actors; at < level->actors + level->actor_count;
         at++) {
        printf("  ");
        print_cell(at->name, names);
        print_cell(at->class_name, classes);
        print_cell(collision_of(at), width_of("looks only"));
        carom_inspect_print_point("", at->transform.position);
        putchar('\n');
    }
}

void carom_inspect_print_actors_json(const carom_level_info *level) {
    printf(",\"actors\":[");
    for (size_t i = 0; level && i < level->actor_count; i++) {
        const carom_level_actor *actor = &level->actors[i];
        printf("%s{\"collision\":\"%s\"", i > 0 ? "," : "", carom_level_collision_name(actor));
        carom_json_text(stdout, "name", actor->name);
        carom_json_text(stdout, "class", actor->class_name);
        carom_json_text(stdout, "parent", actor->parent);
        carom_json_text(stdout, "shape",
                        actor->shape ? carom_shape_words[carom_shape_describe(actor->shape)->kind]
                                     : NULL);
        carom_json_vec(stdout, "position", actor->transform.position);
        putchar('}');
    }
    putchar(']');
}

carom_status carom_inspect_level_picture(const carom_level_info *level, const char *path,
                                         carom_error *error) {
    carom_frame_actor *actors = carom_allocate(NULL, level->actor_count, sizeof *actors);
    if (!actors) return CAROM_FAIL_MEMORY(error);
    for (size_t i = 0; i < level->actor_count; i++) {
        const carom_level_actor *from = &level->actors[i];
        actors[i] = carom_frame_actor_default(i + 1);
        actors[i].name = from->name;
        actors[i].shape = from->shape;
        actors[i].scale = from->transform.scale;
        actors[i].motion.position = from->transform.position;
        actors[i].motion.rotation = from->transform.rotation;
        actors[i].collision.block = from->collision == CAROM_BLOCK ? UINT64_MAX : 0;
        actors[i].collision.overlap = from->collision == CAROM_OVERLAP ? UINT64_MAX : 0;
    }
    carom_frame frame = {.actors = {actors, level->actor_count}};
    carom_status status = carom_viewer_screenshot(
        &frame, &(carom_picture_options){.caption = level->path}, path, error);
    carom_free(NULL, actors);
    return status;
}
