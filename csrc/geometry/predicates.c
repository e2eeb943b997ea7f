#include "geometry/predicates.h"

#include "geometry/exact_sum.h"

/// Knuth's two-sum finds no rounding error. An overflow gives NaN, and so false.
static bool subtracts_exactly(double a, double b) {
    double difference = a - b, b_part = a - difference, a_part = difference + b_part;
    return (a - a_part) + (b_part - b) == 0;
}

/// Moves the last point to the origin if that rounds nothing. Most terms then vanish.
static bool move_to_origin(ponor_point *points, int count) {
    ponor_point origin = points[count - 1];
    bool exact = true;
    for (int i = 0; i < count - 1; i++) {
        exact &= subtracts_exactly(points[i].x, origin.x);
        exact &= subtracts_exactly(points[i].y, origin.y);
    }
    for (int i = 0; exact && i < count; i++) {
        points[i] = pn_offset(points[i], origin);
    }
    return exact;
}

static int exact_orientation(ponor_point a, ponor_point b, ponor_point c) {
    static const pn_product one = {1, 0, 0, UINT64_C(1) << 40};
    ponor_point points[] = {a, b, c};
    int sides = move_to_origin(points, 3) ? 1 : 3;
    pn_product products[3][2];
    pn_exact_sum sum;
    sum.count = 0;
    for (int i = 0; i < sides; i++) {
        ponor_point from = points[i], to = points[(i + 1) % 3];
        products[i][0] = pn_multiply_exactly(from.x, to.y);
        products[i][1] = pn_multiply_exactly(from.y, to.x);
        pn_add_term(&sum, 1, &products[i][0], &one);
        pn_add_term(&sum, -1, &products[i][1], &one);
    }
    return pn_sign_of_sum(&sum);
}

int pn_orientation(ponor_point a, ponor_point b, ponor_point c) {
    pn_estimate side = pn_estimate_side(pn_offset(a, c), pn_offset(b, c));
    if (pn_is_sure(side)) {
        return side.value > 0 ? 1 : -1;
    }
    if ((a.x == c.x && b.x == c.x) || (a.y == c.y && b.y == c.y)) {
        return 0;
    }
    return exact_orientation(a, b, c);
}

/// The determinant of the rows (x, y, x^2 + y^2, 1), expanded by the cross products of two rows.
static int exact_circle(ponor_point *points) {
    // The cross product of rows i and j multiplies the lift of row `plus` less that of `minus`.
    static const struct {
        uint8_t i, j, plus, minus;
    } minors[] = {{0, 1, 2, 3}, {1, 2, 0, 3}, {2, 0, 1, 3},
                  {0, 3, 1, 2}, {1, 3, 2, 0}, {2, 3, 0, 1}};
    bool moved = move_to_origin(points, 4);
    pn_product squares[4][2], crosses[6][2];
    for (int i = 0; i < 4; i++) {
        squares[i][0] = pn_multiply_exactly(points[i].x, points[i].x);
        squares[i][1] = pn_multiply_exactly(points[i].y, points[i].y);
    }
    pn_exact_sum sum;
    sum.count = 0;
    for (int m = 0; m < (moved ? 3 : 6); m++) {
        ponor_point from = points[minors[m].i], to = points[minors[m].j];
        crosses[m][0] = pn_multiply_exactly(from.x, to.y);
        crosses[m][1] = pn_multiply_exactly(-from.y, to.x);
        for (int k = 0; k < 4; k++) {
            pn_add_term(&sum, 1, &crosses[m][k / 2], &squares[minors[m].plus][k % 2]);
            pn_add_term(&sum, -1, &crosses[m][k / 2], &squares[minors[m].minus][k % 2]);
        }
    }
    return pn_sign_of_sum(&sum);
}

static double cross_size(ponor_point a, ponor_point b) { return fabs(a.x * b.y) + fabs(a.y * b.x); }

/// A closer bound than the inline one, for thin triangles and far corners.
static double circle_error(ponor_point a, ponor_point b, ponor_point c) {
    double reach = pn_norm(a) + pn_norm(b) + pn_norm(c);
    double size = pn_norm(a) * cross_size(b, c) + pn_norm(b) * cross_size(c, a) +
                  pn_norm(c) * cross_size(a, b);
    return 0x1.8p-50 * size + PN_UNDERFLOW_BOUND * (1 + reach);
}

/// Four different points with only two values on each axis: the commonest tie by far.
static bool is_upright_rectangle(ponor_point a, ponor_point b, ponor_point c, ponor_point d) {
    int shared_x =
        (a.x == b.x) + (a.x == c.x) + (a.x == d.x) + (b.x == c.x) + (b.x == d.x) + (c.x == d.x);
    int shared_y =
        (a.y == b.y) + (a.y == c.y) + (a.y == d.y) + (b.y == c.y) + (b.y == d.y) + (c.y == d.y);
    return shared_x == 2 && shared_y == 2;
}

/// Lifts the last of four points on a circle a little off the paraboloid. If that is a corner,
/// the triangle's plane rises over `d` exactly when `d` is on that corner's side of the other two.
static bool break_tie(ponor_point *points) {
    int last = 0;
    for (int i = 1; i < 4; i++) {
        last = pn_precedes(points[last], points[i]) ? i : last;
    }
    return last < 3 &&
           pn_orientation(points[3], points[(last + 1) % 3], points[(last + 2) % 3]) > 0;
}

bool pn_in_circle(ponor_point a, ponor_point b, ponor_point c, ponor_point d) {
    ponor_point points[] = {a, b, c, d};
    if (is_upright_rectangle(a, b, c, d)) {
        return break_tie(points);
    }
    ponor_point from_a = pn_offset(a, d), from_b = pn_offset(b, d), from_c = pn_offset(c, d);
    pn_estimate circle = pn_estimate_circle(from_a, from_b, from_c);
    circle.error = circle_error(from_a, from_b, from_c);
    if (pn_is_sure(circle)) {
        return circle.value > 0;
    }
    int sign = exact_circle(points);
    return sign != 0 ? sign > 0 : break_tie(points);
}
