/* The bootstrap methods that call_site.c knows. Each adds to `out` the members of the site's class,
 * or returns false if it does not know what the site asks for. */
#pragma once

#include "compiler/classfile/call_site.h"
#include "compiler/classfile/class_builder.h"

bool spin_lambda(class_builder *out, const class_constant *site);
bool spin_lambda_with_flags(class_builder *out, const class_constant *site);
bool spin_type_switch(class_builder *out, const class_constant *site);
bool spin_enum_switch(class_builder *out, const class_constant *site);
bool spin_record_method(class_builder *out, const class_constant *site);

/* Whether the handle is to a static method of this class and name. */
bool is_static_handle(const class_constant *handle, const char *class_name, const char *name);

/* NULL unless the bootstrap method is given an argument at this position, with this tag. */
const class_constant *bootstrap_argument(const class_constant *site, uint32_t position,
                                         constant_tag tag);
