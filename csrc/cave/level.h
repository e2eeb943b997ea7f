// A walled piece of the natural cave, on its way to becoming a level.
#pragma once

#include "analysis/regions.h"

typedef struct pn_draft_level {
    uint8_t *tiles; ///< with a wall all round, so a step from any open tile stays inside
    int32_t width, height;
    pn_plane plane; ///< the natural open tiles
    pn_regions regions;
    int32_t largest; ///< the first of the largest natural regions
} pn_draft_level;

/// Digs tunnels until all regions are one, and counts the tiles that it opens.
ponor_status pn_join_level(const pn_draft_level *level, uint64_t key, int32_t *dug_tiles,
                           const ponor_run *run);
