// The arguments that a fuzzer's bytes stand for. Most are valid, so that calls get far, and the
// rest lie at or past a limit.
#pragma once

#include "ponor.h"

enum { MOST_TYPES = 3, MASK_SIDE = 4, MOST_ITEMS = 400, MOST_SEEDS = 4 };

typedef struct arguments {
    int call;
    int isa;
    int null_pointer; ///< which of the call's buffers is NULL, if it has that many
    int mishap;       ///< which allocation fails, and at which poll the run is cancelled
    uint32_t flags;
    int32_t size[3]; ///< small, or else not valid
    int32_t count;   ///< at most MOST_ITEMS
    int32_t steps, choice;
    int64_t origin[3];
    ponor_tile start, goal;
    double distance, angle;
    uint64_t seeds[MOST_SEEDS];
    ponor_cave_def cave;
    ponor_terrain_def terrain;
    ponor_noise_def noise;
    ponor_view_def view;
    ponor_dungeon_def dungeon;
    ponor_room_type room_types[MOST_TYPES];
    ponor_corridor_type corridor_types[MOST_TYPES];
    uint8_t mask[MASK_SIDE * MASK_SIDE];
    double reals[6 * MOST_ITEMS];
    int32_t indices[6 * MOST_ITEMS];
    const uint8_t *text; ///< the bytes themselves, but for the first
    size_t text_length;
} arguments;

void read_arguments(const uint8_t *data, size_t size, arguments *result);
