// The processor's peak rate of vector operations, from one loop compiled for each instruction set.
#pragma once

/// Does about `operations` float additions and multiplications, and returns how many it did.
typedef double spin_kernel(double operations, volatile float *sink);
spin_kernel spin_baseline, spin_avx2, spin_avx512;
