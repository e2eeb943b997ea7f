// All rays of one direction cross the same tiles, seen from their origins. So one AND tests a row
// against a whole quadrant of rays, and the lowest bit left says where each stopped.
#include "analysis/sight.h"
#include "base/integer.h"
#include "base/simd.h"

enum { ORIGINS = 64, VECTORS = PN_QUADRANT_RAYS / PN_WORDS };

/// The index of set bit number `rank`.
PN_INLINE int select_bit(uint64_t word, int rank) {
    int index = 0;
    PN_UNROLL
    for (int half = 32; half > 0; half /= 2) {
        index += pn_count_bits(word << (64 - index - half)) <= rank ? half : 0;
    }
    return index;
}

/// One open tile from each 64th of them. The place within each share moves on by about the golden
/// ratio, because a fixed one would line up all origins in a plain room.
static void pick_origins(const pn_plane *plane, int64_t *origins) {
    const uint64_t *word = plane->open;
    int64_t passed = 0;
    for (int i = 0; i < ORIGINS; i++) {
        int64_t rank = plane->open_cells * (128 * i + 2 * (39 * i % 64) + 1) >> 13;
        for (; passed + pn_count_bits(*word) <= rank; word++) {
            passed += pn_count_bits(*word);
        }
        origins[i] = (word - plane->open) * 64 + select_bit(*word, (int)(rank - passed));
    }
}

PN_INLINE uint64_t reversed(uint64_t word) {
    uint64_t mask = UINT64_MAX;
    PN_UNROLL
    for (int half = 32; half > 0; half /= 2) {
        mask ^= mask << half;
        word = (word >> half & mask) | (word & mask) << half;
    }
    return word;
}

/// Marks the steps at which each ray from `origin` is in a wall, until all have met one, the table
/// ends or `rows` have passed. Rows lie `stride` words apart, which may be negative.
PN_INLINE void find_walls(const uint64_t *open, int64_t origin, int64_t stride, int64_t rows,
                          const pn_sight_table *table, uint64_t *blocked) {
    const uint8_t *row = (const uint8_t *)open + (origin >> 3);
    pn_vw walls[VECTORS];
    for (int v = 0; v < VECTORS; v++) {
        walls[v] = pn_vw_set(0);
    }
    bool clear = true;
    for (int y = 0; clear && y <= PN_MIN(rows, PN_SIGHT_STEPS - 1);) {
        PN_UNROLL
        for (int unrolled = 0; unrolled < PN_PLANE_MARGIN_ROWS; unrolled++, y++) {
            uint64_t word;
            memcpy(&word, row + y * stride * 8, sizeof word);
            pn_vw steps = pn_vw_set(word >> (origin & 7) << y);
            for (int v = 0; v < VECTORS; v++) {
                pn_vw crossed = pn_vw_load(table->steps_in_row[y] + v * PN_WORDS);
                walls[v] = pn_vw_or(walls[v], pn_vw_and_not(crossed, steps));
            }
        }
        pn_vw borrows = pn_vw_set(0);
        for (int v = 0; v < VECTORS; v++) {
            borrows = pn_vw_or(borrows, pn_vw_sub(walls[v], pn_vw_set(1)));
        }
        clear = pn_vw_any(pn_vw_shr(borrows, 63));
    }
    for (int v = 0; v < VECTORS; v++) {
        pn_vw_store(blocked + v * PN_WORDS, walls[v]);
    }
}

static PN_NOINLINE double follow_long_ray(const uint64_t *open, int64_t origin, int64_t stride,
                                          int direction) {
    pn_sight_ray ray = pn_start_sight_ray(direction);
    do {
        pn_step_sight_ray(&ray);
    } while (pn_bit_at(open, origin + ray.x + ray.y * stride * 64));
    return pn_sight_ray_length(&ray);
}

/// The total length of the rays toward one quadrant where x grows.
static double cast_quadrant(const pn_plane *plane, const uint64_t *open, const int64_t *origins,
                            int64_t stride, const pn_sight_table *table) {
    uint64_t blocked[ORIGINS][PN_QUADRANT_RAYS];
    for (int i = 0; i < ORIGINS; i++) {
        int64_t y = (uint32_t)(origins[i] >> 6) / (uint32_t)plane->stride;
        int64_t rows = stride > 0 ? plane->height - y : y + 1;
        find_walls(open, origins[i], stride, rows, table, blocked[i]);
    }
    double total = 0;
    for (int direction = 0; direction < PN_QUADRANT_RAYS; direction++) {
        double sum = 0;
        for (int i = 0; i < ORIGINS; i++) {
            uint64_t steps = blocked[i][direction];
            sum += PN_LIKELY(steps) ? table->length[direction][pn_lowest_bit(steps)]
                                    : follow_long_ray(open, origins[i], stride, direction);
        }
        total += sum;
    }
    return total;
}

ponor_status PN_THIS_ISA(pn_measure_visibility)(const pn_plane *plane, const pn_sight_table *table,
                                                double *visibility, pn_arena *arena) {
    // In the plane turned half round, the rays toward falling x run toward growing x as well.
    uint64_t *turned = pn_take_blank_plane(plane, arena);
    if (!turned) {
        return PONOR_OUT_OF_MEMORY;
    }
    const uint64_t *last = plane->open + plane->words - 1;
    for (int64_t i = 0, end = plane->words; i < end; i++) {
        turned[i] = reversed(last[-i]);
    }
    int64_t origins[ORIGINS];
    pick_origins(plane, origins);
    double total = 0;
    for (int half = 0; half < 2; half++) {
        const uint64_t *open = half ? turned : plane->open;
        total += cast_quadrant(plane, open, origins, plane->stride, table);
        total += cast_quadrant(plane, open, origins, -plane->stride, table);
        for (int i = 0; i < ORIGINS; i++) {
            origins[i] = plane->words * 64 - 1 - origins[i];
        }
    }
    *visibility = total / (ORIGINS * 4 * PN_QUADRANT_RAYS);
    return PONOR_OK;
}
