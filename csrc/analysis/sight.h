// The rays of the visibility metric. They start at a tile's centre, at odd multiples of 1/64 of a
// turn, so none runs along an edge or through a corner.
#pragma once

#include "analysis/metrics.h"
#include "base/compiler.h"

/// A ray in the quadrant where x and y grow.
typedef struct pn_sight_ray {
    double cosine, sine;
    int64_t run, rise;
    int64_t lead; ///< negative if the next edge to cross is a vertical one
    int64_t x, y;
    bool moved_in_x;
} pn_sight_ray;

PN_INLINE pn_sight_ray pn_start_sight_ray(int direction) {
    static const double cosines[PN_QUADRANT_RAYS] = {
        0.9951847266721969, 0.9569403357322088, 0.881921264348355,   0.773010453362737,
        0.6343932841636455, 0.4713967368259978, 0.29028467725446233, 0.09801714032956077};
    pn_sight_ray ray = {.cosine = cosines[direction],
                        .sine = cosines[PN_QUADRANT_RAYS - 1 - direction]};
    ray.run = (int64_t)(ray.cosine * 0x1p56);
    ray.rise = (int64_t)(ray.sine * 0x1p56);
    ray.lead = (ray.rise - ray.run) / 2;
    return ray;
}

PN_INLINE void pn_step_sight_ray(pn_sight_ray *ray) {
    int64_t in_x = ray->lead >> 63;
    ray->lead += (in_x & (ray->rise + ray->run)) - ray->run;
    ray->x -= in_x;
    ray->y += 1 + in_x;
    ray->moved_in_x = in_x;
}

/// How far the ray had come when it entered its tile.
PN_INLINE double pn_sight_ray_length(const pn_sight_ray *ray) {
    return ray->moved_in_x ? ((double)ray->x - 0.5) / ray->cosine
                           : ((double)ray->y - 0.5) / ray->sine;
}
