#include "base/machine.h"

#include <ctype.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef HAVE_MALLOPT
#include <malloc.h>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

#include "base/memory.h"

static const uint64_t UNLIMITED = UINT64_MAX;

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t less(uint64_t limit, uint64_t used)
{
    return limit - least(limit, used);
}

uint32_t ktour_usable_threads(uint32_t wanted)
{
#ifdef _OPENMP
    return (uint32_t)least(wanted, least((uint64_t)omp_get_thread_limit(), MAX_THREADS));
#else
    return (uint32_t)least(wanted, 1);
#endif
}

uint32_t ktour_default_threads(void)
{
#ifdef _OPENMP
    return ktour_usable_threads((uint32_t)omp_get_max_threads());
#else
    return 1;
#endif
}

/* The number after `label` on the first line of the file that starts with it, else `otherwise`. */
static uint64_t read_number(const char *directory, const char *name, const char *label,
                            uint64_t otherwise)
{
    char line[PATH_MAX];
    const bool fits = snprintf(line, sizeof line, "%s/%s", directory, name) < (int)sizeof line;
    FILE *file = fits ? fopen(line, "re") : NULL;
    if (!file)
        return otherwise;
    const size_t skip = strlen(label);
    char *end = NULL;
    uint64_t number = 0;
    while (!end && fgets(line, sizeof line, file))
        if (strncmp(line, label, skip) == 0)
            number = strtoull(line + skip, &end, 10);
    fclose(file);
    return end && end > line + skip ? number : otherwise;
}

static uint64_t own_bytes(const char *label)
{
    return 1024 * read_number("/proc/self", "status", label, 4096);
}

uint64_t ktour_memory_resident(void)
{
    return own_bytes("VmRSS:");
}

uint64_t ktour_memory_peak(void)
{
    return own_bytes("VmHWM:");
}

static uint64_t machine_room(void)
{
    const uint64_t all = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return 1024 * read_number("/proc", "meminfo", "MemAvailable:", all / 1024);
}

/* The two versions of control groups have other names for the same things. */
typedef struct {
    const char *mark, *mount, *limits[2], *usage, *cached[2];
} Hierarchy;

/* Cached files count as used, but give way. */
static uint64_t room_in_group(const Hierarchy *names, const char *group)
{
    uint64_t limit = UNLIMITED, cached = 0;
    for (size_t i = 0; i < 2 && names->limits[i]; i++)
        limit = least(limit, read_number(group, names->limits[i], "", UNLIMITED));
    if (limit > UNLIMITED / 4)
        return UNLIMITED;
    for (size_t i = 0; i < 2; i++)
        cached += read_number(group, "memory.stat", names->cached[i], 0);
    return less(limit, less(read_number(group, names->usage, "", 0), cached));
}

/* Slurm sets the limit on an ancestor of the task's group, so look all the way up. */
static uint64_t room_in_ancestors(const Hierarchy *names, const char *root, const char *own)
{
    char group[PATH_MAX];
    const size_t top = strlen(root) + strlen(names->mount);
    uint64_t room = UNLIMITED;
    if (snprintf(group, sizeof group, "%s%s%s/", root, names->mount, own[1] ? own : "") >=
        (int)sizeof group)
        return room;
    for (char *slash; (slash = strrchr(group + top, '/'));) {
        *slash = '\0';
        room = least(room, room_in_group(names, group));
    }
    return room;
}

uint64_t ktour_control_group_room(const char *root)
{
    static const Hierarchy hierarchies[] = {{":memory:/",
                                             "/sys/fs/cgroup/memory",
                                             {"memory.limit_in_bytes"},
                                             "memory.usage_in_bytes",
                                             {"total_active_file ", "total_inactive_file "}},
                                            {"0::/",
                                             "/sys/fs/cgroup",
                                             {"memory.max", "memory.high"},
                                             "memory.current",
                                             {"active_file ", "inactive_file "}}};
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    uint64_t room = UNLIMITED;
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        for (const Hierarchy *one = hierarchies; one < hierarchies + LENGTH_OF(hierarchies); one++)
            if (strstr(line, one->mark))
                room = least(room, room_in_ancestors(one, root, strchr(line, '/')));
    }
    if (file)
        fclose(file);
    return room;
}

uint64_t ktour_number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? least(strtoull(text, NULL, 10), UINT32_MAX) : 0;
}

/* Unless a site turns on ConstrainRAMSpace, a job's share is stated only here, in mebibytes. */
static uint64_t slurm_room(uint32_t processes)
{
    const uint64_t per_cpu = ktour_number_in("SLURM_MEM_PER_CPU");
    uint64_t share = per_cpu * ktour_number_in("SLURM_CPUS_PER_TASK");
    if (share == 0)
        share = (per_cpu ? per_cpu * ktour_number_in("SLURM_CPUS_ON_NODE")
                         : ktour_number_in("SLURM_MEM_PER_NODE")) /
                processes;
    return share ? less(least(share, UINT32_MAX) * MEBIBYTE, ktour_memory_resident()) : UNLIMITED;
}

/* OMP_STACKSIZE is in kibibytes unless it has a unit. */
static uint64_t thread_stack_bytes(void)
{
    static const char units[] = "BKMG";
    char *unit = getenv("OMP_STACKSIZE");
    const uint64_t number = unit ? least(strtoull(unit, &unit, 10), UINT32_MAX) : 0;
    if (number > 0) {
        unit += strspn(unit, " \t");
        const char *place = *unit ? strchr(units, toupper((unsigned char)*unit)) : NULL;
        return number << 10 * (place ? place - units : 1);
    }
    pthread_attr_t defaults;
    size_t bytes = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
    return bytes;
}

/* These limits count what is only reserved, too. */
static uint64_t address_room(void)
{
    struct rlimit limit;
    uint64_t room = UNLIMITED;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        room = less(limit.rlim_cur, own_bytes("VmSize:"));
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        room = least(room, less(limit.rlim_cur, own_bytes("VmData:")));
#ifdef HAVE_MALLOPT
    /* Each further arena would reserve 64 MB. */
    if (room != UNLIMITED)
        mallopt(M_ARENA_MAX, 1);
#endif
    return room;
}

ktour_status ktour_memory_for(uint64_t wanted, uint32_t processes, uint32_t threads,
                              uint64_t *memory, Error *error)
{
    const uint64_t stack = thread_stack_bytes(), addresses = address_room();
    *memory = 0;
    if (threads > 1 && stack < LEAST_STACK)
        return FAIL(error, KTOUR_FAILURE,
                    "cannot start threads with stacks of %s: set OMP_STACKSIZE to 1M or more",
                    ktour_bytes_text((double)stack).text);
    if (stack > addresses / threads)
        return FAIL(error, KTOUR_FAILURE,
                    "cannot start %u threads with stacks of %s: ulimit leaves only %s of memory",
                    threads, ktour_bytes_text((double)stack).text,
                    ktour_bytes_text((double)addresses).text);
    const uint64_t shared = least(machine_room(), ktour_control_group_room("")) / processes;
    const uint64_t room = least(least(shared, slurm_room(processes)), addresses - threads * stack);
    /* A limit above what there is must not invite the kernel's OOM killer. */
    *memory = wanted ? least(wanted, room / 16 * 15) : room / 4 * 3;
    return KTOUR_OK;
}

uint64_t ktour_memory_available(void)
{
    uint64_t memory;
    (void)ktour_memory_for(UNLIMITED, 1, 1, &memory, NULL);
    return memory;
}

/* Each thread starts the next, so that all exist at once. Yields the first error, or 0. */
typedef struct {
    uint32_t left;
    int cause;
} Relay;

static void *start_next(void *untyped)
{
    Relay *relay = untyped;
    pthread_t next;
    if (relay->left-- == 0)
        return NULL;
    const int cause = pthread_create(&next, NULL, start_next, relay);
    if (cause == 0)
        pthread_join(next, NULL);
    else
        relay->cause = cause;
    return NULL;
}

ktour_status ktour_try_threads(uint32_t threads, Error *error)
{
    Relay relay = {threads, 0};
    start_next(&relay);
    if (relay.cause != 0)
        return FAIL(error, KTOUR_FAILURE, "cannot start %u threads: %s", threads,
                    strerror(relay.cause));
    return KTOUR_OK;
}
