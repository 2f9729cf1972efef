include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Sundog")
configure_package_config_file(cmake/SundogConfig.cmake.in SundogConfig.cmake
  INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(SundogConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(EXPORT SundogTargets NAMESPACE Sundog:: DESTINATION "${package_dir}")
install(FILES cmake/SundogDependencies.cmake
  "${PROJECT_BINARY_DIR}/SundogConfig.cmake" "${PROJECT_BINARY_DIR}/SundogConfigVersion.cmake"
  DESTINATION "${package_dir}")
