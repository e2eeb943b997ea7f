// Kruskal's algorithm on a graph whose edges are known to be valid.
#pragma once

#include "geometry/order.h"

typedef struct pn_weighted_graph {
    const ponor_edge *edges;
    const void *weights;
    pn_item_kind weight_kind;
    int32_t edge_count, node_count;
} pn_weighted_graph;

/// Writes the indices of the minimum spanning forest's edges, ascending.
ponor_status pn_kruskal(const ponor_run *run, pn_weighted_graph graph, int32_t *chosen,
                        int32_t *chosen_count);
