// One ray, stepped tile by tile through any world.
//
// With g the distance from the origin to the next grid line on each axis, and r the size of the
// direction there, the cross term g.x * r.y - g.y * r.x is negative when the next line to cross is
// one of x. A step adds 1 to one g, so it changes the term by a whole number: the term can be
// floored once at the start and keeps its sign for ever. After the first step it lies in
// [-r.x, r.y).
#pragma once

#include "ray/reader.h"

/// The size of a cast direction's largest component.
enum { PN_RAY_SCALE = 1 << 24 };

typedef struct pn_ray {
    int64_t cell[2];
    int64_t direction[2];
    int64_t cross;
    int side; ///< the axis of the last step, or -1
} pn_ray;

/// Moves `ray` to its first wall. False if there is none within `max_steps`, whose product with
/// either component of the direction must be at most 2^62.
bool pn_walk(pn_reader *reader, pn_ray *ray, int64_t max_steps);
