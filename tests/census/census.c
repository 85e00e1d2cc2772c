/* Puts every method in a folder of classes through the verifier, and all or some through the
 * compiler with its checks on. The targets take turns. The work is done in a child process, so a
 * crash or a hang costs one method, and the next child goes on from there. */
#include "compiler/compiler.h"
#include "compiler/support/table.h"
#include "tests/census/subject.h"

#include <err.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 20,
    USUAL_CALLEE_BYTES = 35,
    WRONG_USAGE = 2
};

typedef struct options {
    uint32_t one_in;
    uint32_t offset;
    uint32_t max_callee_bytes;
    const char *only;
    char *folder;
} options;

/* In memory that the children share. */
typedef struct census {
    uint32_t count;
    uint32_t done;
    subject subjects[];
} census;

static _Noreturn void usage(void) {
    errx(WRONG_USAGE,
         "usage: census [--one-in N] [--offset K] [--only TEXT] [--callees BYTES] FOLDER\n"
         "  --one-in N       compile every Nth method, from the Kth on\n"
         "  --only TEXT      take only those whose package/Class.name(descriptor) holds TEXT\n"
         "  --callees BYTES  callees with more bytecode than this are stubs; the default is %d",
         USUAL_CALLEE_BYTES);
}

static uint32_t read_number(const char *text) {
    char *end = NULL;
    unsigned long number = strtoul(text, &end, 10);
    if (end == text || *end || number > INT32_MAX) {
        usage();
    }
    return (uint32_t)number;
}

static options read_options(int count, char **words) {
    static const struct option known[] = {{"one-in", required_argument, NULL, 'n'},
                                          {"offset", required_argument, NULL, 'k'},
                                          {"only", required_argument, NULL, 't'},
                                          {"callees", required_argument, NULL, 'c'},
                                          {0}};
    options wanted = {.one_in = 1, .max_callee_bytes = USUAL_CALLEE_BYTES, .only = ""};
    for (int key; (key = getopt_long(count, words, "", known, NULL)) != -1;) {
        if (key == 'n') {
            wanted.one_in = read_number(optarg);
        } else if (key == 'k') {
            wanted.offset = read_number(optarg);
        } else if (key == 'c') {
            wanted.max_callee_bytes = read_number(optarg);
        } else if (key == 't') {
            wanted.only = optarg;
        } else {
            usage();
        }
    }
    if (optind + 1 != count || wanted.offset >= wanted.one_in) {
        usage();
    }
    wanted.folder = words[optind];
    return wanted;
}

/* A method's variant depends on its name alone, so that --only repeats what a whole run did. */
static void enrol_method(census *self, const options *wanted, const class_file *owner,
                         const class_method *method) {
    char name[1024];
    snprintf(name, sizeof name, "%s.%s%s", owner->name, method->name, method->descriptor);
    if (!method->code || !strstr(name, wanted->only)) {
        return;
    }
    uint64_t variant = hash_string(name) >> 32;
    size_t targets = 1;
    while (target_name_at(targets)) {
        targets++;
    }
    bool is_compiled = self->count % wanted->one_in == wanted->offset;
    self->subjects[self->count++] =
        (subject){owner, method, is_compiled ? target_name_at(variant / 2 % targets) : NULL,
                  .stores_first = variant % 2};
}

static census *enrol(const options *wanted, const class_list *classes) {
    size_t most = 0;
    for_each (member, &classes->members) {
        most += member->original->method_count;
    }
    census *self = mmap(NULL, sizeof *self + most * sizeof(subject), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self == MAP_FAILED) {
        err(EXIT_FAILURE, "no room for %zu methods", most);
    }
    for_each (member, &classes->members) {
        const class_file *owner = member->original;
        for (uint32_t i = 0; i < owner->method_count; i++) {
            enrol_method(self, wanted, owner, &owner->methods[i]);
        }
    }
    return self;
}

static _Noreturn void work(census *self, class_list *classes) {
    for (; self->done < self->count; self->done++) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {PATIENCE_SECONDS, 0}}, NULL);
        struct timespec start;
        struct timespec end;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
        examine(&self->subjects[self->done], classes);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
        self->subjects[self->done].microseconds = (uint32_t)((end.tv_sec - start.tv_sec) * 1000000 +
                                                             (end.tv_nsec - start.tv_nsec) / 1000);
    }
    _exit(EXIT_SUCCESS);
}

static void blame(subject *culprit, int status) {
    bool hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
    culprit->outcome = hung ? OUTCOME_HUNG : OUTCOME_CRASHED;
    culprit->microseconds = hung ? PATIENCE_SECONDS * 1000000 : 0;
    snprintf(culprit->reason, sizeof culprit->reason, "%s",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exited");
    warnx("%s.%s%s: %s", culprit->owner->name, culprit->method->name, culprit->method->descriptor,
          culprit->reason);
}

int main(int count, char **words) {
    options wanted = read_options(count, words);
    static arena memory;
    memory = arena_make(SIZE_MAX);
    class_list classes = load_classes(&memory, wanted.folder, wanted.max_callee_bytes);
    census *self = enrol(&wanted, &classes);
    while (self->done < self->count) {
        pid_t child = fork();
        if (child == 0) {
            work(self, &classes);
        }
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) < 0) {
            err(EXIT_FAILURE, "cannot run a child process");
        }
        if (self->done < self->count) {
            blame(&self->subjects[self->done++], status);
        }
    }
    return report(self->subjects, self->count) ? EXIT_SUCCESS : EXIT_FAILURE;
}
