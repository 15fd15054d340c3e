/* The library never prints: a function that fails returns a status and explains it in an error. */
#ifndef KTOUR_BASE_ERROR_H
#define KTOUR_BASE_ERROR_H

#include <stddef.h>

#include "ktour.h"

#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Sets the message, unless `error` is NULL. The old message may be one of the arguments, and its
 * cause stays. Control characters and bytes that are not UTF-8 become \xNN, so users' text is safe
 * on a terminal. */
void ktour_explain(ktour_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* What lies behind a refusal, where a caller may act on it or has advice to add. */
typedef enum {
    CAUSE_OTHER,
    CAUSE_OFF_BOARD,
    CAUSE_MEMORY,            /* the work needs more than is allowed */
    CAUSE_TOO_WIDE,          /* for an engine, whatever the time and memory */
    CAUSE_NO_ENGINE,         /* takes the problem */
    CAUSE_TOO_MANY_TO_COUNT, /* squares */
    CAUSE_TOO_MANY_TO_LIST,
    CAUSE_TOO_MANY_PREFIXES,
    CAUSE_TOO_SLOW, /* for the patience that was given */
    CAUSE_HOPELESS,
    CAUSE_UNBOUNDED /* a long count, which nothing would end or save */
} Cause;

/* ktour_error is public and cannot grow, so the cause is its last byte, which no message reaches.
 */
static inline Cause cause_of(const ktour_error *error)
{
    return (Cause)error->message[sizeof error->message - 1];
}

/* Does nothing if `error` is NULL. Returns it. */
static inline ktour_error *with_cause(ktour_error *error, Cause cause)
{
    if (error)
        error->message[sizeof error->message - 1] = (char)cause;
    return error;
}

/* `return FAIL(error, status, format, ...)`. Macros, so that analysers see the status. */
#define FAIL(error, status, ...)                                                                   \
    (ktour_explain(with_cause(error, CAUSE_OTHER), __VA_ARGS__), (ktour_status)(status))
#define REFUSE(error, cause, ...)                                                                  \
    (ktour_explain(with_cause(error, cause), __VA_ARGS__), KTOUR_BAD_INPUT)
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
