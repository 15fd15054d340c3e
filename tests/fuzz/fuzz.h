/* What the libFuzzer targets share. scripts/fuzz builds and runs them. */
#ifndef KTOUR_TESTS_FUZZ_H
#define KTOUR_TESTS_FUZZ_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition);               \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

static inline FILE *stream_of(const void *bytes, size_t size)
{
    FILE *stream = fmemopen((void *)bytes, size, "r");
    REQUIRE(stream);
    return stream;
}

/* A message says something, and is safe on a terminal. */
static inline void require_printable(const Error *error)
{
    REQUIRE(error->message[0]);
    for (const char *at = error->message; *at; at += ktour_printable_length(at, &(uint32_t){0}))
        REQUIRE(ktour_printable_length(at, &(uint32_t){0}) > 0);
}

/* Whether the input was taken. If not, the input must be blamed, and the cause given. */
static inline bool is_taken(ktour_status status, const Error *error)
{
    if (status == KTOUR_OK)
        return true;
    require_printable(error);
    REQUIRE(status == KTOUR_BAD_INPUT);
    return false;
}

/* The same number for the same input, to choose options by: seeds can then be plain files. */
static inline uint32_t choice_for(const uint8_t *data, size_t size)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ data[i]) * 16777619U;
    return hash >> 4;
}

#endif
