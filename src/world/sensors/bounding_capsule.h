// Quick proofs that two actors are apart, or deep in each other, from a capsule round each.
#pragma once
#include "world/actors/path.h"

typedef enum { CAROM_UNPROVED, CAROM_PROVED_APART, CAROM_PROVED_OVERLAPPING } carom_proof;

/// What holds for the two, by more than CAROM_SLOP, however they sway from where they stand. `sway`
/// is that of `a`, as `b` sees it.
carom_proof carom_prove_by_capsules(const carom_actors *actors, uint32_t a, uint32_t b,
                                    const carom_sway *sway);
/// The same along one leg of their paths, for balls and capsules alone. It is dearer, and proves
/// far more.
carom_proof carom_prove_leg(const carom_actors *actors, uint32_t a, uint32_t b,
                            const carom_leg *leg);
