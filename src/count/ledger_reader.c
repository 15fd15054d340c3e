#include "count/ledger_reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "count/saved_range.h"

enum {
    MAX_LINE = 1 << 28
};

static ktour_status make_room(LedgerReader *reader, ktour_error *error)
{
    if (reader->room >= MAX_LINE)
        return FAIL(error, KTOUR_BAD_INPUT, "%s has a line of over %d bytes, as no ledger has",
                    reader->name, MAX_LINE);
    const size_t room = reader->room ? 2 * reader->room : 256;
    char *larger = realloc(reader->line, room);
    if (!larger)
        return OUT_OF_MEMORY(error);
    reader->line = larger;
    reader->room = room;
    return KTOUR_OK;
}

/* Gives up on a line as soon as it strays from `beginning`. */
static ktour_status read_line(LedgerReader *reader, const char *beginning, ktour_error *error)
{
    size_t length = 0;
    int byte = 0;
    for (;;) {
        if (length == reader->room)
            TRY(make_room(reader, error));
        byte = getc_unlocked(reader->file);
        if (byte == EOF || byte == '\n' || (*beginning && byte != *beginning++))
            break;
        reader->line[length++] = (char)byte;
    }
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

static ktour_status about(const LedgerReader *reader, ktour_status status, ktour_error *error)
{
    if (status != KTOUR_OK)
        ktour_explain(error, "cannot use %s: %s", reader->name, error->message);
    return status;
}

ktour_status ktour_ledger_reader_init(LedgerReader *reader, FILE *file, const char *name,
                                      ktour_error *error)
{
    *reader = (LedgerReader){.file = file, .name = name};
    TRY(read_line(reader, LEDGER_MAGIC, error));
    if (reader->is_at_end)
        return FAIL(error, KTOUR_BAD_INPUT, "cannot use %s: it is empty", name);
    reader->sound_bytes = reader->offset;
    reader->ends_in_newline = reader->line_is_whole;
    return about(reader, ktour_header_parse(reader->line, reader->length, &reader->header, error),
                 error);
}

void ktour_ledger_reader_free(LedgerReader *reader)
{
    json_decref(reader->header.json);
    free(reader->line);
}

ktour_status ktour_ledger_read_plan(const LedgerReader *reader, Plan *plan, ktour_error *error)
{
    TRY(about(reader, ktour_whole_plan_load(plan, reader->header.json, error), error));
    const RangePlan *range = &plan->range;
    if (is_range(plan) &&
        (range->first_board > 0 || range->past_board != ktour_sizes_count(&range->sizes)))
        return FAIL(error, KTOUR_BAD_INPUT, "cannot use %s: its plan leaves out some boards",
                    reader->name);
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
static ktour_status check_other_line(const LedgerReader *reader, uint64_t number, Damage *damage,
                                     ktour_error *error)
{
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
    ktour_error note;
    if (damage->lines > 0) {
        ktour_explain(&note,
                      "%s: ignoring %" PRIu64 " damaged record%s, the first on line %" PRIu64
                      "; units without a sound record must be counted again",
                      reader->name, damage->lines, damage->lines > 1 ? "s" : "",
                      damage->first_line);
        notify(observer, &note);
    }
    if (damage->is_torn) {
        ktour_explain(&note, "%s: ignoring a torn last line; its unit must be counted again",
                      reader->name);
        notify(observer, &note);
    }
}

ktour_status ktour_ledger_read_records(LedgerReader *reader, Tally *tally, const Observer *observer,
                                       ktour_error *error)
{
    Damage damage = {0};
    UnitResult result;
    mpz_init(result.count);
    ktour_status status;
    for (uint64_t number = 2;
         (status = read_line(reader, "", error)) == KTOUR_OK && !reader->is_at_end; number++) {
        if (ktour_record_parse(reader->line, reader->length, tally->plan, reader->header.id,
                               &result))
            status = about(reader, ktour_tally_add(tally, &result, error), error);
        else if (!reader->line_is_whole)
            damage.is_torn = true;
        else if (reader->length > 0)
            status = check_other_line(reader, number, &damage, error);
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
