#include "cli/count/progress.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "cli/message.h"

enum {
    BAR_WIDTH = 24
};

Meter meter_for(const Argument *progress, const Argument *no_progress)
{
    return (Meter){.style = no_progress->given    ? METER_OFF
                            : is_terminal(stderr) ? METER_BAR
                            : progress->given     ? METER_LINES
                                                  : METER_OFF};
}

void clear_meter(Meter *meter)
{
    if (meter->is_on_screen)
        fputs("\r\033[K", stderr);
    meter->is_on_screen = false;
}

static void draw(Meter *meter, const Progress *progress)
{
    const double percent = floor(1000 * progress->share) / 10;
    const Text left = progress->seconds_left < 0 ? ktour_text("unknown")
                                                 : ktour_duration_text(progress->seconds_left);
    if (meter->style == METER_LINES) {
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
    meter->is_on_screen = true;
}

/* A log gets a line each time the run has doubled, and then one every five minutes. */
static double pause_after(const Meter *meter)
{
    if (meter->shown_at == 0)
        return 1;
    return meter->style == METER_BAR ? 0.2 : fmin(meter->shown_at, 5 * MINUTE);
}

static void show_progress(const Progress *progress, void *context)
{
    Meter *meter = context;
    if (progress->seconds < meter->shown_at) /* another run has begun */
        meter->shown_at = 0;
    if (progress->seconds < meter->shown_at + pause_after(meter))
        return;
    meter->shown_at = progress->seconds;
    draw(meter, progress);
}

static void show_notice(const char *message, void *context)
{
    clear_meter(context);
    say("%s", message);
}

Observer meter_observer(Meter *meter)
{
    return (Observer){meter->style == METER_OFF ? NULL : show_progress, show_notice, meter};
}
