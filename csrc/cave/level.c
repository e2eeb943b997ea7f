// A level is the natural cave from (0, 0), with a wall round it, joined as a whole.
#include "cave/level.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "base/status.h"
#include "cave/fill.h"

#include <string.h>

static void build_border(const pn_draft_level *level) {
    for (int32_t y = 0; y < level->height; y++) {
        uint8_t *row = level->tiles + y * level->width;
        if (y == 0 || y == level->height - 1) {
            memset(row, 1, (size_t)level->width);
        }
        row[0] = row[level->width - 1] = 1;
    }
}

/// Finds the largest region, and a tile of it that is picked evenly by `random`.
static int32_t pick_origin(pn_draft_level *level, const int32_t *sizes, uint64_t random) {
    const pn_runs *runs = &level->runs;
    for (int32_t region = 1; region < runs->regions; region++) {
        level->largest = sizes[region] > sizes[level->largest] ? region : level->largest;
    }
    int32_t skip = (int32_t)pn_multiply_high(random, (uint64_t)sizes[level->largest]);
    for (int32_t y = 0;; y++) {
        for (int32_t i = runs->row_start[y]; i < runs->row_start[y + 1]; i++) {
            skip -= runs->region[i] == level->largest ? runs->runs[i].end - runs->runs[i].first : 0;
            if (skip < 0) {
                return y * level->width + runs->runs[i].end + skip;
            }
        }
    }
}

/// Replaces `tile` with the last that a breadth-first search from it reaches.
static ponor_status walk_farthest(const pn_draft_level *level, const int32_t *restrict moves,
                                  uint8_t *closed, int32_t *queue, int32_t *tile,
                                  const ponor_run *run) {
    memcpy(closed, level->tiles, (size_t)level->width * (size_t)level->height);
    closed[*tile] = 1;
    queue[0] = *tile;
    int32_t tail = 1;
    for (int32_t head = 0; head < tail; head++) {
        int32_t from = queue[head];
        PN_UNROLL
        for (int move = 0; move < 4; move++) {
            int32_t to = from + moves[move];
            queue[tail] = to;
            tail += 1 - closed[to];
            closed[to] = 1;
        }
        if (head % 65536 == 65535 && pn_cancelled(run)) {
            return PONOR_CANCELLED;
        }
    }
    *tile = queue[tail - 1];
    return PONOR_OK;
}

/// The tile farthest from any one is at least half the region's diameter from it; starting again
/// from there usually gives the whole diameter.
static ponor_status place_ends(const pn_draft_level *level, int32_t tile, uint64_t random,
                               ponor_cave_level_info *info, pn_arena *arena, const ponor_run *run) {
    uint8_t *closed = PN_TAKE(arena, uint8_t, level->width * level->height);
    int32_t *queue = PN_TAKE(arena, int32_t, level->width * level->height);
    if (arena->failed) {
        return PONOR_OUT_OF_MEMORY;
    }
    // The order of the moves breaks ties, so a fixed one would favour one side of the level.
    int32_t across = random & 1 ? 1 : -1;
    int32_t down = random & 2 ? level->width : -level->width;
    const int32_t moves[4] = {across, down, -across, -down};
    PN_TRY(walk_farthest(level, moves, closed, queue, &tile, run));
    int32_t start = tile;
    PN_TRY(walk_farthest(level, moves, closed, queue, &tile, run));
    if (tile == start) {
        return PONOR_INFEASIBLE;
    }
    info->start = (ponor_tile){start % level->width, start / level->width};
    info->goal = (ponor_tile){tile % level->width, tile / level->width};
    return PONOR_OK;
}

static ponor_status finish_level(const ponor_cave_def *cave, pn_draft_level *level,
                                 ponor_cave_level_info *info, pn_arena *arena,
                                 const ponor_run *run) {
    int64_t words = pn_ceil_div(level->width, 64);
    pn_bit_grid bits = {PN_TAKE(arena, uint64_t, words * level->height), words};
    if (arena->failed) {
        return PONOR_OUT_OF_MEMORY;
    }
    PN_BEST_ISA(pn_pack_rows)(bits, level->tiles, level->width, level->width, level->height);
    PN_TRY(
        pn_label_runs(bits, level->width, level->height, PN_OPEN_RUNS, arena, &level->runs, run));
    info->natural_regions = level->runs.regions;
    if (level->runs.regions == 0) {
        return PONOR_INFEASIBLE;
    }
    const int32_t *sizes = pn_region_sizes(&level->runs, arena);
    if (!sizes) {
        return PONOR_OUT_OF_MEMORY;
    }
    uint64_t random = pn_derive_key(cave->seed, PN_CAVE_START);
    int32_t origin = pick_origin(level, sizes, random);
    if (cave->connect && level->runs.regions > 1) {
        uint64_t key = pn_derive_key(cave->seed, PN_CAVE_LEVEL_ROCK);
        PN_TRY(pn_join_level(level, key, &info->dug_tiles, run));
    }
    return place_ends(level, origin, random, info, arena, run);
}

ponor_status ponor_cave_level(const ponor_cave_def *cave, int32_t width, int32_t height,
                              uint8_t *tiles, ponor_cave_level_info *info, const ponor_run *run) {
    PN_TRY(pn_check_cave(cave));
    PN_TRY(pn_check_cells(tiles, width, height, 1));
    if (!info || width == 0 || height == 0) {
        return PONOR_BAD_ARGUMENT;
    }
    if (width * height > PONOR_CAVE_MAX_LEVEL_TILES) {
        return PONOR_TOO_LARGE;
    }
    *info = (ponor_cave_level_info){.start = {-1, -1}, .goal = {-1, -1}};
    ponor_cave_def natural = *cave;
    natural.connect = false;
    PN_TRY(ponor_cave_region(&natural, (ponor_rect){0, 0, width, height}, tiles, run));
    pn_draft_level level = {.tiles = tiles, .width = width, .height = height};
    build_border(&level);
    pn_arena arena = pn_arena_open(run);
    ponor_status status = finish_level(cave, &level, info, &arena, run);
    pn_arena_close(&arena);
    return status;
}
