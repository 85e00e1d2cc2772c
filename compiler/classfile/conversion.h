/* The conversions that LambdaMetafactory makes between an interface's types and those of the method
 * behind it. Types are descriptors. */
#pragma once

#include "compiler/classfile/class_builder.h"

/* Converts the value on top of the stack, which if it is a reference is first cast to `promised`.
 * Returns false if the JDK would refuse to link it, as far as that shows without loading classes.
 */
bool emit_conversion(class_builder *out, const char *from, const char *promised, const char *to);
