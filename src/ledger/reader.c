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

/* Gives up on a line as soon as it strays from `beginning`. */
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
    reader->line_is_whole = byte == '\n';
    reader->offset += length + reader->line_is_whole;
    /* A ledger that went through another system's mail or editor is still whole. */
    reader->length = length - (length > 0 && reader->line[length - 1] == '\r');
    reader->line[reader->length] = '\0';
    reader->is_at_end = byte == EOF && length == 0;
    return KTOUR_OK;
}

ktour_status ktour_ledger_reader_init(LedgerReader *reader, FILE *file, const char *name,
                                      Error *error)
{
    *reader = (LedgerReader){.file = file, .name = name};
    TRY(read_line(reader, LEDGER_MAGIC, error));
    if (reader->is_at_end)
        return FAIL(error, KTOUR_BAD_INPUT, "cannot use %s: it is empty", name);
    reader->sound_bytes = reader->offset;
    reader->ends_in_newline = reader->line_is_whole;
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
    bool is_torn;
} Damage;

/* Shards joined with `cat` have further headers, which must be of the same count. Any other line
 * that is no record is damage. */
static ktour_status check_other_line(const LedgerReader *reader, uint64_t number, Tally *tally,
                                     Damage *damage, Error *error)
{
    /* A header may also be stuck to the torn last line of the shard before it. */
    tally->source += strstr(reader->line, LEDGER_MAGIC) != NULL;
    Header header;
    if (ktour_header_parse(reader->line, reader->length, &header, NULL) != KTOUR_OK) {
        damage->first_line = damage->lines++ ? damage->first_line : number;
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

static void report_damage(const LedgerReader *reader, const Damage *damage,
                          const Observer *observer)
{
    if (damage->lines > 0) {
        notify(observer,
               ktour_text("%s: ignoring %" PRIu64 " damaged record%s, the first on line %" PRIu64
                          "; units without a sound record must be counted again",
                          reader->name, damage->lines, plural(damage->lines), damage->first_line));
    }
    if (damage->is_torn) {
        notify(observer, ktour_text("%s: ignoring a torn last line; its unit must be counted again",
                                    reader->name));
    }
}

/* A release that knows no parts opens the older formats, and counts a whole unit in spite of them.
 */
static ktour_status add_record(const LedgerReader *reader, const UnitResult *result, Tally *tally,
                               Error *error)
{
    tally->source += !result->pins && reader->header.format < FORMAT_OF_PARTS;
    return about("cannot use ", reader->name, ktour_tally_add(tally, result, error), error);
}

ktour_status ktour_ledger_read_records(LedgerReader *reader, Tally *tally, const Observer *observer,
                                       Error *error)
{
    Damage damage = {0};
    UnitResult result = {0};
    mpz_init(result.count);
    tally->source++;
    ktour_status status;
    for (uint64_t number = 2;
         (status = read_line(reader, "", error)) == KTOUR_OK && !reader->is_at_end; number++) {
        if (ktour_record_parse(reader->line, reader->length, tally->plan, reader->header.id,
                               &result))
            status = add_record(reader, &result, tally, error);
        else if (!reader->line_is_whole)
            damage.is_torn = true;
        else if (reader->length > 0)
            status = check_other_line(reader, number, tally, &damage, error);
        if (status != KTOUR_OK)
            break;
        if (!damage.is_torn) {
            reader->sound_bytes = reader->offset;
            reader->ends_in_newline = reader->line_is_whole;
        }
    }
    mpz_clear(result.count);
    TRY(status);
    report_damage(reader, &damage, observer);
    return KTOUR_OK;
}
