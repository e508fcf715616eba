/* Durability, the lock and the clock. The conventions are those of os/file.h. */
#ifndef BNDL_OS_SYNC_H
#define BNDL_OS_SYNC_H

#include "os/file.h"

#include <time.h>

/* Has the disk begin on a file's bytes, so that a later sync waits less. It promises nothing. */
void bndl__start_writeback(int fd);
/* Flushes one file or folder to the disk. */
int bndl__sync(int dir, const char *path);
/* Flushes the whole file system that holds the folder; ENOTSUP where the system cannot. */
int bndl__sync_file_system(int dir, const char *path);

/* Locks an open folder against other descriptors, in this process or another, until it is unlocked
 * or closed. EWOULDBLOCK if it is taken. */
int bndl__lock(int fd, bool exclusive);
void bndl__unlock(int fd);

/* Tells a process from the one that it was forked from. */
int64_t bndl__process_id(void);
void bndl__sleep(unsigned milliseconds);

/* Nanoseconds since 1970. */
int64_t bndl__now(void);
/* Such a time as a date and a time of day in UTC. */
struct tm bndl__utc(int64_t nanoseconds);

#endif
