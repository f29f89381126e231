// Free motion in closed form: a parabola, and a steady turn about the mover's own origin.
#pragma once
#include "scene.h"

/// Where an actor with this def is after some time, in its parent's frame.
carom_transform flight_at(const carom_actor_def *def, double time);
/// A child's transform in the world. Neither may be scaled.
carom_transform flight_compose(const carom_transform *parent, const carom_transform *child);
/// The greatest speed, up to that time, of a point within `reach` of the actor's origin.
double flight_top_speed(const carom_actor_def *def, double reach, double time);
