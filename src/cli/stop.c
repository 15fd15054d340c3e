#include "cli/stop.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>

#include "base/clock.h"
#include "base/duration.h"

static Control control;
static double started_at;

Control *process_control(void)
{
    return &control;
}

static void request_stop(int number)
{
    (void)number;
    atomic_store(&control.stop, true);
}

static void stop_on(int number)
{
    struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void stop_on_signals(void)
{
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

ktour_status stop_at_limit(const Argument *time_limit, ktour_error *error)
{
    if (!time_limit->given || time_limit->seconds > 100.0 * YEAR)
        return KTOUR_OK;
    /* Winding down takes a moment. A timer of zero would never fire. */
    const double spent = started_at > 0 ? clock_seconds() - started_at : 0;
    const double seconds =
        fmax(time_limit->seconds - spent - fmin(time_limit->seconds / 20, 2), 1e-5);
    const struct itimerval timer = {
        .it_value = {(time_t)seconds, (suseconds_t)(1e6 * (seconds - floor(seconds)))}};
    stop_on(SIGALRM);
    if (setitimer(ITIMER_REAL, &timer, NULL) != 0)
        return FAIL(error, KTOUR_FAILURE, "cannot set the time limit: %s", strerror(errno));
    return KTOUR_OK;
}
