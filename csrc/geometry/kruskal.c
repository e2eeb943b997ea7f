// The sorted edges are taken in batches. All threads first drop the edges of a batch that lie
// within one tree already, which is where the cache misses are; one thread then joins the rest.
#include "geometry/kruskal.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/union_find.h"
#include "geometry/spans.h"

enum { SLICE = 2048, SLICES_PER_BATCH = 32 };

/// An edge between two trees, named by their roots at the start of the batch.
typedef struct candidate {
    int32_t a, b, edge;
} candidate;

typedef struct forest {
    pn_weighted_graph graph;
    const uint64_t *entries;
    int32_t *sets;
    uint64_t *taken; ///< one bit an edge
    int32_t *chosen;
    int64_t batch_start;
    candidate *candidates;
    int32_t kept[SLICES_PER_BATCH];
} forest;

/// One step toward the root, if there is one.
PN_INLINE int32_t climb(const int32_t *sets, int32_t node) {
    int32_t parent = sets[node];
    return parent < 0 ? node : parent;
}

static ponor_status filter_slice(void *context, int64_t index, int worker) {
    (void)worker;
    forest *job = context;
    int64_t first = job->batch_start + index * SLICE;
    int32_t count = (int32_t)PN_MIN(SLICE, job->graph.edge_count - first);
    candidate *slice = job->candidates + index * SLICE;
    const int32_t *sets = job->sets;
    for (int32_t i = 0; i < count; i++) {
        uint32_t edge = pn_entry_index(job->entries[first + i]);
        slice[i] = (candidate){job->graph.edges[edge].a, job->graph.edges[edge].b, (int32_t)edge};
    }
    // All ends climb in step, without a branch, so that their cache misses overlap.
    for (int32_t moved = count; moved > count / 4;) {
        int32_t kept = 0;
        moved = 0;
        for (int32_t i = 0; i < count; i++) {
            candidate next = {climb(sets, slice[i].a), climb(sets, slice[i].b), slice[i].edge};
            moved += ((next.a != slice[i].a) | (next.b != slice[i].b)) & (next.a != next.b);
            slice[kept] = next;
            kept += next.a != next.b;
        }
        count = kept;
    }
    job->kept[index] = count;
    return PONOR_OK;
}

static int32_t join_slice(const forest *job, int64_t index) {
    const candidate *slice = job->candidates + index * SLICE;
    int32_t count = job->kept[index], joined = 0, *sets = job->sets;
    for (int32_t i = 0; i < count; i++) {
        const candidate *later = &slice[PN_MIN(i + PN_LOOKAHEAD, count - 1)];
        pn_prefetch(&sets[later->a]);
        pn_prefetch(&sets[later->b]);
        if (pn_sets_join(sets, slice[i].a, slice[i].b)) {
            job->taken[slice[i].edge >> 6] |= UINT64_C(1) << (slice[i].edge & 63);
            joined++;
        }
    }
    return joined;
}

static int64_t count_taken(void *context, int64_t begin, int64_t end) {
    const uint64_t *taken = ((const forest *)context)->taken;
    int64_t count = 0;
    for (int64_t word = begin / 64; word * 64 < end; word++) {
        count += pn_count_bits(taken[word]);
    }
    return count;
}

static void write_taken(void *context, int64_t begin, int64_t end, int64_t first) {
    const forest *job = context;
    int32_t *next = job->chosen + first;
    for (int64_t word = begin / 64; word * 64 < end; word++) {
        for (uint64_t bits = job->taken[word]; bits; bits &= bits - 1) {
            *next++ = (int32_t)(word * 64 + pn_lowest_bit(bits));
        }
    }
}

static ponor_status grow(const ponor_run *run, forest *job) {
    int32_t trees = job->graph.node_count;
    pn_sets_reset(job->sets, trees);
    while (job->batch_start < job->graph.edge_count && trees > 1) {
        // Small graphs get small batches, as a batch filters only against the ones before it.
        int64_t slices = PN_CLAMP(job->graph.node_count / (8 * SLICE), 1, SLICES_PER_BATCH);
        slices = PN_MIN(slices, pn_ceil_div(job->graph.edge_count - job->batch_start, SLICE));
        PN_TRY(pn_parallel_for(run, pn_workers(run, slices / 2), slices, filter_slice, job));
        for (int64_t index = 0; index < slices; index++) {
            trees -= join_slice(job, index);
        }
        job->batch_start += slices * SLICE;
    }
    return PONOR_OK;
}

static ponor_status span_graph(const ponor_run *run, pn_arena *arena, forest *job,
                               int32_t *chosen_count) {
    int32_t edges = job->graph.edge_count;
    uint64_t *entries = PN_TAKE(arena, uint64_t, edges), *scratch = PN_TAKE(arena, uint64_t, edges);
    if (arena->failed) {
        return PONOR_OUT_OF_MEMORY;
    }
    PN_TRY(pn_order(run, job->graph.weight_kind, job->graph.weights, edges, entries, scratch));
    pn_arena_drop(arena, scratch);
    job->entries = entries;
    job->sets = PN_TAKE(arena, int32_t, job->graph.node_count);
    job->taken = PN_TAKE_ZEROED(arena, uint64_t, pn_ceil_div(edges, 64));
    job->candidates = PN_TAKE(arena, candidate, PN_MIN(edges, SLICE * SLICES_PER_BATCH));
    if (arena->failed) {
        return PONOR_OUT_OF_MEMORY;
    }
    PN_TRY(grow(run, job));
    int64_t count = 0;
    PN_TRY(pn_select(run, edges, (pn_selection){count_taken, write_taken, job}, &count));
    *chosen_count = (int32_t)count;
    return PONOR_OK;
}

ponor_status pn_kruskal(const ponor_run *run, pn_weighted_graph graph, int32_t *chosen,
                        int32_t *chosen_count) {
    pn_arena arena = pn_arena_open(run);
    forest job = {.graph = graph, .chosen = chosen};
    ponor_status status = span_graph(run, &arena, &job, chosen_count);
    pn_arena_close(&arena);
    return status;
}
