#include "cli/report_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/duration.h"
#include "cli/problem_report.h"
#include "notation/grid.h"

enum {
    LABEL_WIDTH = 30,
    GAP = 3
};

typedef struct {
    const char *label;
    mpz_srcptr counts[CONVENTION_COUNT]; /* NULL for an empty cell */
} Line;

static int wider(int width, size_t other)
{
    return (int)other > width ? (int)other : width;
}

static size_t digits_of(mpz_srcptr count)
{
    return (size_t)gmp_snprintf(NULL, 0, "%Zd", count);
}

static size_t grouped_width(mpz_srcptr count)
{
    return grouped_length(digits_of(count));
}

/* 1,234,567, at the right of a field. */
static ktour_status write_grouped(FILE *out, mpz_srcptr count, int width, ktour_error *error)
{
    char *text = malloc(grouped_length(mpz_sizeinbase(count, 10)) + 2);
    if (!text)
        return OUT_OF_MEMORY(error);
    group_digits(mpz_get_str(text, 10, count));
    fprintf(out, "%*s", width, text);
    free(text);
    return KTOUR_OK;
}

ktour_error tours_text(TourKind kind, Convention convention)
{
    ktour_error text;
    ktour_explain(&text, "%s %s tours",
                  convention == CLASSES ? "classes of" : convention_name(convention),
                  kind == TOUR_STRICTLY_OPEN ? "strictly open" : ktour_kind_name(kind));
    return text;
}

static Line line_of(const char *label, const Totals *totals, TourKind kind, bool is_alone)
{
    Line line = {label, {0}};
    for (Convention convention = DIRECTED; convention < CONVENTION_COUNT; convention++)
        if (convention != NUMBERED || is_alone)
            line.counts[convention] = total_of(totals, kind, convention);
    return line;
}

/* `difference` holds the numbers of the one line that the totals lack. Returns how many lines. */
static uint32_t gather_lines(const Answer *answer, mpz_t *difference, Line lines[4])
{
    const Problem *problem = &answer->plan.question.problem;
    const Totals *totals = &answer->totals;
    const bool is_free = !has_fixed_squares(problem), is_closed = problem->kind == TOUR_CLOSED;
    const Line closed = line_of(is_free ? "closed (as cycles)" : "closed", totals, TOUR_CLOSED,
                                is_closed && is_free);
    if (is_closed) {
        lines[0] = closed;
        return 1;
    }
    lines[0] = line_of(is_free ? "open (any two ends)" : "open", totals, TOUR_OPEN, false);
    lines[1] = line_of("  strictly open", totals, TOUR_STRICTLY_OPEN, false);
    lines[2] = (Line){"  ends a move apart", {0}};
    for (Convention convention = DIRECTED; convention < CONVENTION_COUNT; convention++) {
        if (!lines[0].counts[convention])
            continue;
        mpz_sub(difference[convention], lines[0].counts[convention], lines[1].counts[convention]);
        lines[2].counts[convention] = difference[convention];
    }
    lines[3] = closed;
    return 4;
}

static ktour_status write_lines(FILE *out, const char *title, const char *const *headings,
                                const Line *lines, uint32_t count, ktour_error *error)
{
    const int label_width = wider(LABEL_WIDTH, strlen(title));
    int widths[CONVENTION_COUNT] = {0};
    fprintf(out, "%-*s", label_width, title);
    for (Convention column = DIRECTED; column < CONVENTION_COUNT; column++) {
        if (!lines[0].counts[column])
            continue;
        widths[column] = GAP + (int)strlen(headings[column]);
        for (const Line *line = lines; line < lines + count; line++)
            widths[column] = wider(widths[column], GAP + grouped_width(line->counts[column]));
        fprintf(out, "%*s", widths[column], headings[column]);
    }
    for (const Line *line = lines; line < lines + count; line++) {
        fprintf(out, "\n%-*s", label_width, line->label);
        for (Convention column = DIRECTED; column < CONVENTION_COUNT; column++)
            if (line->counts[column])
                TRY(write_grouped(out, line->counts[column], widths[column], error));
    }
    fputc('\n', out);
    return KTOUR_OK;
}

static int widest_cell(const Totals *totals, size_t (*width_of)(mpz_srcptr count))
{
    int width = 1;
    for (Square square = 0; square < totals->area; square++)
        width = wider(width, width_of(totals->by_start[square]));
    return width;
}

typedef struct {
    const Answer *answer;
    ktour_status *status; /* of grouping the digits; NULL to leave them bare */
    ktour_error *error;
} CountGrid;

/* A count may be longer than the sink has room for, so it goes straight to the stream. */
static char *write_count(Sink *sink, const void *context, Square square, uint32_t width)
{
    const CountGrid *grid = context;
    mpz_srcptr count = grid->answer->totals.by_start[square];
    ktour_sink_flush(sink);
    if (is_hole(&grid->answer->plan.question.problem.board, square))
        fprintf(sink->stream, "%*c", (int)width, HOLE_SIGN);
    else if (!grid->status)
        gmp_fprintf(sink->stream, "%*Zd", (int)width, count);
    else if (*grid->status == KTOUR_OK)
        *grid->status = write_grouped(sink->stream, count, (int)width, grid->error);
    return sink->at;
}

static void write_counts(FILE *out, const CountGrid *grid, int width, const TourStyle *style)
{
    Sink sink;
    ktour_sink_open(&sink, out);
    print_grid(&sink, &grid->answer->plan.question.problem.board, write_count, grid,
               (uint32_t)width, style);
    ktour_sink_flush(&sink);
}

void write_bare_grid(FILE *out, const Answer *answer, bool as_csv)
{
    write_counts(out, &(CountGrid){.answer = answer}, widest_cell(&answer->totals, digits_of),
                 &(TourStyle){.commas = as_csv});
}

static ktour_status write_labelled_grid(FILE *out, const Answer *answer, ktour_error *error)
{
    const Problem *problem = &answer->plan.question.problem;
    const Board *board = &problem->board;
    fprintf(out, "\nThe %s by start %s\n", tours_text(problem->kind, DIRECTED).message,
            square_word(board));
    ktour_status status = KTOUR_OK;
    write_counts(out, &(CountGrid){answer, board->graph ? NULL : &status, error},
                 1 + wider(widest_cell(&answer->totals, grouped_width), file_width(board)),
                 &(TourStyle){.labels = true});
    return status;
}

void write_bare_symmetries(FILE *out, const Answer *answer, bool as_csv)
{
    const Totals *totals = &answer->totals;
    if (as_csv)
        fputs("symmetry,classes\n", out);
    for (uint32_t row = 0; row < SUBGROUP_COUNT; row++)
        if (totals->has_row[row])
            gmp_fprintf(out, "%s%c%Zd\n", ktour_subgroups[row].name, as_csv ? ',' : ' ',
                        totals->by_symmetry[answer->plan.question.problem.kind][row]);
}

static ktour_status write_symmetries(FILE *out, const Answer *answer, ktour_error *error)
{
    static const char *const kinds[CONVENTION_COUNT] = {
        [TOUR_OPEN] = "open", [TOUR_CLOSED] = "closed", [TOUR_STRICTLY_OPEN] = "strictly open"};
    const Problem *problem = &answer->plan.question.problem;
    const Totals *totals = &answer->totals;
    Line lines[SUBGROUP_COUNT] = {0};
    char labels[SUBGROUP_COUNT][LABEL_WIDTH];
    uint32_t count = 0;
    for (uint32_t row = 0; row < SUBGROUP_COUNT; row++) {
        const Subgroup *fellow = ktour_fellow_subgroup(&problem->board, &ktour_subgroups[row]);
        if (!totals->has_row[row])
            continue;
        snprintf(labels[row], LABEL_WIDTH, "%s%s%s", ktour_subgroups[row].name,
                 fellow ? " or " : "", fellow ? fellow->name : "");
        lines[count].label = labels[row];
        for (TourKind kind = TOUR_OPEN; kind <= TOUR_STRICTLY_OPEN; kind++)
            if (total_of(totals, kind, CLASSES))
                lines[count].counts[kind] = totals->by_symmetry[kind][row];
        count++;
    }
    fputc('\n', out);
    return write_lines(out, "Classes by symmetry", kinds, lines, count, error);
}

static void write_method(const Report *report, const Answer *answer)
{
    FILE *out = report->out;
    if (answer->plan.part_count == 0) {
        const char *proof = answer->plan.proof.message;
        fprintf(out, "\nNone, by proof%s%s\n", *proof ? ": " : "", proof);
        return;
    }
    fprintf(out, "\nEngine: %s; ", answer->engine);
    if (report->ranks > 1)
        fprintf(out, "%" PRIu32 " ranks of ", report->ranks);
    if (report->ranks > 0)
        fprintf(out, "%" PRIu32 " thread%s; %s\n", report->threads, report->threads > 1 ? "s" : "",
                ktour_duration_text(clock_seconds() - report->began).text);
    else
        fprintf(out, "%" PRIu64 " unit%s; %s in all threads\n", answer->standing.units,
                answer->standing.units > 1 ? "s" : "",
                ktour_duration_text(answer->core_seconds).text);
    if (answer->verification)
        fprintf(out, "Verified: %s\n", answer->verification);
}

ktour_status write_text_report(const Report *report, const Answer *answer, ktour_error *error)
{
    const Question *question = &answer->plan.question;
    mpz_t difference[CONVENTION_COUNT];
    const char *headings[CONVENTION_COUNT];
    for (Convention i = DIRECTED; i < CONVENTION_COUNT; i++) {
        mpz_init(difference[i]);
        headings[i] = convention_name(i);
    }
    Line lines[4];
    const uint32_t count = gather_lines(answer, difference, lines);
    const ktour_status status = write_lines(report->out, problem_title(&question->problem).message,
                                            headings, lines, count, error);
    for (int i = 0; i < CONVENTION_COUNT; i++)
        mpz_clear(difference[i]);
    TRY(status);
    if (question->by_symmetry)
        TRY(write_symmetries(report->out, answer, error));
    if (question->by_start)
        TRY(write_labelled_grid(report->out, answer, error));
    write_method(report, answer);
    return KTOUR_OK;
}

ktour_status write_table_row(const Report *report, const Problem *problem, mpz_srcptr count,
                             ktour_error *error)
{
    char size[24];
    snprintf(size, sizeof size, "%" PRIu32 "x%" PRIu32, problem->board.rows, problem->board.cols);
    if (report->boards_written == 0)
        fprintf(report->out, "%-8s %s\n", "board",
                tours_text(problem->kind, report->convention).message);
    fprintf(report->out, "%-8s ", size);
    TRY(write_grouped(report->out, count, 0, error));
    fputc('\n', report->out);
    return KTOUR_OK;
}
