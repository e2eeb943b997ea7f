#include "analysis/sight.h"

#include <string.h>

void pn_build_sight_table(pn_sight_table *table) {
    memset(table, 0, sizeof *table);
    for (int direction = 0; direction < PN_QUADRANT_RAYS; direction++) {
        pn_sight_ray ray = pn_start_sight_ray(direction);
        for (int step = 1; step < PN_SIGHT_STEPS; step++) {
            pn_step_sight_ray(&ray);
            table->steps_in_row[ray.y][direction] |= (uint64_t)1 << step;
            table->length[direction][step] = pn_sight_ray_length(&ray);
        }
    }
}
