/* Links invokedynamic as the JDK's own bootstrap methods would, by spinning a small class. */
#pragma once

#include "compiler/classfile/class_file.h"

/* The static method of a spun class that does what the call site does, and has its descriptor. */
#define CALL_SITE_METHOD "link"

/* Returns a class with this name, which lives in `memory` and points into `owner`; or NULL if the
 * bootstrap method, or what it is given, is not one of those known here.
 *
 * A lambda's class extends Object, implements its interfaces, and has a final field for each
 * captured value, from "arg$1" on. Any other has no interface and is never instantiated. */
const class_file *spin_call_site(arena *memory, const class_file *owner, const class_constant *site,
                                 const char *name);

/* The class's invokedynamic constant, or NULL unless it has exactly one. */
const class_constant *only_call_site(const class_file *file);

/* Whether the canonical constructor of this record can be run again, on the values of its fields,
 * to give an equal record and have no other effect: it assigns each parameter unchanged, and
 * whether it throws depends on nothing that can change. */
bool record_is_rebuildable(arena *memory, const class_file *record);
