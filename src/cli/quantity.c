/* Times and sizes, as users type them. */
#include "cli/options.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/error.h"
#include "text/words.h"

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
