/* A client of the test's daemon, written from docs/protocol.md. Anything unexpected fails the
 * test. A result lasts until the next response is received. */
#pragma once

#include "compiler/heap.h"
#include "protocol/client.h"
#include "tests/unit/harness/programs.h"

#define KERNELS "sample/Kernels"
#define HELPER "sample/Helper"

typedef struct peer {
    rpc_client client;
    rpc_error error;
    uint32_t answered_id;
    uint64_t number; /* these two are from `hello` */
    pid_t worker;
} peer;

/* A class, and the file given for it. With no file it is given as nil. */
typedef struct given_class {
    const char *name;
    file_contents file;
} given_class;

/* An argument's class and same_as are a digit each, as in "50 51 50". */
typedef struct kernel_name {
    const char *method;
    const char *descriptor;
    const char *facts;
    uint32_t dimensions;
} kernel_name;

extern const kernel_name add_kernel;
extern const kernel_name endless_kernel;

/* Somewhere to lay out objects: an inline image or a segment. */
typedef struct place {
    uint8_t *bytes;
    uint64_t offset;
    size_t used;
    uint64_t segment; /* zero for an image */
    const char *path;
} place;

typedef struct int_array {
    uint32_t reference;
    heap_header *header;
    int32_t *elements;
} int_array;

peer *connect_only(void);
peer *connect_and_greet(void);
/* Asks for a device, or with NULL for the default, and must be given `expected`. */
peer *connect_to_device(const char *wanted, const char *expected);
void assert_refused(const char *device, const char *cause);

/* Writing the parameters comes between `begin` and one of the next three. */
rpc_writer *begin(peer *self, const char *method, size_t field_count);
uint32_t send_request(peer *self);
rpc_value call(peer *self);
void call_fails(peer *self, const char *code, const char *cause);

rpc_value receive(peer *self);
void receive_error(peer *self, const char *code, const char *cause);
void receive_end(peer *self);
/* An error that answers no request, and then the end. */
void assert_turned_away(peer *self, const char *code, const char *cause);

uint64_t number_in(rpc_value map, const char *key);
const char *exit_reason_of(const peer *ended);

given_class sample_class(const char *name);
/* Replaces the one occurrence of some bytes with as many others. */
void patch(given_class *target, const char *from, const char *to);
void put_class(peer *self, given_class sent);

/* Writes the field `classes` of a compile. */
void put_given_classes(rpc_writer *params, const given_class *classes, size_t count);
void begin_compile(peer *self, kernel_name kernel, const given_class *classes, size_t count);
/* Compiles a method of KERNELS that calls no other class. */
uint64_t compile_sample(peer *self, kernel_name kernel);

place new_image(void);
/* Creates a segment, which is left for the caller to open. */
place create_segment(peer *self, size_t bytes);
place open_segment(peer *self, size_t bytes);
/* Element i is first + i * step. */
int_array new_ints(place *home, int32_t length, int32_t first, int32_t step);

/* Leaves `extra_fields` for the caller to write. `image` may be NULL. */
rpc_writer *begin_run(peer *self, uint64_t kernel, uint32_t width, const place *image,
                      const uint32_t *arguments, size_t count, size_t extra_fields);
#define VALUES(...)                                                                                \
    (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

void take_image(place *image, rpc_value result);

/* For the methods on kept arrays. */
void begin_transfer(peer *self, const char *method, uint32_t reference);
void transfer_array(peer *self, const char *method, int_array array);

/* Its first `finishing` work items finish, and each of the rest leaves a record with a value. */
void begin_deoptimizing_run(peer *self, int32_t width, int32_t finishing);

/* Returns the request's id. */
uint32_t start_endless_run(peer *self);
void cancel_run(peer *self, uint32_t id);

/* Adds two arrays and checks the sum: the proof that a client is still being served. */
void assert_served(peer *self);
