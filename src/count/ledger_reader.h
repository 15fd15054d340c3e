/* Reading a ledger from a stream. */
#ifndef KTOUR_COUNT_LEDGER_READER_H
#define KTOUR_COUNT_LEDGER_READER_H

#include "count/observer.h"
#include "count/record.h"

typedef struct {
    FILE *file;
    const char *name;
    Header header;
    char *line;
    size_t length, room;
    bool line_is_whole, is_at_end; /* it ended in a newline */
    uint64_t offset;               /* of the next line */
    /* Once the records are read: the bytes worth keeping, and whether those end in a newline. */
    uint64_t sound_bytes;
    bool ends_in_newline;
} LedgerReader;

/* Reads the header. The reader may be freed whatever this returns; the stream stays the caller's.
 */
ktour_status ktour_ledger_reader_init(LedgerReader *reader, FILE *file, const char *name,
                                      ktour_error *error);
void ktour_ledger_reader_free(LedgerReader *reader);

/* The plan may be freed whatever this returns. */
ktour_status ktour_ledger_read_plan(const LedgerReader *reader, Plan *plan, ktour_error *error);

/* Adds the records to a tally of the header's plan, and tells the observer of damaged ones. */
ktour_status ktour_ledger_read_records(LedgerReader *reader, Tally *tally, const Observer *observer,
                                       ktour_error *error);

#endif
