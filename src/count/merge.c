/* Adding up the ledgers of a count's pieces. */
#include "count/count.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "count/ledger_reader.h"

typedef struct {
    const Observer *observer;
    Plan *plan;
    Tally *tally;
    const char *first_path;
    json_t *first_header;
    uint32_t shards; /* the most that any of the files was cut into */
} Merger;

static bool agree_on(const char *key, const Merger *merger, const LedgerReader *reader)
{
    return json_equal(json_object_get(merger->first_header, key),
                      json_object_get(reader->header.json, key));
}

static ktour_status add_records(Merger *merger, LedgerReader *reader, ktour_error *error)
{
    if (!merger->first_header) {
        merger->first_header = json_incref(reader->header.json);
        merger->first_path = reader->name;
        TRY(ktour_ledger_read_plan(reader, merger->plan, error));
        TRY(ktour_tally_init(merger->tally, merger->plan, error));
    }
    if (!agree_on("problem", merger, reader))
        return FAIL(error, KTOUR_BAD_INPUT, "%s is the ledger of another problem than %s",
                    reader->name, merger->first_path);
    if (!agree_on("plan", merger, reader))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "%s has another plan than %s: they were begun with different options, or by "
                    "different versions in different directories",
                    reader->name, merger->first_path);
    if (reader->header.shard.count > merger->shards)
        merger->shards = reader->header.shard.count;
    return ktour_ledger_read_records(reader, merger->tally, merger->observer, error);
}

static ktour_status add_file(Merger *merger, const char *path, ktour_error *error)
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
         (unit = ktour_next_unit_of(tally->plan, shard, unit)) < tally->plan->unit_count; unit++)
        if (!is_finished(tally, unit))
            return true;
    return false;
}

/* Lists the shards with gaps as sbatch --array takes them: 0,3-5. */
static ktour_status report_gaps(const Merger *merger, const Standing *standing, ktour_error *error)
{
    char list[360] = "";
    size_t length = 0;
    for (uint32_t index = 0; index < merger->shards; index++) {
        const uint32_t first = index;
        while (index < merger->shards && has_gap(merger->tally, (Shard){index, merger->shards}))
            index++;
        if (index == first)
            continue;
        if (length > sizeof list - 32) {
            snprintf(list + length, sizeof list - length, " and more");
            break;
        }
        length +=
            (size_t)snprintf(list + length, sizeof list - length, "%s%u", length ? "," : "", first);
        if (index - 1 > first)
            length += (size_t)snprintf(list + length, sizeof list - length, "-%u", index - 1);
    }
    ktour_explain(error, "incomplete: %llu of %llu units done, about %.1f%% of the work",
                  (unsigned long long)standing->units_done, (unsigned long long)standing->units,
                  floor(1000 * share_done(standing)) / 10);
    if (merger->shards == 1)
        return FAIL(error, KTOUR_INCOMPLETE, "%s; run the count again to resume", error->message);
    return FAIL(error, KTOUR_INCOMPLETE, "%s; resubmit shards %s of %u", error->message, list,
                merger->shards);
}

static ktour_status merge(Merger *merger, const char *const *paths, uint32_t count, Answer *answer,
                          ktour_error *error)
{
    if (count == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "no ledger is named");
    for (uint32_t i = 0; i < count; i++)
        TRY(add_file(merger, paths[i], error));
    answer->standing = ktour_standing(merger->tally, WHOLE_COUNT);
    answer->core_seconds = merger->tally->seconds;
    if (answer->standing.units_done < answer->standing.units)
        return report_gaps(merger, &answer->standing, error);
    answer->is_whole = true;
    answer->engine = ktour_plan_engine_name(merger->plan);
    return is_range(merger->plan)
               ? KTOUR_OK
               : ktour_totals_compute(&answer->totals, merger->plan, merger->tally->sums, error);
}

ktour_status ktour_merge(const char *const *paths, uint32_t count, const Observer *observer,
                         Answer *answer, ktour_error *error)
{
    Merger merger = {.observer = observer, .plan = &answer->plan, .tally = &answer->tally};
    const ktour_status status = merge(&merger, paths, count, answer, error);
    json_decref(merger.first_header);
    return status;
}
