// Wrapped functions that the runtime needs for itself, without ordering the program's threads.
#pragma once
#include <pthread.h>

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {
int __real_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
int __real_pthread_mutex_lock(pthread_mutex_t*);
int __real_pthread_mutex_trylock(pthread_mutex_t*);
int __real_pthread_mutex_unlock(pthread_mutex_t*);
void* __real_memcpy(void*, const void*, std::size_t);
long __real_syscall(long, ...);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
