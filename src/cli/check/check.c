#include <inttypes.h>
#include <sys/stat.h>

#include "board/square_name.h"
#include "cli/check/input_tours.h"
#include "cli/command.h"
#include "cli/input.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/tour_options.h"
#include "read/read.h"
#include "text/spell.h"

enum {
    MOST_LISTED = 10,           /* of the invalid tours */
    MOST_INVALID_PIPED = 100000 /* a pipe may never end, and its verdict is long since certain */
};

typedef struct {
    InputArguments input;
    Argument quiet, format, output;
} CheckArguments;

/* Everything is kept until the file has been read, so that a refusal comes without a verdict. */
typedef struct {
    uint64_t valid, closed, invalid, unfinished, symmetric, magic;
    FILE *json;       /* gets an object for each tour as it comes; or NULL */
    const char *file; /* to be named in those; or NULL */
    JudgedTour first;
    bool boards_differ, notations_differ;
    bool stops_early;
    uint64_t last_line, hole_cells;
    struct {
        uint64_t number, line;
        Error reason;
    } listed[MOST_LISTED];
} FileVerdict;

static bool is_closed(const JudgedTour *tour)
{
    return closes(&tour->problem.board, tour->reading.path, tour->reading.length);
}

static bool are_alike(const Board *a, const Board *b)
{
    return a->rows == b->rows && a->cols == b->cols && a->hole_count == b->hole_count &&
           memcmp(&a->movement, &b->movement, sizeof a->movement) == 0;
}

static ktour_status tally(const TourInput *input, FileVerdict *verdict, JudgedTour *tour,
                          Error *error)
{
    TRY(study_tour(input, tour, error));
    verdict->symmetric += tour->symmetries != 0;
    verdict->magic += tour->is_magic;
    const Reading *reading = &tour->reading, *first = &verdict->first.reading;
    if (!reading->flawed) {
        verdict->valid++;
        verdict->closed += is_closed(tour);
    } else if (verdict->invalid++ < MOST_LISTED) {
        verdict->listed[verdict->invalid - 1].number = tour->number;
        verdict->listed[verdict->invalid - 1].line = reading->first_line;
        verdict->listed[verdict->invalid - 1].reason = reading->flaw.reason;
    }
    verdict->unfinished += reading->unfinished;
    verdict->boards_differ |= !are_alike(&tour->problem.board, &verdict->first.problem.board);
    verdict->notations_differ |=
        reading->notation != first->notation || reading->first != first->first;
    verdict->last_line = reading->last_line;
    verdict->hole_cells += reading->hole_cells;
    verdict->stops_early = reading->stops_early;
    return verdict->json ? write_tour_json(verdict->json, tour, verdict->file, error) : KTOUR_OK;
}

static ktour_status tally_all(TourInput *input, FileVerdict *verdict, Error *error)
{
    TRY(next_tour(input, &verdict->first, error));
    TRY(tally(input, verdict, &verdict->first, error));
    struct stat file;
    const bool may_be_endless = fstat(fileno(input->stream), &file) != 0 || !S_ISREG(file.st_mode);
    JudgedTour tour = {0};
    ktour_status status = KTOUR_OK;
    while (!verdict->stops_early && (status = next_tour(input, &tour, error)) == KTOUR_OK &&
           tour.number && (status = tally(input, verdict, &tour, error)) == KTOUR_OK)
        verdict->stops_early |= may_be_endless && verdict->invalid == MOST_INVALID_PIPED;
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
    fputs(ktour_board_name(board).text, out);
    if (board->hole_count)
        fprintf(out, " with %s hole%s", grouped(board->hole_count).text, plural(board->hole_count));
}

static void write_subject(FILE *out, const Board *board, uint64_t tours)
{
    if (board->graph)
        fprintf(out, "tour%s of ", plural(tours));
    else
        fprintf(out, "%s's tour%s on ", ktour_piece_name(&board->movement).text, plural(tours));
    write_board(out, board);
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
    fputs(is_closed(tour) ? "a closed " : "an open ", out);
    write_subject(out, board, 1);
    fprintf(out, ", from %s to %s\n", ktour_square_name(board, reading->path[0]).text,
            ktour_square_name(board, reading->path[reading->length - 1]).text);
}

static void write_valid_many(FILE *out, const FileVerdict *verdict)
{
    const Board *board = &verdict->first.problem.board;
    const uint64_t open = verdict->valid - verdict->closed;
    fprintf(out, "%s ", grouped(verdict->valid).text);
    if (!open || !verdict->closed)
        fputs(open ? "open " : "closed ", out);
    if (verdict->boards_differ) {
        fputs("tours on several boards", out);
    } else {
        write_subject(out, board, verdict->valid);
    }
    if (open && verdict->closed)
        fprintf(out, ", %s open and %s closed", grouped(open).text, grouped(verdict->closed).text);
    fputc('\n', out);
}

static void write_many(FILE *out, const FileVerdict *verdict)
{
    write_word(out, verdict->invalid == 0);
    if (verdict->invalid == 0) {
        write_valid_many(out, verdict);
        return;
    }
    fprintf(out, "%s of %s tours\n", grouped(verdict->invalid).text,
            grouped(verdict->valid + verdict->invalid).text);
    for (uint64_t i = 0; i < verdict->invalid && i < MOST_LISTED; i++)
        fprintf(out, "tour %" PRIu64 ", line %" PRIu64 ": %s\n", verdict->listed[i].number,
                verdict->listed[i].line, verdict->listed[i].reason.message);
    if (verdict->invalid > MOST_LISTED)
        fprintf(out, "and %s more\n", grouped(verdict->invalid - MOST_LISTED).text);
}

static void write_reading(FILE *out, const FileVerdict *verdict, uint64_t skipped)
{
    const Reading *first = &verdict->first.reading;
    fprintf(out, "read as: %s%s; line%s %" PRIu64, ktour_reading_text(first).text,
            verdict->notations_differ ? ", and other notations" : "",
            verdict->last_line > first->first_line ? "s" : "", first->first_line);
    if (verdict->last_line > first->first_line)
        fprintf(out, " to %" PRIu64, verdict->last_line);
    if (skipped)
        fprintf(out, "; %s line%s of other text passed over", grouped(skipped).text,
                plural(skipped));
    fputc('\n', out);
}

static void write_holes(FILE *out, uint64_t cells)
{
    fprintf(out, "holes: %s cell%s taken for %s\n", grouped(cells).text, plural(cells),
            cells == 1 ? "a hole" : "holes");
}

static ktour_status write_verdict(FILE *out, const FileVerdict *verdict, const TourInput *input,
                                  Error *error)
{
    const bool is_one = verdict->valid + verdict->invalid == 1;
    if (is_one)
        write_one(out, &verdict->first);
    else
        write_many(out, verdict);
    write_reading(out, verdict, input->reader.skipped);
    if (verdict->stops_early)
        fputs("note: reading stopped there, since nothing further could make it valid\n", out);
    const Text hint = is_one && verdict->invalid
                          ? ktour_hint(&verdict->first.reading, &verdict->first.problem.board)
                          : (Text){""};
    if (hint.text[0])
        fprintf(out, "note: %s\n", hint.text);
    if (verdict->invalid > 1 && verdict->unfinished == verdict->invalid && verdict->valid <= 1)
        fprintf(out,
                "note: if these are the stages of one tour, --tour %" PRIu64 " checks the last\n",
                verdict->valid + verdict->invalid);
    write_holes(out, verdict->hole_cells);
    if (is_one)
        return describe_tour(out, &verdict->first, error);
    if (verdict->symmetric)
        fprintf(out, "symmetric: %s of them\n", grouped(verdict->symmetric).text);
    if (verdict->magic)
        fprintf(out, "magic: %s of them\n", grouped(verdict->magic).text);
    return KTOUR_OK;
}

/* `out` may be NULL. Returns KTOUR_NO without a message. */
static ktour_status check_file(TourInput *input, const char *path, FILE *out, bool names_file,
                               bool as_json, Error *error)
{
    FileVerdict verdict = {.json = as_json ? out : NULL, .file = names_file ? path : NULL};
    TRY(open_tours(input, path, error));
    ktour_status status = tally_all(input, &verdict, error);
    if (status == KTOUR_OK && out && !as_json) {
        if (names_file)
            fprintf(out, "%s:\n", ktour_text("%s", input_name(path)).text);
        status = write_verdict(out, &verdict, input, error);
    }
    free_tour(&verdict.first);
    TRY(status);
    error->message[0] = '\0';
    return verdict.invalid ? KTOUR_NO : KTOUR_OK;
}

/* One of several files that is refused does not keep the others from their verdicts. */
static ktour_status check_files(const CheckArguments *arguments, TourInput *input, Operands files,
                                Error *error)
{
    const uint32_t count = files.count ? files.count : 1;
    Output output;
    TRY(open_output(&output, arguments->output.text, error));
    FILE *const out = arguments->quiet.given ? NULL : output.stream;
    const bool as_json = number_or(&arguments->format, has_extension(&arguments->output, "json"));
    ktour_status highest = KTOUR_OK;
    bool has_verdict = false;
    for (uint32_t i = 0; i < count; i++) {
        const ktour_status status =
            check_file(input, files.count ? files.words[i] : "-", out, count > 1, as_json, error);
        highest = status > highest ? status : highest;
        has_verdict |= status <= KTOUR_NO;
        if (status > KTOUR_NO && count > 1) {
            fflush(output.stream);
            say("%s", error->message);
            error->message[0] = '\0';
        }
    }
    TRY(finish_output(&output, has_verdict ? KTOUR_OK : highest, error));
    return highest;
}

static ktour_status run_check(const void *untyped, Operands operands, Error *error)
{
    const CheckArguments *arguments = untyped;
    TourInput input;
    ktour_status status = begin_input(&input, &arguments->input, operands, error);
    if (status == KTOUR_OK)
        status = check_files(arguments, &input, operands, error);
    end_input(&input);
    return status;
}

static const char *const format_names[] = {"text", "json", NULL};

static const Option check_options[] = {
    {"format", OPTION_CHOICE, offsetof(CheckArguments, format), "F",
     "text (the default), or json: a line for each tour, with its fault, or its symmetries, "
     "crossings, angles and line sums",
     .choices = format_names},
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
    {"check answers/*.txt --holes none", "many files, in which a blank or - is no hole"},
    {"check line.txt --from grid --size 4x5", "a grid whose rows stand end to end"},
    {0},
};

const Command check_command = {
    .name = "check",
    .operands = "FILE...",
    .summary = "is this a tour? If not, where does it go wrong?",
    .description =
        "Checks every tour in each FILE, or in standard input for - or a pipe. It reads grids of "
        "step numbers, moves such as a1 b3 c5, ROW,COL pairs and JSON, with any titles, "
        "borders and labels, and says how it read them. The exit status is 0 if all are "
        "valid, 1 if one is not, and 2 if a file cannot be understood. Several files "
        "get a verdict each, under their names.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(CheckArguments),
    .operand_files = "tour",
    .run = run_check,
};
