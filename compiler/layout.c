#include "compiler/layout.h"

const char *layout_form_name(layout_form form) {
    static const char *const names[] = {
#define X(name, text) text,
        LAYOUT_FORMS(X)
#undef X
    };
    return names[form];
}
