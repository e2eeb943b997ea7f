#include "base/runs.h"

#include "base/integer.h"
#include "base/parallel.h"

enum { RUNS_PER_LOOK = 1 << 20 };

/// While labelling, `region` links each run to an earlier one of its region, or to itself.
static int32_t earliest(int32_t *links, int32_t run) {
    while (links[run] != run) {
        links[run] = links[links[run]];
        run = links[run];
    }
    return run;
}

static void link_to_row_above(const pn_runs *all, int32_t y, int32_t reach) {
    const pn_run *runs = all->runs;
    int32_t *links = all->region;
    int32_t above = all->row_start[y > 0 ? y - 1 : 0];
    int32_t above_end = all->row_start[y];
    for (int32_t i = above_end; i < all->row_start[y + 1]; i++) {
        while (above < above_end && runs[above].end + reach <= runs[i].first) {
            above++;
        }
        int32_t root = links[i] = i;
        for (int32_t j = above; j < above_end && runs[j].first < runs[i].end + reach; j++) {
            int32_t other = earliest(links, j);
            links[PN_MAX(root, other)] = PN_MIN(root, other);
            root = PN_MIN(root, other);
        }
    }
}

ponor_status pn_label_runs(pn_bit_grid bits, int32_t width, int32_t height, pn_run_kind kind,
                           pn_arena *arena, pn_runs *result, const ponor_run *run) {
    pn_find_runs_kernel *find_runs = PN_BEST_ISA(pn_find_runs);
    pn_runs all = {.row_start = PN_TAKE(arena, int32_t, height + 1)};
    for (int32_t y = 0; y < height; y++) {
        all.count += find_runs(pn_bit_row(bits, y), width, kind, NULL);
    }
    all.runs = PN_TAKE(arena, pn_run, (int64_t)all.count + PN_SPARE_RUNS);
    all.region = PN_TAKE(arena, int32_t, all.count);
    if (arena->failed) {
        return PONOR_OUT_OF_MEMORY;
    }
    all.row_start[0] = 0;
    for (int32_t y = 0; y < height; y++) {
        int32_t first = all.row_start[y];
        all.row_start[y + 1] =
            first + find_runs(pn_bit_row(bits, y), width, kind, all.runs + first);
        link_to_row_above(&all, y, kind == PN_WALL_RUNS ? 1 : 0);
        if (first / RUNS_PER_LOOK != all.row_start[y + 1] / RUNS_PER_LOOK && pn_cancelled(run)) {
            return PONOR_CANCELLED;
        }
    }
    for (int32_t i = 0; i < all.count; i++) {
        all.region[i] = all.region[i] == i ? all.regions++ : all.region[all.region[i]];
    }
    *result = all;
    return PONOR_OK;
}

int32_t *pn_region_sizes(const pn_runs *runs, pn_arena *arena) {
    int32_t *sizes = PN_TAKE_ZEROED(arena, int32_t, runs->regions);
    for (int32_t i = 0; sizes && i < runs->count; i++) {
        sizes[runs->region[i]] += runs->runs[i].end - runs->runs[i].first;
    }
    return sizes;
}
