// The kinds of shape that a model gives.
#pragma once

typedef enum {
    CAROM_VOLUME_AABB,
    CAROM_VOLUME_BOX,
    CAROM_VOLUME_SPHERE,
    CAROM_VOLUME_CAPSULE,
    CAROM_VOLUME_HULL,
    CAROM_VOLUME_MESH,
    CAROM_VOLUME_AUTHORED, ///< The collision that the artist put in the file.
    CAROM_VOLUME_COUNT,
} carom_volume;
