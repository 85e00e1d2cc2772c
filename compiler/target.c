#include "compiler/target.h"

#include "compiler/amdgcn/amdgcn.h"
#include "compiler/ptx/ptx.h"
#include "compiler/x86/x86.h"

static const target *const targets[] = {&x86_avx2_target.base,
#define X(name, ...) &amdgcn_##name##_target.base,
                                        AMDGCN_PROCESSORS(X)
#undef X
                                            & ptx_target};

const char *target_name_at(size_t index) {
    return index < COUNT_OF(targets) ? targets[index]->name : NULL;
}

const target *target_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(targets[i]->name, name) == 0) {
            return targets[i];
        }
    }
    return NULL;
}
