# Flags for each compiler, and whether the AVX2 and AVX-512 kernels can be built.
include(CheckCSourceCompiles)

if(CMAKE_C_BYTE_ORDER STREQUAL "BIG_ENDIAN")
  message(FATAL_ERROR "Ponor needs a little-endian processor.")
endif()

# The x87 unit of 32-bit x86 keeps extra precision, which changes the bytes.
check_c_source_compiles("
  #include <float.h>
  #if FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD < 0
  #error
  #endif
  int main(void) { return 0; }" PONOR_ROUNDS_EACH_OPERATION)
if(NOT PONOR_ROUNDS_EACH_OPERATION)
  message(FATAL_ERROR "Ponor needs floating point without excess precision (FLT_EVAL_METHOD 0).")
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "MSVC" AND MSVC_VERSION LESS 1930)
  message(FATAL_ERROR "Ponor needs Visual Studio 2022 or later: older ones fuse multiply-adds.")
endif()

# Asks the compiler, not the host, so that cross builds and universal binaries come out right.
check_c_source_compiles("
  #if !(defined(__x86_64__) || defined(_M_X64)) || defined(_M_ARM64EC)
  #error
  #endif
  int main(void) { return 0; }" PONOR_TARGETS_X86_64)

if(MSVC)
  set(ponor_flags_avx2 /arch:AVX2)
  set(ponor_flags_avx512 /arch:AVX512)
else()
  set(ponor_flags_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC spills wide vectors with aligned moves to a Windows stack that is aligned to only 16.
    list(APPEND ponor_flags_avx2 -Wa,-muse-unaligned-vector-move)
  endif()
  set(ponor_flags_avx512 ${ponor_flags_avx2}
    -mavx512f -mavx512dq -mavx512cd -mavx512bw -mavx512vl -mprefer-vector-width=512)
endif()

# Warnings, and floating point exactly as written: a fused multiply-add would change the bytes.
function(ponor_set_flags target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise /utf-8 /volatile:ms
      $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno
      -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${PONOR_WERROR})
endfunction()
