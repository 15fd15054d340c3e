#include "cli/quantity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "notation/words.h"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    YEAR = 365 * DAY + 6 * HOUR
};

/* Unlike strtod, takes no sign, exponent, "nan" or hexadecimal. */
static bool scan_decimal(const char **text, double *value)
{
    uint64_t whole;
    bool has_digits = ktour_scan_number(text, &whole);
    *value = (double)whole;
    if (**text != '.')
        return has_digits;
    double place = 1;
    for (++*text; **text >= '0' && **text <= '9'; ++*text) {
        place /= 10;
        *value += place * (**text - '0');
        has_digits = true;
    }
    return has_digits;
}

static bool parse_clock(const char *text, double *seconds)
{
    uint64_t days = 0, field;
    const bool has_days = strchr(text, '-') != NULL;
    if (has_days && (!ktour_scan_number(&text, &days) || *text++ != '-'))
        return false;
    uint32_t fields = 0;
    *seconds = 0;
    do {
        if (!ktour_scan_number(&text, &field) || (fields++ > 0 && field >= 60))
            return false;
        *seconds = *seconds * 60 + (double)field;
    } while (*text++ == ':');
    *seconds += (double)days * DAY;
    return text[-1] == '\0' && (fields == 3 || (fields == 2 && !has_days));
}

bool parse_seconds(const char *text, double *seconds)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"", 1},         {"ms", 1e-3}, {"s", 1},  {"m", MINUTE},
                 {"min", MINUTE}, {"h", HOUR},  {"d", DAY}};

    if (strcasecmp(text, "UNLIMITED") == 0) {
        *seconds = (double)INFINITY;
        return true;
    }
    if (strchr(text, ':'))
        return parse_clock(text, seconds);
    if (!scan_decimal(&text, seconds))
        return false;
    for (size_t i = 0; i < LENGTH_OF(units); i++) {
        if (strcasecmp(text, units[i].suffix) == 0) {
            *seconds *= units[i].seconds;
            return true;
        }
    }
    return false;
}

bool parse_bytes(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "kmgt";
    double value;
    if (!scan_decimal(&text, &value))
        return false;
    const char *prefix = *text ? strchr(prefixes, *text | 0x20) : NULL;
    if (prefix) {
        value *= (double)(UINT64_C(1024) << 10 * (prefix - prefixes));
        text++;
    }
    if (value >= 0x1p60)
        return false;
    *bytes = (uint64_t)value;
    return !*text || strcasecmp(text, "B") == 0 || (prefix && strcasecmp(text, "iB") == 0);
}

QuantityText duration_text(double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"years", YEAR}, {"days", DAY}, {"hours", HOUR}, {"min", MINUTE}, {"s", 1}};

    size_t unit = 0;
    while (unit + 1 < LENGTH_OF(units) && seconds < 2 * units[unit].seconds)
        unit++;
    const double value = seconds / units[unit].seconds;
    QuantityText result;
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
