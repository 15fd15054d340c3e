#include "base/error.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

size_t ktour_printable_length(const char *text)
{
    const uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80)
        return lead >= 0x20 && lead != 0x7f;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((uint8_t)text[i] & 0x3fU);
    }
    /* Below these lie the C1 controls and the overlong forms. */
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    return length;
}

void ktour_explain(ktour_error *error, const char *format, ...)
{
    if (!error)
        return;
    char raw[sizeof error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(raw, sizeof raw, format, values);
    va_end(values);

    char *out = error->message;
    const char *const last = out + sizeof error->message - 1 - sizeof "\\x00";
    for (const char *in = raw; *in && out <= last;) {
        const size_t length = ktour_printable_length(in);
        if (length == 0) {
            out += snprintf(out, sizeof "\\x00", "\\x%02x", (uint8_t)*in++);
        } else {
            memcpy(out, in, length);
            in += length;
            out += length;
        }
    }
    *out = '\0';
}
