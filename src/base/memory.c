#include "base/memory.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* The number after `label` on the first line of the file that starts with it. */
static bool read_number(const char *path, const char *label, uint64_t *number)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    const size_t skip = strlen(label);
    bool found = false;
    char line[128];
    while (!found && fgets(line, sizeof line, file)) {
        if (strncmp(line, label, skip) != 0)
            continue;
        char *end;
        *number = strtoull(line + skip, &end, 10);
        found = end != line + skip;
    }
    fclose(file);
    return found;
}

static uint64_t machine_limit(void)
{
    uint64_t kibibytes;
    if (read_number("/proc/meminfo", "MemAvailable:", &kibibytes))
        return kibibytes * 1024;
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* Slurm sets the limit on an ancestor of the task's group, so look all the way up. */
static uint64_t group_limit(const char *mount, char *group, const char *file)
{
    uint64_t limit = UINT64_MAX;
    for (;;) {
        char path[PATH_MAX + 64];
        uint64_t bytes;
        if (snprintf(path, sizeof path, "%s%s/%s", mount, group, file) < (int)sizeof path &&
            read_number(path, "", &bytes))
            limit = least(limit, bytes);
        char *slash = strrchr(group, '/');
        if (!slash)
            return limit;
        *slash = '\0';
    }
}

static uint64_t control_group_limit(void)
{
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file)
        return UINT64_MAX;
    uint64_t limit = UINT64_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        if (version_1)
            limit =
                least(limit, group_limit("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                                         "memory.limit_in_bytes"));
        else if (strncmp(line, "0::", 3) == 0)
            limit = least(limit, group_limit("/sys/fs/cgroup", line + 3, "memory.max"));
    }
    fclose(file);
    return limit;
}

uint64_t ktour_memory_available(void)
{
    uint64_t bytes = least(machine_limit(), control_group_limit());
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = least(bytes, limit.rlim_cur);
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        bytes = least(bytes, limit.rlim_cur);
    return bytes;
}

uint64_t ktour_memory_resident(void)
{
    uint64_t kibibytes;
    return read_number("/proc/self/status", "VmRSS:", &kibibytes) ? kibibytes * 1024 : 4 * MEBIBYTE;
}

void *ktour_map(size_t bytes)
{
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (bytes >= 2 * MEBIBYTE)
        (void)madvise(block, bytes, MADV_HUGEPAGE); /* only advice */
#endif
    return block;
}

void ktour_unmap(void *block, size_t bytes)
{
    if (block)
        munmap(block, bytes);
}

BytesText ktour_bytes_text(double bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < LENGTH_OF(units); unit++)
        bytes /= 1024;
    BytesText result;
    snprintf(result.text, sizeof result.text, "%.3g %s", bytes, units[unit]);
    return result;
}
