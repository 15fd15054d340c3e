/* The lines of a ledger. docs/ledger.md describes them. */
#include "ledger/ledger.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/json.h"
#include "plan/saved_plan.h"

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
        &body, LEDGER_MAGIC "%d,\"version\":\"%s\",\"id\":\"%08" PRIx32 "\",\"shard\":[%u,%u],%s",
        NEWEST_FORMAT, plan->stated ? plan->version : PACKAGE_VERSION, *id, shard.index,
        shard.count, text);
    free(text);
    return length < 0 ? NULL : sealed(body, (size_t)length, 0);
}

static json_t *board_of(const Plan *plan, const Part *part, uint64_t unit)
{
    uint64_t rows, cols;
    ktour_size_at(&plan->sizes, part->first_board + unit - first_of_chain(part, unit), &rows,
                  &cols);
    return json_sprintf("%" PRIu64 "x%" PRIu64, rows, cols);
}

/* The time is rounded so that it never needs an exponent. A part has no "unit", lest a reader that
 * knows no parts take it for the whole. */
char *ktour_record_line(const Plan *plan, uint32_t id, const UnitResult *result)
{
    const Part *part = ktour_part_of_unit(plan, result->unit);
    const Text pins = ktour_pin_text(result->pins);
    json_t *record = json_pack("{sI ss* s{so} sf s[ii]}", result->pins ? "part_of" : "unit",
                               (json_int_t)result->unit, "part", result->pins ? pins.text : NULL,
                               "tallies", part->name, json_count(result->count), "seconds",
                               round(1e4 * result->seconds) / 1e4, "worker", (int)result->rank,
                               (int)result->thread);
    if (plan->range)
        record = json_put(record, "board", board_of(plan, part, result->unit));
    char *body = record ? json_dumps(record, JSON_COMPACT | JSON_REAL_PRECISION(14)) : NULL;
    json_decref(record);
    return body ? sealed(body, strlen(body) - strlen("}"), id) : NULL;
}

ktour_status ktour_header_parse(const char *line, size_t length, Header *header, Error *error)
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
    *header = (Header){json,
                       (uint32_t)strtoul(id, NULL, 16),
                       {(uint32_t)index, (uint32_t)count},
                       version,
                       (uint32_t)format};
    return KTOUR_OK;
}

static bool read_record(json_t *record, const Plan *plan, UnitResult *result)
{
    json_int_t unit;
    json_t *tallies;
    const char *pins = json_string_value(json_object_get(record, "part"));
    if (json_unpack(record, "{sI so sF}", pins ? "part_of" : "unit", &unit, "tallies", &tallies,
                    "seconds", &result->seconds) != 0 ||
        unit < 0 || (uint64_t)unit >= plan->unit_count || result->seconds < 0)
        return false;
    result->unit = (uint64_t)unit;
    result->pins = pins ? ktour_parse_pins(pins, ktour_places_of(plan, result->unit)) : 0;
    const char *count =
        json_string_value(json_object_get(tallies, ktour_part_of_unit(plan, result->unit)->name));
    return (!pins || result->pins) && count && count[strspn(count, "0123456789")] == '\0' &&
           mpz_set_str(result->count, count, 10) == 0;
}

bool ktour_record_parse(const char *line, size_t length, const Plan *plan, uint32_t id,
                        UnitResult *result)
{
    json_t *record = is_sealed(line, length, id) ? json_loadb(line, length, 0, NULL) : NULL;
    const bool is_sound = record && read_record(record, plan, result);
    json_decref(record);
    return is_sound;
}
