/* The driver calls whose answer does not depend on their arguments. The runtime imports them all,
 * so it would not load without them. They are defined without their parameters, which the C
 * calling convention allows, and so this file must not include hsakmt.h. */
#include <hsakmttypes.h>

/* The model has no state for these to change. */
#define ACCEPTED(X)                                                                                \
    X(OpenKFD)                                                                                     \
    X(CloseKFD)                                                                                    \
    X(ReleaseSystemProperties)                                                                     \
    X(GetNodeCacheProperties)                                                                      \
    X(RuntimeDisable)                                                                              \
    X(SetMemoryPolicy)                                                                             \
    X(SetQueueCUMask)                                                                              \
    X(SetTrapHandler)                                                                              \
    X(UpdateQueue)

/* Without RuntimeEnable, the runtime takes queue errors from the queue's inactive signal. */
#define REFUSED(X)                                                                                 \
    X(AllocQueueGWS)                                                                               \
    X(GetTileConfig)                                                                               \
    X(RegisterGraphicsHandleToNodes)                                                               \
    X(RegisterSharedHandle)                                                                        \
    X(RegisterSharedHandleToNodes)                                                                 \
    X(RuntimeEnable)                                                                               \
    X(SetMemoryUserData)                                                                           \
    X(SetXNACKMode)                                                                                \
    X(ShareMemory)                                                                                 \
    X(SVMGetAttr)                                                                                  \
    X(SVMSetAttr)

#define ANSWER(name, status)                                                                       \
    HSAKMT_STATUS hsaKmt##name(void) {                                                             \
        return status;                                                                             \
    }
#define ACCEPT(name) ANSWER(name, HSAKMT_STATUS_SUCCESS)
#define REFUSE(name) ANSWER(name, HSAKMT_STATUS_NOT_SUPPORTED)

ACCEPTED(ACCEPT)
REFUSED(REFUSE)
