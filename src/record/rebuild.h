// A world made again from a frame, to ask questions of: why a pair does or does not collide, and
// what its trees look like. It is not for stepping.
#pragma once
#include "record/frame.h"

/// All zero is empty.
typedef struct {
    carom_world *world;       ///< The `user` of each actor is its `carom_frame_actor`.
    const carom_frame *frame; ///< Borrowed, by `carom_rebuilt_handle`.
    carom_actor *handles;     ///< One for each of the frame's actors; null for one left out.
} carom_rebuilt;

/// Says which actors to include. It must accept the parents of those it accepts, or they are left
/// without one.
typedef bool carom_rebuild_filter(const void *context, const carom_frame_actor *actor);

/// `filter` may be NULL, for every actor. A failure leaves `rebuilt` empty.
carom_status carom_rebuild(const carom_frame *frame, carom_rebuild_filter *filter,
                           const void *context, carom_rebuilt *rebuilt, carom_error *error);
/// Leaves it empty.
void carom_rebuilt_release(carom_rebuilt *rebuilt);

/// No actor, if that id was left out.
carom_actor carom_rebuilt_handle(const carom_rebuilt *rebuilt, uint64_t id);
