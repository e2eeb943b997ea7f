// The parts of measuring. Each writes its own entries of `values`, and may write unwanted ones.
#pragma once

#include "analysis/plane.h"

#define PN_METRIC(name) ((uint32_t)1 << PONOR_METRIC_##name)

/// Rays come in four mirrored quadrants, and a table follows each for as many steps as one
/// unaligned word holds.
enum { PN_QUADRANT_RAYS = 8, PN_SIGHT_STEPS = 57 };

/// The tiles that rays cross from the centre of tile (0, 0). Step x + y reaches tile (x, y).
typedef struct pn_sight_table {
    uint64_t steps_in_row[64][PN_QUADRANT_RAYS];
    double length[PN_QUADRANT_RAYS][PN_SIGHT_STEPS]; ///< up to the edge of the tile of each step
} pn_sight_table;

void pn_build_sight_table(pn_sight_table *table);

/// Regions, spans, dead ends, islands, chokepoints and surface area.
typedef ponor_status pn_topology_kernel(const pn_plane *plane, uint32_t wanted, double *values,
                                        pn_arena *arena, const ponor_run *run);
PN_DECLARE_PER_ISA(pn_topology_kernel, pn_measure_topology);

/// Needs an open cell.
typedef ponor_status pn_visibility_kernel(const pn_plane *plane, const pn_sight_table *table,
                                          double *visibility, pn_arena *arena);
PN_DECLARE_PER_ISA(pn_visibility_kernel, pn_measure_visibility);

/// Writes the distances to walls or, if `distances` is NULL, adds them up. Needs a tile.
typedef ponor_status pn_clearance_kernel(ponor_grid grid, double *distances, double *sum,
                                         pn_arena *arena, const ponor_run *run);
PN_DECLARE_PER_ISA(pn_clearance_kernel, pn_transform_distances);

/// Sets each metric outside `kept` to NaN.
void pn_keep_metrics(ponor_metrics *metrics, uint32_t kept);

/// ponor_measure_grid for checked arguments, with a table that many calls can share.
ponor_status pn_measure_grid(ponor_grid grid, const ponor_tile *start, const ponor_tile *goal,
                             uint32_t wanted, const pn_sight_table *sight, ponor_metrics *metrics,
                             const ponor_run *run);

static inline bool pn_grid_holds(ponor_grid grid, ponor_tile tile) {
    return tile.x >= 0 && tile.x < grid.width && tile.y >= 0 && tile.y < grid.height;
}
