/* The library never prints: a function that fails returns a status and explains it in an error. */
#ifndef KTOUR_BASE_ERROR_H
#define KTOUR_BASE_ERROR_H

#include <assert.h>

#include "base/text.h"
#include "ktour.h"

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* As in <sys/param.h>, which brings many other names. Each argument is evaluated once or twice. */
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

/* What lies behind a refusal, where a caller may act on it or has advice to add. */
typedef enum {
    CAUSE_OTHER,
    CAUSE_OFF_BOARD,
    CAUSE_MEMORY,            /* the work needs more than is allowed */
    CAUSE_TOO_WIDE,          /* for an engine, whatever the time and memory */
    CAUSE_NO_ENGINE,         /* takes the problem */
    CAUSE_TOO_MANY_TO_COUNT, /* squares */
    CAUSE_TOO_MANY_TO_LIST,
    CAUSE_TOO_SLOW, /* for the time that was allowed */
    CAUSE_HOPELESS,
    CAUSE_UNBOUNDED /* a long count, which nothing would end or save */
} Cause;

typedef struct {
    char message[TEXT_BYTES];
    Cause cause;
} Error;

/* Sets the message, made safe as a Text is, unless `error` is NULL. The old message may be one of
 * the arguments, and the cause stays. */
void ktour_explain(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Does nothing if `error` is NULL. Returns it. */
static inline Error *with_cause(Error *error, Cause cause)
{
    if (error)
        error->cause = cause;
    return error;
}

/* After a failure, puts what it is about before the message. Returns the status. */
static inline ktour_status about(const char *lead, const char *subject, ktour_status status,
                                 Error *error)
{
    if (status != KTOUR_OK)
        ktour_explain(error, "%s%.200s: %s", lead, subject, error->message);
    return status;
}

/* `return FAIL(error, status, format, ...)`. Macros, so that analysers see the status. */
#define FAIL(error, status, ...)                                                                   \
    (ktour_explain(with_cause(error, CAUSE_OTHER), __VA_ARGS__), (ktour_status)(status))
#define REFUSE(error, cause, ...)                                                                  \
    (ktour_explain(with_cause(error, cause), __VA_ARGS__), KTOUR_BAD_INPUT)
#define OUT_OF_MEMORY(error) FAIL(error, KTOUR_FAILURE, "out of memory")

/* An invariant, which only a build with --enable-checking tests. Every build compiles it. */
#ifndef CHECKING
#define CHECKING 0
#endif
#define INVARIANT(condition) assert(!CHECKING || (condition))

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const ktour_status tried_ = (call);                                                        \
        if (tried_ != KTOUR_OK)                                                                    \
            return tried_;                                                                         \
    } while (0)

#endif
