# How the library is compiled.

include(CheckCSourceCompiles)
include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")

# Asks the compiler, since CMAKE_SYSTEM_PROCESSOR knows nothing of -m32 or a universal build.
function(foothold_compiler_targets result condition)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint main(void) { return 0; }"
    ${result})
endfunction()

# A target's own options come after the host's CMAKE_C_FLAGS and add_compile_options(), but before
# those that its link_libraries() carry. So these travel in a library that is linked last. It is
# imported and left out of the link interface, so that the host sees nothing of it.
function(foothold_add_last_options target)
  if(NOT TARGET ${target}_last_options)
    add_library(${target}_last_options INTERFACE IMPORTED)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${target}_last_options)
  endif()
  set_property(TARGET ${target}_last_options APPEND PROPERTY INTERFACE_COMPILE_OPTIONS ${ARGN})
endfunction()

# The same bits everywhere: no fused or reordered arithmetic, whatever flags the host has set.
# base/platform.h does as much as pragmas can, for builds without these flags.
function(foothold_use_exact_arithmetic target)
  if(MSVC AND CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    foothold_add_last_options(${target} "SHELL:/fp:precise /GL-")
  else()
    # -ffp-contract=off comes first to keep clang from warning that -fno-fast-math overrides the
    # host's setting, and again since -fno-fast-math resets it. -fno-math-errno makes sqrt one
    # instruction. Link-time optimisation would recompile the library with the host's flags.
    set(flags -ffp-contract=off -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto)
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
      # GCC 12's vectoriser drops the rounding from a double made a float and widened again.
      list(APPEND flags -fno-tree-slp-vectorize)
    endif()
    foothold_compiler_targets(foothold_targets_i386 "defined(__i386__)")
    if(foothold_targets_i386)
      list(APPEND flags -msse2 -mfpmath=sse) # x87 registers round differently
    endif()
    if(MSVC)
      list(TRANSFORM flags PREPEND /clang:)
    endif()
    list(JOIN flags " " flags)
    foothold_add_last_options(${target} "SHELL:${flags}") # SHELL: keeps the repeated flag
  endif()
  target_compile_definitions(${target} PRIVATE FH_EXACT_FLAGS)
  foreach(config IN ITEMS "" _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
    set_property(TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION${config} OFF)
  endforeach()
endfunction()

# Unoptimised, a step takes ten times as long, and more stack than a fiber has. A build with no type
# is optimised too, unless its flags choose a level.
function(foothold_optimise_debug_builds target)
  set(unoptimised "$<CONFIG:Debug>")
  if(NOT CMAKE_C_FLAGS MATCHES "(^| )[-/]O[1-3sxzf]")
    set(unoptimised "$<OR:$<CONFIG:Debug>,$<CONFIG:>>")
  endif()
  if(MSVC)
    foothold_add_last_options(${target} "$<${unoptimised}:SHELL:/O2 /Ob2>")
  else()
    foothold_add_last_options(${target} "$<${unoptimised}:SHELL:-O2 -finline>")
  endif()
endfunction()

# MSVC refuses /O2 beside run-time checks or Edit and Continue, and no later flag undoes those. They
# are taken from this folder's copy of the settings, which the host does not see.
if(MSVC AND FOOTHOLD_OPTIMIZE_DEBUG)
  foreach(variable IN ITEMS CMAKE_C_FLAGS CMAKE_C_FLAGS_DEBUG)
    string(REGEX REPLACE "[-/](RTC[1csu]+|Od|Ob0)" "" ${variable} "${${variable}}")
    string(REGEX REPLACE "[-/]ZI" "/Zi" ${variable} "${${variable}}")
  endforeach()
  if(CMAKE_MSVC_DEBUG_INFORMATION_FORMAT)
    string(REPLACE EditAndContinue ProgramDatabase CMAKE_MSVC_DEBUG_INFORMATION_FORMAT
      "${CMAKE_MSVC_DEBUG_INFORMATION_FORMAT}")
  endif()
  set(CMAKE_MSVC_RUNTIME_CHECKS "")
endif()

# On x86-64, compiles each *_simd.c again for AVX2. The library chooses at run time.
function(foothold_add_avx2 target sources)
  set(flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # Interleaves a kernel's independent chains, which are too long for the processor to overlap.
    list(APPEND flags -fschedule-insns -fsched-pressure)
  endif()
  if(APPLE AND CMAKE_OSX_ARCHITECTURES MATCHES ";")
    if(NOT "x86_64" IN_LIST CMAKE_OSX_ARCHITECTURES)
      return()
    endif()
    list(TRANSFORM flags PREPEND "-Xarch_x86_64 ")
    target_compile_options(${target} PRIVATE "SHELL:-Xarch_x86_64 -DFH_WITH_AVX2")
  else()
    foothold_compiler_targets(foothold_targets_x86_64
      "(defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)")
    if(NOT foothold_targets_x86_64)
      return()
    endif()
    if(MSVC)
      set(flags /arch:AVX2)
    elseif(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
      # GCC spills 32-byte registers with aligned moves to a stack that Windows aligns to 16.
      list(APPEND flags -Wa,-muse-unaligned-vector-move)
    endif()
    target_compile_definitions(${target} PRIVATE FH_WITH_AVX2)
  endif()

  list(JOIN flags " " flags)
  list(FILTER sources INCLUDE REGEX "_simd\\.c$")
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH name "${foothold_SOURCE_DIR}/src" "${source}")
    string(REGEX REPLACE "_simd\\.c$" "_avx2.c" wrapper "${foothold_BINARY_DIR}/avx2/${name}")
    configure_file("${foothold_SOURCE_DIR}/cmake/avx2.c.in" "${wrapper}" @ONLY)
    set_source_files_properties("${wrapper}" PROPERTIES
      COMPILE_FLAGS "${flags}" SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(${target} PRIVATE "${wrapper}")
  endforeach()
endfunction()

# foothold_add_library(<target> <best|baseline|none> <STATIC|SHARED> [EXCLUDE_FROM_ALL])
function(foothold_add_library target simd kind)
  if(NOT simd MATCHES "^(best|baseline|none)$")
    message(FATAL_ERROR "FOOTHOLD_SIMD is '${simd}', but must be best, baseline or none")
  endif()

  foothold_list_sources(sources CONFIGURE_DEPENDS)
  add_library(${target} ${kind} ${ARGN} ${sources})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11
    C_STANDARD_REQUIRED ON
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON) # to link into a host's shared object
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${foothold_SOURCE_DIR}/include>"
    PRIVATE "${foothold_SOURCE_DIR}/src")
  target_include_directories(${target} SYSTEM PRIVATE "${foothold_cglm_include}")
  target_compile_definitions(${target} PRIVATE FH_BUILDING)
  if(foothold_top_level AND FOOTHOLD_ASSERTIONS)
    target_compile_definitions(${target} PRIVATE FH_ASSERTIONS)
  endif()
  foothold_use_exact_arithmetic(${target})
  if(FOOTHOLD_OPTIMIZE_DEBUG)
    foothold_optimise_debug_builds(${target})
  endif()

  if(UNIX AND NOT APPLE)
    target_link_libraries(${target} PUBLIC m)
  endif()
  if(foothold_top_level AND NOT MSVC)
    target_compile_options(${target} PRIVATE -Wconversion -Wshadow -Wvla -Wstrict-prototypes)
  elseif(NOT foothold_top_level)
    # A warning from a host's stricter or newer compiler should not stop its build.
    target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/WX-,-Wno-error>)
    set_property(TARGET ${target} PROPERTY COMPILE_WARNING_AS_ERROR OFF)
  endif()
  if(kind STREQUAL "SHARED")
    target_compile_definitions(${target} PUBLIC FH_SHARED)
    # A minor version may add fields to structs, which changes the ABI.
    set_target_properties(${target} PROPERTIES
      VERSION ${foothold_VERSION} SOVERSION ${foothold_VERSION_MAJOR}.${foothold_VERSION_MINOR})
  endif()
  if(simd STREQUAL "none")
    target_compile_definitions(${target} PRIVATE FH_SIMD_NONE)
  elseif(simd STREQUAL "best")
    foothold_add_avx2(${target} "${sources}")
  endif()
endfunction()

# The static libraries foothold_best, foothold_baseline and foothold_none, so that one build can
# test every instruction set. Each is compiled only if something links it.
function(foothold_add_simd_variants)
  foreach(simd IN ITEMS best baseline none)
    if(simd STREQUAL FOOTHOLD_SIMD AND NOT FOOTHOLD_SHARED)
      add_library(foothold_${simd} ALIAS foothold)
    else()
      foothold_add_library(foothold_${simd} ${simd} STATIC EXCLUDE_FROM_ALL)
    endif()
  endforeach()
endfunction()
