add_library(ponor_check STATIC check.c)
target_link_libraries(ponor_check PUBLIC ponor::ponor)
target_include_directories(ponor_check PUBLIC . ${PROJECT_SOURCE_DIR}/csrc)
ponor_set_flags(ponor_check)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
if(EMSCRIPTEN)
  list(FILTER tests EXCLUDE REGEX "test_stream\\.c$") # it needs a thread
  # Above -O1 the linker minifies JavaScript, with a module that only some builds of Node can find.
  add_link_options(-O1 -sALLOW_MEMORY_GROWTH -sSINGLE_FILE -sEXIT_RUNTIME -sWASM_BIGINT)
endif()

add_custom_target(c_tests)
foreach(source IN LISTS tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ponor_check $<$<BOOL:${UNIX}>:m>)
  ponor_set_flags(${name})
  add_test(NAME ${name} COMMAND ${name})
  add_dependencies(c_tests ${name})
endforeach()

# The digests are compiled in, because not every platform's test can read the source tree.
set(digests ${PROJECT_SOURCE_DIR}/python/ponor/verification/digests.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${digests})
file(STRINGS ${digests} rows)
list(TRANSFORM rows REPLACE "([^ ]+) +(.+)" "{\"\\1\", \"\\2\"},\n")
list(JOIN rows "" rows)
file(CONFIGURE OUTPUT generated/shipped_digests.inc CONTENT "${rows}")
target_include_directories(test_golden PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(test_golden PRIVATE ponor_golden)

add_executable(example ${PROJECT_SOURCE_DIR}/examples/c/cave.c)
target_link_libraries(example PRIVATE ponor::ponor)
ponor_set_flags(example)
add_test(NAME example COMMAND example)
add_dependencies(c_tests example)
