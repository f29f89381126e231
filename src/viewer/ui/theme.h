// The viewer's colours. For the colour-blind, nothing depends on telling red from green.
#pragma once
#include <stdint.h>

/// As 0xAABBGGRR, in sRGB.
typedef uint32_t carom_ink;

/// From 0xRRGGBB.
#define CAROM_INK(rgb) (0xff000000U | ((rgb)&0xffU) << 16 | ((rgb)&0xff00U) | (rgb) >> 16)

#define CAROM_INK_PANEL CAROM_INK(0x181b22U)
#define CAROM_INK_WELL CAROM_INK(0x101218U)
#define CAROM_INK_CONTROL CAROM_INK(0x2b303cU)
#define CAROM_INK_HOVER CAROM_INK(0x3b4354U)
#define CAROM_INK_CHOSEN CAROM_INK(0x2f5488U)
#define CAROM_INK_TEXT CAROM_INK(0xe4e7edU)
#define CAROM_INK_DIM CAROM_INK(0x929bacU)
#define CAROM_INK_ACCENT CAROM_INK(0x6cb0ffU)
#define CAROM_INK_WARNING CAROM_INK(0xffd166U)
#define CAROM_INK_FAILURE CAROM_INK(0xff6b6bU)
#define CAROM_INK_WHITE CAROM_INK(0xffffffU)
#define CAROM_INK_BLACK CAROM_INK(0x000000U)

#define CAROM_INK_STATIC CAROM_INK(0x8a94a6U)
#define CAROM_INK_DYNAMIC CAROM_INK(0xffa53dU)
#define CAROM_INK_TRIGGER CAROM_INK(0x4fd1e8U)
#define CAROM_INK_SELECTED CAROM_INK(0xfff07aU)
#define CAROM_INK_GHOST CAROM_INK(0xd2b8ffU)

#define CAROM_INK_WALKABLE CAROM_INK(0x4fb8e8U)
#define CAROM_INK_STEEP CAROM_INK(0xf28c38U)
#define CAROM_INK_WALL CAROM_INK(0x8a8f99U)
#define CAROM_INK_TRIANGLE CAROM_INK(0xff5ce1U)
#define CAROM_INK_APPROACH CAROM_INK(0xff9d9dU)
#define CAROM_INK_REACHED CAROM_INK(0x3d9be9U)
#define CAROM_INK_UNREACHED CAROM_INK(0xe8b23dU)

#define CAROM_INK_SPHERE CAROM_INK(0x7cc4ffU)
#define CAROM_INK_ORIENTED_BOX CAROM_INK(0xff8fd6U)
#define CAROM_INK_WORLD_BOX CAROM_INK(0xffd166U)
#define CAROM_INK_SHAPE CAROM_INK(0x8ff0c4U)

/// The same colour, with its alpha scaled by `share`, from 0 to 1.
static inline carom_ink carom_ink_fade(carom_ink ink, double share) {
    return (ink & 0xffffffU) | (carom_ink)((ink >> 24) * share) << 24;
}

/// `share` of the way from `a` to `b`, with the alpha of `a`.
static inline carom_ink carom_ink_mix(carom_ink a, carom_ink b, double share) {
    carom_ink mixed = a & 0xff000000U;
    for (unsigned shift = 0; shift < 24; shift += 8)
        mixed |= (carom_ink)((a >> shift & 0xffU) * (1 - share) + (b >> shift & 0xffU) * share)
                 << shift;
    return mixed;
}
