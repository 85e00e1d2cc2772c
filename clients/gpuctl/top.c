/* gpuctl top */
#include "clients/gpuctl/control.h"
#include "clients/gpuctl/report.h"
#include "protocol/memory.h"
#include "protocol/quantity.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

#define SECOND_US 1000000
#define CLEAR_SCREEN "\033[H\033[J"

static const struct rate {
    const char *counter;
    const char *key;
} rates[] = {{"calls", "calls_per_second"},
             {"work_items", "items_per_second"},
             {"deopts", "deopts_per_second"}};

typedef struct sample {
    uint64_t taken_at_us;
    json_t *status;
    json_t *clients; /* by number */
} sample;

static sample take_sample(const command_line *line) {
    json_t *listed = ask_daemon(line, "clients", NULL, QUICK_ANSWER_SECONDS);
    sample taken = {uv_hrtime() / 1000, ask_daemon(line, "status", NULL, QUICK_ANSWER_SECONDS),
                    json_object()};
    const json_t *rows = json_object_get(listed, "clients");
    for (size_t index = 0; index < json_array_size(rows); index++) {
        json_t *row = json_array_get(rows, index);
        json_object_set(taken.clients,
                        quantity_exactly(QUANTITY_COUNT, number_of(row, "client")).text, row);
    }
    json_decref(listed);
    return taken;
}

static void release(sample *self) {
    json_decref(self->status);
    json_decref(self->clients);
}

/* Counters start again when the daemon does. */
static json_t *per_second(json_int_t now, json_int_t before, uint64_t elapsed_us, double scale) {
    double gain = now > before ? (double)(now - before) : 0;
    return json_integer((json_int_t)(gain * scale * SECOND_US / (double)elapsed_us + 0.5));
}

/* `before` is NULL for a client that is new. A run counts as busy before it has ended. */
static void add_rates(json_t *now, const json_t *before, uint64_t elapsed_us) {
    for (const struct rate *each = rates; each < rates + sizeof rates / sizeof *rates; each++) {
        json_object_set_new(now, each->key,
                            per_second(number_of(now, each->counter),
                                       number_of(before, each->counter), elapsed_us, 1));
    }
    if (json_object_get(now, "running_us")) {
        json_object_set_new(
            now, "busy_percent",
            per_second(number_of(now, "run_us") + number_of(now, "running_us"),
                       number_of(before, "run_us") + number_of(before, "running_us"), elapsed_us,
                       100.0 / SECOND_US));
    }
}

static int by_busyness(const void *left_item, const void *right_item) {
    const json_t *left = *(json_t *const *)left_item;
    const json_t *right = *(json_t *const *)right_item;
    json_int_t order = number_of(right, "busy_percent") - number_of(left, "busy_percent");
    order = order ? order : number_of(left, "client") - number_of(right, "client");
    return (order > 0) - (order < 0);
}

static json_t *rank_clients(const sample *now, const sample *before, size_t most) {
    json_t **rows = allocate(json_object_size(now->clients), sizeof *rows);
    size_t count = 0;
    for (void *at = json_object_iter(now->clients); at;
         at = json_object_iter_next(now->clients, at)) {
        rows[count] = json_object_iter_value(at);
        add_rates(rows[count++], json_object_get(before->clients, json_object_iter_key(at)),
                  now->taken_at_us - before->taken_at_us);
    }
    qsort(rows, count, sizeof *rows, by_busyness);
    json_t *ranked = json_array();
    for (size_t index = 0; index < count && index < most; index++) {
        json_array_append(ranked, rows[index]);
    }
    free(rows);
    return ranked;
}

static void print_frame(const sample *now, const sample *before, bool as_json) {
    static const column columns[] = {{"CLIENT", "client"},
                                     {"USER", "user"},
                                     {"PID", "pid"},
                                     {"DEVICE", "device"},
                                     {"BUSY%", "busy_percent"},
                                     {"CALLS/S", "calls_per_second"},
                                     {"ITEMS/S", "items_per_second"},
                                     {"DEOPTS/S", "deopts_per_second"},
                                     {"MEMORY", "memory_bytes"},
                                     {"RUNNING", "running"},
                                     {0}};
    enum {
        OTHER_LINES = 4
    };
    struct winsize screen = {0};
    bool is_live = !as_json && ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) == 0;
    size_t most = screen.ws_row > OTHER_LINES ? (size_t)screen.ws_row - OTHER_LINES : SIZE_MAX;
    json_t *status = now->status;
    json_t *clients = rank_clients(now, before, most);
    add_rates(status, before->status, now->taken_at_us - before->taken_at_us);
    if (as_json) {
        json_t *frame = json_pack("{sO sO}", "status", status, "clients", clients);
        json_dumpf(frame, stdout, JSON_COMPACT);
        json_decref(frame);
    } else {
        printf("%sgpujitd is %s.  Clients: %lld  Calls/s: %lld  Items/s: %lld  Deopts/s: %lld\n",
               is_live ? CLEAR_SCREEN : "", text_of(status, "state"), number_of(status, "clients"),
               number_of(status, "calls_per_second"), number_of(status, "items_per_second"),
               number_of(status, "deopts_per_second"));
        if (json_array_size(clients) > 0) {
            print_table(clients, columns);
        }
    }
    putchar('\n');
    json_decref(clients);
}

static uint64_t read_interval(const command_line *line, const char *text) {
    uint64_t microseconds = 0;
    rpc_error error = {0};
    if (!quantity_parse(QUANTITY_MICROSECONDS, text, &microseconds, &error) || microseconds == 0) {
        wrong_usage(line, "--interval: '%s' %s", text, error.code ? error.message : "is no time");
    }
    return microseconds;
}

static int run(command_line *line) {
    uint64_t interval_us = SECOND_US;
    uint64_t frames = UINT64_MAX;
    for (int option; (option = next_option(line)) != -1;) {
        if (option == 'i') {
            interval_us = read_interval(line, optarg);
        } else {
            frames = read_number(line, "--count", optarg);
        }
    }
    finish_line(line);
    sample before = take_sample(line);
    for (; frames > 0 && fflush(stdout) == 0; frames--) {
        nanosleep(&(struct timespec){(time_t)(interval_us / SECOND_US),
                                     (long)(interval_us % SECOND_US * 1000)},
                  NULL);
        sample now = take_sample(line);
        print_frame(&now, &before, line->common.json);
        release(&before);
        before = now;
    }
    release(&before);
    return EXIT_SUCCESS;
}

const command top_command = {
    .name = "top",
    .summary = "Watch the clients live, busiest first",
    .description =
        "Shows what each client did in the last interval, until you press Ctrl-C. BUSY%\n"
        "is the time in its runs, which passes 100 when they overlap. With --json, each\n"
        "interval is one line.\n",
    .options = (const command_option[]){{.name = "interval",
                                         .key = 'i',
                                         .argument = "TIME",
                                         .meaning = "Between updates. The default is 1s"},
                                        {.name = "count",
                                         .key = 'n',
                                         .argument = "N",
                                         .meaning = "Stop after N updates",
                                         .has_short_form = true},
                                        {0}},
    .examples = "  gpuctl top\n"
                "  gpuctl --json top --interval 10s --count 6\n",
    .run = run,
};
