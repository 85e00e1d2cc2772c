foreach(name completion install manual users)
  add_test(NAME packaging_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(packaging_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()
# Installing writes a manifest in the build's folder.
set_tests_properties(packaging_install packaging_users PROPERTIES RESOURCE_LOCK install_manifest)
