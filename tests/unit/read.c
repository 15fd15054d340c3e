#include <stdlib.h>
#include <string.h>

#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"
#include "read/read.h"
#include "write/write.h"

enum {
    MOST_TOURS = 4
};

/* A few tours of one board, taken at random from all that it has. */
typedef struct {
    Problem problem;
    Random *random;
    uint32_t length, count, seen;
    Square tours[MOST_TOURS][REFERENCE_MAX_AREA];
} Sample;

typedef struct {
    char *bytes;
    size_t size;
} Bytes;

static void keep_some(const Square *tour, uint32_t length, void *context)
{
    Sample *sample = context;
    const uint32_t place = sample->count < MOST_TOURS
                               ? sample->count++
                               : random_below(sample->random, sample->seen + 1);
    sample->seen++;
    sample->length = length;
    if (place < MOST_TOURS)
        memcpy(sample->tours[place], tour, length * sizeof *tour);
}

static void take_sample(Sample *sample, Random *random)
{
    for (;;) {
        *sample = (Sample){.problem = random_free_problem(random), .random = random};
        sample->problem.kind = TOUR_OPEN;
        if (reference_count(&sample->problem, keep_some, sample) > 0 && sample->length > 3)
            return;
        ktour_problem_free(&sample->problem);
    }
}

static Bytes written(const Board *board, const Square *path, uint32_t length, TourStyle style)
{
    Error error;
    Bytes text;
    FILE *stream = open_memstream(&text.bytes, &text.size);
    assert_ok(ktour_write_tour(stream, board, path, length, &style, &error));
    assert_int_equal(fclose(stream), 0);
    return text;
}

/* A grid and JSON give their own size. */
static ReadOptions options_for(const Board *board, TourFormat format)
{
    const bool sized = format == FORMAT_MOVES || format == FORMAT_COORDS;
    return (ReadOptions){NOTATION_ANY, sized ? board->rows : 0, sized ? board->cols : 0,
                         format == FORMAT_JSON ? (Movement){.leapers = {KNIGHT}} : board->movement,
                         .holes = NULL};
}

/* KTOUR_OK if every tour of the text is valid. They must then be `expected`, unless that is NULL.
 */
static ktour_status check_text(Bytes text, const Problem *problem, TourFormat format,
                               const Sample *expected, Error *error)
{
    const ReadOptions options = options_for(&problem->board, format);
    FILE *stream = fmemopen(text.bytes, text.size, "r");
    TourReader reader;
    ktour_reader_open(&reader, stream, &options);
    ktour_status status = KTOUR_OK;
    uint32_t count = 0;
    for (bool found = true; status == KTOUR_OK && found; count += found) {
        Reading reading;
        status = ktour_read_tour(&reader, &reading, &found, error);
        if (status == KTOUR_OK && found &&
            (reading.board.rows != problem->board.rows ||
             reading.board.cols != problem->board.cols))
            status = FAIL(error, KTOUR_NO, "another size");
        if (status == KTOUR_OK && found && (status = ktour_judge(&reading, problem, error)))
            *error = reading.flaw.reason;
        if (status == KTOUR_OK && found && expected) {
            assert_in_range(count, 0, expected->count - 1);
            assert_memory_equal(reading.path, expected->tours[count],
                                expected->length * sizeof(Square));
            if (!options.rows)
                assert_int_equal(reading.board.hole_count, problem->board.hole_count);
        }
        ktour_reading_free(&reading);
    }
    if (status == KTOUR_OK && expected)
        assert_int_equal(count, expected->count);
    ktour_reader_free(&reader);
    fclose(stream);
    return status;
}

static void assert_read(Bytes text, const Sample *sample, TourFormat format)
{
    Error error;
    if (check_text(text, &sample->problem, format, sample, &error) != KTOUR_OK)
        fail_msg("%s: %s\n%.*s", problem_text(&sample->problem).text, error.message, (int)text.size,
                 text.bytes);
    free(text.bytes);
}

static void assert_caught(Bytes text, const Problem *problem, TourFormat format)
{
    Error error;
    if (check_text(text, problem, format, NULL, &error) == KTOUR_OK)
        fail_msg("%s: passed\n%.*s", problem_text(problem).text, (int)text.size, text.bytes);
}

static void put_unit(FILE *out, uint32_t code, uint32_t encoding)
{
    if (encoding > 0) { /* UTF-16 in either byte order */
        fputc((int)(encoding == 1 ? code & 0xff : code >> 8), out);
        fputc((int)(encoding == 1 ? code >> 8 : code & 0xff), out);
    } else if (code < 0x80) {
        fputc((int)code, out);
    } else {
        fputs(code == 0xfeff ? "\xef\xbb\xbf" : "\xc2\xa0", out);
    }
}

/* The text as another machine or person might save it. Frees the original. */
static Bytes resaved(Bytes text, Random *random)
{
    static const char *const ends[] = {"\n", "\r\n", "\r", " \n", "\n\n"};
    static const char *const titles[] = {"", "Knight's tour, 8x8:\n", "# by Warnsdorff's rule\n\n"};
    static const char *const footers[] = {"", "Time: 0.003 s\n", "\nFound 1 tour in 12 ms"};
    const char *end = ends[random_below(random, LENGTH_OF(ends))];
    const char *parts[] = {titles[random_below(random, LENGTH_OF(titles))], text.bytes,
                           footers[random_below(random, LENGTH_OF(footers))]};
    const uint32_t encoding = random_below(random, 3), blank = random_below(random, 2) ? ' ' : 0xa0;
    const bool upper = random_below(random, 2);
    Bytes saved;
    FILE *out = open_memstream(&saved.bytes, &saved.size);
    if (random_below(random, 2) || encoding > 0)
        put_unit(out, 0xfeff, encoding);
    for (size_t i = 0; i < LENGTH_OF(parts); i++) {
        for (const char *at = parts[i]; *at; at++) {
            const uint32_t code = (uint8_t)*at - (upper && *at >= 'a' && *at <= 'z' ? 32U : 0);
            for (const char *byte = end; *at == '\n' && *byte; byte++)
                put_unit(out, (uint8_t)*byte, encoding);
            if (*at != '\n')
                put_unit(out, *at == ' ' ? blank : code, encoding);
        }
    }
    assert_int_equal(fclose(out), 0);
    free(text.bytes);
    return saved;
}

TEST(what_find_writes_is_read_back_however_it_is_saved)
{
    Random random = {1};
    for (uint32_t trial = 0; trial < 400; trial++) {
        Sample sample;
        take_sample(&sample, &random);
        sample.count = 1;
        for (TourFormat format = FORMAT_GRID; format <= FORMAT_JSON; format++) {
            const Board *board = &sample.problem.board;
            const bool labels = trial / 2 % 2 && board->rows > 1 && board->cols > 1;
            const TourStyle style = {format, trial % 2, .labels = labels};
            assert_read(written(board, sample.tours[0], sample.length, style), &sample, format);
            assert_read(resaved(written(board, sample.tours[0], sample.length, style), &random),
                        &sample, format);
        }
        ktour_problem_free(&sample.problem);
    }
}

static Bytes listed(const Sample *sample, TourStyle style)
{
    Error error;
    Batch *batch;
    assert_ok(ktour_batch_new(&sample->problem.board, &style, &batch, &error));
    char *const bytes = calloc(MOST_TOURS, ktour_batch_tour_bytes(batch)), *end = bytes;
    for (uint32_t i = 0; i < sample->count; i++)
        end = ktour_batch_write(batch, sample->tours[i], end);
    *end = '\0';
    ktour_batch_free(batch);
    return (Bytes){bytes, (size_t)(end - bytes)};
}

TEST(what_list_writes_is_read_back_tour_by_tour)
{
    Random random = {2};
    for (uint32_t trial = 0; trial < 400; trial++) {
        Sample sample;
        take_sample(&sample, &random);
        for (TourFormat format = FORMAT_GRID; format <= FORMAT_JSON; format++)
            assert_read(listed(&sample, (TourStyle){.format = format, .first = trial % 2}), &sample,
                        format);
        ktour_problem_free(&sample.problem);
    }
}

typedef struct {
    const Square *path;
    uint32_t length;
    bool found;
} Search;

static void compare(const Square *tour, uint32_t length, void *context)
{
    Search *search = context;
    search->found |= length == search->length && !memcmp(tour, search->path, length * sizeof *tour);
}

static void assert_path_caught(const Problem *problem, const Square *path, uint32_t length)
{
    for (TourFormat format = FORMAT_GRID; format <= FORMAT_JSON; format++) {
        const Bytes text = written(&problem->board, path, length, (TourStyle){format, .first = 1});
        Error error;
        if (check_text(text, problem, format, NULL, &error) == KTOUR_OK) {
            /* A swap can give another tour. */
            Search search = {path, length, false};
            reference_count(problem, compare, &search);
            if (!search.found)
                assert_caught(text, problem, format);
        }
        free(text.bytes);
    }
}

TEST(each_step_changed_swapped_or_dropped_is_caught)
{
    Random random = {3};
    for (uint32_t trial = 0; trial < 25; trial++) {
        Sample sample;
        take_sample(&sample, &random);
        const Square *tour = sample.tours[0];
        const uint32_t length = sample.length;
        Square path[REFERENCE_MAX_AREA];
        for (uint32_t step = 0; step < length; step++) {
            memcpy(path, tour, sizeof path);
            for (path[step] = 0; path[step] < board_area(&sample.problem.board); path[step]++)
                if (path[step] != tour[step])
                    assert_path_caught(&sample.problem, path, length);
            for (uint32_t other = 0; other < step; other++) {
                path[step] = tour[other];
                path[other] = tour[step];
                assert_path_caught(&sample.problem, path, length);
                path[other] = tour[other];
            }
            memcpy(path + step, tour + step + 1, (length - step - 1) * sizeof *path);
            assert_path_caught(&sample.problem, path, length - 1);
        }
        ktour_problem_free(&sample.problem);
    }
}

/* Slips of the pen, in each of several tours: none may be passed over as prose. */
TEST(each_digit_mistyped_is_caught)
{
    Random random = {4};
    Sample sample = {.problem = make_problem("4x5", TOUR_OPEN, NULL, NULL, NULL),
                     .random = &random};
    reference_count(&sample.problem, keep_some, &sample);
    sample.count = 2;
    for (TourFormat format = FORMAT_GRID; format <= FORMAT_JSON; format++) {
        const Bytes text = listed(&sample, (TourStyle){.format = format, .first = 1});
        for (char *at = text.bytes; *at; at++) {
            const char right = *at;
            const char *path = strstr(at, "\"path\""), *end = strchr(at, '\n');
            if (right < '0' || right > '9' || (path && path < end))
                continue;
            for (const char *wrong = "0123456789Ol#.-x"; *wrong; wrong++) {
                *at = *wrong;
                if (*wrong != right)
                    assert_caught(text, &sample.problem, format);
            }
            *at = right;
        }
        free(text.bytes);
    }
    ktour_problem_free(&sample.problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_find_writes_is_read_back_however_it_is_saved),
        cmocka_unit_test(what_list_writes_is_read_back_tour_by_tour),
        cmocka_unit_test(each_step_changed_swapped_or_dropped_is_caught),
        cmocka_unit_test(each_digit_mistyped_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
