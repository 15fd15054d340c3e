/* What the libraries would otherwise answer with a crash, or with a status that means something
 * else. */
#include "cli/stop.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <execinfo.h>
#endif

#include <gmp.h>
#include <jansson.h>

#include "cli/output.h"

enum {
    FEW_DESCRIPTORS = 64,
    AMPLE_STACK = 2 << 20 /* what glibc gives a thread if there is no limit */
};

typedef struct {
    int (*program)(int argc, char **argv);
    int argc;
    char **argv;
    int status;
} Call;

static atomic_bool has_returned;

void abandon(ktour_status status, const char *line)
{
    remove_unfinished_draft();
    /* There is nobody left to tell of a failure. */
    (void)!write(STDERR_FILENO, line ? line : "", line ? strlen(line) : 0);
    _exit((int)status);
}

/* libgomp says what went wrong, and exits with 1, which here would mean that there is no tour. */
static void catch_exit(void)
{
    if (!has_returned)
        abandon(KTOUR_FAILURE,
                "ktour: cannot go on; if a thread could not start, try fewer --threads\n");
}

static void *reallocate(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    block = realloc(block, size);
    if (!block)
        abandon(KTOUR_FAILURE, "ktour: out of memory\n");
    return block;
}

void *allocate_or_abandon(size_t size)
{
    return reallocate(NULL, 0, size);
}

static void *make_call(void *untyped)
{
    Call *call = untyped;
    call->status = call->program(call->argc, call->argv);
    return NULL;
}

static rlim_t limit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

/* Threads take their stacks' size from ulimit -s, which may be too little, or beside ulimit -v too
 * much. */
static void call_with_stacks(Call *call)
{
    const bool is_cramped = limit_of(RLIMIT_STACK) < AMPLE_STACK;
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, AMPLE_STACK);
#ifdef HAVE_PTHREAD_SETATTR_DEFAULT_NP
    if (is_cramped || limit_of(RLIMIT_AS) != RLIM_INFINITY)
        pthread_setattr_default_np(&attributes);
#endif
    if (!is_cramped)
        make_call(call);
    else if (pthread_create(&thread, &attributes, make_call, call) == 0)
        pthread_join(thread, NULL);
    else
        abandon(KTOUR_FAILURE, "ktour: the stack is too small; raise ulimit -s to 2048\n");
    pthread_attr_destroy(&attributes);
}

/* A ledger must not get the number of a closed stream, and with it the messages. Writes still fail.
 */
static void fill_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* glibc loads a library when the first thread exits, and aborts if it cannot. This loads the same.
 */
static void prepare_for_thread_exits(void)
{
#ifdef __GLIBC__
    void *frame;
    if (limit_of(RLIMIT_NOFILE) < FEW_DESCRIPTORS || limit_of(RLIMIT_AS) != RLIM_INFINITY)
        (void)backtrace(&frame, 1);
#endif
}

int run_guarded(int (*program)(int argc, char **argv), int argc, char **argv)
{
    Call call = {program, argc, argv, KTOUR_FAILURE};
    /* A closed pipe or a file size limit then shows as a failed call, where it can be judged. The
     * limit holds for shared memory too, so it also meets MPI ranks that write no file. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    fill_standard_descriptors();
    mp_set_memory_functions(allocate_or_abandon, reallocate, NULL);
    json_set_alloc_funcs(allocate_or_abandon, free); /* its parser does not survive a failure */
    prepare_for_thread_exits();
    if (atexit(catch_exit) == 0)
        call_with_stacks(&call);
    has_returned = true;
    return call.status;
}
