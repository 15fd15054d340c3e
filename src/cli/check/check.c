#include <inttypes.h>
#include <sys/stat.h>

#include "board/square_name.h"
#include "board/traits.h"
#include "cli/check/input_tours.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/streams.h"
#include "cli/tour_options.h"
#include "text/spell.h"

enum {
    MOST_DESCRIBED = 2500,      /* squares, in text */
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
    Text faults[MOST_LISTED];
    bool is_cycle;       /* the last valid tour is taken with its closing move */
    uint32_t symmetries; /* of that tour */
} FileVerdict;

static bool are_alike(const Board *a, const Board *b)
{
    return a->rows == b->rows && a->cols == b->cols && a->hole_count == b->hole_count &&
           memcmp(&a->movement, &b->movement, sizeof a->movement) == 0;
}

static ktour_status write_tour_json(const FileVerdict *verdict, const JudgedTour *tour,
                                    Error *error)
{
    const Reading *reading = &tour->reading;
    const Text name = ktour_text("%s", verdict->file ? verdict->file : "");
    json_t *json =
        json_pack("{ss* sI sI sb ss?}", "file", verdict->file ? name.text : NULL, "tour",
                  (json_int_t)tour->number, "line", (json_int_t)reading->first_line, "valid",
                  !reading->flawed, "fault", reading->flawed ? reading->flaw.reason.message : NULL);
    json_t *traits = ktour_traits_json(&tour->problem.board, reading->flawed ? NULL : reading->path,
                                       verdict->is_cycle);
    const ktour_status status = write_json(
        verdict->json, json_object_update(json, traits) == 0 ? json_incref(json) : NULL, error);
    json_decref(traits);
    json_decref(json);
    return status;
}

static ktour_status tally(const TourInput *input, FileVerdict *verdict, const JudgedTour *tour,
                          Error *error)
{
    const Reading *reading = &tour->reading, *first = &verdict->first.reading;
    const Board *board = &tour->problem.board;
    if (!reading->flawed) {
        const bool is_closed = closes(board, reading->path, reading->length);
        bool is_magic;
        TRY(ktour_is_magic(board, reading->path, &is_magic, error));
        verdict->is_cycle = is_closed && !input->arguments->conditions.open.given;
        verdict->symmetries = ktour_tour_symmetries(board, reading->path, verdict->is_cycle);
        verdict->valid++;
        verdict->closed += is_closed;
        verdict->symmetric += verdict->symmetries != 0;
        verdict->magic += is_magic;
    } else if (verdict->invalid++ < MOST_LISTED) {
        verdict->faults[verdict->invalid - 1] =
            ktour_text("tour %" PRIu64 ", line %" PRIu64 ": %s", tour->number, reading->first_line,
                       reading->flaw.reason.message);
    }
    verdict->unfinished += reading->unfinished;
    verdict->boards_differ |= !are_alike(board, &verdict->first.problem.board);
    verdict->notations_differ |=
        reading->notation != first->notation || reading->first != first->first;
    verdict->last_line = reading->last_line;
    verdict->hole_cells += reading->hole_cells;
    verdict->stops_early = reading->stops_early;
    return verdict->json ? write_tour_json(verdict, tour, error) : KTOUR_OK;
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

static Text board_text(const Board *board)
{
    Text text = ktour_board_name(board);
    if (board->hole_count)
        ktour_append(&text, " with %s hole%s", grouped(board->hole_count).text,
                     plural(board->hole_count));
    return text;
}

static Text subject_text(const Board *board, uint64_t tours)
{
    if (board->graph)
        return ktour_text("tour%s of %s", plural(tours), board_text(board).text);
    return ktour_text("%s's tour%s on %s", ktour_piece_name(&board->movement).text, plural(tours),
                      board_text(board).text);
}

static void write_one(FILE *out, const FileVerdict *verdict)
{
    const Board *board = &verdict->first.problem.board;
    const Reading *reading = &verdict->first.reading;
    if (reading->flawed)
        fprintf(out, "%s\nboard: %s\n", reading->flaw.reason.message, board_text(board).text);
    else
        fprintf(out, "%s %s, from %s to %s\n", verdict->closed ? "a closed" : "an open",
                subject_text(board, 1).text, ktour_square_name(board, reading->path[0]).text,
                ktour_square_name(board, reading->path[reading->length - 1]).text);
}

static void write_all_valid(FILE *out, const FileVerdict *verdict)
{
    const uint64_t closed = verdict->closed, open = verdict->valid - closed;
    const Text subject = subject_text(&verdict->first.problem.board, verdict->valid);
    fprintf(out, "%s %s%s", grouped(verdict->valid).text,
            !open     ? "closed "
            : !closed ? "open "
                      : "",
            verdict->boards_differ ? "tours on several boards" : subject.text);
    if (open && closed)
        fprintf(out, ", %s open and %s closed", grouped(open).text, grouped(closed).text);
    fputc('\n', out);
}

static void write_faults(FILE *out, const FileVerdict *verdict)
{
    fprintf(out, "%s of %s tours\n", grouped(verdict->invalid).text,
            grouped(verdict->valid + verdict->invalid).text);
    for (uint64_t i = 0; i < verdict->invalid && i < MOST_LISTED; i++)
        fprintf(out, "%s\n", verdict->faults[i].text);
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

/* Of a file's only tour, which is valid. */
static ktour_status write_traits(FILE *out, const FileVerdict *verdict, Error *error)
{
    const Board *board = &verdict->first.problem.board;
    for (uint32_t rest = verdict->symmetries; rest; rest &= rest - 1)
        fprintf(out, "%s%s%s", rest == verdict->symmetries ? "symmetric: " : "",
                ktour_subgroups[__builtin_ctz(rest)].name, rest & (rest - 1) ? ", " : "\n");
    if (verdict->magic)
        fputs("magic: all rows have one sum, and so have all columns\n", out);
    if (!is_flat(board) || board_squares(board) > MOST_DESCRIBED)
        return KTOUR_OK;
    json_t *json = ktour_traits_json(board, verdict->first.reading.path, verdict->is_cycle), *value;
    if (!json)
        return OUT_OF_MEMORY(error);
    const char *angle;
    size_t line;
    fprintf(out, "crossings: %" JSON_INTEGER_FORMAT "\nangles:",
            json_integer_value(json_object_get(json, "crossings")));
    json_object_foreach(json_object_get(json, "angles"), angle, value)
        fprintf(out, " %s° (%" JSON_INTEGER_FORMAT ")", angle, json_integer_value(value));
    for (int cols = 0; cols < 2; cols++) {
        fputs(cols ? "\ncolumn sums:" : "\nrow sums:", out);
        json_array_foreach(json_object_get(json, cols ? "col_sums" : "row_sums"), line, value)
            fprintf(out, " %" JSON_INTEGER_FORMAT, json_integer_value(value));
    }
    fputc('\n', out);
    json_decref(json);
    return KTOUR_OK;
}

static ktour_status write_verdict(FILE *out, const FileVerdict *verdict, const TourInput *input,
                                  Error *error)
{
    const bool is_one = verdict->valid + verdict->invalid == 1;
    const char *no_colour = getenv("NO_COLOR");
    const bool colour = is_terminal(out) && !(no_colour && *no_colour);
    fprintf(out, "%s%s%s: ", colour ? (verdict->invalid ? "\033[1;31m" : "\033[1;32m") : "",
            verdict->invalid ? "invalid" : "valid", colour ? "\033[0m" : "");
    (is_one ? write_one : verdict->invalid ? write_faults : write_all_valid)(out, verdict);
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
    fprintf(out, "holes: %s %s\n", grouped(verdict->hole_cells).text,
            verdict->hole_cells == 1 ? "cell taken for a hole" : "cells taken for holes");
    if (is_one && verdict->valid)
        return write_traits(out, verdict, error);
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
        highest = MAX(status, highest);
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
