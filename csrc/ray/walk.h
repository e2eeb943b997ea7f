// One ray, stepped tile by tile through any world.
//
// With g the distance from the origin to the next grid line on each axis, and r the size of the
// direction there, the cross term g.x * r.y - g.y * r.x is negative when the next line to cross is
// one of x. A step adds 1 to one g, so it changes the term by a whole number: the term can be
// floored once at the start and keeps its sign for ever. After the first step it lies in
// [-r.x, r.y).
#pragma once

#include "base/fixed.h"
#include "ray/reader.h"

#include <stdlib.h>

/// The size of a cast direction's largest component.
enum { PN_RAY_SCALE = 1 << 24 };

typedef struct pn_ray {
    int64_t cell[2];
    int64_t direction[2];
    int64_t cross;
    int side; ///< the axis of the last step, or -1
} pn_ray;

/// The ray from the position of `pose` in direction (x, y), whose components are below 2^40.
pn_ray pn_ray_from(ponor_pose pose, int64_t x, int64_t y);

/// How far a ray from `pose` has come on the axis of its last step, in 2^-46 tiles. It must have
/// taken between 1 and 2^16 steps.
static inline uint64_t pn_ray_travel(const pn_ray *ray, ponor_pose pose) {
    int64_t line = (ray->cell[ray->side] + (ray->direction[ray->side] < 0)) * PN_FIXED_ONE;
    return (uint64_t)llabs(line - (ray->side ? pose.y : pose.x)) << PN_SINE_BITS;
}

/// The same along the ray: in 2^-16 tiles, if its direction is 2^30 long.
static inline int64_t pn_ray_depth(const pn_ray *ray, ponor_pose pose) {
    return (int64_t)(pn_ray_travel(ray, pose) / (uint64_t)llabs(ray->direction[ray->side]));
}

/// Moves `ray` to its first wall. False if there is none within `max_steps`, whose product with
/// either component of the direction must be at most 2^62.
bool pn_walk(pn_reader *reader, pn_ray *ray, int64_t max_steps);
