// Connected regions, found from the horizontal runs of a bit grid. Caves have several times fewer
// runs than cells.
#pragma once

#include "base/bit_grid.h"
#include "base/memory.h"

/// Cells [first, end) of a row.
typedef struct pn_run {
    int32_t first, end;
} pn_run;

typedef struct pn_runs {
    int32_t *row_start; ///< row y has runs [row_start[y], row_start[y + 1])
    pn_run *runs;
    int32_t *region; ///< of each run; regions are numbered from 0 in the order they first appear
    int32_t count, regions;
} pn_runs;

typedef enum pn_run_kind {
    PN_OPEN_RUNS, ///< of clear bits, joined across sides
    PN_WALL_RUNS  ///< of set bits, joined across sides and corners
} pn_run_kind;

/// Finds the runs and their regions. Bits past `width` are ignored. The arrays live in `arena`.
ponor_status pn_label_runs(pn_bit_grid bits, int32_t width, int32_t height, pn_run_kind kind,
                           pn_arena *arena, pn_runs *result, const ponor_run *run);

/// The number of cells in each region, taken from `arena`. NULL if memory runs out.
int32_t *pn_region_sizes(const pn_runs *runs, pn_arena *arena);

/// Counts a row's runs and, unless `runs` is NULL, writes them and up to PN_SPARE_RUNS of garbage.
enum { PN_SPARE_RUNS = 4 };
typedef int32_t pn_find_runs_kernel(const uint64_t *row, int32_t width, pn_run_kind kind,
                                    pn_run *runs);
PN_DECLARE_PER_ISA(pn_find_runs_kernel, pn_find_runs);
