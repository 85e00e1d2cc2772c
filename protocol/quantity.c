#include "protocol/quantity.h"

#include "protocol/limits.h"
#include "protocol/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SECOND UINT64_C(1000000)
#define DIGITS "0123456789"

typedef struct unit {
    uint64_t worth;
    const char *spellings[7]; /* the first is the one that is printed */
} unit;

/* Largest first. A bare letter is a power of 1024, as it is to the JVM and to systemd. */
static const unit *const units_of[] = {
    [QUANTITY_COUNT] = (const unit[]){{1, {""}}, {0}},
    [QUANTITY_BYTES] = (const unit[]){{1024 * GIB, {"TiB", "T", "Ti"}},
                                      {UINT64_C(1000000000000), {"TB"}},
                                      {GIB, {"GiB", "G", "Gi"}},
                                      {1000000000, {"GB"}},
                                      {MIB, {"MiB", "M", "Mi"}},
                                      {1000000, {"MB"}},
                                      {KIB, {"KiB", "K", "Ki"}},
                                      {1000, {"kB"}},
                                      {1, {"B", "byte", "bytes", ""}},
                                      {0}},
    [QUANTITY_MICROSECONDS] =
        (const unit[]){{86400 * SECOND, {"d", "day", "days"}},
                       {3600 * SECOND, {"h", "hr", "hrs", "hour", "hours"}},
                       {60 * SECOND, {"min", "m", "mins", "minute", "minutes"}},
                       {SECOND, {"s", "sec", "secs", "second", "seconds"}},
                       {1000, {"ms", "msec", "millisecond", "milliseconds"}},
                       {1, {"us", "µs", "μs", "usec", "microsecond", "microseconds"}},
                       {0}},
};

static const unit *find_unit(quantity_kind kind, const char *name, rpc_error *error) {
    nearest_word nearest = {.wanted = name};
    for (const unit *each = units_of[kind]; each->worth; each++) {
        for (const char *const *spelling = each->spellings; *spelling; spelling++) {
            if (strcasecmp(*spelling, name) == 0) {
                return each;
            }
            if (**spelling) {
                nearest_offer(&nearest, *spelling, each->spellings[0]);
            }
        }
    }
    if (kind == QUANTITY_COUNT) {
        rpc_fail(error, RPC_BAD_REQUEST, "is not a whole number");
    } else if (*name) {
        rpc_fail(error, RPC_BAD_REQUEST, "has the unknown unit '%s'; the nearest is '%s'", name,
                 nearest.choice);
    } else {
        rpc_fail(error, RPC_BAD_REQUEST, "needs a unit: us, ms, s, min, h or d");
    }
    return NULL;
}

/* Reads a number and its unit, and the spaces after each. */
static bool parse_term(quantity_kind kind, const char **text, long double *amount,
                       rpc_error *error) {
    const char *at = *text;
    if (!isdigit((unsigned char)at[*at == '.'])) {
        return rpc_fail(error, RPC_BAD_REQUEST, *at == '-' ? "is negative" : "is not a number");
    }
    long double digits = 0;
    long double divisor = 1;
    for (bool is_fraction = false; isdigit((unsigned char)*at) || (*at == '.' && !is_fraction);
         at++) {
        if (*at == '.') {
            is_fraction = true;
        } else {
            digits = 10 * digits + (*at - '0');
            divisor *= is_fraction ? 10 : 1;
        }
    }
    if (*at && strchr(",._' ", *at) && isdigit((unsigned char)at[1])) {
        return rpc_fail(
            error, RPC_BAD_REQUEST,
            "is ambiguous: write digits without grouping, and a fraction after a point");
    }
    at += strspn(at, " \t");
    char name[32];
    size_t length = strcspn(at, DIGITS " \t");
    snprintf(name, sizeof name, "%.*s", (int)length, at);
    const unit *found = find_unit(kind, name, error);
    if (!found) {
        return false;
    }
    if (found->worth == 1 && fmodl(digits, divisor) != 0) {
        return rpc_fail(error, RPC_BAD_REQUEST, "is not a whole number");
    }
    *amount += digits * found->worth / divisor;
    *text = at + length + strspn(at + length, " \t");
    return true;
}

bool quantity_parse(quantity_kind kind, const char *text, uint64_t *amount, rpc_error *error) {
    long double sum = 0;
    text += *text == '+';
    do {
        if (!parse_term(kind, &text, &sum, error)) {
            return false;
        }
    } while (kind == QUANTITY_MICROSECONDS && isdigit((unsigned char)*text));
    if (*text) {
        return rpc_fail(error, RPC_BAD_REQUEST, "has a stray '%s' at its end", text);
    }
    *amount = sum < INT64_MAX ? (uint64_t)(sum + 0.5L) : INT64_MAX;
    return true;
}

quantity_text quantity_exactly(quantity_kind kind, uint64_t amount) {
    const unit *chosen = units_of[kind];
    while (chosen->worth > 1 && (amount == 0 || amount % chosen->worth != 0)) {
        chosen++;
    }
    quantity_text result;
    snprintf(result.text, sizeof result.text, "%" PRIu64 "%s%s", amount / chosen->worth,
             kind == QUANTITY_COUNT ? "" : " ", chosen->spellings[0]);
    return result;
}

quantity_text quantity_roughly(quantity_kind kind, uint64_t amount) {
    const unit *chosen = units_of[kind];
    while (chosen->worth > 1 &&
           (amount < chosen->worth || (kind == QUANTITY_BYTES && chosen->worth % 1000 == 0))) {
        chosen++;
    }
    double scaled = (double)amount / (double)chosen->worth;
    int decimals = chosen->worth == 1 || scaled >= 100 ? 0 : scaled >= 10 ? 1 : 2;
    quantity_text result;
    snprintf(result.text, sizeof result.text, "%.*f%s%s", decimals, scaled,
             kind == QUANTITY_COUNT ? "" : " ", chosen->spellings[0]);
    return result;
}
