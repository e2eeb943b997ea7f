# Flags for each compiler, and whether the AVX2 and AVX-512 kernels can be built.
include(CheckCSourceCompiles)

if(CMAKE_C_BYTE_ORDER STREQUAL "BIG_ENDIAN")
  message(FATAL_ERROR "Ponor needs a little-endian processor.")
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
  set(ponor_flags_avx512 ${ponor_flags_avx2}
    -mavx512f -mavx512dq -mavx512cd -mavx512bw -mavx512vl -mprefer-vector-width=512)
endif()

# Warnings, and floating point exactly as written: a fused multiply-add would change the bytes.
function(ponor_set_flags target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno
      -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${PONOR_WERROR})
endfunction()
