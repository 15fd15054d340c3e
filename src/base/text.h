/* Short texts, held by value. Control characters and bytes that are not UTF-8 become \xNN, so that
 * users' text is safe on a terminal. What does not fit is cut off. */
#ifndef KTOUR_BASE_TEXT_H
#define KTOUR_BASE_TEXT_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))

enum {
    TEXT_BYTES = 512
};

typedef struct {
    char text[TEXT_BYTES];
} Text;

Text ktour_text(const char *format, ...) PRINTF_LIKE(1, 2);
void ktour_append(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes from `out[at]` on. What is there may be among the values. */
void ktour_format(char out[TEXT_BYTES], size_t at, const char *format, va_list values)
    PRINTF_LIKE(3, 0);

/* The bytes of the printable UTF-8 character that `text` starts with, or 0 if it starts with none;
 * `code` is then its first byte. */
size_t ktour_printable_length(const char *text, uint32_t *code);

/* "1.5 GB", in powers of 1024 like --memory. */
Text ktour_bytes_text(double bytes);

/* "0.25 s", "12 min", "3.5 hours", "2.1e+06 years". */
Text ktour_duration_text(double seconds);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
