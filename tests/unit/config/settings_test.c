/* A file as people save and type it reads like a clean one, or gets a message with the cause. */
#include "config/document.h"
#include "config/load.h"
#include "protocol/memory.h"
#include "tests/unit/harness/programs.h"

#include <uchar.h>

TestSuite(settings, .init = make_folder, .fini = remove_folder);

static settings loaded;
static rpc_error error;
static char warnings[1024];

static void on_warning(void *context, const char *message) {
    (void)context;
    snprintf(warnings + strlen(warnings), sizeof warnings - strlen(warnings), "%s\n", message);
}

static settings_source source = {.drivers = (const char *const[]){"hsa", "cpu", NULL},
                                 .on_warning = on_warning};

static bool load_bytes(const void *bytes, size_t size) {
    source.file = in_folder("test.yaml");
    write_file(source.file, bytes, size);
    error = (rpc_error){0};
    return settings_load(&loaded, &source, &error);
}

static const settings *load(const char *text) {
    cr_assert(load_bytes(text, strlen(text)), "%s: %s", text, error.message);
    return &loaded;
}

static void assert_refused(const char *text, const char *message) {
    cr_assert_not(load_bytes(text, strlen(text)), "accepted: %s", text);
    assert_contains(error.message, message);
}

static void assert_same(const settings *expected, const char *what) {
    for (setting which = 0; which < SETTING_COUNT; which++) {
        cr_assert_not(setting_differs(expected, &loaded, which), "%s differs in: %s",
                      setting_name(which), what);
    }
}

Test(settings, the_shipped_file_explains_every_setting_and_gives_its_default) {
    const char *text = read_file(SHIPPED_CONFIG).bytes;
    load(text);
    settings defaults;
    settings_init(&defaults);
    for (setting which = 0; which < SETTING_COUNT; which++) {
        const char *name = setting_name(which);
        const char *dot = strchr(name, '.');
        setting_text fallback = setting_print(&defaults, which);
        bool is_empty_list = setting_is_list(which) && strcmp(fallback.text, "none") == 0;
        char entry[512];
        snprintf(entry, sizeof entry, "Default: %s\n%s%s: ", is_empty_list ? "[]" : fallback.text,
                 dot ? "  " : "", dot ? dot + 1 : name);
        cr_assert(strstr(text, entry), "the file lacks: %s", entry);
        if (which != SETTING_groups && which != SETTING_cache_folder) {
            cr_assert_not(setting_differs(&defaults, &loaded, which), "%s", name);
        }
    }
}

Test(settings, a_file_that_sets_nothing_gives_the_defaults) {
    settings defaults;
    settings_init(&defaults);
    static const char *const texts[] = {"",          "\n\n", "# nothing", "---\n", "\xEF\xBB\xBF",
                                        "limits:\n", "{}"};
    for (size_t index = 0; index < sizeof texts / sizeof *texts; index++) {
        load(texts[index]);
        assert_same(&defaults, texts[index]);
    }
}

Test(settings, a_loose_file_reads_like_a_clean_one) {
    settings clean = *load("limits:\n  kernel_time: 90 s\naccess:\n  users: [root, 7]\n");
    cr_assert_eq(clean.kernel_time, 90000000);
    cr_assert(clean.users.count == 2 && clean.users.ids[0] == 0 && clean.users.ids[1] == 7);
    static const char *const texts[] = {
        "\xEF\xBB\xBFlimits:\r\n  kernel_time: 90s\r\naccess:\r\n  users: [root, 7]\r\n",
        "Limits :  \n\n      Kernel-Time:\t'1m 30s'  # why\nACCESS:\n users:\n - \"root\"\n - 7",
        "---\nlimits.kernel time: 1.5 Minutes\naccess.users: root,7,\n...\n---\n",
        "{\"limits\": {\"kernel_time\": \"90000ms\"}, \"access\": {\"users\": [0, 7]}}",
        "limits:\n  kernel_time: 90 s\naccess:\n  users: [root, 7]\nlimits:\n  clients: 256\n",
    };
    for (size_t index = 0; index < sizeof texts / sizeof *texts; index++) {
        load(texts[index]);
        assert_same(&clean, texts[index]);
    }
    static const char16_t wide[] =
        u"\uFEFFlimits:\r\n  kernel_time: 90 s # é\r\naccess:\r\n  users: [root, 7]\r\n";
    cr_assert(load_bytes(wide, sizeof wide - 2), "%s", error.message);
    assert_same(&clean, "UTF-16");
    cr_assert_eq(load("limits: {compile_time: &t 2 s, kernel_time: *t}")->kernel_time, 2000000);
}

Test(settings, values_take_units_and_synonyms) {
    cr_assert_eq(load("cache.size: 10 MB")->cache_size, 10000000);
    cr_assert_eq(load("cache.size: 10MiB")->cache_size, 10 * MIB);
    cr_assert_eq(load("cache.size: 1.5g")->cache_size, 1536 * MIB);
    cr_assert_eq(load("cache.size: 2\u00A0KiB")->cache_size, 2048);
    cr_assert_eq(load("cache.size: 4096")->cache_size, 4096);
    cr_assert_eq(load("limits.kernel_time: .25s")->kernel_time, 250000);
    cr_assert_eq(load("limits.compile_time: None")->compile_time, UNLIMITED);
    cr_assert_eq(load("limits.drain_time: 0")->drain_time, 0);
    cr_assert_eq(load("limits.clients: 010")->clients, 10);
    cr_assert(load("compiler.check: On")->check && load("compiler.check: TRUE")->check);
    cr_assert_not(load("compiler.check: off")->check);
    cr_assert_eq(load("log.level: WARN")->log_level, LEVEL_WARNING);
    cr_assert_str_eq(setting_print(load("devices: [HSA:1, cpu]"), SETTING_devices).text,
                     "hsa:1, cpu");
}

Test(settings, a_mistake_gets_its_line_and_the_nearest_choice) {
    static const char *const cases[][2] = {
        {"\nlimits:\n  kernle_time: 1s", "test.yaml:3: there is no setting 'limits.kernle_time'; "
                                         "the nearest is 'limits.kernel_time'"},
        {"limts:\n  clients: 1", ":1: there is no section 'limts'; the nearest is 'limits'"},
        {"limits:\nclients: 1",
         ":2: there is no setting 'clients'; the nearest is 'limits.clients'"},
        {"log:\n  level: degub",
         ":2: log.level: 'degub' is not one of the choices; the nearest is 'debug'"},
        {"compiler.check: ture", "the nearest is 'true'"},
        {"devices: [cpu,\n  has:0]", ":2: devices: 'has:0' is not a driver"},
        {"cache.size: 3 GiG", "unknown unit 'GiG'; the nearest is 'GiB'"},
        {"cache.size: 1,5 GiB", "is ambiguous"},
        {"cache.size: 99999999999999999999999 TiB", "is too large; the most is 1 TiB"},
        {"limits.kernel_time: 30", "needs a unit"},
        {"limits.kernel_time: unlimted", "the nearest choice is 'unlimited'"},
        {"limits.kernel_time: 0", "the least is 1 us, and 'unlimited' lifts the limit"},
        {"limits.kernel_time: -1", "is negative"},
        {"limits.kernel_time:", "has no value"},
        {"limits.memory_per_client: 512", "is too small; the least is 1 MiB"},
        {"limits.clients: 2.5", "is not a whole number"},
        {"limits.clients: [1]", "takes one value"},
        {"limits: 5", "indented under limits"},
        {"cache.folder: ~/cache", "must start with '/'"},
        {"socket: \"/a\\0b\"", "has a zero byte"},
        {"log:\n  level: info\n  level: debug", ":3: log.level is already set on line 2"},
        {"log.level: info\n---\nlimits.clients: 1", ":3: a second document"},
        {"limits:\n\tclients: 1", ":2: the line is indented with a tab"},
        {"limits:\n\xC2\xA0\xC2\xA0"
         "clients: 1",
         ":2: the line has a non-breaking space"},
        {"access.users: [\xE2\x80\x9Croot\xE2\x80\x9D]", ":1: the line has curly quotes"},
        {"limits:\n  clients:1\n  kernel_time: 1s", ":2: a space must follow the colon"},
        {"socket:\u00A0/a\n\n# why\nlog:\n", ":1: the line has a non-breaking space"},
        {"```yaml\nlog:\n```", ":1: the line is a Markdown fence"},
        {"limits.clients = 1", "not 'name = value'"},
        {"\n# caf\xE9\n",
         ":2: incomplete UTF-8 octet sequence; save the file as plain text in UTF-8"},
        {"limits:\n    clients: 1\n  kernel_time: 1s", "check the indentation"},
        {"limits: &loop {limits: *loop}", "no setting 'limits.limits'"},
        {"limits.clients: *absent", "undefined alias"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        assert_refused(cases[index][0], cases[index][1]);
    }
}

Test(settings, a_huge_or_deep_file_is_refused) {
    char *text = allocate(MAX_CONFIG_BYTES + 2, 1);
    memset(text, '[', MAX_CONFIG_BYTES);
    assert_refused(text, "nests deeper than the limit");
    text[MAX_CONFIG_BYTES] = '[';
    assert_refused(text, "larger than the limit of 64 KiB");
    free(text);
}

Test(settings, an_account_that_does_not_exist_is_warned_of_and_admits_no_one) {
    cr_assert_eq(load("access:\n  users: [rooot, 7]")->users.count, 1);
    assert_contains(warnings, ":2: access.users: 'rooot' is no user on this host");
    assert_contains(warnings, "the nearest is 'root'");
}

Test(settings, flags_beat_the_environment_which_beats_the_file) {
    const char *text = "socket: /file\ncache.folder: /file\ncompiler.max_registers: 9";
    cr_assert_str_eq(load(text)->socket, "/file");
    setenv("GPUJIT_SOCKET", "/variable", true);
    setenv("GPUJIT_MAX_REGISTERS", "5", true);
    cr_assert_str_eq(load(text)->socket, "/variable");
    cr_assert_eq(loaded.max_registers, 5);
    source.socket = source.cache_folder = "flag";
    cr_assert_str_eq(load(text)->socket, "flag");
    cr_assert_str_eq(loaded.cache_folder, "flag");
}
