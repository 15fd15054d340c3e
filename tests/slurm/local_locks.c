/* Preloaded, it grants every lock, as a file system does whose locks hold on one node only. */
#include <dlfcn.h>
#include <stdarg.h>

enum {
    SET_LOCK = 6,
    SET_FILES_LOCK = 37
};

int flock(int descriptor, int operation);
int fcntl(int descriptor, int command, ...);

int flock(int descriptor, int operation)
{
    (void)descriptor, (void)operation;
    return 0;
}

int fcntl(int descriptor, int command, ...)
{
    if (command == SET_LOCK || command == SET_FILES_LOCK)
        return 0;
    va_list values;
    va_start(values, command);
    void *const value = va_arg(values, void *);
    va_end(values);
    int (*real)(int, int, ...);
    *(void **)&real = dlsym(RTLD_NEXT, "fcntl");
    return real(descriptor, command, value);
}
