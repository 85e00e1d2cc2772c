gpujit_test_suite(daemon daemon_harness)
gpujit_test_daemons(daemon stubborn troubled)
