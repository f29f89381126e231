// Travel, written as how far it strays from a guess. An actor that flies straight costs one byte.
//
// The guess is that velocity and rotation stay, and that position advances by the mean of the old
// and new velocities. A number strays by the difference of the two bit patterns, so nothing is
// rounded: the reader repeats the guess and gets the very same bits.
#pragma once
#include "record/format/bytes.h"
#include "record/frame.h"

typedef struct {
    carom_vec position, velocity;
    carom_quat rotation;
} carom_pose;

/// Where an actor is before its first move.
#define CAROM_FIRST_POSE ((carom_pose){.rotation.w = 1})

/// What one move of a run leaves for the next. Set `seconds`, and leave `id` zero.
typedef struct {
    double seconds; ///< That the moves took.
    uint64_t id;    ///< Of the last move.
} carom_moves;

enum { CAROM_STRAY_VELOCITY = 1, CAROM_STRAY_POSITION = 2, CAROM_STRAY_ROTATION = 4 };
#define CAROM_STRAY_BITS 3
#define CAROM_MOVE_MOST ((size_t)11 * CAROM_VARINT_MOST) ///< Bytes: the id and ten numbers.

static inline carom_pose carom_pose_of(const carom_frame_motion *motion) {
    return (carom_pose){motion->position, motion->velocity, motion->rotation};
}

static inline uint64_t carom_stray(double got, double guess) {
    return carom_bits_of(got) - carom_bits_of(guess);
}

static inline bool carom_vec_strays(carom_vec got, carom_vec guess) {
    return (carom_stray(got.x, guess.x) | carom_stray(got.y, guess.y) |
            carom_stray(got.z, guess.z)) != 0;
}

static inline carom_vec carom_quat_axis(carom_quat q) {
    return (carom_vec){q.x, q.y, q.z};
}

static inline carom_vec carom_guess_position(carom_vec from, carom_vec old_velocity,
                                             carom_vec velocity, double seconds) {
    return carom_add_scaled(from, carom_add(old_velocity, velocity), seconds / 2);
}

static inline uint8_t *carom_store_strays(uint8_t *at, carom_vec got, carom_vec guess) {
    at = carom_store_varint(at, carom_zigzag(carom_stray(got.x, guess.x)));
    at = carom_store_varint(at, carom_zigzag(carom_stray(got.y, guess.y)));
    return carom_store_varint(at, carom_zigzag(carom_stray(got.z, guess.z)));
}

/// Stores the start of a move. With no strays, that is all of it.
static inline uint8_t *carom_store_mover(uint8_t *at, carom_moves *moves, uint64_t id,
                                         unsigned strays) {
    uint64_t gap = id - moves->id;
    moves->id = id;
    return carom_store_varint(at, carom_zigzag(gap) << CAROM_STRAY_BITS | strays);
}

/// Writes nothing, and returns false, if the two poses are the same.
static inline bool carom_put_move(carom_buffer *out, carom_moves *moves, uint64_t id,
                                  const carom_pose *from, const carom_pose *to) {
    bool turned =
        carom_vec_strays(carom_quat_axis(to->rotation), carom_quat_axis(from->rotation)) ||
        carom_stray(to->rotation.w, from->rotation.w);
    bool pushed = carom_vec_strays(to->velocity, from->velocity);
    if (!turned && !pushed && !carom_vec_strays(to->position, from->position)) return false;
    uint8_t *at = carom_buffer_room(out, CAROM_MOVE_MOST);
    if (!at) return false;

    carom_vec guess =
        carom_guess_position(from->position, from->velocity, to->velocity, moves->seconds);
    bool strayed = carom_vec_strays(to->position, guess);
    unsigned strays = (pushed ? CAROM_STRAY_VELOCITY : 0U) | (strayed ? CAROM_STRAY_POSITION : 0U) |
                      (turned ? CAROM_STRAY_ROTATION : 0U);
    at = carom_store_mover(at, moves, id, strays);
    if (pushed) at = carom_store_strays(at, to->velocity, from->velocity);
    if (strayed) at = carom_store_strays(at, to->position, guess);
    if (turned) {
        at = carom_store_strays(at, carom_quat_axis(to->rotation), carom_quat_axis(from->rotation));
        at = carom_store_varint(at, carom_zigzag(carom_stray(to->rotation.w, from->rotation.w)));
    }
    out->length = (size_t)((char *)at - out->bytes);
    return true;
}

static inline double carom_get_stray(carom_reader *in, double guess) {
    return carom_number_of(carom_bits_of(guess) + carom_unzigzag(carom_get_varint(in)));
}

static inline carom_vec carom_get_strays(carom_reader *in, carom_vec guess) {
    guess.x = carom_get_stray(in, guess.x);
    guess.y = carom_get_stray(in, guess.y);
    guess.z = carom_get_stray(in, guess.z);
    return guess;
}

/// Reads whose move comes next into `moves->id`, and returns what `carom_get_move` needs.
static inline unsigned carom_get_mover(carom_reader *in, carom_moves *moves) {
    uint64_t head = carom_get_varint(in);
    moves->id += carom_unzigzag(head >> CAROM_STRAY_BITS);
    return head & ((1U << CAROM_STRAY_BITS) - 1);
}

static inline void carom_get_move(carom_reader *in, const carom_moves *moves, unsigned strays,
                                  carom_frame_motion *motion) {
    carom_vec old_velocity = motion->velocity;
    if (strays & CAROM_STRAY_VELOCITY) motion->velocity = carom_get_strays(in, old_velocity);
    motion->position =
        carom_guess_position(motion->position, old_velocity, motion->velocity, moves->seconds);
    if (strays & CAROM_STRAY_POSITION) motion->position = carom_get_strays(in, motion->position);
    if (strays & CAROM_STRAY_ROTATION) {
        carom_vec axis = carom_get_strays(in, carom_quat_axis(motion->rotation));
        motion->rotation =
            (carom_quat){axis.x, axis.y, axis.z, carom_get_stray(in, motion->rotation.w)};
    }
}
