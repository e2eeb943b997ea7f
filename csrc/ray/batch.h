// Rays are cast in batches, one stage at a time, so that each stage runs on whole vectors:
//
//     aim -> prepare -> march, or walk where that does not apply -> measure
//
// Marching finds only how many steps a ray takes. The cell, the side and the distance follow.
#pragma once

#include "base/isa.h"
#include "base/simd.h"
#include "ray/walk.h"

enum {
    PN_BATCH_RAYS = 512,
    PN_BATCH_ROOM = PN_BATCH_RAYS + PN_MAX_LANES, ///< vectors may run past the last ray
    PN_RAY_MISSED = -1,
    PN_RAY_UNTRACED = -2
};

/// The rays that are still marching, side by side.
typedef struct pn_ray_queue {
    int32_t id[PN_BATCH_ROOM];
    int32_t tile[PN_BATCH_ROOM]; ///< an index into the grid
    int32_t cross[PN_BATCH_ROOM];
    int32_t run[2][PN_BATCH_ROOM];
    int32_t max_steps[PN_BATCH_ROOM];
    int32_t arrivals[PN_BATCH_ROOM];
} pn_ray_queue;

typedef struct pn_ray_batch {
    double place[2][PN_BATCH_ROOM]; ///< the origin; prepared, its tile; measured, the tile hit
    double aim[2][PN_BATCH_ROOM];   ///< the direction; prepared, the gap to the first grid line
    double distance[PN_BATCH_ROOM];
    int32_t side[PN_BATCH_ROOM];
    int32_t start[2][PN_BATCH_ROOM]; ///< the origin's tile, clamped to [-1, PONOR_MAX_SIDE]
    int32_t run[2][PN_BATCH_ROOM];
    int32_t cross[PN_BATCH_ROOM];
    int32_t steps[PN_BATCH_ROOM]; ///< to the wall, or PN_RAY_MISSED or PN_RAY_UNTRACED
    pn_ray_queue queue;
} pn_ray_batch;

/// Beam b of a pose points at the pose's angle + first + b * spacing.
typedef struct pn_fan {
    int32_t beams;
    double first, spacing;
} pn_fan;

/// The inputs and outputs of a call: `rays` and `hits`, or `poses`, `fan` and `ranges`.
typedef struct pn_cast {
    ponor_rays rays;
    ponor_ray_hits hits;
    const double *poses;
    pn_fan fan;
    float *ranges;
    double max_distance;
} pn_cast;

/// Casts rays `first` to `first + count - 1`, where count is at most PN_BATCH_RAYS. Any invalid ray
/// among them gives PONOR_BAD_ARGUMENT.
typedef ponor_status pn_batch_kernel(const pn_cast *cast, int64_t first, int count,
                                     pn_reader *reader, pn_ray_batch *batch);
PN_DECLARE_PER_ISA(pn_batch_kernel, pn_cast_batch);

/// Sets `steps` for the prepared rays that start inside the reader's grid, and marks the others
/// PN_RAY_UNTRACED. Returns whether there are such. A wall found may lie beyond the grid's edge or
/// past `max_distance`, which measuring sees.
typedef bool pn_march_kernel(pn_reader *reader, pn_ray_batch *batch, int count,
                             double max_distance);
PN_DECLARE_PER_ISA(pn_march_kernel, pn_march);

/// Sets `steps` for the rays that are PN_RAY_UNTRACED.
void pn_walk_untraced(pn_reader *reader, pn_ray_batch *batch, int count, double max_distance);
