#ifndef KTOUR_BASE_JSON_H
#define KTOUR_BASE_JSON_H

#include <stdlib.h>

#include <gmp.h>
#include <jansson.h>

#include "base/error.h"

/* Takes over both references. Yields NULL if either is NULL or memory runs out, so that one check
 * after building a whole value is enough. */
static inline json_t *json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

/* Likewise. */
static inline json_t *json_put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

/* A string, since most readers of JSON would round a large number. */
static inline json_t *json_count(mpz_srcptr count)
{
    char *digits = malloc(mpz_sizeinbase(count, 10) + 2);
    json_t *string = digits ? json_string(mpz_get_str(digits, 10, count)) : NULL;
    free(digits);
    return string;
}

#define NO_INDEX UINT32_MAX

/* A saved number such as a square's. NO_INDEX for any other value, or none. */
static inline uint32_t json_index(const json_t *saved)
{
    const json_int_t number = json_is_integer(saved) ? json_integer_value(saved) : -1;
    return number >= 0 && number < NO_INDEX ? (uint32_t)number : NO_INDEX;
}

/* False unless it is just two such numbers. */
static inline bool json_index_pair(const json_t *saved, uint32_t pair[2])
{
    pair[0] = json_index(json_array_get(saved, 0));
    pair[1] = json_index(json_array_get(saved, 1));
    return json_array_size(saved) == 2 && pair[0] != NO_INDEX && pair[1] != NO_INDEX;
}

static inline ktour_status malformed(const char *what, Error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT, "its %s is malformed", what);
}

#endif
