#include "base/duration.h"

#include <stdio.h>

#include "base/error.h"

DurationText ktour_duration_text(double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"years", YEAR}, {"days", DAY}, {"hours", HOUR}, {"min", MINUTE}, {"s", 1}};

    size_t unit = 0;
    while (unit + 1 < LENGTH_OF(units) && seconds < 2 * units[unit].seconds)
        unit++;
    const double value = seconds / units[unit].seconds;
    DurationText result;
    if (value >= 1e6)
        snprintf(result.text, sizeof result.text, "%.1e %s", value, units[unit].name);
    else
        snprintf(result.text, sizeof result.text, "%.*f %s",
                 value < 0.1 ? 3
                 : value < 1 ? 2
                             : value < 10,
                 value, units[unit].name);
    return result;
}
