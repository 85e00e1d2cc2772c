/* The classes that javac made of sample/, and a way to read the code of those spun for them. What
 * these return lasts as long as the test. */
#pragma once

#include "compiler/classfile/call_site.h"
#include "tests/unit/classfile/assembler.h"

extern arena test_memory;

/* `name` is within the package, such as "Records$Mixed". */
byte_vector read_sample(const char *name);
const class_file *load_sample(const char *name);

/* The first invokedynamic in the first method of this name. */
const class_constant *find_site(const class_file *file, const char *method_name);

/* The class is named Spun. */
const class_file *spin(const class_constant *site);

/* Expects the method to verify, and to read as "aload 0; getfield Spun.arg$1; ...". Classes have no
 * package there, and a branch is followed by the position of its target. */
void expect_code(const class_file *file, const char *name, const char *descriptor,
                 const char *expected);
