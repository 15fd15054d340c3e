/* Progress and warnings of a count, on stderr. */
#include "cli/count/options.h"

#include <inttypes.h>
#include <math.h>

#include "cli/streams.h"

enum {
    BAR_WIDTH = 24
};

/* There is one stderr, and so one meter. */
static struct {
    bool is_bar;     /* redrawn, for a terminal; else a line now and then, for a log */
    double shown_at; /* seconds into the run */
    bool is_on_screen;
} meter;

void clear_meter(void)
{
    if (meter.is_on_screen)
        fputs("\r\033[K", stderr);
    meter.is_on_screen = false;
}

static void draw(const Progress *progress)
{
    const double percent = floor(1000 * progress->share) / 10;
    const Text left = progress->seconds_left < 0 ? ktour_text("unknown")
                                                 : ktour_duration_text(progress->seconds_left);
    if (!meter.is_bar) {
        say("%.1f%% %s, %" PRIu64 " of %" PRIu64 " units, after %s; ETA %s", percent,
            progress->is_recount ? "verified" : "counted", progress->completion.units_done,
            progress->completion.units, ktour_duration_text(progress->seconds).text, left.text);
        return;
    }
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 1 <= progress->share * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, "\r%s [%s] %5.1f%%  ETA %s\033[K",
            progress->is_recount ? "verifying" : "counting", bar, percent, left.text);
    meter.is_on_screen = true;
}

/* A log gets a line each time the run has doubled, and then one every five minutes. */
static double pause_after_last(void)
{
    if (meter.shown_at == 0)
        return 1;
    return meter.is_bar ? 0.2 : fmin(meter.shown_at, 5 * MINUTE);
}

static void show_progress(const Progress *progress, void *context)
{
    (void)context;
    if (progress->seconds < meter.shown_at) /* another run has begun */
        meter.shown_at = 0;
    if (progress->seconds < meter.shown_at + pause_after_last())
        return;
    meter.shown_at = progress->seconds;
    draw(progress);
}

static void show_notice(const char *message, void *context)
{
    (void)context;
    clear_meter();
    say("%s", message);
}

const Observer WARNINGS_ALONE = {.notice = show_notice};

Observer meter_observer(bool even_to_a_log)
{
    meter.is_bar = is_terminal(stderr);
    return meter.is_bar || even_to_a_log ? (Observer){show_progress, show_notice, NULL}
                                         : WARNINGS_ALONE;
}
