gpujit_test_suite(service daemon_harness gpujit_daemon)
target_sources(test_service PRIVATE prying/attempts.c)
target_compile_definitions(test_service PRIVATE UNIT_FOLDER="${PROJECT_SOURCE_DIR}/config/systemd")
gpujit_test_daemons(service prying sluggish)
