// What a mover does about its touches, which are in the scratch. These write its `next` plan, not
// its `plan`, so that movers that meet at one moment all answer what the others were doing.
#pragma once
#include "world/touch.h"

/// For a mover that stops, slides or bounces.
void carom_respond(carom_scratch *scratch, carom_mover *mover);
/// Completes a plan whose `travel` is what the mover wants: adds what pushers make it do, and
/// raises the hits and then the crush. `incoming` is its velocity before it was blocked.
void carom_yield(carom_scratch *scratch, carom_mover *mover, carom_vec incoming);
