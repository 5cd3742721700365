# How the library is compiled.

include(CheckCSourceCompiles)

# Asks the compiler, since CMAKE_SYSTEM_PROCESSOR knows nothing of -m32 or a universal build.
function(foothold_compiler_targets result condition)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint main(void) { return 0; }"
    ${result})
endfunction()

# The same bits everywhere: no fused or reordered arithmetic, whatever flags the host has set.
# A target's options come after the host's, and so win.
function(foothold_use_exact_arithmetic target)
  if(MSVC AND CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    target_compile_options(${target} PRIVATE /fp:precise /GL-)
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
    target_compile_options(${target} PRIVATE "SHELL:${flags}") # SHELL: keeps the repeated flag
  endif()
  foreach(config IN ITEMS "" _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
    set_property(TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION${config} OFF)
  endforeach()
endfunction()

# On x86-64, compiles each *_simd.c again for AVX2. The library chooses at run time.
function(foothold_add_avx2 target sources)
  set(flags -mavx2 -mfma -mbmi -mbmi2)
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
    set_source_files_properties("${wrapper}" PROPERTIES COMPILE_FLAGS "${flags}")
    target_sources(${target} PRIVATE "${wrapper}")
  endforeach()
endfunction()

# foothold_add_library(<target> <best|baseline|none> <STATIC|SHARED> [EXCLUDE_FROM_ALL])
function(foothold_add_library target simd kind)
  if(NOT simd MATCHES "^(best|baseline|none)$")
    message(FATAL_ERROR "FOOTHOLD_SIMD is '${simd}', but must be best, baseline or none")
  endif()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${foothold_SOURCE_DIR}/src/*.c")
  add_library(${target} ${kind} ${ARGN} ${sources})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11
    C_STANDARD_REQUIRED ON
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON # to link into a host's shared object
    UNITY_BUILD OFF)             # files differ in their instruction set
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${foothold_SOURCE_DIR}/include>"
    PRIVATE "${foothold_SOURCE_DIR}/src")
  target_include_directories(${target} SYSTEM PRIVATE "${foothold_cglm_include}")
  target_compile_definitions(${target} PRIVATE FH_BUILDING)
  if(foothold_top_level AND FOOTHOLD_ASSERTIONS)
    target_compile_definitions(${target} PRIVATE FH_ASSERTIONS)
  endif()
  foothold_use_exact_arithmetic(${target})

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
