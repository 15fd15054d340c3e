#ifndef KTOUR_BASE_JSON_H
#define KTOUR_BASE_JSON_H

#include <stdlib.h>

#include <gmp.h>
#include <jansson.h>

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

#endif
