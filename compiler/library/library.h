/* The device's class library: Java that stands in for the JDK's, compiled into this program.
 *
 * A class here overlays the JDK's class of its name. Its fields are the only ones that the device
 * knows, and docs/protocol.md tells clients what they hold. Its methods take the place of the
 * JDK's, but for native ones, which only declare what the JDK or an intrinsic supplies. No static
 * initialiser ever runs.
 *
 * The JVM cannot resume inside these methods: it makes the call again. So nothing in one may fail,
 * allocate or call the user's code once it has written to an object that it did not make. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct library_entry {
    const char *name; /* such as "java/lang/String" */
    const uint8_t *bytes;
    size_t size;
} library_entry;

/* Every class, in strcmp's order of names. The build writes these from javac's output. */
extern const library_entry library_entries[];
extern const size_t library_entry_count;

/* NULL if the library has no such class. */
const library_entry *library_find(const char *name);
