// Every tolerance that decides whether two things collide, in metres, smallest first.
#pragma once

/// Distances are exact to this. Doubles are 2 nm apart at the edge of the world.
#define CAROM_PRECISION 1e-8
/// A gap this far below zero is rounding: the shapes are flush, not inside each other.
#define CAROM_NOISE 5e-8
/// Shapes overlap when they are deeper in each other than this.
#define CAROM_OVERLAP_DEPTH 1e-6
/// The gap that a blocked actor leaves, so that rounding never puts it inside.
#define CAROM_SKIN 5e-6
/// An edge that stands out by less than this catches nothing.
#define CAROM_SEAM 1e-4
/// A contact lasts until its gap exceeds this.
#define CAROM_CONTACT_RELEASE 1e-3
