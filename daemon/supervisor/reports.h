/* The results of the control socket's methods, but for those about kernels. docs/protocol.md lists
 * their fields. */
#pragma once

#include "daemon/supervisor/service.h"
#include "protocol/writer.h"

/* Writes one map. */
typedef void service_report(rpc_writer *result, const service *about);

service_report report_status;
service_report report_devices;
service_report report_clients;
service_report report_self_test;
service_report report_drain;

void report_reload(rpc_writer *result, const reload_report *report);
