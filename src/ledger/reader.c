/* Reading a ledger from a stream. */
#include "ledger/ledger.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "plan/saved_plan.h"

enum {
    MAX_LINE = 1 << 28
};

/* Gives up on a line as soon as it strays from `beginning`. KTOUR_NO at the end of the file. */
static ktour_status read_line(LedgerReader *reader, const char *beginning, Error *error)
{
    size_t length = 0;
    int byte;
    do {
        RESERVE(reader->line, reader->room, length + 1, error);
        reader->line[length] = (char)(byte = getc_unlocked(reader->file));
    } while (byte != EOF && byte != '\n' && (!*beginning || byte == *beginning++) &&
             ++length < MAX_LINE);
    if (length == MAX_LINE)
        return FAIL(error, KTOUR_BAD_INPUT, "%s has a line of over %d bytes, as no ledger has",
                    reader->name, MAX_LINE);
    if (ferror(reader->file))
        return FAIL(error, errno == EISDIR ? KTOUR_BAD_INPUT : KTOUR_FAILURE, "cannot read %s: %s",
                    reader->name, strerror(errno));
    if (byte == EOF && length == 0)
        return KTOUR_NO;
    reader->line_is_whole = byte == '\n';
    reader->offset += length + reader->line_is_whole;
    /* A ledger that went through another system's mail or editor is still whole. */
    reader->length = length - (length > 0 && reader->line[length - 1] == '\r');
    reader->line[reader->length] = '\0';
    return KTOUR_OK;
}

ktour_status ktour_ledger_reader_init(LedgerReader *reader, FILE *file, const char *name,
                                      Error *error)
{
    *reader = (LedgerReader){.file = file, .name = name};
    const ktour_status status = read_line(reader, LEDGER_MAGIC, error);
    if (status == KTOUR_NO)
        return FAIL(error, KTOUR_BAD_INPUT, "cannot use %s: it is empty", name);
    TRY(status);
    return about("cannot use ", reader->name,
                 ktour_header_parse(reader->line, reader->length, &reader->header, error), error);
}

void ktour_ledger_reader_free(LedgerReader *reader)
{
    json_decref(reader->header.json);
    free(reader->line);
}

ktour_status ktour_ledger_read_plan(const LedgerReader *reader, uint64_t memory, Plan *plan,
                                    Error *error)
{
    TRY(about("cannot use ", reader->name,
              ktour_plan_load(plan, reader->header.json, memory, error), error));
    if (plan->first_board > 0 || plan->past_board != ktour_sizes_count(&plan->sizes))
        return FAIL(error, KTOUR_BAD_INPUT, "cannot use %s: its plan leaves out some boards",
                    reader->name);
    for (size_t i = 0; i < plan->section_count; i++)
        if (plan->sections[i]->question.open_only)
            return FAIL(error, KTOUR_BAD_INPUT,
                        "cannot use %s: its plan leaves out the closed tours", reader->name);
    /* It may go into another header as it stands, so it must need no escapes. */
    const char *version = reader->header.version;
    snprintf(plan->version, sizeof plan->version, "%.*s", (int)strspn(version, "0123456789."),
             version);
    return KTOUR_OK;
}

typedef struct {
    uint64_t lines, first_line;
} Damage;

/* Shards joined with `cat` have further headers, which must be of the same count. Any other line
 * that is no record is damage, unless it is empty. */
static ktour_status check_other_line(const LedgerReader *reader, uint64_t number, Tally *tally,
                                     Damage *damage, Error *error)
{
    /* A header may also be stuck to the torn last line of the shard before it. */
    tally->source += strstr(reader->line, LEDGER_MAGIC) != NULL;
    Header header;
    if (ktour_header_parse(reader->line, reader->length, &header, NULL) != KTOUR_OK) {
        if (reader->length > 0 && damage->lines++ == 0)
            damage->first_line = number;
        return KTOUR_OK;
    }
    json_decref(header.json);
    if (header.id != reader->header.id)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "cannot use %s: on line %" PRIu64
                    " begins the ledger of another problem or plan",
                    reader->name, number);
    return KTOUR_OK;
}

/* KTOUR_NO if the line is no record. A release that knows no parts opens the older formats, and
 * counts a whole unit in spite of them. */
static ktour_status add_record(const LedgerReader *reader, Tally *tally, Error *error)
{
    UnitResult result = {0};
    mpz_init(result.count);
    ktour_status status = KTOUR_NO;
    if (ktour_record_parse(reader->line, reader->length, tally->plan, reader->header.id, &result)) {
        tally->source += !result.pins && reader->header.format < FORMAT_OF_PARTS;
        status = about("cannot use ", reader->name, ktour_tally_add(tally, &result, error), error);
    }
    mpz_clear(result.count);
    return status;
}

ktour_status ktour_ledger_read_records(LedgerReader *reader, Tally *tally, const Observer *observer,
                                       Error *error)
{
    Damage damage = {0};
    tally->source++;
    ktour_status status = KTOUR_OK;
    for (uint64_t number = 2; status == KTOUR_OK; number++) {
        reader->sound_bytes = reader->offset;
        status = read_line(reader, "", error);
        if (status != KTOUR_OK)
            break;
        status = add_record(reader, tally, error);
        if (status == KTOUR_NO && reader->line_is_whole)
            status = check_other_line(reader, number, tally, &damage, error);
    }
    if (status != KTOUR_NO) /* which is the end of the file, or a torn line before that */
        return status;
    if (damage.lines > 0)
        notify(observer,
               ktour_text("%s: ignoring %" PRIu64 " damaged record%s, the first on line %" PRIu64
                          "; units without a sound record must be counted again",
                          reader->name, damage.lines, plural(damage.lines), damage.first_line));
    if (reader->sound_bytes < reader->offset)
        notify(observer, ktour_text("%s: ignoring a torn last line; its unit must be counted again",
                                    reader->name));
    return KTOUR_OK;
}
