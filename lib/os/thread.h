/* Starting a worker thread. */
#ifndef BNDL_OS_THREAD_H
#define BNDL_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

size_t bndl__processor_count(void);
/* The thread takes no signals. False if the system has none to give. */
bool bndl__start_thread(pthread_t *thread, void *(*run)(void *), void *data);

#endif
