/* The library never prints: a function that fails returns a status and explains it in an error. */
#ifndef KTOUR_BASE_ERROR_H
#define KTOUR_BASE_ERROR_H

#include <stddef.h>

#include "ktour.h"

#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Sets the message, unless `error` is NULL. The old message may be one of the arguments. Control
 * characters and bytes that are not UTF-8 become \xNN, so users' text is safe on a terminal. */
void ktour_explain(ktour_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* `return FAIL(error, status, format, ...)`. A macro, so that analysers see the status. */
#define FAIL(error, status, ...) (ktour_explain(error, __VA_ARGS__), (ktour_status)(status))
#define OUT_OF_MEMORY(error) FAIL(error, KTOUR_FAILURE, "out of memory")

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const ktour_status tried_ = (call);                                                        \
        if (tried_ != KTOUR_OK)                                                                    \
            return tried_;                                                                         \
    } while (0)

/* Bytes in the printable UTF-8 character that `text` starts with; 0 if it starts with none. */
size_t ktour_printable_length(const char *text);

#endif
