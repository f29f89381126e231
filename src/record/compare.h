// Finding where two frames differ. Numbers are compared exactly.
#pragma once
#include "record/containers/map.h"
#include "record/frame.h"

#define CAROM_DIFFERENCE_ROOM 256

typedef struct {
    char subject[CAROM_DIFFERENCE_ROOM];   ///< Such as "actor ball (id 3)".
    char field[CAROM_DIFFERENCE_ROOM];     ///< Such as "position".
    char values[2][CAROM_DIFFERENCE_ROOM]; ///< In each frame.
    uint64_t actor;                        ///< The id of the first that the subject names, or 0.
} carom_frame_difference;

/// Looks at the actors by id, and then at the events in order. The lines of script that spawned an
/// actor or handled an event do not count. Returns false if there is no difference.
bool carom_frames_differ(const carom_frame *a, const carom_frame *b, carom_frame_difference *found);
/// As `carom_frames_differ`, but quicker, for frames that were the same until the actors in these
/// two lists changed.
bool carom_frames_differ_since(const carom_frame *a, const carom_frame *b,
                               const carom_frame_ids changed[2], carom_frame_difference *found);
/// For frames that are otherwise the same, of which only one has `data_detail`: compares the
/// summaries of `data`, which the two functions above then skip. An old recording's summary may be
/// some ticks stale, so `since` keeps the tick at which each began to differ. Call it for each tick
/// in turn, with a map that starts empty.
bool carom_frames_differ_in_summaries(const carom_frame *a, const carom_frame *b, carom_map *since,
                                      carom_frame_difference *found);
/// For frames that were the same until this tick, when no id was above `newest`: if one has more
/// new actors than the other, names the one that was added. Each after it has another id, so
/// comparing by id would blame one of those.
bool carom_frames_differ_in_spawns(const carom_frame *a, const carom_frame *b, uint64_t newest,
                                   carom_frame_difference *found);
/// As `carom_frames_differ`, for what the two runs were given: their params and input.
bool carom_frames_differ_in_causes(const carom_frame *a, const carom_frame *b,
                                   carom_frame_difference *found);
