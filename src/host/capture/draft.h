// The inside of a capture: the frame that is being put together.
#pragma once
#include "host/capture/capture.h"
#include "host/capture/data.h"
#include "record/capture/frame_draft.h"
#include "record/containers/map.h"

/// What is known of the actor that has one index in the world.
typedef struct {
    uint64_t id;
    uint64_t commit; ///< The last one that listed it.
    bool whole;      ///< That commit is to list all of it, not only its motion.
    bool has_data;   ///< It is among the `data_owners`.
    uint64_t digest; ///< Of its `data` table, when `data` was written.
    char *data;      ///< The summary, and after its end the detail. May be NULL.
    carom_vec scale, spin, carried_velocity; ///< As they were last listed.
} carom_captured_actor;

typedef struct {
    uint64_t id;
    carom_actor actor;
} carom_data_owner;

typedef struct {
    carom_model *model; ///< Retained, so that no other takes its address.
    carom_look *look;
} carom_captured_model;

struct carom_capture {
    carom_history *history;
    carom_capture_sources sources;
    carom_world *world; ///< The script's.
    bool brief_data;
    uint64_t commits;
    uint64_t first_tick; ///< Of the frames to keep, until that comes; then 0.
    bool late;           ///< It has skipped ticks, and has yet to keep a frame.

    // Emptied by each commit.
    carom_frame_draft draft;
    CAROM_ARRAY(carom_actor) touched;
    double tick_began, engine_began, engine_seconds;
    bool hud_is_new;
    carom_frame_blame blame;

    carom_buffer hud;
    carom_frame_camera camera;
    carom_frame_number phases[2];
    CAROM_ARRAY(carom_captured_actor) known;   ///< By the index in an actor's handle.
    CAROM_ARRAY(carom_data_owner) data_owners; ///< The actors that have a `data` table.
    bool data_owners_unsorted;
    carom_data_search search;
    /// A bit for each index, set if the name is "actor<id>". It spares an event two cache misses.
    CAROM_ARRAY(uint64_t) unnamed;
    CAROM_ARRAY(carom_captured_model) models;
    carom_map model_places; ///< In `models`, from 1, by the model's address.
    carom_buffer scratch;
};

/// Adds a line of script to the scratch text, as "door.lua:7".
void carom_draft_add_source(carom_capture *capture, carom_source source);

/// Has this commit list an actor, to which those changes have been made.
void carom_draft_change(carom_capture *capture, const carom_looks *looks, uint64_t changes);
/// Brings `touched`, `data_owners` and `unnamed` up to date with what the script has written.
void carom_draft_script_changes(carom_capture *capture);
/// Lists the actors that have changed or gone. `L` may be NULL.
void carom_draft_actors(carom_capture *capture, lua_State *L);
