/* Times and sizes, as users type them. */
#include "cli/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "text/words.h"

/* strtod alone would also take a sign, an exponent, "nan" or hexadecimal. */
static bool scan_decimal(const char **text, double *value)
{
    const size_t length = strspn(*text, "0123456789.");
    char *end;
    *value = strtod(*text, &end);
    *text += length;
    return length > 0 && end == *text;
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
