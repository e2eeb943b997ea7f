# The C driver that hyperfine times. It ships inside the package ponor_bench.
if(CMAKE_CROSSCOMPILING AND NOT SKBUILD OR NOT (SKBUILD OR PONOR_TESTS))
  return()
endif()

add_executable(ponor-driver driver/main.c driver/workloads.c)
target_link_libraries(ponor-driver PRIVATE ponor::ponor $<$<BOOL:${UNIX}>:m>)
ponor_set_flags(ponor-driver)

foreach(isa baseline avx2 avx512)
  add_library(driver_peak_${isa} OBJECT driver/peak.c)
  target_compile_definitions(driver_peak_${isa} PRIVATE SPIN=spin_${isa})
  if(PONOR_TARGETS_X86_64)
    target_compile_options(driver_peak_${isa} PRIVATE ${ponor_flags_${isa}})
  endif()
  ponor_set_flags(driver_peak_${isa})
  target_link_libraries(ponor-driver PRIVATE driver_peak_${isa})
endforeach()

if(SKBUILD)
  set(commit "")
  if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
    execute_process(COMMAND git describe --always --dirty --abbrev=12
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  if(commit STREQUAL "")
    set(commit "unknown")
  endif()
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/commit.txt ${commit})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/commit.txt DESTINATION ponor_bench)
  install(TARGETS ponor-driver RUNTIME DESTINATION ponor_bench)
endif()
