# Debian's msgpack is for Debian's Python, which need not be the first on the PATH.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
execute_process(COMMAND ${SYSTEM_PYTHON} -c "import msgpack" RESULT_VARIABLE lacks_msgpack ERROR_QUIET)
if(lacks_msgpack)
  message(STATUS "No test of the Python client: it needs python3-msgpack")
  return()
endif()

gpujit_test_suite(python daemon_harness)
target_compile_definitions(test_python PRIVATE
  PYTHON="${SYSTEM_PYTHON}" CLIENT="${PROJECT_SOURCE_DIR}/clients/python/run_kernel.py")
