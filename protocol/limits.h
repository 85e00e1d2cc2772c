/* The protocol's version and its limits. docs/protocol.md lists them for clients. */
#pragma once

#include <stdint.h>

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

#define PROTOCOL_VERSION 1

#define MAX_MESSAGE_BYTES (32 * MIB)   /* unless a setting says otherwise */
#define MAX_MESSAGE_VALUES (256 * KIB) /* a byte on the wire becomes 24 once it is unpacked */
#define MAX_NAME_BYTES 65535           /* as in a class file */
#define MAX_CLASS_BYTES (16 * MIB)
#define MAX_INLINE_BYTES (64 * KIB)
#define MAX_COMPILE_CLASSES 4096
#define MAX_STACK_BYTES (64 * MIB) /* of one work item */
#define RECORD_PAGE_BYTES (4 * MIB)

/* For each connection. */
#define MAX_CALLS_IN_FLIGHT 1024
#define MAX_SEGMENTS 4096
#define MAX_KEPT_ARRAYS 16384
#define DEFAULT_RECORD_BYTES GIB
#define HEAP_BYTES (56 * GIB)
#define HEAP_DEVICE_BYTES (4 * GIB) /* its last, where no segment lies */
#define CLASS_STORE_ENTRIES 8192
#define CLASS_STORE_BYTES (256 * MIB)
#define CODE_CACHE_ENTRIES 1024
#define CODE_CACHE_BYTES (256 * MIB)
