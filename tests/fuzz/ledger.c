/* Any bytes as a ledger: mostly with their checksums mended, so that damage gets past
 * those. A plan that loads must be fit to save, to add up and to resume. */
#include <ctype.h>
#include <inttypes.h>
#include <zlib.h>

#include "../support/units.h"
#include "base/random.h"
#include "count/count.h"
#include "fuzz.h"
#include "ledger/ledger.h"
#include "plan/saved_plan.h"

enum {
    MOST_RESUMED = 20, /* squares, so that a unit takes no time */
    MOST_OFTEN = 36,   /* squares; larger boards are only sampled */
    MEMORY = 16 << 20
};

/* The header's checksum starts from 0, and those of the records from the header's id. */
static void mend_checksums(char *text, size_t size)
{
    static const char key[] = ",\"crc\":\"", id_key[] = "\"id\":\"";
    const char *id = strstr(text, id_key);
    const uint32_t seed = id ? (uint32_t)strtoul(id + strlen(id_key), NULL, 16) : 0;
    for (char *line = text; line < text + size; line += strcspn(line, "\n") + 1) {
        const size_t length = strcspn(line, "\n");
        const char *seal = memmem(line, length, key, strlen(key));
        const size_t sealed = seal ? (size_t)(seal - line) : length;
        if (sealed + strlen(key) + 8 > length)
            continue;
        const bool is_header = strncmp(line, LEDGER_MAGIC, strlen(LEDGER_MAGIC)) == 0;
        char digits[9];
        snprintf(digits, sizeof digits, "%08" PRIx32,
                 (uint32_t)crc32_z(is_header ? 0 : seed, (const Bytef *)line, sealed));
        memcpy(line + sealed + strlen(key), digits, 8);
    }
}

static void require_reload(const Plan *plan)
{
    Error error;
    Plan again;
    json_t *saved = ktour_plan_save(plan);
    REQUIRE(saved && ktour_plan_load(&again, saved, UINT64_MAX, &error) == KTOUR_OK);
    json_t *saved_again = ktour_plan_save(&again);
    REQUIRE(json_equal(saved, saved_again));
    json_decref(saved_again);
    json_decref(saved);
    ktour_plan_free(&again);
}

static void count_unit(const Plan *plan, uint64_t unit)
{
    const Part *part = ktour_part_of_unit(plan, unit);
    Error error;
    Control control = {0};
    mpz_t count;
    mpz_init(count);
    const Engine *engine = part->engine;
    void *counter;
    REQUIRE(engine->open(part->plan, &(Resources){1, MEMORY, .control = &control}, &counter,
                         &error) == KTOUR_OK);
    REQUIRE(count_whole_unit(engine, counter, unit - part->first_unit, count, &error) == KTOUR_OK);
    engine->close(counter);
    mpz_clear(count);
}

static ktour_status accept(Answer *answer, void *context, Error *error)
{
    (void)answer, (void)context, (void)error;
    return KTOUR_OK;
}

static void read_records(LedgerReader *reader, const Plan *plan, size_t size)
{
    Error error = {0};
    Tally tally;
    REQUIRE(ktour_tally_init(&tally, plan, &error) == KTOUR_OK);
    if (ktour_ledger_read_records(reader, &tally, &(Observer){0}, &error) != KTOUR_OK)
        require_printable(&error);
    REQUIRE(reader->sound_bytes <= size && tally.finished <= plan->unit_count);
    const Completion completion = ktour_completion(&tally, reader->header.shard);
    REQUIRE(completion.work_done >= 0 && completion.work_done <= completion.work);
    if (ktour_pass_on_answers(&(Answers){&tally, .receive = accept}, &error) != KTOUR_OK)
        require_printable(&error);
    ktour_tally_free(&tally);
}

/* Weighing the search of a larger board takes as long as hundreds of other trials. */
static bool is_slow(const Header *header)
{
    const json_t *problem = json_object_get(header->json, "problem");
    return json_number_value(json_object_get(problem, "rows")) *
               json_number_value(json_object_get(problem, "cols")) >
           MOST_OFTEN;
}

static void read_ledger(const void *bytes, size_t size)
{
    FILE *stream = stream_of(bytes, size);
    Error error = {0};
    LedgerReader reader;
    Plan plan = {0};
    if (is_taken(ktour_ledger_reader_init(&reader, stream, "ledger", &error), &error) &&
        (!is_slow(&reader.header) || choice_for(bytes, size) % 61 == 0) &&
        is_taken(ktour_ledger_read_plan(&reader, UINT64_MAX, &plan, &error), &error)) {
        read_records(&reader, &plan, size);
        require_reload(&plan);
        if (plan.unit_count > 0 && !plan.range &&
            board_area(&plan.sections[0]->question.problem.board) <= MOST_RESUMED)
            count_unit(&plan, choice_for(bytes, size) % plan.unit_count);
    }
    ktour_plan_free(&plan);
    ktour_ledger_reader_free(&reader);
    fclose(stream);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

/* Most changes to bytes only break the JSON, so half of the time a number gives way to another. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const char *const odd[] = {"-1",
                                      "null",
                                      "[]",
                                      "0.5",
                                      "255",
                                      "256",
                                      "65536",
                                      "1000000",
                                      "2147483647",
                                      "4294967296",
                                      "9223372036854775807"};
    Random random = {seed};
    size_t start = size ? random_below(&random, (uint32_t)size) : 0;
    while (start < size && !(start > 0 && isdigit(data[start]) && !isalnum(data[start - 1])))
        start++;
    size_t end = start;
    while (end < size && isdigit(data[end]))
        end++;
    char number[24];
    const size_t length =
        (size_t)(random_below(&random, 4)
                     ? sprintf(number, "%" PRIu32,
                               random_below(&random, 1 + random_below(&random, 32)))
                     : sprintf(number, "%s", odd[random_below(&random, LENGTH_OF(odd))]));
    if (start == end || size + length > room || random_below(&random, 2))
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + start + length, data + end, size - end);
    memcpy(data + start, number, length);
    return start + length + size - end;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    memcpy(text, data, size);
    if (choice_for(data, size) % 16)
        mend_checksums(text, size);
    read_ledger(text, size);
    free(text);
    return 0;
}
