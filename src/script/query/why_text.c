#include "script/query/why_text.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *const carom_why_reasons[] = {
    [CAROM_WHY_DESTROYED] = "destroyed",
    [CAROM_WHY_DISABLED] = "disabled",
    [CAROM_WHY_BOTH_STATIC] = "both_static",
    [CAROM_WHY_FAMILY] = "family",
    [CAROM_WHY_IGNORED] = "ignored",
    [CAROM_WHY_UNSUPPORTED] = "unsupported",
    [CAROM_WHY_APART] = "apart",
    [CAROM_WHY_TOUCHING] = "touching",
    [CAROM_WHY_OVERLAPPING] = "overlapping",
};

/// One of the two actors.
typedef struct {
    const char *name, *layer;
    carom_response response; ///< To the other's layer.
    bool ignores, alive;
    carom_actor_def def; ///< All zero once it is gone.
} side;

typedef struct {
    side a, b;
    char *text;
    size_t size;
} sentence;

/// Adds to the sentence, as far as there is room.
#define SAY(s, ...)                                                                                \
    (void)snprintf((s)->text + strlen((s)->text), (s)->size - strlen((s)->text), __VA_ARGS__)

static void blame(const sentence *s, bool a_is, bool b_is, const char *state) {
    if (a_is && b_is)
        SAY(s, "%s and %s are both %s", s->a.name, s->b.name, state);
    else
        SAY(s, "%s is %s", a_is ? s->a.name : s->b.name, state);
}

static bool explain_choice(const sentence *s, const side *self, const side *other) {
    if (self->response == CAROM_IGNORE)
        SAY(s, "%s ignores layer %s, which %s is on", self->name, other->layer, other->name);
    else if (self->ignores)
        SAY(s, "%s ignores %s, through its ignore field", self->name, other->name);
    return self->response == CAROM_IGNORE || self->ignores;
}

static void explain_ignored(const sentence *s) {
    if (explain_choice(s, &s->a, &s->b) || explain_choice(s, &s->b, &s->a)) return;
    bool a_pushes = s->a.def.type == CAROM_DYNAMIC && s->a.def.movement == CAROM_PUSH;
    const side *pusher = a_pushes ? &s->a : &s->b, *other = a_pushes ? &s->b : &s->a;
    SAY(s, "%s is a pusher, so it passes through %s, which is %s", pusher->name, other->name,
        other->def.type == CAROM_STATIC ? "static" : "one too");
}

/// Adds the rule that makes a pair that would block do something else. False if there is none.
static bool explain_exception(const sentence *s, const carom_why *why) {
    bool a_is_child = !carom_actor_is_null(s->a.def.parent) && s->a.def.movement != CAROM_PUSH;
    bool by_a = why->child_rule                              ? a_is_child
                : why->a_lets_through || why->b_lets_through ? why->a_lets_through
                                                             : why->a_shoves;
    const side *self = by_a ? &s->a : &s->b, *other = by_a ? &s->b : &s->a;
    if (why->child_rule)
        SAY(s, "; %s is a child, so it only overlaps, unless it has movement = 'push'", self->name);
    else if (why->a_lets_through || why->b_lets_through)
        SAY(s, "; the one_way of %s lets %s through from there", self->name, other->name);
    else if (why->a_shoves || why->b_shoves)
        SAY(s, "; %s has the higher priority, %g to %g, so it shoves %s while that has room",
            self->name, self->def.priority, other->def.priority, other->name);
    else
        return false;
    return true;
}

static void explain_gap(const sentence *s, const carom_why *why) {
    const char *a = s->a.name, *b = s->b.name, *outcome = NULL;
    double length = fabs(why->separation.distance);
    bool blocks = why->response == CAROM_BLOCK;
    if (why->reason == CAROM_WHY_APART) {
        SAY(s, "%s and %s are %.4g m apart", a, b, length);
        outcome = blocks ? "; they would block each other" : "; they would overlap if they met";
    } else if (why->reason == CAROM_WHY_TOUCHING) {
        SAY(s, "%s and %s are touching", a, b);
        outcome = blocks ? ", and block each other" : ", which is not yet an overlap";
    } else {
        SAY(s, "%s and %s overlap by %.4g m", a, b, length);
        outcome = blocks ? ", though they block each other" : "";
    }
    if (!explain_exception(s, why)) SAY(s, "%s", outcome);
    bool by_a = why->a_jumped > why->b_jumped;
    if (why->a_jumped || why->b_jumped)
        SAY(s,
            "; a teleport in tick %" PRIu64
            " jumped %s across %s: writing position or rotation has no path, and pose_to has",
            by_a ? why->a_jumped : why->b_jumped, by_a ? a : b, by_a ? b : a);
}

static void explain(const sentence *s, const carom_why *why) {
    const carom_actor_def *a = &s->a.def, *b = &s->b.def;
    switch (why->reason) {
    case CAROM_WHY_DESTROYED: blame(s, !s->a.alive, !s->b.alive, "destroyed"); break;
    case CAROM_WHY_DISABLED: blame(s, !a->enabled, !b->enabled, "disabled"); break;
    case CAROM_WHY_BOTH_STATIC:
        blame(s, true, true, "static, so they are never tested; give one of them type = 'dynamic'");
        break;
    case CAROM_WHY_FAMILY:
        blame(s, true, true, "in one family, and actors with the same root never collide");
        break;
    case CAROM_WHY_IGNORED: explain_ignored(s); break;
    case CAROM_WHY_UNSUPPORTED: blame(s, !a->shape, !b->shape, "without a shape"); break;
    default: explain_gap(s, why);
    }
}

void carom_why_text(const carom_world *world, const carom_actor pair[2], const char *const names[2],
                    const char *const layers[2], const carom_why *why, char *text, size_t size) {
    sentence s = {
        {names[0], layers[0], why->a_response, why->a_ignores,
         .alive = carom_actor_alive(world, pair[0])},
        {names[1], layers[1], why->b_response, why->b_ignores,
         .alive = carom_actor_alive(world, pair[1])},
        .size = size,
    };
    s.text = text;
    *text = '\0';
    carom_actor_get(world, pair[0], &s.a.def);
    carom_actor_get(world, pair[1], &s.b.def);
    explain(&s, why);
}
