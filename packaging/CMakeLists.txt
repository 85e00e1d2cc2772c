# What `cmake --install` and CPack take from a build. The component Files can lie under any prefix.
# The component Host fits those files to the prefix that they were installed under.
set(GPUJIT_JAR ${PROJECT_SOURCE_DIR}/clients/java/target/gpujit.jar
    CACHE FILEPATH "The jar to install, which Maven builds")
set(settings_file ${PROJECT_SOURCE_DIR}/config/gpujitd.yaml)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Files)

# Makes a manual page from its template and from the program or file that it describes.
function(gpujit_manual_page name section subject)
  set(template ${CMAKE_CURRENT_SOURCE_DIR}/man/${name}.${section}.in)
  set(filler ${CMAKE_CURRENT_SOURCE_DIR}/man/fill.awk)
  add_custom_command(
    OUTPUT ${name}.${section}
    COMMAND awk -v version=${PROJECT_VERSION} -v subject=${subject} -v page=${name}.${section}
            -f ${filler} ${template}
    DEPENDS ${template} ${filler} ${subject}
    VERBATIM)
  add_custom_target(${name}_manual ALL DEPENDS ${name}.${section})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.${section} DESTINATION share/man/man${section})
endfunction()

gpujit_manual_page(gpuctl 1 $<TARGET_FILE:gpuctl>)
gpujit_manual_page(gpujitd.yaml 5 ${settings_file})
gpujit_manual_page(gpujitd 8 $<TARGET_FILE:gpujitd>)

# The daemon is not in sbin, since any user's JVM may start a private one from PATH.
install(TARGETS gpujitd gpuctl DESTINATION bin)
install(FILES ${GPUJIT_JAR} DESTINATION share/java RENAME gpujit.jar OPTIONAL)
install(FILES ${settings_file} DESTINATION share/gpujit)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/config/systemd/ DESTINATION lib/systemd/system)
install(FILES sysusers.conf DESTINATION lib/sysusers.d RENAME gpujit.conf)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ ${PROJECT_SOURCE_DIR}/clients/java/examples
        DESTINATION share/doc/gpujit)
foreach(program gpujitd gpuctl)
  install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME ${program})
endforeach()
install(SCRIPT fit_to_prefix.cmake COMPONENT Host)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/dist)
set(CPACK_PACKAGE_FILE_NAME gpujit-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The gpujit maintainers <maintainers@gpujit.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "JIT compiler that runs ordinary Java on GPUs and vector CPUs")
set(CPACK_PACKAGE_DESCRIPTION
    "A daemon compiles the bytecode of a Java lambda and runs it on a GPU or on a
processor's AVX2 lanes, with the result that the JVM would give. This package
has the daemon, its control program and the jar that applications use.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/formats.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/set_modes.cmake)
set(CPACK_GPUJIT_JAR ${GPUJIT_JAR})
include(CPack)
