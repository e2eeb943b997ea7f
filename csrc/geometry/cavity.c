#include "geometry/cavity.h"

#include "geometry/predicates.h"
#include "geometry/spans.h"

#define BLOCKED UINT32_MAX

PN_INLINE bool owns(const pn_digger *digger, uint32_t vertex) {
    return vertex - digger->first_owned < digger->owned_count;
}

/// A triangle whose circle holds `point`: the one around it, or an outer one that sees it.
PN_INLINE uint32_t locate(const pn_digger *digger, ponor_point point, uint32_t start) {
    const ponor_point *points = digger->points;
    const pn_triangle *triangle = &digger->triangles[start];
    uint32_t corner = (triangle->vertices[1] == digger->infinity) +
                      2 * (triangle->vertices[2] == digger->infinity);
    uint32_t from = triangle->vertices[pn_next_corner(corner)];
    uint32_t to = triangle->vertices[pn_previous_corner(corner)];
    pn_side side = pn_side_of(start, corner);
    int turn = pn_turn(points[from], points[to], point);
    if (turn < 0 || (turn == 0 && triangle->vertices[corner] == digger->infinity)) {
        if (!owns(digger, from) && !owns(digger, to)) {
            return BLOCKED;
        }
        side = triangle->across[corner];
    }
    // From here on, the point is never behind the side through which the walk enters.
    for (;;) {
        triangle = &digger->triangles[pn_triangle_of(side)];
        corner = pn_corner_of(side);
        uint32_t next = pn_next_corner(corner), previous = pn_previous_corner(corner);
        uint32_t apex = triangle->vertices[corner];
        if (PN_UNLIKELY(apex == digger->infinity)) {
            return pn_triangle_of(side);
        }
        from = triangle->vertices[next];
        to = triangle->vertices[previous];
        bool leaves_left = pn_turn(points[apex], points[from], point) < 0;
        bool leaves_right = pn_turn(points[to], points[apex], point) < 0;
        if (!(leaves_left | leaves_right)) {
            return pn_triangle_of(side);
        }
        if (PN_UNLIKELY(!owns(digger, apex)) && !owns(digger, leaves_left ? from : to)) {
            return BLOCKED;
        }
        side = triangle->across[leaves_left ? previous : next];
    }
}

/// The circle of an outer triangle is the open half-plane beyond its edge, and the edge itself.
static bool in_half_plane(ponor_point from, ponor_point to, ponor_point point) {
    int turn = pn_turn(from, to, point);
    return turn != 0 ? turn > 0 : pn_precedes(from, point) == pn_precedes(point, to);
}

static PN_NOINLINE bool conflicts_exactly(const ponor_point *a, const ponor_point *b,
                                          const ponor_point *c, const ponor_point *point) {
    return isnan(a->x)   ? in_half_plane(*b, *c, *point)
           : isnan(b->x) ? in_half_plane(*c, *a, *point)
           : isnan(c->x) ? in_half_plane(*a, *b, *point)
                         : pn_careful_in_circle(*a, *b, *c, *point);
}

/// Searches depth first from the triangle `first`, which yields the rim in order. The cavity has
/// no inner vertex, so no triangle is met twice. Returns the length of the rim, or BLOCKED.
PN_INLINE uint32_t dig(const pn_digger *digger, uint32_t vertex, uint32_t first) {
    const ponor_point *points = digger->points, point = points[vertex];
    const pn_triangle *triangle = &digger->triangles[first];
    if (!owns(digger, triangle->vertices[0]) || !owns(digger, triangle->vertices[1]) ||
        !owns(digger, triangle->vertices[2])) {
        return BLOCKED;
    }
    pn_rim_edge *pending = digger->pending, *rim = digger->rim;
    *pending++ = (pn_rim_edge){triangle->across[1], triangle->vertices[0]};
    *pending++ = (pn_rim_edge){triangle->across[0], triangle->vertices[2]};
    pn_rim_edge edge = {triangle->across[2], triangle->vertices[1]};
    uint32_t start = triangle->vertices[0], dug = 1;
    digger->slots[0] = first;
    for (;;) {
        triangle = &digger->triangles[pn_triangle_of(edge.outside)];
        uint32_t corner = pn_corner_of(edge.outside), apex = triangle->vertices[corner];
        pn_estimate circle =
            pn_estimate_circle(pn_offset(points[edge.end], point), pn_offset(points[start], point),
                               pn_offset(points[apex], point));
        if (PN_LIKELY(pn_is_sure(circle)) ? circle.value > 0
                                          : conflicts_exactly(&points[edge.end], &points[start],
                                                              &points[apex], &points[vertex])) {
            if (PN_UNLIKELY(!owns(digger, apex) || dug + 2 == digger->capacity)) {
                return BLOCKED;
            }
            digger->slots[dug++] = pn_triangle_of(edge.outside);
            *pending++ = (pn_rim_edge){triangle->across[pn_previous_corner(corner)], edge.end};
            edge = (pn_rim_edge){triangle->across[pn_next_corner(corner)], apex};
        } else {
            *rim++ = edge;
            if (pending == digger->pending) {
                return dug + 2;
            }
            start = edge.end;
            edge = *--pending;
        }
    }
}

/// The fan takes the cavity's slots and the two that are reserved for `vertex`.
PN_INLINE void fill(const pn_digger *digger, uint32_t vertex, uint32_t length) {
    uint32_t *slots = digger->slots;
    slots[length - 2] = 2 * vertex - 2;
    slots[length - 1] = 2 * vertex - 1;
    uint32_t previous = slots[length - 2], slot = slots[length - 1];
    pn_rim_edge edge = digger->rim[length - 1];
    uint32_t start = digger->rim[length - 2].end;
    for (uint32_t i = 0; i < length; i++) {
        uint32_t next = slots[i];
        digger->triangles[slot] =
            (pn_triangle){{vertex, start, edge.end},
                          {edge.outside, pn_side_of(next, 2), pn_side_of(previous, 1)}};
        digger->triangles[pn_triangle_of(edge.outside)].across[pn_corner_of(edge.outside)] =
            pn_side_of(slot, 0);
        digger->homes[start] = slot;
        start = edge.end;
        edge = digger->rim[i];
        previous = slot;
        slot = next;
    }
    digger->homes[vertex] = slot;
}

PN_INLINE bool insert(const pn_digger *digger, uint32_t vertex, uint32_t anchor) {
    uint32_t first = locate(digger, digger->points[vertex], digger->homes[anchor]);
    uint32_t length = first == BLOCKED ? BLOCKED : dig(digger, vertex, first);
    if (length != BLOCKED) {
        fill(digger, vertex, length);
    }
    return length != BLOCKED;
}

uint32_t pn_insert_run(const pn_digger *digger, uint32_t begin, uint32_t end, uint32_t stride,
                       uint32_t *anchor) {
    const pn_digger own = *digger; // a copy, which no store can alias
    uint32_t given_up = 0, near = *anchor;
    for (uint32_t vertex = begin; vertex < end; vertex += stride) {
        uint32_t later = PN_MIN(vertex + PN_LOOKAHEAD * stride, own.infinity - 1);
        pn_prefetch(&own.points[later]);
        pn_prefetch(&own.homes[later]);
        pn_prefetch(&own.triangles[2 * later - 2]);
        if (own.homes[vertex] != PN_NOT_INSERTED || insert(&own, vertex, near)) {
            near = vertex;
        } else {
            given_up++;
        }
    }
    *anchor = near;
    return given_up;
}
