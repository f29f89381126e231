#include "explore/findings/describe.h"
#include "math/linear.h"

const char *const carom_finding_words[] = {"fall",    "trap",   "unreached",
                                           "touched", "broken", "reached"};

void carom_finding_free(carom_finding *finding) {
    CAROM_RELEASE(NULL, &finding->claim.route);
    carom_buffer_free(&finding->claim.rule);
    carom_buffer_free(&finding->name);
    carom_buffer_free(&finding->message);
}

static double to_centimetres(double metres) {
    return round(metres * 100) / 100 + 0.0;
}

void carom_add_point(carom_buffer *text, carom_vec point) {
    carom_buffer_format(text, "(%.10g, %.10g, %.10g)", to_centimetres(point.x),
                        to_centimetres(point.y), to_centimetres(point.z));
}

typedef struct {
    const char *name;
    double gap;
} landmark;

/// The named actor nearest to the actor, as it stands there, but for its floor and its own parts.
static landmark find_landmark(const carom_search *search, carom_vec feet, const char *floor) {
    const carom_explore_def *def = search->crew->def;
    carom_world *world = search->crew->still;
    carom_actor_def probe;
    carom_actor_state state;
    carom_actor_get(world, def->actor, &probe);
    carom_actor_get_state(world, def->actor, &state);
    probe.position = carom_add(probe.position, carom_sub(feet, carom_feet_of(state.bounds)));
    carom_actor_set(world, def->actor, &probe, CAROM_FIELD_POSITION, NULL);
    carom_referee referee = {def->rules, world, def->actor, .first_late_id = 0};
    landmark nearest = {NULL, INFINITY};
    carom_actor_list actors = {0};
    carom_world_actors(world, &actors, NULL);
    for (size_t i = 0; i < actors.count; i++) {
        carom_actor other = actors.items[i];
        const char *name = def->name_of(def->context, other);
        if (!name || (floor && strcmp(name, floor) == 0) || carom_is_part_of_actor(&referee, other))
            continue;
        double gap =
            carom_referee_gap(&referee, &(carom_target){.actor = other}, nearest.gap, NULL);
        if (gap < nearest.gap) nearest = (landmark){name, gap};
    }
    return nearest;
}

/// As "at (1, 0, 2), on 'floor', 3.5 m from 'door'".
static void add_place(carom_finding *finding, const carom_search *search, carom_vec feet) {
    const carom_explore_def *def = search->crew->def;
    const carom_rules *rules = def->rules;
    carom_hit floor = {0};
    carom_actor_def own;
    carom_actor_get(search->crew->still, def->actor, &own);
    carom_vec middle = carom_raised_by(feet, rules->size.y / 2);
    carom_probe(search->crew->still, rules, def->actor, own.shape, middle,
                carom_raised_by(middle, -0.1), &floor);
    const char *under = def->name_of(def->context, floor.actor);
    landmark near = find_landmark(search, feet, under);
    carom_buffer_add(&finding->message, "at ");
    carom_add_point(&finding->message, feet);
    if (under) carom_buffer_format(&finding->message, ", on '%s'", under);
    if (near.name && near.gap < 0.05)
        carom_buffer_format(&finding->message, ", by '%s'", near.name);
    else if (near.name)
        carom_buffer_format(&finding->message, ", %.1f m from '%s'", near.gap, near.name);
    carom_buffer_add(&finding->message, ".");
    if (under || near.name) carom_buffer_add(&finding->name, near.name ? near.name : under);
}

static void add_span(carom_finding *finding, const char *what, double cell) {
    carom_vec size = carom_bounds_size(finding->range);
    if (carom_most(size.x, size.z) <= 4 * cell) return;
    carom_buffer_format(&finding->message, " The %s spans %.0f", what, ceil(size.x));
    if (size.z > 1e-3) carom_buffer_format(&finding->message, " by %.0f", ceil(size.z));
    carom_buffer_add(&finding->message, " m.");
}

static void describe_miss(carom_finding *finding, const carom_search *search,
                          const carom_target *target) {
    const carom_explore_def *def = search->crew->def;
    const carom_pursuit *pursuit = &search->pursuits[finding->claim.value];
    carom_buffer *text = &finding->message;
    carom_buffer_format(text, "'%s'", target->name);
    if (target->id) {
        carom_buffer_add(text, " at ");
        carom_add_point(text, finding->claim.position);
    }
    carom_buffer_add(text, " was never touched.");
    if (pursuit->gap < INFINITY) {
        carom_buffer_format(text, " The closest approach was %.2f m, from ", pursuit->gap);
        carom_add_point(text, pursuit->from);
        carom_buffer_add(text, ".");
    }
    if (target->id && !target->pivot &&
        carom_world_why(def->world, def->actor, target->actor).reason == CAROM_WHY_IGNORED)
        carom_buffer_add(text, " At the start the two ignore each other.");
    carom_buffer_format(text, " This is no proof that it cannot be reached%s.",
                        search->end == CAROM_SEARCH_COMPLETE ? ""
                                                             : ", and the search was cut short");
}

static void add_subject(carom_buffer *text, const carom_explore_def *def, const char *verb) {
    const char *name = def->name_of(def->context, def->actor);
    carom_buffer_format(text, name ? "'%s' %s" : "%s %s", name ? name : "the actor", verb);
}

static void describe_target(carom_finding *finding, const carom_search *search) {
    const carom_explore_def *def = search->crew->def;
    const carom_claim *claim = &finding->claim;
    const carom_target *target = &def->rules->targets.items[claim->value];
    carom_buffer *text = &finding->message;
    carom_buffer_add(&finding->name, target->name);
    finding->id = target->id ? target->id : claim->touched_id;
    if (claim->kind == CAROM_FINDING_UNREACHED) {
        describe_miss(finding, search, target);
        return;
    }
    add_subject(text, def, target->avoid ? "touches" : "reaches");
    carom_buffer_format(text, " '%s'%s at ", target->name,
                        target->avoid ? ", which it is to avoid," : "");
    carom_add_point(text, claim->position);
    carom_buffer_format(text, ", after %.1f s.", claim->ticks / carom_world_tick_rate(def->world));
}

void carom_describe_finding(carom_finding *finding, const carom_search *search) {
    const carom_explore_def *def = search->crew->def;
    const carom_claim *claim = &finding->claim;
    carom_buffer *text = &finding->message;
    if (claim->kind == CAROM_FINDING_BROKEN) {
        const char *rule = carom_buffer_string(&claim->rule);
        carom_buffer_add_bytes(text, rule, strcspn(rule, "\n"));
        carom_buffer_add(text, ", with ");
        add_subject(text, def, "");
        add_place(finding, search, claim->position);
    } else if (claim->kind <= CAROM_FINDING_TRAP) {
        bool fell = claim->kind == CAROM_FINDING_FALL;
        add_subject(text, def,
                    fell ? "leaves the level, having last stood " : "is stuck for good ");
        add_place(finding, search, claim->position);
        add_span(finding, fell ? "open edge" : "trap", def->rules->cell);
    } else {
        describe_target(finding, search);
    }
}
