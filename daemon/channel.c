#include "daemon/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union descriptor_space {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} descriptor_space;

bool channel_send(int channel, const channel_message *message, int descriptor) {
    struct iovec body = {(void *)message, sizeof *message};
    struct msghdr packet = {.msg_iov = &body, .msg_iovlen = 1};
    descriptor_space space = {.bytes = {0}};
    if (descriptor >= 0) {
        space.header.cmsg_len = CMSG_LEN(sizeof descriptor);
        space.header.cmsg_level = SOL_SOCKET;
        space.header.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&space.header), &descriptor, sizeof descriptor);
        packet.msg_control = &space;
        packet.msg_controllen = sizeof space;
    }
    return TEMP_FAILURE_RETRY(sendmsg(channel, &packet, MSG_NOSIGNAL)) == sizeof *message;
}

bool channel_receive(int channel, channel_message *message, int *descriptor) {
    struct iovec body = {message, sizeof *message};
    struct msghdr packet = {.msg_iov = &body, .msg_iovlen = 1};
    descriptor_space space;
    if (descriptor) {
        *descriptor = -1;
        packet.msg_control = &space;
        packet.msg_controllen = sizeof space;
    }
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(channel, &packet, MSG_CMSG_CLOEXEC));
    if (size != sizeof *message) {
        errno = size < 0 ? errno : EPIPE;
        return false;
    }
    if (descriptor && CMSG_FIRSTHDR(&packet)) {
        memcpy(descriptor, CMSG_DATA(&space.header), sizeof *descriptor);
    }
    return true;
}
