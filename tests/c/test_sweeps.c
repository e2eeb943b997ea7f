#include "check.h"

#include <math.h>
#include <string.h>

enum { WORLDS = 19, SIDE = 64, MOST_TYPES = 8 };

typedef struct results {
    ponor_metrics metrics[WORLDS];
    uint8_t digests[WORLDS][PONOR_DIGEST_BYTES];
    bool infeasible[WORLDS];
    int32_t type_counts[WORLDS * MOST_TYPES];
    uint8_t tiles[WORLDS][SIDE * SIDE];
    ponor_tile starts[WORLDS], goals[WORLDS];
} results;

static results result;
static uint64_t seed_values[WORLDS];
static const ponor_sweep_rows rows = {result.metrics, result.digests[0], result.infeasible};
static const ponor_batch batch = {result.tiles[0], result.starts, result.goals, SIDE, SIDE};

static ponor_status use_caves(void *context, const ponor_run *run) {
    ponor_seeds seeds = {seed_values, *(int *)context};
    ponor_cave_def cave = ponor_default_cave();
    int64_t failed = 0;
    ponor_status status = ponor_cave_levels(&cave, seeds, batch, &failed, run);
    return status ? status
                  : ponor_sweep_caves(&cave, SIDE, SIDE, seeds, PONOR_ALL_METRICS, rows, run);
}

static ponor_status use_dungeons(void *context, const ponor_run *run) {
    ponor_seeds seeds = {seed_values, *(int *)context};
    ponor_dungeon_def dungeon = ponor_default_dungeon();
    dungeon.rooms = 16;
    dungeon.locks = 1;
    dungeon.bounded = true;
    dungeon.bounds_width = dungeon.bounds_height = SIDE;
    ponor_layout *layouts[WORLDS];
    ponor_status status = ponor_dungeon_layouts(&dungeon, seeds, 0, layouts, run);
    if (status == PONOR_OK) {
        status = ponor_pack_layouts(layouts, seeds.count, batch, run);
    }
    for (int i = 0; i < seeds.count; i++) {
        ponor_layout_free(layouts[i]);
    }
    return status ? status
                  : ponor_sweep_dungeons(&dungeon, seeds, PONOR_ALL_METRICS, rows,
                                         result.type_counts, run);
}

static ponor_status use_terrain(void *context, const ponor_run *run) {
    ponor_seeds seeds = {seed_values, *(int *)context};
    ponor_terrain_def terrain = ponor_default_terrain();
    return ponor_sweep_terrain(&terrain, 9, 7, seeds, PONOR_ALL_METRICS, rows, run);
}

static void check_world(scenario *use) {
    int few = 2;
    int all = WORLDS;
    check_allocation_failures(use, &few);
    check_cancellation(use, &all);
    check_same_everywhere(use, &all, &result, sizeof result);
}

static void check_batch_matches_sweep(void) {
    for (int i = 0; i < WORLDS; i++) {
        uint8_t digest[PONOR_DIGEST_BYTES];
        ponor_digest_grid((ponor_grid){result.tiles[i], SIDE, SIDE}, digest);
        CHECK(memcmp(digest, result.digests[i], sizeof digest) == 0);
    }
}

static void check_failures(void) {
    ponor_cave_def solid = ponor_default_cave();
    solid.fill = 1;
    ponor_seeds seeds = {seed_values, WORLDS};
    int64_t failed = -1;
    CHECK(ponor_cave_levels(&solid, seeds, batch, &failed, NULL) == PONOR_INFEASIBLE && !failed);
    CHECK_OK(ponor_sweep_caves(&solid, SIDE, SIDE, seeds, PONOR_ALL_METRICS, rows, NULL));
    CHECK(result.infeasible[3] && isnan(result.metrics[3].values[PONOR_METRIC_REGIONS]));
    CHECK(ponor_sweep_caves(&solid, 9, 9, (ponor_seeds){NULL, 1}, 1, rows, NULL) ==
          PONOR_BAD_ARGUMENT);
    CHECK(ponor_sweep_dungeons(NULL, seeds, 1, rows, NULL, NULL) == PONOR_BAD_ARGUMENT);
}

int main(void) {
    for (int i = 0; i < WORLDS; i++) {
        seed_values[i] = UINT64_MAX - (uint64_t)i;
    }
    check_world(use_caves);
    check_batch_matches_sweep();
    check_world(use_dungeons);
    check_batch_matches_sweep();
    check_world(use_terrain);
    check_failures();
    return 0;
}
