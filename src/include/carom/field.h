// The fields of `carom_actor_def`, described as data, for code that treats them all alike: a
// binding, a recorder or an inspector.
#pragma once
#include "carom/actor.h"

CAROM_BEGIN_C

/// A field's C type.
typedef enum {
    CAROM_VALUE_FLAG,      ///< `bool`
    CAROM_VALUE_CHOICE,    ///< An enumeration, of the size of a `uint32_t`.
    CAROM_VALUE_LAYER,     ///< `uint32_t`
    CAROM_VALUE_NUMBER,    ///< `double`
    CAROM_VALUE_SIGNED,    ///< `double`, which may be below 0.
    CAROM_VALUE_VECTOR,    ///< `carom_vec`
    CAROM_VALUE_ROTATION,  ///< `carom_quat`
    CAROM_VALUE_SHAPE,     ///< `carom_shape *`
    CAROM_VALUE_COLLISION, ///< `carom_collision`
    CAROM_VALUE_ACTOR,     ///< `carom_actor`
    CAROM_VALUE_ACTORS,    ///< `carom_actor_list`
    CAROM_VALUE_NAME,      ///< `const char *`, which may be NULL.
    CAROM_VALUE_RULES,     ///< `carom_movement_rules`
    CAROM_VALUE_POINTER,   ///< `void *`, which is the caller's own and in no hash.
} carom_value_kind;

typedef struct {
    const char *name; ///< Of the member.
    uint64_t bit;     ///< Its `carom_field`.
    carom_value_kind kind;
    size_t offset, size; ///< In a `carom_actor_def`.
    /// The limit of a number, layer or choice, which is at least 0; or of the size of a signed
    /// number, or of each part of a vector or rotation. A number with no limit may be INFINITY.
    double most;
    const char *const *choices; ///< The name of each value of a choice, and then NULL.
} carom_field_info;

/// Every field, in the order of the bits of `carom_field`. The list lasts for ever.
const carom_field_info *carom_actor_fields(size_t *count);

CAROM_END_C
