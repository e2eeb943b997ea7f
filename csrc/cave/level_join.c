// Joins a whole level at once, so that it knows nothing of chunks. Waves spread through the rock
// from every region but the largest, faster through soft rock than hard. Where a wave meets ground
// that another group holds, both ways back are dug and the groups merge. A group stops spreading
// once it holds the largest region, so only the rock around pockets is ever visited.
#include "base/hash.h"
#include "base/parallel.h"
#include "base/union_find.h"
#include "cave/chunk_join.h"
#include "cave/level.h"

/// Owners that are not regions.
enum { UNCLAIMED = -1, BORDER = -2 };

/// Claimed rock holds FIRST_MOVE plus the move that led to it, until it is dug or reset.
enum { OPEN = 0, FIRST_MOVE = 2 };

typedef struct arrival {
    int32_t tile, time;
} arrival;

/// With two costs, two first-in first-out queues give arrivals in order of time. Each tile enters
/// once, so they share one array: soft rock fills it from the front and hard rock from the back.
typedef struct digger {
    uint8_t *tiles;
    int32_t *owner;
    int32_t *groups;
    arrival *soft_head, *soft_tail, *hard_head, *hard_tail;
    int32_t moves[4];
    uint64_t key;
    int32_t group_count, dug_tiles;
} digger;

static void dig_back(digger *work, int32_t tile) {
    while (work->tiles[tile] != OPEN) {
        int32_t move = work->moves[work->tiles[tile] - FIRST_MOVE];
        work->tiles[tile] = OPEN;
        work->dug_tiles++;
        tile -= move;
    }
}

static void visit(digger *work, arrival from) {
    int32_t region = work->owner[from.tile];
    uint32_t foreign = 0;
    PN_UNROLL
    for (int move = 0; move < 4; move++) {
        int32_t owner = work->owner[from.tile + work->moves[move]];
        foreign |= (uint32_t)((owner != region) & (owner != BORDER)) << move;
    }
    // Starting with a different move at each tile keeps ties from favouring a direction.
    int first_move = (int)(pn_hash(work->key, (uint64_t)from.tile) & 3);
    for (foreign = foreign * 0x11 >> first_move & 15; foreign; foreign &= foreign - 1) {
        int move = (first_move + pn_lowest_bit(foreign)) & 3;
        int32_t tile = from.tile + work->moves[move];
        if (work->owner[tile] == UNCLAIMED) {
            work->owner[tile] = region;
            work->tiles[tile] = (uint8_t)(FIRST_MOVE + move);
            // Writes both queues and advances one, as a branch here is a coin toss. The border
            // never enters, so the two ends cannot meet.
            int32_t soft = (int32_t)(pn_hash(work->key, (uint64_t)tile) >> 63);
            *work->soft_tail = (arrival){tile, from.time + 1};
            *work->hard_tail = (arrival){tile, from.time + PN_HARD_ROCK_COST};
            work->soft_tail += soft;
            work->hard_tail -= 1 - soft;
        } else if (pn_sets_join(work->groups, work->owner[tile], region)) {
            work->group_count--;
            dig_back(work, from.tile);
            dig_back(work, tile);
        }
    }
}

static bool next_arrival(digger *work, arrival *next) {
    bool soft = work->soft_head != work->soft_tail;
    bool hard = work->hard_head != work->hard_tail;
    if (soft && (!hard || work->soft_head->time <= work->hard_head->time)) {
        *next = *work->soft_head++;
    } else if (hard) {
        *next = *work->hard_head--;
    }
    return soft || hard;
}

/// Marks who holds each tile of a row, and queues the tiles of its pockets.
static void claim_row(digger *work, const pn_draft_level *level, int32_t y) {
    int32_t width = level->width;
    int32_t *restrict owner = work->owner + y * width;
    const uint8_t *tiles = level->tiles + y * width;
    int32_t rock = y == 0 || y == level->height - 1 ? BORDER : UNCLAIMED;
    int32_t largest = level->largest;
    for (int32_t x = 0; x < width; x++) {
        owner[x] = tiles[x] ? rock : largest;
    }
    owner[0] = owner[width - 1] = BORDER;
    for (int32_t word = 0; word < level->plane.stride; word++) {
        int64_t index = y * level->plane.stride + word;
        for (uint64_t rest = level->plane.open[index]; rest;) {
            pn_piece piece = pn_next_piece(&level->regions, index, &rest);
            for (int32_t i = 0; piece.region != largest && i < piece.length; i++) {
                int32_t x = word * 64 + piece.first + i;
                owner[x] = piece.region;
                *work->soft_tail++ = (arrival){y * width + x, 0};
            }
        }
    }
}

/// In reading order, ties would make pockets dig upward more often than downward.
static void shuffle_pockets(const digger *work) {
    uint64_t random = ~work->key;
    for (arrival *last = work->soft_tail; last - work->soft_head > 1;) {
        uint64_t count = (uint64_t)(last - work->soft_head);
        arrival *picked = work->soft_head + pn_random_below(&random, count);
        arrival moved = *--last;
        *last = *picked;
        *picked = moved;
    }
}

static ponor_status spread(digger *work, const pn_draft_level *level, const ponor_run *run) {
    const arrival *front = work->soft_head;
    const arrival *back = work->hard_head;
    for (int32_t y = 0; y < level->height; y++) {
        claim_row(work, level, y);
        if (y % 256 == 255 && pn_cancelled(run)) {
            return PONOR_CANCELLED;
        }
    }
    shuffle_pockets(work);
    arrival next;
    for (uint32_t visits = 1; work->group_count > 1 && next_arrival(work, &next); visits++) {
        if (pn_sets_find(work->groups, work->owner[next.tile]) !=
            pn_sets_find(work->groups, level->largest)) {
            visit(work, next);
        }
        if (visits % 65536 == 0 && pn_cancelled(run)) {
            return PONOR_CANCELLED;
        }
    }
    for (; front != work->soft_tail; front++) {
        work->tiles[front->tile] = work->tiles[front->tile] != OPEN;
    }
    for (; back != work->hard_tail; back--) {
        work->tiles[back->tile] = work->tiles[back->tile] != OPEN;
    }
    return PONOR_OK;
}

ponor_status pn_join_level(const pn_draft_level *level, uint64_t key, int32_t *dug_tiles,
                           const ponor_run *run) {
    int32_t count = level->width * level->height;
    pn_arena arena = pn_arena_open(run);
    digger work = {
        .tiles = level->tiles, .moves = {-1, -level->width, 1, level->width}, .key = key};
    work.owner = PN_TAKE(&arena, int32_t, count);
    work.groups = PN_TAKE(&arena, int32_t, level->regions.count);
    arrival *queues = PN_TAKE(&arena, arrival, count);
    ponor_status status = PONOR_OUT_OF_MEMORY;
    if (!arena.failed) {
        work.soft_head = work.soft_tail = queues;
        work.hard_head = work.hard_tail = queues + count - 1;
        pn_sets_reset(work.groups, level->regions.count);
        work.group_count = level->regions.count;
        status = spread(&work, level, run);
        *dug_tiles = work.dug_tiles;
    }
    pn_arena_close(&arena);
    return status;
}
