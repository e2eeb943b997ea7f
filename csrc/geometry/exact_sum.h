// The exact sign of a sum of products of four doubles. Exponents are kept apart from mantissas, so
// nothing overflows or underflows, and the cost hardly depends on how far apart the values are.
#pragma once

#include "base/compiler.h"

enum { PN_MAX_TERMS = 48 };

/// The exact product of two doubles.
typedef struct pn_product {
    double rounded; ///< the product over 2^exponent: 0, or from 1 to 4 in size
    int exponent;
    uint64_t low, high; ///< the size of `rounded` times 2^104, before rounding
} pn_product;

pn_product pn_multiply_exactly(double a, double b);

/// Refers to its factors, which must outlive it.
typedef struct pn_exact_sum {
    int count;
    struct pn_term {
        const pn_product *left, *right;
        double rounded;
        int exponent;
    } terms[PN_MAX_TERMS];
} pn_exact_sum;

/// Adds `sign` * `left` * `right`, for a sign of 1 or -1.
PN_INLINE void pn_add_term(pn_exact_sum *sum, double sign, const pn_product *left,
                           const pn_product *right) {
    double rounded = sign * left->rounded * right->rounded;
    sum->terms[sum->count] =
        (struct pn_term){left, right, rounded, left->exponent + right->exponent};
    sum->count += rounded != 0;
}

/// -1, 0 or 1.
int pn_sign_of_sum(const pn_exact_sum *sum);
