/* The answer of a count, for programs. */
#include "cli/count/report.h"

#include "base/clock.h"
#include "base/json.h"
#include "board/square_name.h"

static json_t *count_json(mpz_srcptr count)
{
    return count ? json_count(count) : json_null();
}

static json_t *kind_json(const Totals *totals, TourKind kind)
{
    json_t *counts = json_object();
    for (Convention convention = DIRECTED; convention < CONVENTION_COUNT; convention++) {
        const mpz_srcptr count = total_of(totals, kind, convention);
        if (convention == NUMBERED ? kind == TOUR_CLOSED : convention != CLASSES || count)
            counts = json_put(counts, convention_name(convention), count_json(count));
    }
    return counts;
}

static json_t *counts_json(const Totals *totals)
{
    static const TourKind kinds[] = {TOUR_OPEN, TOUR_STRICTLY_OPEN, TOUR_CLOSED};
    json_t *counts = json_object();
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        if (total_of(totals, kinds[i], DIRECTED))
            counts = json_put(counts, ktour_kind_name(kinds[i]), kind_json(totals, kinds[i]));
    return counts;
}

static json_t *symmetries_json(const Totals *totals, TourKind kind)
{
    json_t *rows = json_object();
    for (uint32_t row = 0; row < SUBGROUP_COUNT; row++)
        if (totals->has_row[row])
            rows = json_put(rows, ktour_subgroups[row].name,
                            json_count(totals->by_symmetry[kind][row]));
    return rows;
}

static json_t *vertices_json(const Board *board, const Totals *totals)
{
    json_t *counts = json_object();
    for (Square at = 0; at < board_area(board); at++)
        if (!is_hole(board, at))
            counts = json_put(counts, ktour_square_name(board, at).text,
                              count_json(totals->by_start[at]));
    return counts;
}

static json_t *grid_json(const Board *board, const Totals *totals)
{
    if (board->graph)
        return vertices_json(board, totals);
    json_t *grid = json_array();
    for (uint32_t row = 0; row < board->rows; row++) {
        json_t *cells = json_array();
        for (Square at = square_at(board, row, 0); at < square_at(board, row + 1, 0); at++)
            cells =
                json_append(cells, count_json(is_hole(board, at) ? NULL : totals->by_start[at]));
        grid = json_append(grid, cells);
    }
    return grid;
}

static json_t *moves_json(const Board *board, const MoveCounts *moves)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < moves->count; i++)
        rows = json_append(rows,
                           json_pack("{so so so}", "from", square_json(board, moves->at[i].ends[0]),
                                     "to", square_json(board, moves->at[i].ends[1]), "count",
                                     json_count(moves->at[i].count)));
    return rows;
}

static json_t *number_or_null(uint32_t number)
{
    return number ? json_integer(number) : json_null();
}

ktour_status write_json_report(const Report *report, const Answer *answer, Error *error)
{
    const Question *question = &answer->question;
    const Totals *totals = &answer->totals;
    json_t *json = json_pack(
        "{so so so ss ss so so sf ss}", "problem", problem_json(&question->problem), "counts",
        counts_json(totals), "count",
        count_json(total_of(totals, question->problem.kind, report->convention)), "convention",
        convention_name(report->convention), "engine", ktour_engine_of(&answer->section->parts),
        "threads", number_or_null(report->threads), "ranks", number_or_null(report->ranks), "time",
        report->ranks ? clock_seconds() - report->began : answer->tally->seconds, "version",
        PACKAGE_VERSION);
    if (question->by_start)
        json = json_put(json, "by_start", grid_json(&question->problem.board, totals));
    if (answer->by_move)
        json = json_put(json, "by_move", moves_json(&question->problem.board, answer->by_move));
    if (question->by_symmetry)
        json = json_put(json, "by_symmetry", symmetries_json(totals, question->problem.kind));
    if (answer->section->proof.text[0])
        json = json_put(json, "proof", json_string(answer->section->proof.text));
    if (answer->verification)
        json = json_put(json, "verified", json_string(answer->verification));
    if (report->statistics)
        json = json_put(json, "stats",
                        statistics_json(report->statistics, clock_seconds() - report->began));
    return write_json(report->out, json, error);
}
