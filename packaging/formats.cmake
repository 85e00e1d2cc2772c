# CPack reads this before it makes each kind of package.
if(NOT EXISTS "${CPACK_GPUJIT_JAR}")
  message(FATAL_ERROR "There is no ${CPACK_GPUJIT_JAR}. Build it with Maven first.")
endif()

if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_SET_DESTDIR ON)
  set(CPACK_INSTALL_PREFIX /usr)
  list(PREPEND CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian/compress_manual.cmake)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "init-system-helpers (>= 1.54~), passwd")
  # The daemon looks for the HSA runtime only on a host with an AMD GPU, and may find ROCm's own.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libhsa-runtime64-1, default-jre-headless | java17-runtime-headless")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
  list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_LIST_DIR}/debian/)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
else()
  # An archive does not know where it will be unpacked, and would overwrite an operator's settings.
  list(TRANSFORM CPACK_INSTALL_CMAKE_PROJECTS REPLACE "^ALL$" Files)
endif()
