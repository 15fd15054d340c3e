#include "cli/progress.h"

#include <inttypes.h>
#include <math.h>

#include "base/duration.h"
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

static DurationText time_left(const Progress *progress)
{
    if (progress->seconds_left < 0)
        return (DurationText){"unknown"};
    return ktour_duration_text(progress->seconds_left);
}

static double percent(const Progress *progress)
{
    return floor(1000 * progress->share) / 10;
}

static void draw_bar(Meter *meter, const Progress *progress)
{
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 1 <= progress->share * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, "\r%s [%s] %5.1f%%  ETA %s\033[K",
            progress->is_recount ? "verifying" : "counting", bar, percent(progress),
            time_left(progress).text);
    meter->is_on_screen = true;
}

static void write_line(const Progress *progress)
{
    say("%.1f%% %s, %" PRIu64 " of %" PRIu64 " units, after %s; ETA %s", percent(progress),
        progress->is_recount ? "verified" : "counted", progress->standing.units_done,
        progress->standing.units, ktour_duration_text(progress->seconds).text,
        time_left(progress).text);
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
    if (meter->style == METER_BAR)
        draw_bar(meter, progress);
    else
        write_line(progress);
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
