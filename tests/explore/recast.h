// Recast as an oracle: the floor that it connects to a point. It shares no code with carom.
#pragma once
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float radius, height, step, slope;
    float start[3]; ///< The floor nearest this is the one to start from.
} recast_walker;

/// `corners` has nine numbers for each triangle. Calls `visit` with a point of each 20 cm square.
void recast_connected_floor(const float *corners, size_t triangle_count,
                            const recast_walker *walker,
                            void (*visit)(void *context, const float point[3]), void *context);

#ifdef __cplusplus
}
#endif
