#include "count/record.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "count/saved_plan.h"

/* Every line ends in a seal, which holds the checksum of all before it. */
#define SEAL ",\"crc\":\"%08" PRIx32 "\"}"
enum {
    SEAL_LENGTH = 18
};

static uint32_t checksum(uint32_t seed, const char *text, size_t length)
{
    return (uint32_t)crc32_z(seed, (const Bytef *)text, length);
}

/* Takes over `body`. */
static char *sealed(char *body, size_t length, uint32_t seed)
{
    char *line = realloc(body, length + SEAL_LENGTH + 2);
    if (line)
        snprintf(line + length, SEAL_LENGTH + 2, SEAL "\n", checksum(seed, line, length));
    else
        free(body);
    return line;
}

static bool is_sealed(const char *line, size_t length, uint32_t seed)
{
    if (length < SEAL_LENGTH)
        return false;
    char seal[SEAL_LENGTH + 1];
    snprintf(seal, sizeof seal, SEAL, checksum(seed, line, length - SEAL_LENGTH));
    return memcmp(seal, line + length - SEAL_LENGTH, SEAL_LENGTH) == 0;
}

/* The oldest that will do, so that as many versions as possible can read the ledger. */
static uint32_t format_for(const Plan *plan)
{
    uint32_t format = 1;
    for (uint32_t i = 0; i < plan->part_count; i++)
        if (plan->parts[i]->engine->ledger_format > format)
            format = plan->parts[i]->engine->ledger_format;
    return format;
}

char *ktour_header_line(const Plan *plan, Shard shard, uint32_t *id)
{
    json_t *saved = ktour_plan_save(plan);
    char *text = saved ? json_dumps(saved, JSON_COMPACT | JSON_EMBED) : NULL;
    json_decref(saved);
    if (!text)
        return NULL;
    *id = checksum(0, text, strlen(text));
    char *body;
    const int length = asprintf(
        &body, LEDGER_MAGIC "%u,\"version\":\"%s\",\"id\":\"%08" PRIx32 "\",\"shard\":[%u,%u],%s",
        format_for(plan), plan->version, *id, shard.index, shard.count, text);
    free(text);
    return length < 0 ? NULL : sealed(body, (size_t)length, 0);
}

char *ktour_record_line(const Plan *plan, uint32_t id, const UnitResult *result)
{
    /* Whole microseconds, so that the caller's locale has no say. */
    const uint64_t micros = (uint64_t)llround(result->seconds * 1e6);
    char *body = malloc(mpz_sizeinbase(result->count, 10) + 160);
    if (!body)
        return NULL;
    char *end = body + sprintf(body, "{\"unit\":%" PRIu64 ",\"tallies\":{\"%s\":\"", result->unit,
                               plan->parts[ktour_part_of_unit(plan, result->unit)]->name);
    end += strlen(mpz_get_str(end, 10, result->count));
    end +=
        sprintf(end, "\"},\"seconds\":%" PRIu64 ".%06" PRIu64, micros / 1000000, micros % 1000000);
    return sealed(body, (size_t)(end - body), id);
}

ktour_status ktour_header_parse(const char *line, size_t length, Header *header, ktour_error *error)
{
    const size_t magic = strlen(LEDGER_MAGIC);
    if (length <= magic || memcmp(line, LEDGER_MAGIC, magic) != 0)
        return FAIL(error, KTOUR_BAD_INPUT, "it is not a ktour ledger");
    const unsigned long format = strtoul(line + magic, NULL, 10);
    if (format > NEWEST_FORMAT)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "it has the newer format %lu, and this ktour reads up to format %d", format,
                    NEWEST_FORMAT);
    const char *id, *version;
    int index, count;
    json_t *json = format > 0 && is_sealed(line, length, 0)
                       ? json_loadb(line, length, JSON_REJECT_DUPLICATES, NULL)
                       : NULL;
    if (!json ||
        json_unpack(json, "{ss ss s[ii!]}", "version", &version, "id", &id, "shard", &index,
                    &count) != 0 ||
        index < 0 || index >= count || count > MAX_SHARDS) {
        json_decref(json);
        return FAIL(error, KTOUR_BAD_INPUT, "its first line is damaged");
    }
    *header = (Header){
        json, (uint32_t)strtoul(id, NULL, 16), {(uint32_t)index, (uint32_t)count}, version};
    return KTOUR_OK;
}

static bool skip(char **text, const char *expected)
{
    const size_t length = strlen(expected);
    if (strncmp(*text, expected, length) != 0)
        return false;
    *text += length;
    return true;
}

static bool scan(char **text, uint64_t *number)
{
    const size_t digits = strspn(*text, "0123456789");
    *number = strtoull(*text, NULL, 10);
    *text += digits;
    return digits > 0;
}

/* Records have one fixed layout, and a million of them are read far sooner without a JSON parser.
 */
bool ktour_record_parse(char *line, size_t length, const Plan *plan, uint32_t id,
                        UnitResult *result)
{
    if (!is_sealed(line, length, id))
        return false;
    line[length - SEAL_LENGTH] = '\0';
    if (!skip(&line, "{\"unit\":") || !scan(&line, &result->unit) ||
        result->unit >= plan->unit_count || !skip(&line, ",\"tallies\":{\"") ||
        !skip(&line, plan->parts[ktour_part_of_unit(plan, result->unit)]->name) ||
        !skip(&line, "\":\""))
        return false;
    const char *count = line;
    line += strspn(line, "0123456789");
    char *const after_count = line;
    uint64_t seconds, micros;
    if (!skip(&line, "\"},\"seconds\":") || !scan(&line, &seconds) || !skip(&line, ".") ||
        !scan(&line, &micros) || *line)
        return false;
    *after_count = '\0';
    result->seconds = (double)seconds + 1e-6 * (double)micros;
    return mpz_set_str(result->count, count, 10) == 0;
}
