gpujit_test_suite(gpuctl daemon_harness PkgConfig::JANSSON)
