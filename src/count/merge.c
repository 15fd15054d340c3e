/* Adding up the ledgers of a count's pieces, and comparing counts by different plans. */
#include "count/count.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/ledger.h"

/* The ledgers of one plan. */
typedef struct Merger {
    const Observer *observer;
    Plan *plan;
    Tally *tally;
    const char *first_path;
    json_t *first_header;
    uint32_t shards; /* the most that any of the files was cut into */
    struct Rival *rival;
} Merger;

/* Those of another plan, and what they own. */
typedef struct Rival {
    Merger merger;
    Plan plan;
    Tally tally;
} Rival;

static bool agree_on(const char *key, const Merger *merger, const LedgerReader *reader)
{
    return json_equal(json_object_get(merger->first_header, key),
                      json_object_get(reader->header.json, key));
}

static ktour_status add_records(Merger *merger, LedgerReader *reader, Error *error)
{
    if (!merger->first_header) {
        merger->first_header = json_incref(reader->header.json);
        merger->first_path = reader->name;
        TRY(ktour_ledger_read_plan(reader, UINT64_MAX, merger->plan, error));
        TRY(ktour_tally_init(merger->tally, merger->plan, error));
    }
    if (!agree_on("problem", merger, reader))
        return FAIL(error, KTOUR_BAD_INPUT, "%s is the ledger of another problem than %s",
                    reader->name, merger->first_path);
    if (!agree_on("plan", merger, reader)) {
        Rival *rival = merger->rival = merger->rival ? merger->rival : calloc(1, sizeof *rival);
        if (rival && !rival->merger.plan)
            rival->merger = (Merger){merger->observer, &rival->plan, .tally = &rival->tally};
        return rival ? add_records(&rival->merger, reader, error) : OUT_OF_MEMORY(error);
    }
    if (reader->header.shard.count > merger->shards)
        merger->shards = reader->header.shard.count;
    return ktour_ledger_read_records(reader, merger->tally, merger->observer, error);
}

static ktour_status add_file(Merger *merger, const char *path, Error *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    FILE *file = is_stdin ? stdin : fopen(path, "re");
    if (!file)
        return FAIL(error, KTOUR_BAD_INPUT, "cannot open %s: %s", path, strerror(errno));
    LedgerReader reader;
    ktour_status status =
        ktour_ledger_reader_init(&reader, file, is_stdin ? "the input" : path, error);
    if (status == KTOUR_OK)
        status = add_records(merger, &reader, error);
    ktour_ledger_reader_free(&reader);
    if (!is_stdin)
        fclose(file);
    return status;
}

static bool has_gap(const Tally *tally, Shard shard)
{
    for (uint64_t unit = 0;
         (unit = next_unit_of(tally->plan, shard, unit)) < tally->plan->unit_count; unit++)
        if (!is_finished(tally, unit))
            return true;
    return false;
}

/* Lists the shards with gaps as sbatch --array takes them: 0,3-5. */
static ktour_status report_gaps(const Merger *merger, Error *error)
{
    enum {
        LONGEST_LIST = 330
    };
    Text list = {""};
    for (uint32_t index = 0; index < merger->shards; index++) {
        const uint32_t first = index;
        while (index < merger->shards && has_gap(merger->tally, (Shard){index, merger->shards}))
            index++;
        if (index > first && strlen(list.text) > LONGEST_LIST) {
            ktour_append(&list, " and more");
            break;
        }
        if (index > first)
            ktour_append(&list, "%s%u", list.text[0] ? "," : "", first);
        if (index > first + 1)
            ktour_append(&list, "-%u", index - 1);
    }
    const Completion completion = ktour_completion(merger->tally, WHOLE_COUNT);
    const Text done = ktour_completion_text(&completion, 0);
    if (merger->shards == 1)
        return FAIL(error, KTOUR_INCOMPLETE, "incomplete: %s; run the count again to resume",
                    done.text);
    return FAIL(error, KTOUR_INCOMPLETE, "incomplete: %s; resubmit shards %s of %u", done.text,
                list.text, merger->shards);
}

/* All that any plan tells of the kind of tour that was asked for. */
static ktour_status write_totals(Answer *answer, void *stream, Error *error)
{
    const Totals *totals = &answer->totals;
    const TourKind kind = answer->question.problem.kind;
    for (uint32_t i = 0; i < CONVENTION_COUNT; i++)
        gmp_fprintf(stream, "%Zd ", totals->counts[kind][i]);
    for (uint32_t i = 0; i < SUBGROUP_COUNT; i++)
        gmp_fprintf(stream, "%Zd ", totals->by_symmetry[kind][i]);
    for (uint32_t i = 0; i < totals->area; i++)
        gmp_fprintf(stream, "%Zd ", totals->by_start[i]);
    return ferror(stream) ? OUT_OF_MEMORY(error) : KTOUR_OK;
}

/* The caller frees the text whatever this returns. */
static ktour_status totals_as_text(Tally *tally, char **text, Error *error)
{
    size_t length;
    FILE *stream = open_memstream(text, &length);
    if (!stream)
        return OUT_OF_MEMORY(error);
    const ktour_status status =
        ktour_pass_on_answers(&(Answers){tally, write_totals, stream, .keeps_sums = true}, error);
    return fclose(stream) != 0 && status == KTOUR_OK ? OUT_OF_MEMORY(error) : status;
}

static bool is_whole(const Merger *merger)
{
    return merger->tally->finished == merger->plan->unit_count;
}

/* Units of different plans cannot be added up, so only whole counts can be compared. */
static ktour_status compare(const Merger *first, const Merger *other, Error *error)
{
    if (!is_whole(first) || !is_whole(other))
        return FAIL(
            error, KTOUR_BAD_INPUT,
            "%s has another plan than %s, and not both counts are finished: they were begun "
            "with different options, or by different versions in different directories",
            other->first_path, first->first_path);
    char *texts[2] = {NULL, NULL};
    ktour_status status = totals_as_text(first->tally, &texts[0], error);
    if (status == KTOUR_OK)
        status = totals_as_text(other->tally, &texts[1], error);
    if (status == KTOUR_OK && strcmp(texts[0], texts[1]) != 0)
        status =
            FAIL(error, KTOUR_FAILURE, "the count in %s disagrees with that in %s, by another plan",
                 other->first_path, first->first_path);
    free(texts[0]);
    free(texts[1]);
    if (status == KTOUR_OK && first->observer)
        notify(first->observer,
               ktour_text("the count in %s agrees with that in %s, by another plan",
                          other->first_path, first->first_path));
    return status;
}

ktour_status ktour_merge(const char *const *paths, uint32_t count, const Observer *observer,
                         Plan *plan, Tally *tally, Error *error)
{
    Merger merger = {.observer = observer, .plan = plan, .tally = tally};
    ktour_status status = count ? KTOUR_OK : FAIL(error, KTOUR_BAD_INPUT, "no ledger is named");
    for (uint32_t i = 0; i < count && status == KTOUR_OK; i++)
        status = add_file(&merger, paths[i], error);
    for (Rival *rival = merger.rival, *next; rival; rival = next) {
        next = rival->merger.rival;
        status = status == KTOUR_OK ? compare(&merger, &rival->merger, error) : status;
        json_decref(rival->merger.first_header);
        ktour_tally_free(&rival->tally);
        ktour_plan_free(&rival->plan);
        free(rival);
    }
    json_decref(merger.first_header);
    TRY(status);
    return is_whole(&merger) ? KTOUR_OK : report_gaps(&merger, error);
}
