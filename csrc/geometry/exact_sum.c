#include "geometry/exact_sum.h"

#include "base/integer.h"
#include "geometry/double_bits.h"

#include <math.h>

enum {
    TERM_WORDS = 4,
    // Each of four factors has one of 2,098 exponents, and a shifted term takes a fifth word.
    MOST_WORDS = 4 * 2098 / 64 + TERM_WORDS + 1
};

typedef struct factor {
    uint64_t mantissa; ///< with bit 52 set
    int exponent;
} factor;

static factor split(double value) {
    int lift = pn_exponent_of(value) == -PN_EXPONENT_BIAS ? 64 : 0; // makes a denormal normal
    value *= pn_power_of_two(lift);
    uint64_t fraction = pn_bits_of(value) & pn_low_bits(PN_FRACTION_BITS);
    return (factor){fraction | UINT64_C(1) << PN_FRACTION_BITS, pn_exponent_of(value) - lift};
}

pn_product pn_multiply_exactly(double a, double b) {
    if (a == 0 || b == 0) {
        return (pn_product){0};
    }
    factor left = split(a), right = split(b);
    double size = (double)(int64_t)left.mantissa * (double)(int64_t)right.mantissa * 0x1p-104;
    uint64_t sign = (pn_bits_of(a) ^ pn_bits_of(b)) & PN_SIGN_BIT;
    return (pn_product){pn_double_of(pn_bits_of(size) | sign), left.exponent + right.exponent,
                        left.mantissa * right.mantissa,
                        pn_multiply_high(left.mantissa, right.mantissa)};
}

/// Adds a * b to `*word` and returns what overflows, given what overflowed from the word below.
PN_INLINE uint64_t multiply_add(uint64_t *word, uint64_t a, uint64_t b, uint64_t carry) {
    uint64_t low = a * b + carry, high = pn_multiply_high(a, b) + (low < carry);
    *word += low;
    return high + (*word < low);
}

/// Adds the term's size, shifted up by `shift` bits, to a long number that has room for it.
static void accumulate(uint64_t *total, const struct pn_term *term, int shift) {
    const pn_product *left = term->left, *right = term->right;
    uint64_t words[TERM_WORDS + 1] = {0};
    uint64_t carry = multiply_add(&words[0], left->low, right->low, 0);
    words[2] = multiply_add(&words[1], left->low, right->high, carry);
    carry = multiply_add(&words[1], left->high, right->low, 0);
    words[3] = multiply_add(&words[2], left->high, right->high, carry);

    total += shift / 64;
    carry = 0;
    PN_UNROLL
    for (int i = 0; i <= TERM_WORDS; i++) {
        carry = multiply_add(total++, words[i], UINT64_C(1) << shift % 64, carry);
    }
    while (carry) {
        carry = ++*total++ == 0;
    }
}

static int exact_sign(const pn_exact_sum *sum, int lowest, int highest) {
    uint64_t totals[2][MOST_WORDS];
    int words = (highest - lowest) / 64 + TERM_WORDS + 1;
    memset(totals[0], 0, (size_t)words * sizeof totals[0][0]);
    memset(totals[1], 0, (size_t)words * sizeof totals[1][0]);
    for (const struct pn_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        accumulate(totals[term->rounded < 0], term, term->exponent - lowest);
    }
    for (int i = words - 1; i >= 0; i--) {
        if (totals[0][i] != totals[1][i]) {
            return totals[0][i] > totals[1][i] ? 1 : -1;
        }
    }
    return 0;
}

int pn_sign_of_sum(const pn_exact_sum *sum) {
    if (sum->count == 0) {
        return 0;
    }
    int lowest = sum->terms[0].exponent, highest = lowest;
    for (int i = 1; i < sum->count; i++) {
        lowest = PN_MIN(lowest, sum->terms[i].exponent);
        highest = PN_MAX(highest, sum->terms[i].exponent);
    }
    // Three roundings a term and one an addition stay below 2^-47 of `size`, which is at least 1.
    // Terms too small to matter may be overstated.
    double estimate = 0, size = 0;
    for (int i = 0; i < sum->count; i++) {
        int exponent = PN_MAX(sum->terms[i].exponent - highest, -100);
        double term = sum->terms[i].rounded * pn_power_of_two(exponent);
        estimate += term;
        size += fabs(term);
    }
    if (fabs(estimate) > 0x1p-46 * size) {
        return estimate > 0 ? 1 : -1;
    }
    return exact_sign(sum, lowest, highest);
}
