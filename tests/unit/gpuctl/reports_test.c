/* What gpuctl shows of clients and their kernels, and what it does to them. */
#include "tests/unit/harness/calls.h"

#include <jansson.h>
#include <sys/socket.h>
#include <unistd.h>

#define ASK(...) run_program(ARGUMENTS(GPUCTL, "--socket", daemon_socket(), __VA_ARGS__))
#define ASK_JSON(...) parse(ASK("--json", __VA_ARGS__))

TestSuite(reports, .init = make_folder, .fini = remove_folder);

static json_t *parse(outcome result) {
    cr_assert_eq(result.status, 0, "%s", result.errors);
    json_error_t error;
    json_t *parsed = json_loads(result.output, 0, &error);
    cr_assert(parsed, "%s in %s", error.text, result.output);
    return parsed;
}

static json_t *row_of(const json_t *report, const char *table, size_t index) {
    json_t *row = json_array_get(json_object_get(report, table), index);
    cr_assert(row, "%s has no row %zu", table, index);
    return row;
}

static json_int_t number_of(const json_t *object, const char *key) {
    cr_assert(json_is_integer(json_object_get(object, key)), "no integer '%s'", key);
    return json_integer_value(json_object_get(object, key));
}

static const char *text_of(const json_t *object, const char *key) {
    cr_assert(json_is_string(json_object_get(object, key)), "no string '%s'", key);
    return json_string_value(json_object_get(object, key));
}

static void hang_up(peer *client) {
    shutdown(client->client.descriptor, SHUT_WR);
    receive_end(client);
}

static peer *connect_and_deoptimize(int32_t deopts) {
    peer *client = connect_and_greet();
    begin_deoptimizing_run(client, deopts + 3, 3);
    cr_assert_eq(number_in(call(client), "deopt_count"), (uint64_t)deopts);
    return client;
}

Test(reports, every_command_has_help_with_examples) {
    const char *commands = strstr(ASK("--help").output, "Commands:\n") + strlen("Commands:\n");
    int count = 0;
    for (char name[32]; *commands == ' ' && sscanf(commands, "%31s", name) == 1; count++) {
        outcome help = ASK(name, "--help");
        cr_assert_eq(help.status, 0);
        assert_contains(strstr(help.output, "\nExamples:\n"), name);
        commands = strchr(commands, '\n') + 1;
    }
    cr_assert_geq(count, 14);
}

Test(reports, clients_are_listed_with_what_they_hold_and_run) {
    start_daemon();
    cr_assert_str_eq(ASK("clients").output, "No client is connected.\n");
    peer *client = connect_and_greet();
    open_segment(client, 3 << 20);
    start_endless_run(client);
    assert_served(client);
    assert_served(client);
    const json_t *row = row_of(ASK_JSON("clients"), "clients", 0);
    cr_assert_eq(number_of(row, "pid"), getpid());
    cr_assert_eq(number_of(row, "worker_pid"), client->worker);
    cr_assert_eq(number_of(row, "memory_bytes"), 3 << 20);
    cr_assert_eq(number_of(row, "calls"), 2);
    cr_assert_gt(number_of(row, "running_us"), 0);
    cr_assert_str_eq(text_of(row, "device"), "cpu");
    assert_contains(ASK("clients").output, " 3.00 MiB ");
    cr_assert_eq(number_of(row_of(ASK_JSON("devices"), "devices", 0), "clients"), 1);

    json_t *frame = ASK_JSON("top", "--interval", "50ms", "-n", "1");
    cr_assert_gt(number_of(row_of(frame, "clients", 0), "busy_percent"), 0);
    cr_assert_eq(number_of(row_of(frame, "clients", 0), "calls_per_second"), 0);
    assert_contains(ASK("top", "--interval", "1ms", "-n", "2").output, "\n\ngpujitd is serving.");
}

Test(reports, deopts_add_up_by_line_over_clients_past_and_present) {
    start_daemon();
    hang_up(connect_and_deoptimize(7));
    connect_and_deoptimize(30);
    json_t *all = ASK_JSON("deopts");
    const json_t *site = row_of(all, "sites", 0);
    cr_assert_eq(number_of(all, "total"), 1);
    cr_assert_eq(number_of(site, "deopts"), 37);
    cr_assert_eq(number_of(row_of(ASK_JSON("deopts", "--client", "1"), "sites", 0), "deopts"), 7);

    const char *source = read_file(SAMPLE_SOURCE).bytes;
    for (json_int_t line = 1; line < number_of(site, "line"); line++) {
        source = strchr(source, '\n') + 1;
    }
    cr_assert_eq(source + strspn(source, " "), strstr(source, "small[i] = before;"));
    cr_assert_str_eq(ASK("deopts").output,
                     formatted("DEOPTS  REASON        KERNEL  SITE\n"
                               "    37  bounds_check  2.1     sample.Kernels.storeThenIndex:%lld\n",
                               number_of(site, "line")));
    assert_contains(ASK("kernels", "--limit", "1").output, "\nand 1 more; see --limit\n");
    cr_assert_eq(number_of(row_of(ASK_JSON("kernels", "--client", "1"), "kernels", 0), "deopts"),
                 7);
}

Test(reports, show_gives_the_listing_of_the_code_that_ran) {
    setenv("GPUJIT_DUMP_DIR", in_folder(""), true);
    setenv("GPUJIT_MAX_REGISTERS", "1", true);
    start_daemon();
    peer *client = connect_and_greet();
    compile_sample(client, (kernel_name){"crowded", "([II)V", "50", 1});
    hang_up(client);

    const json_t *kernel = ASK_JSON("show", "1.1");
    cr_assert_str_eq(text_of(kernel, "method"), "crowded");
    cr_assert_gt(number_of(kernel, "spills"), 0);
    cr_assert_gt(number_of(kernel, "vector_registers"), 0);
    const char *dumped =
        run_program(ARGUMENTS("/bin/sh", "-c", formatted("tail -n +2 %s", in_folder("*.s"))))
            .output;
    cr_assert_str_eq(text_of(kernel, "assembly"), dumped);
    cr_assert_str_eq(ASK("show", "--emit", "asm", "1.1").output, dumped);
    assert_contains(text_of(kernel, "ir"), "phi");
    assert_contains(ASK("show", "1.1").output, text_of(kernel, "ir"));

    const char *absent[] = {"1.2", "1.0", "2.1", "1", "1.1x", ""};
    for (size_t index = 0; index < sizeof absent / sizeof *absent; index++) {
        outcome refused = ASK("show", absent[index]);
        cr_assert_eq(refused.status, 1);
        assert_contains(refused.errors, "there is no kernel");
    }
}

Test(reports, every_report_comes_while_a_worker_is_stopped) {
    start_daemon();
    peer *client = connect_and_deoptimize(5);
    freeze(client->worker);
    const char *commands[] = {"status", "devices", "clients", "kernels", "deopts", "metrics"};
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++) {
        ASK_JSON(commands[index]);
    }
    assert_contains(text_of(ASK_JSON("show", "1.1"), "assembly"), "ret");
    ASK_JSON("cancel", "--kill", "1");
    receive_end(client);
    assert_contains(exit_reason_of(client), "an operator");
}

Test(reports, cancel_stops_one_clients_runs_and_leaves_it_connected) {
    start_daemon();
    peer *clients[] = {connect_and_greet(), connect_and_greet()};
    uint32_t ids[2];
    for (size_t index = 0; index < 2; index++) {
        ids[index] = start_endless_run(clients[index]);
        assert_served(clients[index]);
    }
    cr_assert_geq(number_of(ASK_JSON("cancel", "1"), "cancelled"), 1);
    receive_error(clients[0], "cancelled", "an operator cancelled");
    assert_served(clients[0]);
    assert_served(clients[1]);
    cancel_run(clients[1], ids[1]);
    assert_contains(ASK("cancel", "3").errors, "no client 3 is connected");
    cr_assert_eq(ASK("cancel", "all").status, 2);
}

Test(reports, metrics_are_in_prometheus_text_format) {
    start_daemon();
    connect_and_deoptimize(7);
    connect_and_deoptimize(5);
    const char *text = ASK("metrics").output;
    assert_contains(text, "\n# TYPE gpujit_deopts_total counter\ngpujit_deopts_total 12\n");
    assert_contains(text, "\n# TYPE gpujit_run_seconds_total counter\ngpujit_run_seconds_total ");
    assert_contains(text, "\ngpujit_device_up{device=\"cpu\",target=\"x86-avx2\"} 1\n");
    assert_contains(text, ",reason=\"bounds_check\"} 12\n");
    const char *series = "\ngpujit_kernel_run_seconds{";
    assert_contains(text, series);
    cr_assert_null(strstr(strstr(text, series) + 1, series), "a series appears twice");
}

/* A method's name may hold nearly anything. These are as long as the names that they replace. */
Test(reports, a_clients_names_stay_text) {
    start_daemon();
    peer *client = connect_and_greet();
    given_class kernels = sample_class(KERNELS);
    const char *name = "\033\n\"\\\xC0\x80\xED\xA0\xBD\xED\xB8\x80%n";
    patch(&kernels, "storeThenIndex", name);
    put_class(client, kernels);
    begin_compile(client, (kernel_name){name, "([I[II)V", "50 51", 1}, &kernels, 1);
    uint64_t kernel = number_in(call(client), "kernel");
    place image = new_image();
    uint32_t data = new_ints(&image, 4, 0, 0).reference;
    uint32_t small = new_ints(&image, 1, 0, 0).reference;
    begin_run(client, kernel, 4, &image, VALUES(data, small), 0);
    call(client);

    const char *shown = "?\?\"\\??\xF0\x9F\x98\x80%n";
    cr_assert_str_eq(text_of(row_of(ASK_JSON("kernels"), "kernels", 0), "method"), shown);
    assert_contains(ASK("kernels").output, shown);
    assert_contains(ASK("deopts").output, shown);
    assert_contains(ASK("metrics").output, "method=\"?\?\\\"\\\\??\xF0\x9F\x98\x80%n\"");
    const char *details = ASK("show", "1.1").output;
    assert_contains(details, shown);
    cr_assert_null(strchr(details, '\033'));
}
