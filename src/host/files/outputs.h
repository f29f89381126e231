// The files that a command writes, kept from replacing any that its runs read.
//
// A script may read a file at any tick, so no old file is given up until the end. Events and a
// recording grow as drafts. At the first tick a draft takes its path, so that it outlasts a kill,
// unless the file there is no earlier output of its kind: that one stays until the end.
#pragma once
#include "platform/draft.h"
#include "record/history.h"

typedef enum {
    CAROM_OUTPUT_EVENTS,
    CAROM_OUTPUT_RECORDING,
    CAROM_OUTPUT_PICTURE, ///< This and the next are written by the command, once its runs are over.
    CAROM_OUTPUT_JUNIT,
    CAROM_OUTPUT_COUNT,
} carom_output_kind;

/// The option that asks for each, without its dashes.
extern const char *const carom_output_options[CAROM_OUTPUT_COUNT];

/// Zero it, and set `paths`, which it borrows. It may be opened and closed many times.
typedef struct {
    const char *paths[CAROM_OUTPUT_COUNT]; ///< NULL for one that is not wanted.
    carom_error clash; ///< Set for good once a run has asked for an output: none is kept then.

    carom_draft drafts[CAROM_OUTPUT_PICTURE];
    uint64_t events_start;   ///< The size of what was there already, if written in place.
    bool started;            ///< A run has reached its first tick.
    carom_history *recorded; ///< It must last until another is started, or until the close.
    carom_error fault;       ///< Why the recording failed, if it did.
} carom_outputs;

/// Call before a file is read. True, with `clash` set, if an output would replace it.
bool carom_outputs_clash(carom_outputs *outputs, const char *path);

/// Opens the drafts, and changes no old file.
carom_status carom_outputs_open(carom_outputs *outputs, carom_error *error);
/// Publishes the drafts, and records `history`, which may be NULL, in place of any other.
void carom_outputs_start(carom_outputs *outputs, carom_history *history);
/// Completes the files if `keep` is set and there was no clash, and else puts the old ones back.
/// After a failed write the events end at a whole line.
carom_status carom_outputs_close(carom_outputs *outputs, bool keep, carom_error *error);
