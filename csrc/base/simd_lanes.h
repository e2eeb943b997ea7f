// Operations that move values between lanes. The portable part says what each one means.
#pragma once

#include "base/simd.h"

#if defined(PN_ISA_AVX512)

PN_INLINE void pn_vi_store_where(void *to, pn_vm mask, pn_vi a) {
    // Merging into `a` avoids a false dependency that the zeroing form has on Zen.
    pn_vi_store(to, _mm512_mask_compress_epi32(a, mask, a));
}

PN_INLINE void pn_vi_gather_pairs(const void *pairs, pn_vi index, pn_vi *first, pn_vi *second) {
    pn_vi low = _mm512_i32gather_epi64(_mm512_castsi512_si256(index), pairs, 8);
    pn_vi high = _mm512_i32gather_epi64(_mm512_extracti64x4_epi64(index, 1), pairs, 8);
    pn_vi even = pn_vi_shl(pn_vi_iota(), 1);
    *first = _mm512_permutex2var_epi32(low, even, high);
    *second = _mm512_permutex2var_epi32(low, pn_vi_or(even, pn_vi_set(1)), high);
}

#elif defined(PN_ISA_AVX2)

PN_INLINE void pn_vi_store_where(void *to, pn_vm mask, pn_vi a) {
    // For four lanes, the indices of the set ones, a hex digit each.
    static const uint16_t digits[16] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                        0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    uint32_t low = pn_vm_bits(mask) & 15;
    uint32_t high = pn_vm_bits(mask) >> 4;
    uint32_t lanes = digits[low] | (digits[high] + 0x4444U) << 4 * pn_count_bits(low);
    pn_vi order = pn_vi_shr_each(pn_vi_set((int32_t)lanes), pn_vi_shl(pn_vi_iota(), 2));
    pn_vi_store(to, _mm256_permutevar8x32_epi32(a, order));
}

PN_INLINE void pn_vi_gather_pairs(const void *pairs, pn_vi index, pn_vi *first, pn_vi *second) {
    index = _mm256_permute4x64_epi64(index, 0xd8);
    pn_vf low = pn_vf_from_bits(_mm256_i32gather_epi64(pairs, _mm256_castsi256_si128(index), 8));
    pn_vf high =
        pn_vf_from_bits(_mm256_i32gather_epi64(pairs, _mm256_extracti128_si256(index, 1), 8));
    *first = pn_vf_bits(_mm256_shuffle_ps(low, high, 0x88));
    *second = pn_vf_bits(_mm256_shuffle_ps(low, high, 0xdd));
}

#else

/// Stores the lanes that `mask` marks, side by side. Up to PN_LANES items may be overwritten.
PN_INLINE void pn_vi_store_where(void *to, pn_vm mask, pn_vi a) {
    uint8_t *next = to;
    for (int i = 0; i < PN_LANES; i++) {
        memcpy(next, &a.lane[i], 4);
        next += mask.lane[i] & 4;
    }
}

/// The two halves of the 64-bit item at each index, which is not negative.
PN_INLINE void pn_vi_gather_pairs(const void *pairs, pn_vi index, pn_vi *first, pn_vi *second) {
    for (int i = 0; i < PN_LANES; i++) {
        const uint8_t *pair = (const uint8_t *)pairs + (size_t)index.lane[i] * 8;
        first->lane[i] = pn_read_u32(pair);
        second->lane[i] = pn_read_u32(pair + 4);
    }
}

#endif

PN_INLINE int pn_vm_count(pn_vm mask) { return pn_count_bits(pn_vm_bits(mask)); }
