// Vector operations for work lists, which keep only the lanes that still have work.
//
//     pn_vi_order pn_vm_order(mask)      prepares to move the mask's lanes to the front, in order
//     pn_vi pn_vi_reorder(order, a)      does so; the lanes behind them are unspecified
//     pn_vi_store_pairs(to, a, b)        writes a[0], b[0], a[1], b[1] and so on
#pragma once

#include "base/simd.h"

typedef pn_vi pn_vi_order;

#if defined(PN_ISA_AVX512)

PN_INLINE pn_vi_order pn_vm_order(pn_vm mask) {
    return _mm512_mask_compress_epi32(pn_vi_iota(), mask, pn_vi_iota());
}

PN_INLINE pn_vi pn_vi_reorder(pn_vi_order order, pn_vi a) {
    return _mm512_permutexvar_epi32(order, a);
}

PN_INLINE void pn_vi_store_pairs(void *to, pn_vi a, pn_vi b) {
    pn_vi first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    pn_vi_store(to, _mm512_permutex2var_epi32(a, first, b));
    pn_vi_store((uint8_t *)to + 64,
                _mm512_permutex2var_epi32(a, pn_vi_add(first, pn_vi_set(8)), b));
}

#elif defined(PN_ISA_AVX2)

// For each mask, the numbers of its lanes, a byte each.
#define PN_PUSH(mask, lane, rest) \
    (((rest) << 8 * ((mask) >> (lane) & 1)) | ((mask) >> (lane) & 1) * (lane))
#define PN_LANES_OF(m)                    \
    PN_PUSH(                              \
        m, 0,                             \
        PN_PUSH(                          \
            m, 1,                         \
            PN_PUSH(m, 2,                 \
                    PN_PUSH(m, 3,         \
                            PN_PUSH(m, 4, \
                                    PN_PUSH(m, 5, PN_PUSH(m, 6, PN_PUSH(m, 7, UINT64_C(0)))))))))
#define PN_ORDERS_4(m) \
    PN_LANES_OF(m), PN_LANES_OF((m) + 1), PN_LANES_OF((m) + 2), PN_LANES_OF((m) + 3)
#define PN_ORDERS_16(m) \
    PN_ORDERS_4(m), PN_ORDERS_4((m) + 4), PN_ORDERS_4((m) + 8), PN_ORDERS_4((m) + 12)
#define PN_ORDERS_64(m) \
    PN_ORDERS_16(m), PN_ORDERS_16((m) + 16), PN_ORDERS_16((m) + 32), PN_ORDERS_16((m) + 48)

PN_INLINE pn_vi_order pn_vm_order(pn_vm mask) {
    static const uint64_t orders[256] = {PN_ORDERS_64(0), PN_ORDERS_64(64), PN_ORDERS_64(128),
                                         PN_ORDERS_64(192)};
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&orders[pn_vm_bits(mask)]));
}

PN_INLINE pn_vi pn_vi_reorder(pn_vi_order order, pn_vi a) {
    return _mm256_permutevar8x32_epi32(a, order);
}

PN_INLINE void pn_vi_store_pairs(void *to, pn_vi a, pn_vi b) {
    pn_vi low = _mm256_unpacklo_epi32(a, b);
    pn_vi high = _mm256_unpackhi_epi32(a, b);
    pn_vi_store(to, _mm256_permute2x128_si256(low, high, 0x20));
    pn_vi_store((uint8_t *)to + 32, _mm256_permute2x128_si256(low, high, 0x31));
}

#else

PN_INLINE pn_vi_order pn_vm_order(pn_vm mask) {
    pn_vi_order order = {{0}};
    int count = 0;
    for (uint32_t i = 0; i < PN_LANES; i++) {
        order.lane[count] = i;
        count += (int)(mask.lane[i] & 1);
    }
    return order;
}

PN_LANEWISE(pn_vi, pn_vi_reorder, (pn_vi_order order, pn_vi a), a.lane[order.lane[i]])

PN_INLINE void pn_vi_store_pairs(void *to, pn_vi a, pn_vi b) {
    uint32_t pairs[2 * PN_LANES];
    for (int i = 0; i < PN_LANES; i++) {
        pairs[2 * i] = a.lane[i];
        pairs[2 * i + 1] = b.lane[i];
    }
    memcpy(to, pairs, sizeof pairs);
}

#endif
