// Poses, written as residuals from a prediction. An actor that flies straight costs one byte.
//
// The prediction is that velocity and rotation stay, and that position advances by the mean of the
// old and new velocities. A residual is the difference of two doubles' bit patterns, so nothing is
// rounded: the reader repeats the prediction and gets the very same bits.
#pragma once
#include "record/format/bytes.h"
#include "record/frame.h"

typedef struct {
    carom_vec position, velocity;
    carom_quat rotation;
} carom_pose;

/// Where an actor is before its first move.
#define CAROM_FIRST_POSE ((carom_pose){.rotation.w = 1})

/// The state of a record of moves, whose ids are written as differences.
typedef struct {
    double seconds; ///< That the moves took.
    uint64_t id;    ///< Of the last move; 0 at first.
} carom_moves;

/// The parts of a move that have residuals.
enum { CAROM_MOVE_VELOCITY = 1, CAROM_MOVE_POSITION = 2, CAROM_MOVE_ROTATION = 4 };
#define CAROM_MOVE_BITS 3
#define CAROM_MOVE_MOST ((size_t)11 * CAROM_VARINT_MOST) ///< Bytes: the id and ten numbers.

static inline carom_pose carom_pose_of(const carom_frame_motion *motion) {
    return (carom_pose){motion->position, motion->velocity, motion->rotation};
}

static inline uint64_t carom_residual(double got, double predicted) {
    return carom_bits_of(got) - carom_bits_of(predicted);
}

static inline bool carom_vec_differs(carom_vec got, carom_vec predicted) {
    return (carom_residual(got.x, predicted.x) | carom_residual(got.y, predicted.y) |
            carom_residual(got.z, predicted.z)) != 0;
}

static inline carom_vec carom_quat_axis(carom_quat q) {
    return (carom_vec){q.x, q.y, q.z};
}

static inline carom_vec carom_predict_position(carom_vec from, carom_vec old_velocity,
                                               carom_vec velocity, double seconds) {
    return carom_add_scaled(from, carom_add(old_velocity, velocity), seconds / 2);
}

static inline uint8_t *carom_store_residuals(uint8_t *at, carom_vec got, carom_vec predicted) {
    at = carom_store_varint(at, carom_zigzag(carom_residual(got.x, predicted.x)));
    at = carom_store_varint(at, carom_zigzag(carom_residual(got.y, predicted.y)));
    return carom_store_varint(at, carom_zigzag(carom_residual(got.z, predicted.z)));
}

/// Stores the start of a move. With no residuals, that is all of it.
static inline uint8_t *carom_store_move_head(uint8_t *at, carom_moves *moves, uint64_t id,
                                             unsigned parts) {
    uint64_t gap = id - moves->id;
    moves->id = id;
    return carom_store_varint(at, carom_zigzag(gap) << CAROM_MOVE_BITS | parts);
}

/// Writes nothing, and returns false, if the two poses are the same.
static inline bool carom_put_move(carom_buffer *out, carom_moves *moves, uint64_t id,
                                  const carom_pose *from, const carom_pose *to) {
    bool turned =
        carom_vec_differs(carom_quat_axis(to->rotation), carom_quat_axis(from->rotation)) ||
        carom_residual(to->rotation.w, from->rotation.w);
    bool pushed = carom_vec_differs(to->velocity, from->velocity);
    if (!turned && !pushed && !carom_vec_differs(to->position, from->position)) return false;
    uint8_t *at = carom_buffer_room(out, CAROM_MOVE_MOST);
    if (!at) return false;

    carom_vec predicted =
        carom_predict_position(from->position, from->velocity, to->velocity, moves->seconds);
    bool shifted = carom_vec_differs(to->position, predicted);
    unsigned parts = (pushed ? CAROM_MOVE_VELOCITY : 0U) | (shifted ? CAROM_MOVE_POSITION : 0U) |
                     (turned ? CAROM_MOVE_ROTATION : 0U);
    at = carom_store_move_head(at, moves, id, parts);
    if (pushed) at = carom_store_residuals(at, to->velocity, from->velocity);
    if (shifted) at = carom_store_residuals(at, to->position, predicted);
    if (turned) {
        at = carom_store_residuals(at, carom_quat_axis(to->rotation),
                                   carom_quat_axis(from->rotation));
        at = carom_store_varint(at, carom_zigzag(carom_residual(to->rotation.w, from->rotation.w)));
    }
    out->length = (size_t)((char *)at - out->bytes);
    return true;
}

static inline double carom_get_residual(carom_reader *in, double predicted) {
    return carom_number_of(carom_bits_of(predicted) + carom_unzigzag(carom_get_varint(in)));
}

static inline carom_vec carom_get_residuals(carom_reader *in, carom_vec predicted) {
    predicted.x = carom_get_residual(in, predicted.x);
    predicted.y = carom_get_residual(in, predicted.y);
    predicted.z = carom_get_residual(in, predicted.z);
    return predicted;
}

/// Reads whose move comes next into `moves->id`, and returns what `carom_get_move` needs.
static inline unsigned carom_get_move_head(carom_reader *in, carom_moves *moves) {
    uint64_t head = carom_get_varint(in);
    moves->id += carom_unzigzag(head >> CAROM_MOVE_BITS);
    return head & ((1U << CAROM_MOVE_BITS) - 1);
}

static inline void carom_get_move(carom_reader *in, const carom_moves *moves, unsigned parts,
                                  carom_frame_motion *motion) {
    carom_vec old_velocity = motion->velocity;
    if (parts & CAROM_MOVE_VELOCITY) motion->velocity = carom_get_residuals(in, old_velocity);
    motion->position =
        carom_predict_position(motion->position, old_velocity, motion->velocity, moves->seconds);
    if (parts & CAROM_MOVE_POSITION) motion->position = carom_get_residuals(in, motion->position);
    if (parts & CAROM_MOVE_ROTATION) {
        carom_vec axis = carom_get_residuals(in, carom_quat_axis(motion->rotation));
        motion->rotation =
            (carom_quat){axis.x, axis.y, axis.z, carom_get_residual(in, motion->rotation.w)};
    }
}
