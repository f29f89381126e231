#include "world/actors/fields.h"
#include "base/memory.h"
#include <string.h>

static const char *const type_names[] = {"static", "dynamic", NULL};
static const char *const movement_names[] = {"stop", "slide", "bounce", "walk", "push", NULL};
static const char *const lock_names[] = {"none", "x", "y", "z", NULL};

#define INFO(member, NAME, KIND, most, choices, ...)                                               \
    {#member,                                                                                      \
     CAROM_FIELD_##NAME,                                                                           \
     CAROM_VALUE_##KIND,                                                                           \
     offsetof(carom_actor_def, member),                                                            \
     sizeof(__typeof__(defaults.member)),                                                          \
     most,                                                                                         \
     choices},
#define DEFAULT(member, NAME, KIND, most, choices, pairs, ...) .member = __VA_ARGS__,
#define FROM_DEF(member, ...) .member = def->member,
#define TO_DEF(member, ...) def->member = traits->member;

static const carom_actor_def defaults = {CAROM_ACTOR_FIELDS(DEFAULT, DEFAULT)};
static const carom_field_info table[] = {CAROM_ACTOR_FIELDS(INFO, INFO)};

_Static_assert(CAROM_ALL_FIELDS == (UINT64_C(1) << CAROM_COUNT_OF(table)) - 1,
               "a row for each bit");

/// Runs the statement that follows with each `field` of a set.
#define EACH_FIELD(fields)                                                                         \
    for (const carom_field_info *field = table; field < table + CAROM_COUNT_OF(table); field++)    \
        if ((fields)&field->bit)

const carom_field_info *carom_actor_fields(size_t *count) {
    *count = CAROM_COUNT_OF(table);
    return table;
}

carom_actor_def carom_actor_def_default(void) {
    return defaults;
}

carom_traits carom_traits_of(const carom_actor_def *def) {
    return (carom_traits){CAROM_ACTOR_FIELDS(CAROM_NO_ROW, FROM_DEF)};
}

void carom_traits_to_def(const carom_traits *traits, carom_actor_def *def) {
    CAROM_ACTOR_FIELDS(CAROM_NO_ROW, TO_DEF)
}

static const void *value_of(const carom_actor_def *def, const carom_field_info *field) {
    return (const char *)def + field->offset;
}

void carom_fields_copy(carom_actor_def *to, const carom_actor_def *from, uint64_t fields) {
    EACH_FIELD(fields)
    memcpy((char *)to + field->offset, value_of(from, field), field->size);
}

bool carom_fields_are_default(const carom_actor_def *def, uint64_t fields) {
    bool same = true;
    EACH_FIELD(fields) {
        same &= memcmp(value_of(def, field), value_of(&defaults, field), field->size) == 0;
    }
    return same;
}

carom_status carom_check_rotation(carom_quat rotation, carom_error *error) {
    carom_quat q = rotation;
    CAROM_TRY(carom_check_vec((carom_vec){q.x, q.y, q.z}, CAROM_MAX_RATE, "rotation", error));
    return carom_check_number(q.w, -CAROM_MAX_RATE, CAROM_MAX_RATE, "rotation.w", error);
}

static carom_status check_rules(carom_movement_rules rules, carom_error *error) {
    if (rules.count > CAROM_MAX_MOVEMENT_RULES)
        return CAROM_FAIL(error, CAROM_INVALID, "movement has %zu rules; the limit is %d",
                          rules.count, CAROM_MAX_MOVEMENT_RULES);
    for (size_t i = 0; i < rules.count; i++) {
        const carom_movement_rule *rule = &rules.items[i];
        CAROM_TRY(carom_check_number(rule->movement, 0, CAROM_PUSH, "a rule's movement", error));
        if (rule->movement > CAROM_BOUNCE)
            return CAROM_FAIL(error, CAROM_INVALID,
                              "a movement table holds only \"stop\", \"slide\" and \"bounce\"; "
                              "write movement = \"%s\" on its own",
                              movement_names[rule->movement]);
        if (rule->layer != CAROM_NO_INDEX)
            CAROM_TRY(
                carom_check_number(rule->layer, 0, CAROM_MAX_LAYERS - 1, "a rule's layer", error));
    }
    return CAROM_OK;
}

static carom_status check(const carom_field_info *field, const void *value, carom_error *error) {
    uint32_t whole = 0;
    switch (field->kind) {
    case CAROM_VALUE_CHOICE:
    case CAROM_VALUE_LAYER:
        memcpy(&whole, value, sizeof whole);
        return carom_check_number(whole, 0, field->most, field->name, error);
    case CAROM_VALUE_NUMBER:
        if (*(const double *)value == field->most) return CAROM_OK;
        return carom_check_number(*(const double *)value, 0, field->most, field->name, error);
    case CAROM_VALUE_SIGNED:
        return carom_check_number(*(const double *)value, -field->most, field->most, field->name,
                                  error);
    case CAROM_VALUE_RULES: return check_rules(*(const carom_movement_rules *)value, error);
    case CAROM_VALUE_VECTOR:
        return carom_check_vec(*(const carom_vec *)value, field->most, field->name, error);
    case CAROM_VALUE_ROTATION: return carom_check_rotation(*(const carom_quat *)value, error);
    default: return CAROM_OK;
    }
}

carom_status carom_fields_check(const carom_actor_def *def, uint64_t fields, carom_error *error) {
    EACH_FIELD(fields) CAROM_TRY(check(field, value_of(def, field), error));
    return CAROM_OK;
}
