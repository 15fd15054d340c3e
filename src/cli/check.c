#include <inttypes.h>

#include "board/square_name.h"
#include "cli/commands.h"
#include "cli/input_tours.h"
#include "cli/message.h"
#include "cli/output.h"
#include "notation/hint.h"
#include "notation/spell.h"
#include "notation/words.h"

enum {
    MOST_LISTED = 10 /* of the invalid tours */
};

typedef struct {
    InputArguments input;
    Argument quiet, output;
} CheckArguments;

/* Everything is kept until the file has been read, so that a refusal comes without a verdict. */
typedef struct {
    uint64_t valid, closed, invalid, unfinished;
    JudgedTour first;
    bool boards_differ, notations_differ;
    uint64_t last_line;
    struct {
        uint64_t number, line;
        ktour_error reason;
    } listed[MOST_LISTED];
} Report;

static bool is_closed(const JudgedTour *tour)
{
    return closes(&tour->problem.board, tour->reading.path, tour->reading.length);
}

static bool are_alike(const Board *a, const Board *b)
{
    return a->rows == b->rows && a->cols == b->cols && a->hole_count == b->hole_count &&
           a->leaper.shorter == b->leaper.shorter && a->leaper.longer == b->leaper.longer;
}

static void tally(Report *report, const JudgedTour *tour)
{
    const Reading *reading = &tour->reading, *first = &report->first.reading;
    if (!reading->flawed) {
        report->valid++;
        report->closed += is_closed(tour);
    } else if (report->invalid++ < MOST_LISTED) {
        report->listed[report->invalid - 1].number = tour->number;
        report->listed[report->invalid - 1].line = reading->first_line;
        report->listed[report->invalid - 1].reason = reading->flaw.reason;
    }
    report->unfinished += reading->unfinished;
    report->boards_differ |= !are_alike(&tour->problem.board, &report->first.problem.board);
    report->notations_differ |=
        reading->notation != first->notation || reading->first != first->first;
    report->last_line = reading->last_line;
}

static ktour_status tally_all(TourInput *input, Report *report, ktour_error *error)
{
    TRY(next_tour(input, &report->first, error));
    tally(report, &report->first);
    JudgedTour tour = {0};
    ktour_status status;
    while ((status = next_tour(input, &tour, error)) == KTOUR_OK && tour.number)
        tally(report, &tour);
    free_tour(&tour);
    return status;
}

static void write_word(FILE *out, bool valid)
{
    const bool colour = wants_colour(out);
    fprintf(out, "%s%s%s: ", colour ? (valid ? "\033[1;32m" : "\033[1;31m") : "",
            valid ? "valid" : "invalid", colour ? "\033[0m" : "");
}

static void write_board(FILE *out, const Board *board)
{
    fprintf(out, "%" PRIu32 "x%" PRIu32, board->rows, board->cols);
    if (board->hole_count)
        fprintf(out, " with %s hole%s", grouped(board->hole_count).text, plural(board->hole_count));
}

static void write_one(FILE *out, const JudgedTour *tour)
{
    const Board *board = &tour->problem.board;
    const Reading *reading = &tour->reading;
    write_word(out, !reading->flawed);
    if (reading->flawed) {
        fprintf(out, "%s\nboard: ", reading->flaw.reason.message);
        write_board(out, board);
        fputc('\n', out);
        return;
    }
    fprintf(out, "%s %s's tour on ", is_closed(tour) ? "a closed" : "an open",
            ktour_piece_text(board->leaper).message);
    write_board(out, board);
    fprintf(out, ", from %s to %s\n", ktour_square_name(board, reading->path[0]).text,
            ktour_square_name(board, reading->path[reading->length - 1]).text);
}

static void write_valid_many(FILE *out, const Report *report)
{
    const Board *board = &report->first.problem.board;
    const uint64_t open = report->valid - report->closed;
    fprintf(out, "%s ", grouped(report->valid).text);
    if (!open || !report->closed)
        fputs(open ? "open " : "closed ", out);
    if (report->boards_differ) {
        fputs("tours on several boards", out);
    } else {
        fprintf(out, "%s's tours on ", ktour_piece_text(board->leaper).message);
        write_board(out, board);
    }
    if (open && report->closed)
        fprintf(out, ", %s open and %s closed", grouped(open).text, grouped(report->closed).text);
    fputc('\n', out);
}

static void write_many(FILE *out, const Report *report)
{
    write_word(out, report->invalid == 0);
    if (report->invalid == 0) {
        write_valid_many(out, report);
        return;
    }
    fprintf(out, "%s of %s tours\n", grouped(report->invalid).text,
            grouped(report->valid + report->invalid).text);
    for (uint64_t i = 0; i < report->invalid && i < MOST_LISTED; i++)
        fprintf(out, "tour %" PRIu64 ", line %" PRIu64 ": %s\n", report->listed[i].number,
                report->listed[i].line, report->listed[i].reason.message);
    if (report->invalid > MOST_LISTED)
        fprintf(out, "and %s more\n", grouped(report->invalid - MOST_LISTED).text);
}

static void write_reading(FILE *out, const Report *report, uint64_t skipped)
{
    const Reading *first = &report->first.reading;
    fprintf(out, "read as: %s%s; line%s %" PRIu64, ktour_reading_text(first).message,
            report->notations_differ ? ", and other notations" : "",
            report->last_line > first->first_line ? "s" : "", first->first_line);
    if (report->last_line > first->first_line)
        fprintf(out, " to %" PRIu64, report->last_line);
    if (skipped)
        fprintf(out, "; %s line%s of other text passed over", grouped(skipped).text,
                plural(skipped));
    fputc('\n', out);
}

static void write_report(FILE *out, const Report *report, uint64_t skipped)
{
    const bool is_one = report->valid + report->invalid == 1;
    if (is_one)
        write_one(out, &report->first);
    else
        write_many(out, report);
    write_reading(out, report, skipped);
    ktour_error hint;
    if (is_one && report->invalid &&
        ktour_hint(&report->first.reading, &report->first.problem.board, &hint))
        fprintf(out, "note: %s\n", hint.message);
    if (report->invalid > 1 && report->unfinished == report->invalid && report->valid <= 1)
        fprintf(out,
                "note: if these are the stages of one tour, --tour %" PRIu64 " checks the last\n",
                report->valid + report->invalid);
}

static ktour_status check_into(const CheckArguments *arguments, TourInput *input, Report *report,
                               ktour_error *error)
{
    if (is_same_file(input->path, arguments->output.text))
        return FAIL(error, KTOUR_BAD_INPUT, "-o would replace the tour with its verdict");
    Output output;
    TRY(open_output(&output, arguments->output.text, error));
    const ktour_status status = tally_all(input, report, error);
    if (status == KTOUR_OK && !arguments->quiet.given)
        write_report(output.stream, report, ktour_reader_skipped(input->reader));
    TRY(finish_output(&output, status, error));
    error->message[0] = '\0';
    return report->invalid ? KTOUR_NO : KTOUR_OK;
}

static ktour_status run_check(const void *untyped, Operands operands, ktour_error *error)
{
    const CheckArguments *arguments = untyped;
    TourInput input;
    Report report = {0};
    ktour_status status = open_tours(&input, &arguments->input, operands, error);
    if (status == KTOUR_OK)
        status = check_into(arguments, &input, &report, error);
    free_tour(&report.first);
    close_tours(&input);
    return status;
}

static const Option check_options[] = {
    {"quiet", OPTION_FLAG, offsetof(CheckArguments, quiet),
     .help = "print no verdict; the exit status is 0 for valid and 1 for invalid", .letter = 'q'},
    {0},
};

static const OptionGroup groups[] = {
    {"Reading", input_options, offsetof(CheckArguments, input)},
    {"Further conditions", problem_options, offsetof(CheckArguments, input.conditions)},
    {"Output", check_options, 0},
    {NULL, output_options, offsetof(CheckArguments, output)},
    {0},
};

static const Example examples[] = {
    {"check tour.txt", "is it a tour? If not, the first bad step"},
    {"check tour.csv --size 8x8 --closed --start a1", "is it the tour that was asked for?"},
    {"check line.txt --from grid --size 4x5", "a grid whose rows stand end to end"},
    {0},
};

const Command check_command = {
    .name = "check",
    .operands = "FILE",
    .summary = "is this a tour? If not, where does it go wrong?",
    .description =
        "Checks every tour in FILE, or in standard input for - or a pipe. It reads grids of step "
        "numbers, moves such as a1 b3 c5, ROW,COL pairs and JSON, with any titles, "
        "borders and labels, and says how it read them. The exit status is 0 if all are "
        "valid, 1 if one is not, and 2 if the file cannot be understood.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(CheckArguments),
    .run = run_check,
};
