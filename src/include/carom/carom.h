// The whole public API of the collision core.
//
// Units are metres, seconds and degrees. Axes are right-handed, with +Y up and -Z forward.
// The core has no global state and reads no files. One thread at a time may use a world.
#pragma once
#include "carom/actor.h"
#include "carom/base.h"
#include "carom/event.h"
#include "carom/field.h"
#include "carom/math.h"
#include "carom/query.h"
#include "carom/shape.h"
#include "carom/world.h"
