// A frame: all that the viewer shows of one tick, as plain values that point at no live world.
//
// A frame owns nothing, so one can be built by hand. All zero is an empty scene. Actors are named
// by id, where 0 is none; any text may be NULL, which reads as ""; places are in world space.
#pragma once
#include "carom/event.h"
#include "record/look.h"

/// A borrowed run of items.
#define CAROM_SPAN(type)                                                                           \
    struct {                                                                                       \
        const type *items;                                                                         \
        size_t count;                                                                              \
    }

typedef CAROM_SPAN(char *const) carom_frame_texts;
typedef CAROM_SPAN(uint64_t) carom_frame_ids;

/// Where an actor's shape was touched.
typedef struct {
    uint32_t part, triangle; ///< From 1, or 0 for none.
    const char *material;
} carom_frame_surface;

/// A blocking contact, as one of its two actors sees it.
typedef struct {
    uint64_t other;
    carom_vec point, normal;     ///< The normal points toward the actor that lists the contact.
    carom_frame_surface surface; ///< Of the other.
} carom_frame_contact;

/// The part of an actor that changes as it moves.
typedef struct {
    uint64_t id;
    carom_vec position;
    carom_quat rotation;
    carom_vec velocity; ///< As the script reads it: a child's is local.
    uint64_t ground;
    carom_vec ground_normal;
    const char *ground_material;
    CAROM_SPAN(carom_frame_contact) contacts; ///< A static actor lists none: its partners do.
    /// The corners of its path in the tick, and points on its curves: in order, without its ends.
    CAROM_SPAN(carom_vec) bends;
} carom_frame_motion;

/// A field of the core's, described by value, so that any release can show and compare it.
typedef struct {
    const char *name;
    const char *word;           ///< Of a flag, choice or name; or a list of rules, in words.
    CAROM_SPAN(double) numbers; ///< Its components. An actor is given as its id.
} carom_frame_field;

typedef CAROM_SPAN(carom_frame_field) carom_frame_fields;

/// The core's fields that a frame actor has members for. Any newer ones go in `other_fields`.
#define CAROM_FRAME_MEMBERS ((uint64_t)CAROM_FIELD_USER * 2 - 1)

/// Start from `carom_frame_actor_default`. Members mean what they do in `carom_actor_def`.
typedef struct {
    carom_frame_motion motion;
    carom_vec scale;
    carom_shape *shape; ///< NULL for a pivot.
    carom_look *look;   ///< NULL: it is drawn as its shape.
    carom_rgba color;   ///< All zero: the viewer chooses.
    bool visible, enabled;
    carom_actor_type type;
    carom_movement movement;
    uint32_t layer; ///< An index into the frame's `layers`.
    carom_collision collision;
    carom_frame_ids ignore;
    uint64_t parent;
    carom_vec acceleration, spin, one_way;
    double bounciness, friction, step_height, max_slope;
    double expires;     ///< The world time at which its lifetime ends, or INFINITY.
    const char *name;   ///< Empty: "actor<id>".
    const char *source; ///< The line that spawned it, as "door.lua:7".
    const char *data;   ///< A summary of its `data` table, one "key = value" a line.
    /// All of that table: lines of a path, a tab and a value, or a digest of a long or deep value.
    const char *data_detail;
    carom_frame_fields other_fields; ///< Each of the core's others that is not at its default.
} carom_frame_actor;

/// These are part of the file format, so they must stay as they are if the core's defaults change.
#define CAROM_FRAME_ACTOR_DEFAULTS                                                                 \
    {                                                                                              \
        .motion.rotation.w = 1, .scale = {1, 1, 1}, .visible = true, .enabled = true,              \
        .movement = CAROM_SLIDE, .collision.block = UINT64_MAX, .bounciness = 1,                   \
        .step_height = 0.3, .max_slope = 45, .expires = (double)INFINITY,                          \
    }

/// An open overlap, with `a` the lower id.
typedef struct {
    uint64_t a, b;
} carom_frame_pair;

/// A hit, begin, end, crush or arrival. Members mean what they do in `carom_event`.
typedef struct {
    carom_event_kind kind;
    carom_end_reason reason;
    uint64_t tick;
    double time;
    uint64_t a, b;
    const char *a_name, *b_name; ///< Empty: "actor<id>".
    const char *a_part, *b_part;
    carom_vec point, normal;
    double speed, depth;
    const char *handlers; ///< Where each handler that ran was bound, one "door.lua:7" a line.
    carom_frame_surface a_surface, b_surface; ///< Of a hit or a crush.
} carom_frame_event;

/// From the core's indices, which count from 0.
static inline carom_frame_surface carom_frame_surface_of(uint32_t part, uint32_t triangle,
                                                         const char *material) {
    _Static_assert(CAROM_NO_INDEX + 1 == 0, "none becomes 0");
    return (carom_frame_surface){part + 1, triangle + 1, material};
}

/// With no names, of actors or parts, and no handlers. Its materials last as the event's shapes do.
carom_frame_event carom_frame_event_of(const carom_world *world, const carom_event *event);

typedef struct {
    uint64_t actor;
    carom_vec point, normal; ///< Of a cast.
} carom_frame_hit;

typedef enum {
    CAROM_QUERY_RAY,    ///< `from`, `to`.
    CAROM_QUERY_SWEEP,  ///< `from`, `to`, `shape`, `rotation`.
    CAROM_QUERY_SHAPE,  ///< `from`, `shape`, `rotation`.
    CAROM_QUERY_POINT,  ///< `from`.
    CAROM_QUERY_FLOOR,  ///< `from`.
    CAROM_QUERY_HEIGHT, ///< `from`, whose y may be INFINITY.
} carom_query_kind;

/// A question that the script asked, and its answer.
typedef struct {
    carom_query_kind kind;
    carom_vec from, to;
    carom_shape *shape;
    carom_quat rotation;
    double fraction; ///< Of a cast's first hit.
    CAROM_SPAN(carom_frame_hit) hits;
} carom_frame_query;

typedef enum {
    CAROM_DRAW_LINE,  ///< From `at.position` to `to`.
    CAROM_DRAW_ARROW, ///< From `at.position` to `to`.
    CAROM_DRAW_POINT, ///< `at.position`.
    CAROM_DRAW_SHAPE, ///< `shape`, placed by `at`.
    CAROM_DRAW_TEXT,  ///< `text`, at `at.position`.
} carom_draw_kind;

typedef struct {
    carom_draw_kind kind;
    carom_transform at;
    carom_vec to;
    carom_shape *shape;
    const char *text;
    carom_rgba color; ///< All zero: the viewer chooses.
    double until;     ///< It shows in its own tick, and in later ones that end by this world time.
} carom_frame_draw;

/// A point of a plot, or the seconds that a phase of the tick took.
typedef struct {
    const char *name;
    double value;
} carom_frame_number;

typedef enum { CAROM_PARAM_NUMBER, CAROM_PARAM_BOOLEAN, CAROM_PARAM_TEXT } carom_param_kind;

typedef struct {
    const char *name;
    carom_param_kind kind;
    double value, initial; ///< Now, and the script's default. A boolean is 0 or 1.
    double min, max;       ///< Infinite where the script gave none.
    bool whole;            ///< The default is a Lua integer.
    const char *text;      ///< The value of a text.
} carom_frame_param;

typedef enum {
    CAROM_NOTE_PRINT,
    CAROM_NOTE_WARNING,
    CAROM_NOTE_FAILURE, ///< A script error or a failed assertion.
} carom_note_kind;

/// The actors that a failure is about, and where they came closest. All zero: none are known.
typedef struct {
    uint64_t a, b;
    bool has_approach; ///< The rest is set.
    uint64_t tick;
    double gap; ///< Negative if they were inside each other.
    carom_vec point_a, point_b, position_a, position_b;
    carom_quat rotation_a, rotation_b;
} carom_frame_blame;

/// A piece of the script's output.
typedef struct {
    carom_note_kind kind;
    const char *text;
    carom_frame_blame blame; ///< Of a failure.
} carom_frame_note;

/// What the script last asked of the camera. All zero: nothing.
typedef struct {
    bool has_position, has_target, has_offset;
    carom_vec position, target, offset;
    uint64_t follow;
    double fov; ///< Degrees from the top of the view to its bottom. 0: the viewer chooses.
} carom_frame_camera;

/// The input that the tick saw. Keys have the names that scripts use.
typedef struct {
    carom_frame_texts down, pressed, released;
    carom_vec ray_from, ray_to; ///< Both zero when the script did not ask for the ray.
    double mouse_dx, mouse_dy;  ///< The pointer's travel, rightward and downward.
    bool uses_mouse;            ///< The script has asked for that travel, by this tick.
} carom_frame_input;

typedef struct {
    uint64_t tick; ///< Ticks done. Frame 0 is the scene as the script's top level left it.
    double time, tick_rate;
    bool has_data_detail; ///< Actors have `data_detail`. If not, `data` may be some ticks old.
    bool has_materials;   ///< It is from a release that records them, and `carried_velocity`.

    // The state at the end of the tick.
    CAROM_SPAN(carom_frame_actor) actors;  ///< By id.
    CAROM_SPAN(carom_frame_pair) overlaps; ///< In no fixed order.
    CAROM_SPAN(carom_frame_draw) draws;
    CAROM_SPAN(carom_frame_param) params;
    carom_frame_texts layers;
    carom_frame_camera camera;
    const char *hud;

    // What happened during it, in order.
    CAROM_SPAN(carom_frame_event) events;
    CAROM_SPAN(carom_frame_query) queries;
    CAROM_SPAN(carom_frame_note) notes;
    CAROM_SPAN(carom_frame_number) plots;
    CAROM_SPAN(carom_frame_number) phases;
    carom_frame_input input;
    carom_stats stats;
} carom_frame;

// For each enum that a recording holds: the names that scripts use for its values, and then NULL.
extern const char *const carom_type_words[];
extern const char *const carom_movement_words[];
extern const char *const carom_reason_words[];
extern const char *const carom_event_words[];
extern const char *const carom_query_words[];
extern const char *const carom_shape_words[];

/// Room for "actor<id>".
typedef struct {
    char text[32];
} carom_spare_name;

/// `text`, or "" for NULL.
static inline const char *carom_frame_text(const char *text) {
    return text ? text : "";
}

/// Adds a text, which may be NULL, to a digest.
uint64_t carom_text_digest(uint64_t digest, const char *text);

/// A visible static pivot at the origin, with the defaults of `carom_actor_def_default`.
carom_frame_actor carom_frame_actor_default(uint64_t id);
/// NULL if the frame has no such actor.
const carom_frame_actor *carom_frame_find(const carom_frame *frame, uint64_t id);
carom_transform carom_frame_transform(const carom_frame_actor *actor);
/// `name`, or if that is empty "actor<id>", written in `spare`.
const char *carom_frame_name(const char *name, uint64_t id, carom_spare_name *spare);
/// Whether `name` is any but the one that every actor gets, "actor<id>".
bool carom_frame_is_own_name(const char *name, uint64_t id);
const char *carom_frame_layer_name(const carom_frame *frame, uint32_t layer);

static inline bool carom_frame_is_named(const carom_frame_actor *actor) {
    return carom_frame_is_own_name(actor->name, actor->motion.id);
}
