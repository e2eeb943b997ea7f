// Bowyer-Watson insertion of one vertex: walk to it, dig out the triangles whose circles hold it,
// and fill the cavity with a fan.
//
// Several diggers may work on one tiling without locks, if they own disjoint ranges of vertices.
// A digger replaces only triangles with three of its vertices, so it changes only links across
// edges with two of them, and it follows only links across edges with at least one. It gives up
// on a vertex that would need more.
#pragma once

#include "geometry/tiling.h"

#define PN_NOT_INSERTED UINT32_MAX

/// An edge of the cavity: the side that faces it from outside, and the vertex at which it ends.
typedef struct pn_rim_edge {
    pn_side outside;
    uint32_t end;
} pn_rim_edge;

typedef struct pn_digger {
    const ponor_point *points;
    pn_triangle *triangles;
    uint32_t *homes; ///< a triangle at each vertex, or PN_NOT_INSERTED
    uint32_t infinity;
    uint32_t first_owned, owned_count;
    /// The longest rim that `pending`, `rim` and `slots` hold.
    uint32_t capacity;
    pn_rim_edge *pending, *rim;
    uint32_t *slots;
} pn_digger;

/// Inserts the vertices in [begin, end) at the given stride that are still missing, and returns
/// how many it gave up on. Each walk starts at `*anchor`: the last vertex seen that is inserted.
uint32_t pn_insert_run(const pn_digger *digger, uint32_t begin, uint32_t end, uint32_t stride,
                       uint32_t *anchor);
