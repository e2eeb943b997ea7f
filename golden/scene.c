#include "scene.h"

#include <stdlib.h>
#include <string.h>

void *golden_take(golden_scene *scene, size_t bytes) {
    STEP(scene, scene->block_count < MOST_BLOCKS ? PONOR_OK : PONOR_TOO_LARGE);
    void *block = scene->status == PONOR_OK ? malloc(bytes + 1) : NULL;
    if (!block) {
        STEP(scene, PONOR_OUT_OF_MEMORY);
        return NULL;
    }
    scene->blocks[scene->block_count++] = block;
    return memset(block, 0xa0 + (scene->run ? scene->run->threads & 15 : 0), bytes);
}

void golden_hash(golden_scene *scene, const void *bytes, size_t length) {
    if (scene->status == PONOR_OK) {
        ponor_digest_bytes(&scene->digest, bytes, length);
    }
}

void golden_hash_cells(golden_scene *scene, const uint8_t *cells, int rank, const int64_t *shape) {
    int64_t count = 1;
    for (int axis = 0; axis < rank; axis++) {
        count *= shape[axis];
    }
    ponor_digest_array(&scene->digest, 'u', 1, rank, shape);
    HASH(scene, cells, count);
}

/// 53 bits from a linear congruential generator.
static uint64_t random_bits(golden_scene *scene) {
    scene->random = scene->random * 6364136223846793005U + 1442695040888963407U;
    return scene->random >> 11;
}

static int32_t random_below(golden_scene *scene, int32_t bound) {
    return (int32_t)((random_bits(scene) >> 21) * (uint64_t)bound >> 32);
}

static uint8_t *draw_boxes(golden_scene *scene, const int32_t sides[3], int32_t count,
                           int32_t longest) {
    size_t cell_count = (size_t)sides[0] * sides[1] * sides[2];
    uint8_t *cells = TAKE(scene, uint8_t, cell_count);
    if (!cells) {
        return NULL;
    }
    memset(cells, 0, cell_count);
    for (int32_t box = 0; box < count; box++) {
        int32_t low[3];
        int32_t high[3];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = random_below(scene, sides[axis]);
            high[axis] = low[axis] + 1 + random_below(scene, longest);
            high[axis] = high[axis] < sides[axis] ? high[axis] : sides[axis];
        }
        for (int32_t z = low[2]; z < high[2]; z++) {
            for (int32_t y = low[1]; y < high[1]; y++) {
                // Any byte but 0 is solid.
                memset(cells + ((size_t)z * sides[1] + y) * sides[0] + low[0], 1 + box % 255,
                       (size_t)(high[0] - low[0]));
            }
        }
    }
    cells[0] = cells[cell_count - 1] = 0;
    return cells;
}

ponor_volume golden_boxes(golden_scene *scene, ponor_volume size, int32_t count, int32_t longest) {
    const int32_t sides[3] = {size.width, size.height, size.depth};
    size.voxels = draw_boxes(scene, sides, count, longest);
    return size;
}

ponor_grid golden_rectangles(golden_scene *scene, int32_t width, int32_t height, int32_t count) {
    const int32_t sides[3] = {width, height, 1};
    return (ponor_grid){draw_boxes(scene, sides, count, 6), width, height};
}

double *golden_numbers(golden_scene *scene, int64_t count, double low, double span) {
    double *numbers = TAKE(scene, double, count);
    for (int64_t i = 0; numbers && i < count; i++) {
        numbers[i] = low + span * ((double)(int64_t)random_bits(scene) * 0x1p-53);
    }
    return numbers;
}

ponor_cave_def golden_cave(const golden_scene *scene) {
    ponor_cave_def cave = ponor_default_cave();
    cave.seed = scene->seed;
    return cave;
}

ponor_terrain_def golden_terrain(const golden_scene *scene) {
    ponor_terrain_def terrain = ponor_default_terrain();
    terrain.seed = scene->seed;
    return terrain;
}

ponor_dungeon_def golden_dungeon(const golden_scene *scene) {
    ponor_dungeon_def dungeon = ponor_default_dungeon();
    dungeon.seed = scene->seed;
    return dungeon;
}

ponor_seeds golden_seeds(golden_scene *scene, int32_t count) {
    uint64_t *seeds = TAKE(scene, uint64_t, count);
    for (int32_t i = 0; seeds && i < count; i++) {
        seeds[i] = random_bits(scene) << 11 | (uint64_t)i;
    }
    return (ponor_seeds){seeds, count};
}

ponor_batch golden_batch(golden_scene *scene, int32_t count, int32_t width, int32_t height) {
    ponor_batch batch = {.width = width, .height = height};
    batch.tiles = TAKE(scene, uint8_t, count * width * height);
    batch.starts = TAKE(scene, ponor_tile, count);
    batch.goals = TAKE(scene, ponor_tile, count);
    return batch;
}

void golden_hash_batch(golden_scene *scene, ponor_batch batch, int32_t count) {
    HASH(scene, batch.tiles, count * batch.width * batch.height);
    HASH(scene, batch.starts, count);
    HASH(scene, batch.goals, count);
}
