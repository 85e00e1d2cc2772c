#include "daemon/supervisor/catalogue.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#define PUT_TEXT(result, key, array) rpc_put_printable(result, key, array, sizeof(array))

/* The weight is a copy, since sorting needs keys that hold still. */
typedef struct ranked_kernel {
    uint64_t weight;
    const client *owner;
    const ledger_kernel *entry;
} ranked_kernel;

typedef struct ranked_site {
    uint64_t client;
    ledger_site site;
} ranked_site;

static int compare(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

static bool is_wanted(const client *each, ranking_query query) {
    return query.client == 0 || query.client == each->number;
}

static void put_kernel_name(rpc_writer *result, uint64_t client_number, uint64_t kernel) {
    char name[48];
    snprintf(name, sizeof name, "%" PRIu64 ".%" PRIu64, client_number, kernel);
    rpc_put_string(result, "kernel", name);
}

/* Writes three fields. */
static void put_place(rpc_writer *result, ledger_place place) {
    for (size_t index = 0; index < sizeof place.class_name; index++) {
        place.class_name[index] = place.class_name[index] == '/' ? '.' : place.class_name[index];
    }
    PUT_TEXT(result, "class", place.class_name);
    PUT_TEXT(result, "method", place.method_name);
    rpc_put_unsigned(result, "line", place.line);
}

static kernel_copy copy_kernel(const client *owner, const ledger_kernel *entry) {
    kernel_copy copy = {owner->number, owner->peer.uid, owner->worker != NULL, .entry = *entry};
    memcpy(copy.device, owner->ledger.pages->device, sizeof copy.device);
    return copy;
}

static void write_kernel(rpc_writer *result, const kernel_copy *kernel, size_t more_fields) {
#define X(name) +1
    rpc_write_map(result, 8 KERNEL_FIGURES(X) + more_fields);
#undef X
    put_kernel_name(result, kernel->client, kernel->entry.number);
    put_place(result, kernel->entry.place);
    PUT_TEXT(result, "descriptor", kernel->entry.descriptor);
    rpc_put_unsigned(result, "uid", kernel->user);
    rpc_put_boolean(result, "connected", kernel->is_connected);
    PUT_TEXT(result, "device", kernel->device);
#define X(name) rpc_put_unsigned(result, #name, kernel->entry.name);
    KERNEL_FIGURES(X)
#undef X
}

static int by_weight(const void *left_item, const void *right_item) {
    const ranked_kernel *left = left_item;
    const ranked_kernel *right = right_item;
    int order = compare(right->weight, left->weight);
    order = order ? order : compare(right->owner->number, left->owner->number);
    return order ? order : compare((uintptr_t)left->entry, (uintptr_t)right->entry);
}

void catalogue_write_kernels(rpc_writer *result, const roster *clients, ranking_query query) {
    ranked_kernel *ranked = allocate(1, sizeof *ranked);
    size_t count = 0;
    for (const client *each = TAILQ_FIRST(&clients->clients); each; each = TAILQ_NEXT(each, link)) {
        const ledger *pages = each->ledger.pages;
        uint64_t last = is_wanted(each, query) ? pages->last_kernel : 0;
        size_t used = MIN(last, LEDGER_KERNELS);
        ranked = reallocate(ranked, (count + used + 1) * sizeof *ranked);
        for (const ledger_kernel *entry = pages->kernels; entry < pages->kernels + used; entry++) {
            ranked[count++] = (ranked_kernel){entry->run_us, each, entry};
        }
    }
    qsort(ranked, count, sizeof *ranked, by_weight);
    rpc_write_map(result, 2);
    rpc_put_unsigned(result, "total", count);
    rpc_put_array(result, "kernels", MIN(count, query.limit));
    for (size_t index = 0; index < MIN(count, query.limit); index++) {
        kernel_copy kernel = copy_kernel(ranked[index].owner, ranked[index].entry);
        write_kernel(result, &kernel, 0);
    }
    free(ranked);
}

static int by_place(const void *left_item, const void *right_item) {
    const ledger_site *left = &((const ranked_site *)left_item)->site;
    const ledger_site *right = &((const ranked_site *)right_item)->site;
    int order = memcmp(&left->place, &right->place, sizeof left->place);
    return order ? order : compare(left->reason, right->reason);
}

static int by_deopts(const void *left, const void *right) {
    int order = compare(((const ranked_site *)right)->site.deopts,
                        ((const ranked_site *)left)->site.deopts);
    return order ? order : by_place(left, right);
}

/* Adds up the clients' counts for each place and reason. The latest client's kernel stands for
 * them. Returns how many are left. */
static size_t merge_sites(ranked_site *sites, size_t count) {
    qsort(sites, count, sizeof *sites, by_place);
    size_t merged = 0;
    for (size_t index = 0; index < count; index++) {
        if (merged == 0 || by_place(&sites[merged - 1], &sites[index]) != 0) {
            sites[merged++] = sites[index];
            continue;
        }
        ranked_site *sum = &sites[merged - 1];
        uint64_t deopts = sum->site.deopts + sites[index].site.deopts;
        *sum = sites[index].client > sum->client ? sites[index] : *sum;
        sum->site.deopts = deopts;
    }
    return merged;
}

static void write_site(rpc_writer *result, const ranked_site *ranked) {
    const ledger_site *site = &ranked->site;
    rpc_write_map(result, 7);
    rpc_put_unsigned(result, "deopts", site->deopts);
    rpc_put_string(result, "reason", deopt_reason_name(site->reason % DEOPT_REASON_COUNT));
    put_place(result, site->place);
    put_kernel_name(result, ranked->client, site->kernel);
    PUT_TEXT(result, "detail", site->detail);
}

void catalogue_write_deopts(rpc_writer *result, const roster *clients, ranking_query query) {
    ranked_site *sites = allocate(1, sizeof *sites);
    size_t count = 0;
    for (const client *each = TAILQ_FIRST(&clients->clients); each; each = TAILQ_NEXT(each, link)) {
        const ledger *pages = each->ledger.pages;
        uint32_t claimed = is_wanted(each, query) ? pages->site_count : 0;
        size_t used = MIN(claimed, LEDGER_SITES);
        sites = reallocate(sites, (count + used + 1) * sizeof *sites);
        for (size_t index = 0; index < used; index++) {
            sites[count++] = (ranked_site){each->number, pages->sites[index]};
        }
    }
    count = merge_sites(sites, count);
    qsort(sites, count, sizeof *sites, by_deopts);
    rpc_write_map(result, 2);
    rpc_put_unsigned(result, "total", count);
    rpc_put_array(result, "sites", MIN(count, query.limit));
    for (size_t index = 0; index < MIN(count, query.limit); index++) {
        write_site(result, &sites[index]);
    }
    free(sites);
}

const client *catalogue_find(const roster *clients, const char *name, kernel_copy *found,
                             rpc_error *error) {
    char *end = NULL;
    const client *owner = roster_find(clients, strtoull(name, &end, 10));
    uint64_t number = *end == '.' ? strtoull(end + 1, &end, 10) : 0;
    const ledger_kernel *entry =
        owner && !*end ? ledger_find_kernel(owner->ledger.pages, number) : NULL;
    if (!entry) {
        rpc_fail(error, RPC_UNKNOWN_KERNEL,
                 "there is no kernel '%.64s'; 'gpuctl kernels' lists them, with names such as 7.2",
                 name);
        return NULL;
    }
    *found = copy_kernel(owner, entry);
    return owner;
}

/* As binary, because a string's length is limited. */
static void put_listing(rpc_writer *result, const char *key, const ledger *pages,
                        ledger_span span) {
    const uint8_t *text = ledger_stored(pages, span);
    rpc_put_binary(result, key, text ? text : (const uint8_t *)"",
                   text ? MIN(span.bytes, MAX_MESSAGE_BYTES / 3) : 0);
}

void catalogue_write_listings(rpc_writer *result, const kernel_copy *kernel,
                              const channel_message *listed, const ledger *pages) {
    if (listed->error.code) {
        write_kernel(result, kernel, 1);
        PUT_TEXT(result, "problem", listed->error.message);
    } else {
        write_kernel(result, kernel, 2);
        put_listing(result, "ir", pages, listed->listings.ir);
        put_listing(result, "assembly", pages, listed->listings.assembly);
    }
}
