#include "daemon/log.h"

#include "protocol/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

static log_level threshold = LEVEL_WARNING;

void log_set_level(log_level most_detailed) {
    threshold = most_detailed;
}

/* The variable alone could have been inherited, so it names the stream that it is about. */
static bool is_journal(void) {
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!journal || fstat(STDERR_FILENO, &status) < 0) {
        return false;
    }
    char stream[48];
    snprintf(stream, sizeof stream, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(stream, journal) == 0;
}

void log_say(log_level level, const char *format, ...) {
    static const char *const priorities[] = {[LEVEL_ERROR] = SD_ERR,
                                             [LEVEL_WARNING] = SD_WARNING,
                                             [LEVEL_INFO] = SD_INFO,
                                             [LEVEL_DEBUG] = SD_DEBUG};
    if (level > threshold) {
        return;
    }
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message);
    dprintf(STDERR_FILENO, "%s%s\n", is_journal() ? priorities[level] : "gpujitd: ", message);
}
