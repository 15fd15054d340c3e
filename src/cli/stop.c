#include "cli/stop.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/machine.h"
#include "cli/output.h"

enum {
    TICK_MICROSECONDS = 200000,
    MOST_TICKS_STUCK = 3 /* ticks */
};

static Control control;
static atomic_bool is_ticking;
static atomic_int ticks_stuck;
static double started_at;

Control *process_control(void)
{
    return &control;
}

static bool set_timer(double seconds)
{
    const struct itimerval timer = {
        {0, TICK_MICROSECONDS},
        {(time_t)seconds, (suseconds_t)(1e6 * (seconds - (double)(time_t)seconds))}};
    return setitimer(ITIMER_REAL, &timer, NULL) == 0;
}

/* A stop is heard within moments, unless the program waits for a reader or is still reading its
 * input. Nothing that is finished is lost if it ends there and then. */
static void watch(void)
{
    const bool cannot_say = poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, 0) == 0;
    if (!cannot_say && !is_output_blocked() && !control.is_only_reading)
        ticks_stuck = 0;
    else if (++ticks_stuck >= MOST_TICKS_STUCK)
        abandon(KTOUR_INCOMPLETE, cannot_say ? NULL
                                  : control.is_only_reading
                                      ? "ktour: stopped while reading the input\n"
                                      : "ktour: stopped while waiting for the output to be read\n");
}

static void request_stop(int number)
{
    const int cause = errno;
    atomic_store(&control.stop, true);
    if (number == SIGALRM)
        watch();
    else if (!atomic_exchange(&is_ticking, true))
        (void)set_timer(1e-6 * TICK_MICROSECONDS);
    errno = cause;
}

static void stop_on(int number)
{
    struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void stop_on_signals(void)
{
    stop_on(SIGALRM);
    stop_on(SIGTERM);
    stop_on(SIGINT);
    stop_on(SIGUSR1);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* as by nohup */
        stop_on(SIGHUP);
}

void start_stop_clock(void)
{
    started_at = clock_seconds();
}

ktour_status begin_reading(const Argument *time_limit, Error *error)
{
    control.most_states = ktour_number_in("KTOUR_STOP_AFTER_STATES"); /* for tests */
    control.is_only_reading = true;
    if (!time_limit->given || time_limit->seconds > 100.0 * YEAR)
        return KTOUR_OK;
    /* Winding down takes a moment. A timer of zero would never fire. */
    const double spent = started_at > 0 ? clock_seconds() - started_at : 0;
    const double seconds =
        fmax(time_limit->seconds - spent - fmin(time_limit->seconds / 20, 2), 1e-5);
    stop_on(SIGALRM);
    if (!is_ticking && !set_timer(seconds))
        return FAIL(error, KTOUR_FAILURE, "cannot set the time limit: %s", strerror(errno));
    return KTOUR_OK;
}

void end_reading(void)
{
    control.is_only_reading = false;
}
