/* The answer of a count, for people. */
#include "cli/count/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli/stop.h"
#include "write/grid.h"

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
static void write_grouped(FILE *out, mpz_srcptr count, int width)
{
    char *text = allocate_or_abandon(grouped_length(mpz_sizeinbase(count, 10)) + 2);
    group_digits(mpz_get_str(text, 10, count));
    fprintf(out, "%*s", width, text);
    free(text);
}

Text tours_text(TourKind kind, Convention convention)
{
    return ktour_text("%s %s tours",
                      convention == CLASSES ? "classes of" : convention_name(convention),
                      kind == TOUR_STRICTLY_OPEN ? "strictly open" : ktour_kind_name(kind));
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
    const Problem *problem = &answer->question.problem;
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
    if (answers_one_kind(&answer->question)) {
        lines[0] = problem->kind == TOUR_OPEN
                       ? lines[0]
                       : line_of("strictly open", totals, problem->kind, false);
        return 1;
    }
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

static void write_lines(FILE *out, const char *title, const char *const *headings,
                        const Line *lines, uint32_t count)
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
                write_grouped(out, line->counts[column], widths[column]);
    }
    fputc('\n', out);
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
    bool is_grouped;
} CountGrid;

/* A count may be longer than the sink has room for, so it goes straight to the stream. */
static char *write_count(Sink *sink, const void *context, Square square, uint32_t width)
{
    const CountGrid *grid = context;
    mpz_srcptr count = grid->answer->totals.by_start[square];
    ktour_sink_flush(sink);
    if (is_hole(&grid->answer->question.problem.board, square))
        fprintf(sink->stream, "%*c", (int)width, HOLE_SIGN);
    else if (grid->is_grouped)
        write_grouped(sink->stream, count, (int)width);
    else
        gmp_fprintf(sink->stream, "%*Zd", (int)width, count);
    return sink->at;
}

static void write_counts(FILE *out, const CountGrid *grid, int width, const TourStyle *style)
{
    Sink sink;
    ktour_sink_open(&sink, out);
    print_grid(&sink, &grid->answer->question.problem.board, write_count, grid, (uint32_t)width,
               style);
    ktour_sink_flush(&sink);
}

static void write_labelled_grid(FILE *out, const Answer *answer)
{
    const Problem *problem = &answer->question.problem;
    const Board *board = &problem->board;
    fprintf(out, "\nThe %s by start %s\n", tours_text(problem->kind, DIRECTED).text,
            square_word(board));
    write_counts(out, &(CountGrid){answer, .is_grouped = !board->graph},
                 1 + wider(widest_cell(&answer->totals, grouped_width), file_width(board)),
                 &(TourStyle){.labels = true});
}

static void write_bare_moves(FILE *out, const Answer *answer, bool as_csv)
{
    const Board *board = &answer->question.problem.board;
    fputs(as_csv ? "from,to,count\n" : "", out);
    for (size_t i = 0; i < answer->by_move->count; i++) {
        const Heat *move = &answer->by_move->at[i];
        char names[SINK_ROOM], *end = spell_item(names, board, move->ends[0], FORMAT_MOVES, as_csv);
        end = spell_item(end, board, move->ends[1], FORMAT_MOVES, as_csv);
        gmp_fprintf(out, "%.*s%Zd\n", (int)(end - names), names, move->count);
    }
}

static void write_bare_symmetries(FILE *out, const Answer *answer, bool as_csv)
{
    const Totals *totals = &answer->totals;
    if (as_csv)
        fputs("symmetry,classes\n", out);
    for (uint32_t row = 0; row < SUBGROUP_COUNT; row++)
        if (totals->has_row[row])
            gmp_fprintf(out, "%s%c%Zd\n", ktour_subgroups[row].name, as_csv ? ',' : ' ',
                        totals->by_symmetry[answer->question.problem.kind][row]);
}

static void write_symmetries(FILE *out, const Answer *answer)
{
    static const char *const kinds[CONVENTION_COUNT] = {
        [TOUR_OPEN] = "open", [TOUR_CLOSED] = "closed", [TOUR_STRICTLY_OPEN] = "strictly open"};
    const Problem *problem = &answer->question.problem;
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
    write_lines(out, "Classes by symmetry", kinds, lines, count);
}

static void write_method(const Report *report, const Answer *answer)
{
    FILE *out = report->out;
    if (answer->section->parts.count == 0) {
        const char *proof = answer->section->proof.text;
        fprintf(out, "\nNone, by proof%s%s\n", *proof ? ": " : "", proof);
        return;
    }
    fprintf(out, "\nEngine: %s; ", ktour_engine_of(&answer->section->parts));
    if (report->ranks > 1)
        fprintf(out, "%" PRIu32 " ranks of ", report->ranks);
    if (report->ranks > 0)
        fprintf(out, "%" PRIu32 " thread%s; %s\n", report->threads, plural(report->threads),
                ktour_duration_text(clock_seconds() - report->began).text);
    else
        fprintf(out, "%" PRIu64 " unit%s; %s in all threads\n", answer->tally->plan->unit_count,
                plural(answer->tally->plan->unit_count),
                ktour_duration_text(answer->tally->seconds).text);
    if (answer->verification)
        fprintf(out, "Verified: %s\n", answer->verification);
}

void write_text_report(const Report *report, const Answer *answer)
{
    const Question *question = &answer->question;
    mpz_t difference[CONVENTION_COUNT];
    const char *headings[CONVENTION_COUNT];
    for (Convention i = DIRECTED; i < CONVENTION_COUNT; i++) {
        mpz_init(difference[i]);
        headings[i] = convention_name(i);
    }
    Line lines[4];
    const uint32_t count = gather_lines(answer, difference, lines);
    write_lines(report->out, problem_title(&question->problem).text, headings, lines, count);
    for (int i = 0; i < CONVENTION_COUNT; i++)
        mpz_clear(difference[i]);
    if (question->by_symmetry)
        write_symmetries(report->out, answer);
    if (question->by_start)
        write_labelled_grid(report->out, answer);
    if (answer->by_move) {
        fprintf(report->out, "\nThe %s that make each move\n",
                tours_text(question->problem.kind, report->convention).text);
        write_bare_moves(report->out, answer, false);
    }
    write_method(report, answer);
}

/* The first board of a range comes under a heading. */
static void write_row(const Report *report, const Answer *answer)
{
    FILE *out = report->out;
    const Problem *problem = &answer->question.problem;
    const uint32_t rows = problem->board.rows, cols = problem->board.cols;
    const mpz_srcptr count = total_of(&answer->totals, problem->kind, report->convention);
    if (report->format == REPORT_TEXT) {
        if (report->boards_written == 0)
            fprintf(out, "%-8s %s\n", "board", tours_text(problem->kind, report->convention).text);
        fprintf(out, "%-8s ", ktour_text("%" PRIu32 "x%" PRIu32, rows, cols).text);
        write_grouped(out, count, 0);
        fputc('\n', out);
        return;
    }
    if (report->format == REPORT_CSV)
        fprintf(out, "%s%" PRIu32 ",%" PRIu32 ",",
                report->boards_written ? "" : "rows,cols,count\n", rows, cols);
    if (report->format == REPORT_BFILE)
        fprintf(out, "%" PRIu64 " ", report->offset + report->boards_written);
    gmp_fprintf(out, "%Zd\n", count);
}

void write_bare_report(const Report *report, const Answer *answer)
{
    const bool as_csv = report->format == REPORT_CSV;
    if (answer->by_move)
        write_bare_moves(report->out, answer, as_csv);
    else if (answer->question.by_start)
        write_counts(report->out, &(CountGrid){.answer = answer},
                     widest_cell(&answer->totals, digits_of), &(TourStyle){.commas = as_csv});
    else if (answer->question.by_symmetry)
        write_bare_symmetries(report->out, answer, as_csv);
    else
        write_row(report, answer);
}
