// Operations that move values between lanes. The portable part says what each one means.
#pragma once

#include "base/simd.h"

#if defined(PN_ISA_AVX512)

PN_INLINE void pn_vi_store_where(void *to, pn_vm mask, pn_vi a) {
    // Merging into `a` avoids a false dependency that the zeroing form has on Zen.
    pn_vi_store(to, _mm512_mask_compress_epi32(a, mask, a));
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

#else

/// Stores the lanes that `mask` marks, side by side. Up to PN_LANES items may be overwritten.
PN_INLINE void pn_vi_store_where(void *to, pn_vm mask, pn_vi a) {
    uint8_t *next = to;
    for (int i = 0; i < PN_LANES; i++) {
        memcpy(next, &a.lane[i], 4);
        next += mask.lane[i] & 4;
    }
}

#endif

PN_INLINE int pn_vm_count(pn_vm mask) { return pn_count_bits(pn_vm_bits(mask)); }
