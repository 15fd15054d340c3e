/* Adding up the ledgers of a count's pieces, and comparing counts by different plans. */
#include "count/count.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "ledger/ledger.h"

static bool agree_on(const char *key, const Merger *merger, const LedgerReader *reader)
{
    return json_equal(json_object_get(merger->first_header, key),
                      json_object_get(reader->header.json, key));
}

static ktour_status add_records(Merger *merger, LedgerReader *reader, const Observer *observer,
                                Error *error)
{
    if (!merger->first_header) {
        merger->first_header = json_incref(reader->header.json);
        merger->first_path = reader->name;
        TRY(ktour_ledger_read_plan(reader, UINT64_MAX, &merger->plan, error));
        TRY(ktour_tally_init(&merger->tally, &merger->plan, error));
    }
    if (!agree_on("problem", merger, reader))
        return FAIL(error, KTOUR_BAD_INPUT, "%s is the ledger of another problem than %s",
                    reader->name, merger->first_path);
    if (!agree_on("plan", merger, reader)) {
        if (!merger->rival && !(merger->rival = calloc(1, sizeof *merger)))
            return OUT_OF_MEMORY(error);
        return add_records(merger->rival, reader, observer, error);
    }
    merger->shards = MAX(merger->shards, reader->header.shard.count);
    return ktour_ledger_read_records(reader, &merger->tally, observer, error);
}

static ktour_status add_file(Merger *merger, const char *path, const Observer *observer,
                             Error *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    FILE *file = is_stdin ? stdin : fopen(path, "re");
    if (!file)
        return FAIL(error, KTOUR_BAD_INPUT, "cannot open %s: %s", path, strerror(errno));
    LedgerReader reader;
    ktour_status status =
        ktour_ledger_reader_init(&reader, file, is_stdin ? "the input" : path, error);
    if (status == KTOUR_OK)
        status = add_records(merger, &reader, observer, error);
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
        while (index < merger->shards && has_gap(&merger->tally, (Shard){index, merger->shards}))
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
    const Completion completion = ktour_completion(&merger->tally, WHOLE_COUNT);
    const Text done = ktour_completion_text(&completion, 0);
    if (merger->shards == 1)
        return FAIL(error, KTOUR_INCOMPLETE, "incomplete: %s; run the count again to resume",
                    done.text);
    return FAIL(error, KTOUR_INCOMPLETE, "incomplete: %s; resubmit shards %s of %u", done.text,
                list.text, merger->shards);
}

/* Appends to a JSON array all that any plan tells of the kind of tour that was asked for. */
static ktour_status list_totals(Answer *answer, void *list, Error *error)
{
    const Totals *totals = &answer->totals;
    const TourKind kind = answer->question.problem.kind;
    json_t *counts = json_array();
    for (uint32_t i = 0; i < CONVENTION_COUNT; i++)
        counts = json_append(counts, json_count(totals->counts[kind][i]));
    for (uint32_t i = 0; i < SUBGROUP_COUNT; i++)
        counts = json_append(counts, json_count(totals->by_symmetry[kind][i]));
    for (uint32_t i = 0; i < totals->area; i++)
        counts = json_append(counts, json_count(totals->by_start[i]));
    return json_array_append_new(list, counts) == 0 ? KTOUR_OK : OUT_OF_MEMORY(error);
}

static bool is_whole(const Merger *merger)
{
    return merger->tally.finished == merger->plan.unit_count;
}

/* Units of different plans cannot be added up, so only whole counts can be compared. */
static ktour_status compare(Merger *first, Merger *other, const Observer *observer, Error *error)
{
    if (!is_whole(first) || !is_whole(other))
        return FAIL(
            error, KTOUR_BAD_INPUT,
            "%s has another plan than %s, and not both counts are finished: they were begun "
            "with different options, or by different versions in different directories",
            other->first_path, first->first_path);
    Answers own = {&first->tally, list_totals, json_array(), .keeps_sums = true};
    Answers theirs = {&other->tally, list_totals, .context = json_array()};
    ktour_status status = ktour_pass_on_answers(&own, error);
    if (status == KTOUR_OK)
        status = ktour_pass_on_answers(&theirs, error);
    const bool agrees = json_equal(own.context, theirs.context);
    json_decref(own.context);
    json_decref(theirs.context);
    TRY(status);
    const Text verdict =
        ktour_text("the count in %s %s with that in %s, by another plan", other->first_path,
                   agrees ? "agrees" : "disagrees", first->first_path);
    if (!agrees)
        return FAIL(error, KTOUR_FAILURE, "%s", verdict.text);
    notify(observer, verdict);
    return KTOUR_OK;
}

ktour_status ktour_merge(Merger *merger, const char *const *paths, uint32_t count,
                         const Observer *observer, Error *error)
{
    if (count == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "no ledger is named");
    for (uint32_t i = 0; i < count; i++)
        TRY(add_file(merger, paths[i], observer, error));
    for (Merger *rival = merger->rival; rival; rival = rival->rival)
        TRY(compare(merger, rival, observer, error));
    return is_whole(merger) ? KTOUR_OK : report_gaps(merger, error);
}

void ktour_merger_free(Merger *merger)
{
    if (merger->rival)
        ktour_merger_free(merger->rival);
    free(merger->rival);
    json_decref(merger->first_header);
    ktour_tally_free(&merger->tally);
    ktour_plan_free(&merger->plan);
}
