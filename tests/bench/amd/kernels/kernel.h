/* The benchmark's kernels as one would write them in C for a GPU: no checks but the one for the end
 * of the grid, and arrays that are known not to overlap. Each takes its Java method's arguments and
 * then the number of work items. They also compile for the host, which gives the expected results.
 *
 * Each argument is passed in eight bytes, so no two 32-bit ones may be side by side. */
#pragma once

#ifdef __AMDGCN__

#define KERNEL __attribute__((amdgpu_kernel, visibility("protected")))
#define ARRAY(type) __attribute__((address_space(1))) type *restrict

static inline int work_item(void) {
    return (int)(__builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x());
}

#else

#define KERNEL
#define ARRAY(type) type *restrict

int host_work_item; /* set by the caller */

static inline int work_item(void) {
    return host_work_item;
}

#endif
