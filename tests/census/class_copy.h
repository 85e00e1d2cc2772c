/* Changed copies of classes. A copy shares what it does not change with its original. */
#pragma once

#include "compiler/classfile/class_builder.h"

class_builder open_copy(arena *memory, const class_file *original);
class_file *close_copy(const class_builder *copy, const class_file *original);

/* Gives a body to each method that has none or has more than `max_bytes`, but for constructors and
 * `spared`, which may be NULL. It has an effect, and returns a value that nothing can foresee:
 *
 *     Result method(...) { return census$7 = census$7; }
 *
 * Otherwise a call of a native or an abstract method would hide the rest of its caller. */
void add_stubs(class_builder *copy, const class_method *spared, uint32_t max_bytes);
