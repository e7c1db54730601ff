/* The standard streams of a program that may have been started without them. */
#ifndef SW_PROGRAM_STREAMS_H
#define SW_PROGRAM_STREAMS_H

#include <fcntl.h>
#include <unistd.h>

/* Call it first. The number of a closed stream would go to the next file opened, and text would
 * then be written into a recording. Each is opened the wrong way, so that using it still fails. */
static inline void sw_reserve_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

#endif
