# The scenes behind `ponor verify` and tests/c/test_golden.c. They use only the public API.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ponor_golden STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(ponor_golden PUBLIC .)
target_link_libraries(ponor_golden PUBLIC ponor::ponor)
ponor_set_flags(ponor_golden)
