include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Sundog")
set(sundog_components "")
foreach(component core comm bonded grid physics)
  if(TARGET sundog_${component})
    list(APPEND sundog_components ${component})
  endif()
endforeach()
configure_file(cmake/SundogConfig.cmake.in SundogConfig.cmake @ONLY)
# A program that was written for one release works with every later one.
write_basic_package_version_file(SundogConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(EXPORT SundogTargets NAMESPACE Sundog:: DESTINATION "${package_dir}")
install(FILES cmake/SundogDependencies.cmake
  "${PROJECT_BINARY_DIR}/SundogConfig.cmake" "${PROJECT_BINARY_DIR}/SundogConfigVersion.cmake"
  DESTINATION "${package_dir}")
