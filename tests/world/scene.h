// A world for tests, which logs its events. Positions in and out are relative to its origin, so
// one test serves anywhere in the world, and with any direction as up.
#pragma once
#include "base/memory.h"
#include "carom/carom.h"
#include "support/test.h"

#define V(x, y, z) ((carom_vec){x, y, z})
#define ANYONE ((carom_actor){0})
#define GRAVITY V(0, -20, 0)
/// Lengths are good to this.
#define CLOSE 0.002

typedef struct {
    carom_world *world;
    double rate;
    carom_vec origin;
    CAROM_ARRAY(carom_shape *) shapes;
    CAROM_ARRAY(carom_event) events;
    bool turned;     ///< If so, all that goes in through these functions is turned about the origin
    carom_quat turn; ///< by this, and all that comes out but the events is turned back.
} scene;

/// Declares a test that runs at 30, 60 and 240 ticks a second, at the origin and 9,000 km from it.
#define SCENE_TEST(name)                                                                           \
    static void name##_in(scene *s);                                                               \
    TEST(name) {                                                                                   \
        scene_each_setting(name##_in);                                                             \
    }                                                                                              \
    static void name##_in(scene *s)

/// The same, and then with the whole scene, gravity and `walk_up` too, turned a random way.
#define WALKER_TEST(name)                                                                          \
    static void name##_in(scene *s);                                                               \
    TEST(name) {                                                                                   \
        scene_each_setting(name##_in);                                                             \
        scene_each_setting_turned(name##_in, sizeof #name);                                        \
    }                                                                                              \
    static void name##_in(scene *s)

/// Sets one field of an actor.
#define SET(s, actor, FIELD, ...)                                                                  \
    set_field(s, actor, CAROM_FIELD_##FIELD, (carom_actor_def){__VA_ARGS__})

/// The gap is from 0 to 0.1 mm, but for the rounding of a coordinate.
#define assert_resting_gap(gap) assert_near(gap, 5e-5, 5e-5 + 1e-8)

void scene_each_setting(void (*test)(scene *s));
void scene_each_setting_turned(void (*test)(scene *s), unsigned seed);
scene scene_open(double rate, carom_vec origin);
void scene_close(scene *s);
/// Starts again with an empty world.
void scene_clear(scene *s);

// The scene owns these shapes.
carom_shape *scene_keep(scene *s, carom_shape *shape);
carom_shape *box(scene *s, double x, double y, double z);
carom_shape *ball(scene *s, double radius);
carom_shape *capsule(scene *s, double radius, double height);
/// A flat grid of squares in X and Z, from (0, 0, 0).
carom_shape *grid_mesh(scene *s, uint32_t columns, uint32_t rows);
/// The surface of a hull, or of a box, as triangles.
carom_shape *surface_of(scene *s, const carom_shape *hull);
carom_shape *mesh_box(scene *s, double x, double y, double z);

carom_actor_def fixed(carom_shape *shape, carom_vec position);
carom_actor_def moving(carom_shape *shape, carom_vec position, carom_vec velocity,
                       carom_movement movement);
/// Under gravity, with its feet at `feet`.
carom_actor_def walker(carom_shape *shape, carom_vec feet);
carom_actor_def as_trigger(carom_actor_def def);
carom_actor_def falling(carom_actor_def def);
carom_actor spawn(scene *s, carom_actor_def def);
void set_field(scene *s, carom_actor actor, uint64_t field, carom_actor_def def);
/// Has an actor with no parent travel to a place.
void send_to(scene *s, carom_actor actor, carom_vec goal, double speed);
/// A wide floor whose top is at 0.
carom_actor spawn_floor(scene *s);
/// A wide slope through (0, 0, 0) that rises along +X.
carom_actor spawn_slope(scene *s, double degrees);

void tick(scene *s);
int ticks_in(const scene *s, double seconds);
void run(scene *s, double seconds);
/// One tick, with the level velocity set first, as a script steers a character.
void steer(scene *s, carom_actor actor, double x, double z);

carom_actor_def def_of(const scene *s, carom_actor actor);
carom_actor_state state_of(const scene *s, carom_actor actor);
carom_vec position_of(const scene *s, carom_actor actor);
double feet_of(const scene *s, carom_actor actor);
bool is_grounded(const scene *s, carom_actor actor);
double gap_between(const scene *s, carom_actor a, carom_actor b);

/// How many logged events of the kind name `a` and `b`, each of which may be ANYONE.
int count_events(const scene *s, carom_event_kind kind, carom_actor a, carom_actor b);
int count_hits(const scene *s, carom_actor actor);
