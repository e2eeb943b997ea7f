#include "ray/reader.h"

#include "base/parallel.h"
#include "base/status.h"

ponor_status pn_check_world(ponor_world world) {
    return pn_is_grid(world)
               ? pn_check_cells(world.grid.tiles, world.grid.width, world.grid.height, 1)
               : PONOR_BAD_ARGUMENT;
}

pn_reader pn_reader_open(ponor_world world, const ponor_run *run) {
    pn_reader reader = {.world = world, .run = pn_serial(run), .arena = pn_arena_open(run)};
    reader.patch = (pn_patch){world.grid.tiles, 0, 0, world.grid.width, world.grid.height};
    reader.bounds = (pn_bounds){{0, 0}, {world.grid.width - 1, world.grid.height - 1}};
    return reader;
}

void pn_reader_close(pn_reader *reader) { pn_arena_close(&reader->arena); }

bool pn_reader_seek(pn_reader *reader, int64_t x, int64_t y) {
    return reader->status == PONOR_OK && pn_patch_holds(&reader->patch, x, y);
}
