#include "compiler/classfile/call_site.h"

#include "compiler/classfile/bootstraps.h"

#include <string.h>

static const struct {
    const char *class_name;
    const char *name;
    bool (*spin)(class_builder *out, const class_constant *site);
} bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory", spin_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", spin_lambda_with_flags},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", spin_type_switch},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", spin_enum_switch},
    {"java/lang/runtime/ObjectMethods", "bootstrap", spin_record_method},
};

bool is_static_handle(const class_constant *handle, const char *class_name, const char *name) {
    return handle->kind == HANDLE_INVOKE_STATIC && strcmp(handle->class_name, class_name) == 0 &&
           strcmp(handle->name, name) == 0;
}

const class_constant *bootstrap_argument(const class_constant *site, uint32_t position,
                                         constant_tag tag) {
    const class_bootstrap *bootstrap = site->bootstrap;
    bool found = position < bootstrap->argument_count && bootstrap->arguments[position]->tag == tag;
    return found ? bootstrap->arguments[position] : NULL;
}

const class_file *spin_call_site(arena *memory, const class_file *owner, const class_constant *site,
                                 const char *name) {
    (void)owner; /* the JDK needs it only to check access */
    for (size_t i = 0; i < COUNT_OF(bootstraps); i++) {
        if (is_static_handle(site->bootstrap->method, bootstraps[i].class_name,
                             bootstraps[i].name)) {
            class_builder out = start_class(memory, name);
            return bootstraps[i].spin(&out, site) ? finish_class(&out) : NULL;
        }
    }
    return NULL;
}

const class_constant *only_call_site(const class_file *file) {
    const class_constant *site = NULL;
    for (uint32_t index = 1; index < file->constant_count; index++) {
        if (file->constants[index].tag == CONSTANT_INVOKE_DYNAMIC) {
            if (site) {
                return NULL;
            }
            site = &file->constants[index];
        }
    }
    return site;
}
