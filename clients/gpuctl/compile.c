/* gpuctl compile: runs the compiler in this process, on classes from disk. */
#include "clients/gpuctl/class_path.h"
#include "clients/gpuctl/command.h"
#include "clients/gpuctl/report.h"
#include "compiler/compiler.h"
#include "protocol/compile_options.h"
#include "protocol/memory.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

typedef struct invocation {
    const char *class_path;
    const char *output_path; /* may be NULL */
    char *class_name;        /* in the class file's form; the method's name shares its memory */
    compile_request request;
} invocation;

static void replace(char *text, char from, char to) {
    for (char *found = strchr(text, from); found; found = strchr(found, from)) {
        *found = to;
    }
}

static const target *read_target(const command_line *line, const char *name) {
    const target *found = name ? target_find(name) : NULL;
    if (found) {
        return found;
    }
    char known[256] = "";
    for (size_t index = 0; target_name_at(index); index++) {
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", index ? ", " : "",
                 target_name_at(index));
    }
    if (!name) {
        wrong_usage(line, "--target is required; the targets are: %s", known);
    }
    wrong_usage(line, "there is no target '%s'; the targets are: %s", name, known);
}

static compile_listing read_listing(const command_line *line, const char *name) {
    static const char *const names[] = {
        [LISTING_IR] = "ir", [LISTING_ASM] = "asm", [LISTING_DOT] = "dot"};
    for (compile_listing listing = LISTING_IR; listing < sizeof names / sizeof *names; listing++) {
        if (strcmp(names[listing], name) == 0) {
            return listing;
        }
    }
    wrong_usage(line, "--emit must be ir, asm or dot, not '%s'", name);
}

/* Splits such as demo.Kernels.add([F[FI)V, in which the descriptor is optional. */
static void read_method(const command_line *line, const char *text, invocation *wanted) {
    size_t length = strcspn(text, "(");
    wanted->request.descriptor = text[length] ? text + length : NULL;
    wanted->class_name = must_exist(strndup(text, length));
    char *dot = strrchr(wanted->class_name, '.');
    if (!dot || dot == wanted->class_name || !dot[1]) {
        wrong_usage(line, "expected CLASS.METHOD, such as demo.Kernels.add, not '%s'", text);
    }
    *dot = '\0';
    wanted->request.method_name = dot + 1;
    replace(wanted->class_name, '.', '/');
}

static invocation read_invocation(command_line *line) {
    rpc_error error = {0};
    compile_options environment;
    compile_options_from_environment(&environment, &error);
    invocation wanted = {.request = {.dimensions = 1,
                                     .max_registers = environment.max_registers,
                                     .check = environment.check,
                                     .stress = environment.stress}};
    const char *target_name = NULL;
    for (int option; (option = next_option(line)) != -1;) {
        if (option == 'c') {
            wanted.class_path = optarg;
        } else if (option == 't') {
            target_name = optarg;
        } else if (option == 'r') {
            register_cap_parse(optarg, "--max-registers", &wanted.request.max_registers, &error);
        } else if (option == 'e') {
            wanted.request.listing = read_listing(line, optarg);
        } else {
            wanted.output_path = optarg;
        }
    }
    if (error.code) {
        wrong_usage(line, "%s", error.message);
    }
    if (!wanted.class_path) {
        wrong_usage(line, "--class-path is required");
    }
    wanted.request.target = read_target(line, target_name);
    read_method(line, finish_line(line), &wanted);
    return wanted;
}

/* Whether work items leave at some site for want of a method of the class. */
static bool is_blamed(const compiled_kernel *kernel, const char *class_name) {
    size_t length = strlen(class_name);
    for (uint32_t site = 0; site < kernel->site_count; site++) {
        const char *detail = kernel->sites[site].detail;
        if (strncmp(detail, class_name, length) == 0 && detail[length] == '.' &&
            strstr(detail, " is not available")) {
            return true;
        }
    }
    return false;
}

/* The compiler looks up many of the JDK's classes that it can do without. */
static bool is_missed(const class_lookup *lookup, const compiled_kernel *kernel) {
    bool is_in_jdk = strncmp(lookup->name, "java/", strlen("java/")) == 0;
    return !lookup->file && (!is_in_jdk || is_blamed(kernel, lookup->name));
}

static void warn_of_missing_classes(const class_path *classes, const compiled_kernel *kernel) {
    for (size_t index = 0; index < classes->lookup_count; index++) {
        if (is_missed(&classes->lookups[index], kernel)) {
            char *name = copy_string(classes->lookups[index].name);
            replace(name, '/', '.');
            warnx("%s is not in the class path, so calls into it will deoptimize", name);
            free(name);
        }
    }
}

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream) != 0) {
        err(EXIT_FAILURE, "cannot write %s", path);
    }
}

static json_t *summarise(const compiled_kernel *kernel, uint64_t microseconds) {
    return json_pack("{sI sI sI sI sI sI sI}", "compile_us", (json_int_t)microseconds, "code_bytes",
                     (json_int_t)kernel->code_bytes, "vector_registers",
                     (json_int_t)kernel->vector_registers, "scalar_registers",
                     (json_int_t)kernel->scalar_registers, "spills", (json_int_t)kernel->spills,
                     "scratch_bytes", (json_int_t)kernel->scratch_bytes, "occupancy",
                     (json_int_t)kernel->occupancy);
}

static void deliver(const compiled_kernel *kernel, uint64_t microseconds, const char *output_path,
                    bool as_json) {
    if (output_path && kernel->listing) {
        write_file(output_path, kernel->listing, strlen(kernel->listing));
    } else if (output_path) {
        write_file(output_path, kernel->code, kernel->code_bytes);
    }
    const char *listing = output_path ? NULL : kernel->listing;
    if (as_json) {
        json_t *summary = summarise(kernel, microseconds);
        if (listing) {
            json_object_set_new(summary, "listing", report_string(listing));
        }
        print_report(summary, true);
    } else if (listing) {
        fputs(listing, stdout);
    } else if (!output_path) {
        print_report(summarise(kernel, microseconds), false);
    }
}

static int run(command_line *line) {
    invocation wanted = read_invocation(line);
    class_path classes = class_path_open(wanted.class_path);
    wanted.request.find_class = class_path_find;
    wanted.request.context = &classes;
    wanted.request.kernel_class = class_path_find(&classes, wanted.class_name);
    if (!wanted.request.kernel_class) {
        errx(EXIT_FAILURE, "there is no %s.class in the class path %s", wanted.class_name,
             wanted.class_path);
    }

    compile_error error;
    uint64_t start = uv_hrtime();
    compiled_kernel *kernel = compile_kernel(&wanted.request, &error);
    uint64_t microseconds = (uv_hrtime() - start) / 1000;
    if (!kernel) {
        errx(EXIT_FAILURE, "%s (%s)", error.message, compile_status_name(error.status));
    }
    warn_of_missing_classes(&classes, kernel);
    deliver(kernel, microseconds, wanted.output_path, line->common.json);

    compiled_kernel_free(kernel);
    class_path_close(&classes);
    free(wanted.class_name);
    return EXIT_SUCCESS;
}

static const command_option options[] = {
    {.name = "class-path",
     .key = 'c',
     .argument = "DIR",
     .meaning = "Folders of class files, separated by colons. Required"},
    {.name = "target",
     .key = 't',
     .argument = "TARGET",
     .meaning = "What to compile for, such as x86-avx2. Required"},
    {.name = "max-registers",
     .key = 'r',
     .argument = "N",
     .meaning = "Cap each register file. The default is $GPUJIT_MAX_REGISTERS"},
    {.name = "emit",
     .key = 'e',
     .argument = "ir|asm|dot",
     .meaning = "Print the IR, the assembly, or the control dependence graph"},
    {.name = "output",
     .key = 'o',
     .argument = "FILE",
     .meaning = "Write that to FILE instead, or without --emit, the machine code",
     .has_short_form = true},
    {0},
};

const command compile_command = {
    .name = "compile",
    .operand = "CLASS.METHOD",
    .summary = "Compile one method, without a daemon, and show the result",
    .description =
        "Compiles a method whose last parameter is the work item's number. It needs no daemon.\n"
        "Add the descriptor to choose among overloads. With neither --emit nor -o, it prints the\n"
        "compile time, the code's size, the registers, the spills and a GPU's occupancy.\n",
    .options = options,
    .examples = "  gpuctl compile --class-path classes --target x86-avx2 demo.Kernels.add\n"
                "  gpuctl compile --class-path classes --target x86-avx2 --emit dot -o add.dot \\\n"
                "      'demo.Kernels.add([F[FI)V'\n",
    .run = run,
};
