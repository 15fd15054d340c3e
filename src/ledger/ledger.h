/* The file in which a count records each finished unit, and from which it resumes. */
#ifndef KTOUR_LEDGER_LEDGER_H
#define KTOUR_LEDGER_LEDGER_H

#include "ledger/tally.h"

typedef struct {
    const char *path;
    const Observer *observer;
    FILE *file; /* locked while open; NULL if the ledger does not exist yet */
    bool is_blank;
    uint32_t id;
    uint64_t bytes; /* in the file, as far as this count has read or written it */
    double synced_at;
    bool needs_sync;
} Ledger;

/* Locks the file if it exists, and changes nothing. May be closed whatever this returns. */
ktour_status ktour_ledger_open(Ledger *ledger, const char *path, const Observer *observer,
                               Error *error);

/* For a ledger that is not blank: loads its plan and its records, if it is for this problem and the
 * settings' shard. The plan and the tally may be freed whatever this returns. */
ktour_status ktour_ledger_resume(Ledger *ledger, json_t *problem, const Settings *settings,
                                 Plan *plan, Tally *tally, Error *error);

/* For a blank one: makes it appear with its whole header. */
ktour_status ktour_ledger_begin(Ledger *ledger, const Plan *plan, Shard shard, Error *error);

ktour_status ktour_ledger_append(Ledger *ledger, const Plan *plan, const UnitResult *result,
                                 Error *error);

/* Waits until the records are on disk, if `now` or if some have waited a few seconds. This and
 * appending fail if another count has written to the file. */
ktour_status ktour_ledger_sync(Ledger *ledger, bool now, Error *error);

/* Removes the checkpoint of a unit that has been appended, once that is on disk. */
ktour_status ktour_ledger_drop_checkpoint(Ledger *ledger, uint64_t unit, Error *error);

/* For a ledger that is finished and on disk: removes the checkpoints and drafts that were left
 * beside it. */
void ktour_ledger_tidy(const Ledger *ledger);

void ktour_ledger_close(Ledger *ledger);

/* sibling.c: looks in the directory of the settings' ledger for another of the problem, in as many
 * shards and by no other engine than is asked for. Loads its plan if another version made that. */
ktour_status ktour_take_siblings_plan(const json_t *problem, const Settings *settings, Plan *plan,
                                      Error *error);

/* record.c */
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

/* reader.c */
typedef struct {
    FILE *file;
    const char *name;
    Header header;
    char *line;
    size_t length, room;
    bool line_is_whole;   /* the last that was read ended in a newline */
    uint64_t offset;      /* of the next line */
    uint64_t sound_bytes; /* once the records are read: all but a torn last line */
} LedgerReader;

/* Reads the header. The reader may be freed whatever this returns; the stream stays the caller's.
 */
ktour_status ktour_ledger_reader_init(LedgerReader *reader, FILE *file, const char *name,
                                      Error *error);
void ktour_ledger_reader_free(LedgerReader *reader);

/* As ktour_plan_load, of a plan that leaves nothing out. */
ktour_status ktour_ledger_read_plan(const LedgerReader *reader, uint64_t memory, Plan *plan,
                                    Error *error);

/* Adds the records to a tally of the header's plan, and tells the observer of damaged ones. */
ktour_status ktour_ledger_read_records(LedgerReader *reader, Tally *tally, const Observer *observer,
                                       Error *error);

#endif
