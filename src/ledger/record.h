/* The lines of a ledger. docs/ledger.md describes them. */
#ifndef KTOUR_LEDGER_RECORD_H
#define KTOUR_LEDGER_RECORD_H

#include "ledger/tally.h"

enum {
    FORMAT_OF_PARTS = 4,
    NEWEST_FORMAT = 4
};

typedef struct {
    json_t *json; /* holds the problem and the plan */
    uint32_t id;  /* a checksum of the problem and the plan, which seeds those of the records */
    Shard shard;
    const char *version; /* within the JSON */
    uint32_t format;
} Header;

/* The line, newline included, for the caller to free; NULL if memory runs out. */
char *ktour_header_line(const Plan *plan, Shard shard, uint32_t *id);
char *ktour_record_line(const Plan *plan, uint32_t id, const UnitResult *result);

/* How every ledger begins. */
#define LEDGER_MAGIC "{\"ktour_ledger\":"

/* Lines come without their line end. On success the caller releases header->json. */
ktour_status ktour_header_parse(const char *line, size_t length, Header *header, Error *error);

/* False unless the line is a sound record of a unit of this plan. */
bool ktour_record_parse(const char *line, size_t length, const Plan *plan, uint32_t id,
                        UnitResult *result);

#endif
