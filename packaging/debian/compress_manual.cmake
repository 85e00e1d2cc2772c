# Debian's policy wants manual pages compressed, with no time stamp.
file(GLOB pages "${CPACK_TEMPORARY_DIRECTORY}/usr/share/man/*/*")
execute_process(COMMAND gzip --best --no-name ${pages} COMMAND_ERROR_IS_FATAL ANY)
