// The frame of one tick, as it is gathered from a live world. A script's run and a game that embeds
// the core both record through this.
//
// It copies the texts and lists that it is given, and retains the shapes. If memory runs out,
// things are missing from the frame and that is all.
#pragma once
#include "base/arena.h"
#include "base/memory.h"
#include "carom/query.h"
#include "record/history.h"

/// Draws, queries, notes or plots in a tick. A runaway makes more.
#define CAROM_MOST_OF_A_KIND 20000

/// Zero it, and set `world`.
typedef struct {
    carom_world *world;
    carom_arena arena; ///< Holds the texts and lists that the rest point to.
    CAROM_ARRAY(carom_frame_actor) actors;
    CAROM_ARRAY(carom_frame_motion) moved;
    CAROM_ARRAY(uint64_t) removed, coasting;
    CAROM_ARRAY(carom_frame_event) events;
    CAROM_ARRAY(carom_frame_query) queries;
    CAROM_ARRAY(carom_frame_draw) draws;
    CAROM_ARRAY(carom_frame_note) notes;
    CAROM_ARRAY(carom_frame_number) plots;
} carom_frame_draft;

/// Empties it, and keeps its memory for the next frame.
void carom_frame_draft_clear(carom_frame_draft *draft);
void carom_frame_draft_free(carom_frame_draft *draft);
/// All that it holds, with the world's clock and work as they now are. It borrows from the draft.
carom_changes carom_frame_draft_changes(const carom_frame_draft *draft);

/// Lists all that the world knows of a live actor, for the caller to add its name and looks.
/// Returns NULL when out of memory.
carom_frame_actor *carom_frame_draft_actor(carom_frame_draft *draft, carom_actor actor,
                                           const carom_actor_travel *travel);
/// Lists one of which only the motion has changed.
void carom_frame_draft_motion(carom_frame_draft *draft, const carom_actor_travel *travel);
/// Adds all of an event but its names and handlers. Returns NULL when out of memory.
carom_frame_event *carom_frame_draft_event(carom_frame_draft *draft, const carom_event *event);
/// The answer is `hits` or `actors`, whichever the kind of query gives.
void carom_frame_draft_query(carom_frame_draft *draft, carom_frame_query query, carom_hit_list hits,
                             carom_actor_list actors);
void carom_frame_draft_note(carom_frame_draft *draft, carom_frame_note note);
void carom_frame_draft_draw(carom_frame_draft *draft, carom_frame_draw drawing);
void carom_frame_draft_plot(carom_frame_draft *draft, const char *name, double value);

/// How much of a text a frame keeps. It splits no character.
size_t carom_kept_length(const char *text);
/// A copy of that much, which lasts until the draft is cleared. `text` may be NULL.
const char *carom_frame_draft_text(carom_frame_draft *draft, const char *text);
