# Install rules, the find_package and pkg-config files, and the CPack archive.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/foothold")
install(TARGETS foothold EXPORT foothold INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/foothold TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/foothold")

# The library depends on no other package, so the config file only loads the exported target.
install(EXPORT foothold NAMESPACE foothold:: FILE footholdTargets.cmake
  DESTINATION "${config_dir}")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/package/footholdConfig.cmake" @ONLY
  CONTENT "include(\"\${CMAKE_CURRENT_LIST_DIR}/footholdTargets.cmake\")\n")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/footholdConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/footholdConfig.cmake"
  "${PROJECT_BINARY_DIR}/package/footholdConfigVersion.cmake"
  DESTINATION "${config_dir}")

# Paths in foothold.pc are relative to the file, so that an unpacked archive works anywhere.
file(RELATIVE_PATH pc_includedir
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(pc_cflags "")
set(pc_libs "")
if(FOOTHOLD_SHARED)
  set(pc_cflags " -DFH_SHARED")
endif()
if(UNIX AND NOT APPLE)
  set(pc_libs " -lm")
endif()
configure_file(cmake/foothold.pc.in package/foothold.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/foothold.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(foothold_top_level)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  else()
    set(CPACK_GENERATOR TGZ)
  endif()
  set(CPACK_PACKAGE_FILE_NAME
    "foothold-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_SOURCE_GENERATOR ${CPACK_GENERATOR})
  # CPack matches regular expressions against whole paths, which may hold a folder such as c++.
  set(special "[][+*?.^$()|\\]")
  string(REGEX REPLACE "${special}" "\\\\\\0" source_pattern "${PROJECT_SOURCE_DIR}")
  string(REGEX REPLACE "${special}" "\\\\\\0" binary_pattern "${PROJECT_BINARY_DIR}")
  set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/(\\.git|\\.cache|build[^/]*)(/|$)")
  string(FIND "${PROJECT_SOURCE_DIR}/" "${PROJECT_BINARY_DIR}/" binary_holds_source)
  if(NOT binary_holds_source EQUAL 0)
    list(APPEND CPACK_SOURCE_IGNORE_FILES "^${binary_pattern}(/|$)")
  endif()
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
