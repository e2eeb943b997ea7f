#include "base/hash.h"
#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 260, HEIGHT = 130, CELLS = WIDTH * HEIGHT };

typedef struct analysis {
    ponor_metrics metrics[2];
    double to_walls[CELLS], to_source[CELLS];
    int32_t labels[CELLS], regions;
    ponor_tile path[CELLS];
    ponor_path_info info;
} analysis;

static uint8_t tiles[CELLS];
static analysis result;

static ponor_status analyse(void *context, const ponor_run *run) {
    ponor_grid grid = *(ponor_grid *)context;
    int32_t depth = grid.height > 1 ? 2 : 1;
    ponor_volume volume = {grid.tiles, grid.width, grid.height / depth, depth};
    ponor_tile start = {0, 0};
    ponor_tile goal = {grid.width - 1, grid.height - 1};
    ponor_status status =
        ponor_measure_grid(grid, &start, &goal, PONOR_ALL_METRICS, &result.metrics[0], run);
    if (status == PONOR_OK) {
        status = ponor_measure_volume(volume, PONOR_ALL_METRICS, &result.metrics[1], run);
    }
    if (status == PONOR_OK) {
        status = ponor_wall_distances(grid, result.to_walls, run);
    }
    if (status == PONOR_OK) {
        status = ponor_path_distances(grid, start, 4, result.to_source, run);
    }
    if (status == PONOR_OK) {
        status = ponor_region_labels(volume, result.labels, &result.regions, run);
    }
    if (status == PONOR_OK) {
        status = ponor_shortest_path(grid, start, goal, 8, result.path, &result.info, run);
    }
    return status;
}

static void scatter_walls(uint8_t *cells, int count, int percent) {
    for (int i = 0; i < count; i++) {
        cells[i] = i > 0 && i < count - 1 && pn_hash(7, (uint64_t)i) % 100 < (uint64_t)percent;
    }
}

/// Each grid is an allocation of its own, so that a sanitizer sees any read past it.
static void check_size(int32_t width, int32_t height, int percent) {
    uint8_t *cells = malloc((size_t)width * (size_t)height);
    CHECK(cells);
    scatter_walls(cells, width * height, percent);
    ponor_grid grid = {cells, width, height};
    check_same_everywhere(analyse, &grid, &result, sizeof result.metrics);
    CHECK_OK(analyse(&grid, NULL));
    double searched = result.to_source[width * height - 1];
    double flooded = result.metrics[0].values[PONOR_METRIC_PATH_LENGTH];
    CHECK(isinf(searched) ? isnan(flooded) : flooded == searched);
    CHECK(isinf(searched) == (result.info.cell_count == 0));
    free(cells);
}

static void check_bad_arguments(void) {
    ponor_grid grid = {tiles, 4, 4};
    ponor_tile inside = {3, 3};
    ponor_tile outside = {4, 0};
    ponor_metrics *metrics = result.metrics;
    CHECK(ponor_measure_grid(grid, &inside, &outside, 1, metrics, NULL) == PONOR_OUT_OF_RANGE);
    CHECK(ponor_measure_grid(grid, NULL, NULL, 1, NULL, NULL) == PONOR_BAD_ARGUMENT);
    CHECK(ponor_measure_volume((ponor_volume){tiles, 9999, 9999, 9999}, 1, metrics, NULL) ==
          PONOR_TOO_LARGE);
    CHECK(ponor_measure_layout(NULL, 1, metrics, NULL) == PONOR_BAD_ARGUMENT);
    CHECK(ponor_path_distances(grid, inside, 6, result.to_source, NULL) == PONOR_BAD_ARGUMENT);
    CHECK(ponor_wall_distances(grid, NULL, NULL) == PONOR_BAD_ARGUMENT);
}

static ponor_status measure_layout(void *layout, const ponor_run *run) {
    ponor_metrics metrics;
    return ponor_measure_layout(layout, PONOR_ALL_METRICS, &metrics, run);
}

static void check_layout(void) {
    ponor_dungeon_def dungeon = ponor_default_dungeon();
    ponor_layout *layout = NULL;
    CHECK_OK(ponor_dungeon_layout(&dungeon, PONOR_KEEP_LINKS, &layout, NULL));
    check_allocation_failures(measure_layout, layout);
    check_cancellation(measure_layout, layout);
    ponor_layout_free(layout);
}

int main(void) {
    scatter_walls(tiles, CELLS, 20);
    ponor_grid grid = {tiles, WIDTH, HEIGHT};
    check_same_everywhere(analyse, &grid, &result, sizeof result);
    check_allocation_failures(analyse, &grid);
    check_cancellation(analyse, &grid);

    const int32_t sides[] = {1, 2, 63, 64, 65, 128};
    for (int i = 0; i < 6 * 6; i++) {
        check_size(sides[i / 6], sides[i % 6], 0);
        check_size(sides[i / 6], sides[i % 6], 30);
    }
    check_layout();
    check_bad_arguments();
    return 0;
}
