// The exact sign of a sum of products of four doubles. Exponents are kept apart from mantissas, so
// nothing overflows or underflows, and the cost hardly depends on how far apart the values are.
#pragma once

#include "base/double_bits.h"

enum { PN_MAX_TERMS = 48 };

/// A double as `fraction` * 2^`exponent`. The fraction is 0, or from 1 to 2 in size.
typedef struct pn_factor {
    double fraction;
    int exponent;
} pn_factor;

PN_INLINE pn_factor pn_factor_of(double value) {
    int lift = pn_exponent_of(value) == -PN_EXPONENT_BIAS ? 64 : 0; // makes a denormal normal
    value *= pn_power_of_two(lift);
    uint64_t kept = pn_bits_of(value) & (PN_SIGN_BIT | PN_FRACTION_MASK);
    return (pn_factor){value == 0 ? 0 : pn_double_of(kept | pn_bits_of(1)),
                       pn_exponent_of(value) - lift};
}

/// The product of two factors, with their fractions kept for an exact sum.
typedef struct pn_product {
    double rounded, first, second;
    int exponent;
} pn_product;

PN_INLINE pn_product pn_product_of(pn_factor a, pn_factor b) {
    return (pn_product){a.fraction * b.fraction, a.fraction, b.fraction, a.exponent + b.exponent};
}

/// A product of four factors. It refers to its two halves, which must outlive it.
typedef struct pn_term {
    const pn_product *left, *right;
    double rounded;
    int exponent;
} pn_term;

/// Appends `sign` * `left` * `right` unless it is 0, and returns the new end of the terms.
PN_INLINE pn_term *pn_add_term(pn_term *end, double sign, const pn_product *left,
                               const pn_product *right) {
    double rounded = sign * left->rounded * right->rounded;
    *end = (pn_term){left, right, rounded, left->exponent + right->exponent};
    return end + (rounded != 0);
}

/// -1, 0 or 1, for at most PN_MAX_TERMS terms.
int pn_sign_of_sum(const pn_term *terms, const pn_term *end);
