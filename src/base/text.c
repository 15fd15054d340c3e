#include "base/text.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"

size_t ktour_printable_length(const char *text, uint32_t *code)
{
    const uint8_t lead = (uint8_t)text[0];
    *code = lead;
    if (lead < 0x80)
        return lead >= 0x20 && lead != 0x7f;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t bits = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80)
            return 0;
        bits = bits << 6 | ((uint8_t)text[i] & 0x3fU);
    }
    /* Below these lie the C1 controls and the overlong forms. */
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    if (bits < least[length] || bits > 0x10ffff || (bits >= 0xd800 && bits <= 0xdfff))
        return 0;
    *code = bits;
    return length;
}

void ktour_format(char out[TEXT_BYTES], size_t at, const char *format, va_list values)
{
    char raw[TEXT_BYTES];
    vsnprintf(raw, sizeof raw, format, values);
    for (const char *in = raw; *in && at + sizeof "\\x00" <= TEXT_BYTES;) {
        const size_t length = ktour_printable_length(in, &(uint32_t){0});
        if (length == 0)
            at += (size_t)snprintf(out + at, sizeof "\\x00", "\\x%02x", (uint8_t)*in++);
        memcpy(out + at, in, length);
        in += length;
        at += length;
    }
    out[at] = '\0';
}

Text ktour_text(const char *format, ...)
{
    Text text = {""};
    va_list values;
    va_start(values, format);
    ktour_format(text.text, 0, format, values);
    va_end(values);
    return text;
}

void ktour_append(Text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    ktour_format(text->text, strlen(text->text), format, values);
    va_end(values);
}

Text ktour_bytes_text(double bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1024;
    return ktour_text("%.3g %s", bytes, units[unit]);
}

Text ktour_duration_text(double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"years", YEAR}, {"days", DAY}, {"hours", HOUR}, {"min", MINUTE}, {"s", 1}};

    size_t unit = 0;
    while (unit + 1 < sizeof units / sizeof *units && seconds < 2 * units[unit].seconds)
        unit++;
    const double value = seconds / units[unit].seconds;
    const int decimals = value < 0.1 ? 3 : value < 1 ? 2 : value < 10;
    return value >= 1e6 ? ktour_text("%.1e %s", value, units[unit].name)
                        : ktour_text("%.*f %s", decimals, value, units[unit].name);
}
