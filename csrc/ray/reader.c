#include "ray/reader.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "base/status.h"

// A cave is generated in blocks. When a reader holds MAX_BLOCKS of them, it forgets them all.
enum { BLOCK = 64, MAX_BLOCKS = 4096, TABLE_SLOTS = 2 * MAX_BLOCKS };

typedef struct cave_block {
    pn_patch patch;
    uint8_t tiles[BLOCK * BLOCK];
} cave_block;

ponor_status pn_check_world(ponor_world world) {
    if ((world.grid.tiles != NULL) + (world.cave != NULL) + (world.window != NULL) > 1) {
        return PONOR_BAD_ARGUMENT;
    }
    return pn_check_cells(world.grid.tiles, world.grid.width, world.grid.height, 1);
}

static pn_bounds bounds_of(ponor_rect area) {
    return (pn_bounds){{area.x, area.y}, {area.x + area.width - 1, area.y + area.height - 1}};
}

pn_reader pn_reader_open(ponor_world world, const ponor_run *run) {
    pn_reader reader = {.world = world, .run = pn_serial(run), .arena = pn_arena_open(run)};
    if (world.cave) {
        reader.bounds = (pn_bounds){{-PONOR_WORLD_LIMIT, -PONOR_WORLD_LIMIT},
                                    {PONOR_WORLD_LIMIT, PONOR_WORLD_LIMIT}};
    } else if (world.window) {
        reader.bounds = bounds_of(ponor_window_area(world.window));
    } else {
        reader.patch = (pn_patch){world.grid.tiles, {0, 0, world.grid.width, world.grid.height}};
        reader.bounds = bounds_of(reader.patch.area);
    }
    return reader;
}

ponor_status pn_reader_close(pn_reader *reader) {
    pn_arena_close(&reader->arena);
    return reader->status;
}

// The table's entry for the block that starts at (x, y), or the free one where it belongs.
static pn_patch **find_block(pn_patch **table, int64_t x, int64_t y) {
    uint64_t slot = pn_hash((uint64_t)x, (uint64_t)y) % TABLE_SLOTS;
    while (table[slot] && (table[slot]->area.x != x || table[slot]->area.y != y)) {
        slot = (slot + 1) % TABLE_SLOTS;
    }
    return &table[slot];
}

static ponor_status seek_in_cave(pn_reader *reader, int64_t x, int64_t y) {
    if (!reader->blocks || reader->block_count == MAX_BLOCKS) {
        pn_arena_close(&reader->arena);
        reader->block_count = 0;
        reader->blocks = PN_TAKE_ZEROED(&reader->arena, pn_patch *, TABLE_SLOTS);
        if (!reader->blocks) {
            return PONOR_OUT_OF_MEMORY;
        }
    }
    pn_patch **entry = find_block(reader->blocks, x & -BLOCK, y & -BLOCK);
    if (!*entry) {
        cave_block *block = PN_TAKE(&reader->arena, cave_block, 1);
        if (!block) {
            return PONOR_OUT_OF_MEMORY;
        }
        block->patch = (pn_patch){block->tiles, pn_square_in_world(x & -BLOCK, y & -BLOCK, BLOCK)};
        PN_TRY(
            ponor_cave_region(reader->world.cave, block->patch.area, block->tiles, &reader->run));
        *entry = &block->patch;
        reader->block_count++;
    }
    reader->patch = **entry;
    return PONOR_OK;
}

bool pn_reader_seek(pn_reader *reader, int64_t x, int64_t y) {
    const pn_bounds *bounds = &reader->bounds;
    const ponor_rect *area = &reader->patch.area;
    if (reader->status != PONOR_OK) {
        return false;
    }
    if ((uint64_t)(x - area->x) < (uint64_t)area->width &&
        (uint64_t)(y - area->y) < (uint64_t)area->height) {
        return true;
    }
    if (x < bounds->low[0] || x > bounds->high[0] || y < bounds->low[1] || y > bounds->high[1]) {
        return false;
    }
    if (reader->world.window) {
        reader->patch = pn_window_chunk(reader->world.window, x, y);
    } else {
        reader->status = seek_in_cave(reader, x, y);
    }
    return reader->status == PONOR_OK;
}

bool pn_reader_is_open(pn_reader *reader, int64_t x, int64_t y) {
    const pn_patch *patch = &reader->patch;
    return pn_reader_seek(reader, x, y) &&
           !patch->tiles[(y - patch->area.y) * patch->area.width + (x - patch->area.x)];
}
