/* The verdict on a path that was read. */
#include "read/read.h"

#include "board/checker.h"
#include "board/square_name.h"

enum {
    MOST_NAMED = 6
};

/* A grid's only 0 is not its first step if it is on a hole, or if the moves begin at 1. */
static void settle_zero(Reading *reading, const Board *board)
{
    Square *path = reading->path;
    if (first_step(reading) != 0 || reading->length < 2)
        return;
    if (!is_hole(board, path[0])) {
        if (reading->length < 3 || ktour_is_move(board, path[0], path[1]) ||
            !ktour_is_move(board, path[1], path[2]))
            return;
        reading->zero_is_unvisited = true;
    }
    memmove(path, path + 1, --reading->length * sizeof *path);
    reading->flaw.sound -= reading->flawed;
    reading->first = 1;
}

static void settle_return(Reading *reading, const Board *board)
{
    if (!reading->flawed && reading->length == board_squares(board) + 1 && reading->length > 3 &&
        reading->path[0] == reading->path[reading->length - 1]) {
        reading->length--;
        reading->says_closed = true;
    }
}

/* Adds "; b6 is 2,1 and d8 is 0,3" to the reason, for a file that gives its squares in numbers. */
static void translate(Reading *reading, Square one, Square other)
{
    Error *reason = &reading->flaw.reason;
    const Square squares[] = {one, other == one ? NO_SQUARE : other};
    for (size_t i = 0; i < 2 && squares[i] != NO_SQUARE && ktour_own_name(reading, one).text[0];
         i++)
        ktour_explain(reason, "%s%s%s is %s", reason->message, i ? " and " : "; ",
                      ktour_square_name(&reading->board, squares[i]).text,
                      ktour_own_name(reading, squares[i]).text);
}

static ktour_status name_missing(Reading *reading, const Board *board, Error *error)
{
    Error *reason = &reading->flaw.reason;
    uint8_t *seen = visited_squares(board, reading->path, reading->length);
    if (!seen)
        return OUT_OF_MEMORY(error);
    const uint32_t missing = board_squares(board) - reading->length;
    const uint32_t named = missing > MOST_NAMED ? MOST_NAMED - 1 : missing;
    for (Square square = 0, count = 0; count < named; square++) {
        if (is_visited(seen, square) || is_hole(board, square))
            continue;
        const char *joint = ++count == 1 ? "; " : count == missing ? " and " : ", ";
        const Text own = ktour_own_name(reading, square);
        ktour_explain(reason, own.text[0] ? "%s%s%s (%s)" : "%s%s%s%s", reason->message, joint,
                      ktour_square_name(board, square).text, own.text);
    }
    free(seen);
    if (named < missing)
        ktour_explain(reason, "%s and %" PRIu32 " more", reason->message, missing - named);
    ktour_explain(reason, "%s %s missing", reason->message, missing == 1 ? "is" : "are");
    return KTOUR_OK;
}

static Flaw flaw_of(const Reading *reading, Verdict verdict)
{
    const Square *path = reading->path;
    const uint32_t at = verdict.at;
    switch (verdict.fault) {
    case FAULT_NOT_A_MOVE:
    case FAULT_REPEAT:
        return (Flaw){.sound = at, .squares = {path[at - 1], path[at]}};
    case FAULT_HOLE:
        return (Flaw){.sound = at, .squares = {path[at], NO_SQUARE}};
    case FAULT_UNFINISHED:
        return (Flaw){.sound = at, .squares = {at ? path[at - 1] : NO_SQUARE, NO_SQUARE}};
    case FAULT_MARK:
        return (Flaw){.sound = reading->length,
                      .squares = {verdict.mark->ends[0], verdict.mark->ends[1]}};
    default: /* a tour, but not the one asked for */
        return (Flaw){.sound = reading->length,
                      .squares = {path[at], verdict.fault == FAULT_KIND ? path[0] : NO_SQUARE}};
    }
}

static ktour_status find_fault(Reading *reading, const Problem *problem, Error *error)
{
    settle_zero(reading, &problem->board);
    settle_return(reading, &problem->board);
    Verdict verdict;
    if (ktour_check_path(problem, reading->path, reading->length, &verdict, NULL) == KTOUR_FAILURE)
        return OUT_OF_MEMORY(error);
    /* A flaw in the writing cut the path short, so only a bad step can come before it. */
    if (reading->flawed && (verdict.fault == FAULT_NONE || verdict.fault == FAULT_UNFINISHED))
        return KTOUR_NO;
    if (verdict.fault == FAULT_NONE) {
        if (verdict.closed || !reading->says_closed)
            return KTOUR_OK;
        const Square first = reading->path[0], last = reading->path[reading->length - 1];
        ktour_explain(flaw_at(reading, reading->length, last, first),
                      "the tour is written as closed, but %s is not a move from %s",
                      ktour_square_name(&problem->board, first).text,
                      ktour_square_name(&problem->board, last).text);
        translate(reading, first, last);
        return KTOUR_NO;
    }
    reading->flawed = true;
    reading->unfinished = verdict.fault == FAULT_UNFINISHED;
    Flaw *flaw = &reading->flaw;
    *flaw = flaw_of(reading, verdict);
    ktour_describe_verdict(problem, reading->path, verdict, first_step(reading), &flaw->reason);
    if (reading->unfinished)
        TRY(name_missing(reading, &problem->board, error));
    else if (verdict.fault == FAULT_REPEAT)
        translate(reading, flaw->squares[1], NO_SQUARE);
    else
        translate(reading, flaw->squares[0], flaw->squares[1]);
    return KTOUR_NO;
}

/* Whether the list is whole tours end to end, each with or without its first square again. */
static bool is_several_tours(const Reading *reading, const Problem *problem, bool returns)
{
    const uint32_t squares = board_squares(&problem->board), each = squares + returns;
    bool is_tours = squares >= LEAST_SURE_TOUR && reading->length > each &&
                    reading->length % each == 0 && reading->last_line > reading->first_line;
    for (uint32_t start = 0; is_tours && start < reading->length; start += each) {
        const Square *tour = reading->path + start;
        Verdict verdict;
        is_tours = ktour_check_path(problem, tour, squares, &verdict, NULL) == KTOUR_OK &&
                   (!returns || (verdict.closed && tour[squares] == tour[0]));
    }
    return is_tours;
}

ktour_status ktour_judge(Reading *reading, const Problem *problem, Error *error)
{
    const uint32_t squares = board_squares(&problem->board);
    const bool lacks_numbers = reading->flawed && reading->notation == NOTATION_GRID;
    if (!reading->flawed &&
        (is_several_tours(reading, problem, false) || is_several_tours(reading, problem, true)))
        return BAD_LINE(
            error, reading->first_line,
            "the list from here to line %" PRIu64 " could be several tours of %" PRIu32
            " squares, or one that repeats them; give each tour a line or a file of its own",
            reading->last_line, squares);
    const ktour_status status = find_fault(reading, problem, error);
    const Doubt *doubt = &reading->doubt;
    if (status == KTOUR_NO && doubt->kind == DOUBT_ROW && lacks_numbers)
        return BAD_LINE(error, doubt->line,
                        "'%s' is not a whole number, in what could be a row of the grid; mend or "
                        "remove the line",
                        doubt->word);
    if (reading->unfinished && doubt->kind == DOUBT_ROW && reading->notation != NOTATION_GRID)
        return BAD_LINE(
            error, doubt->line,
            "this could be a step of the tour beside it; write it like the others, or remove it");
    if (status == KTOUR_OK && reading->doubtful_holes > 0)
        return BAD_LINE(
            error, reading->first_line,
            "this grid is a tour only if its cells without a step are holes, and else a "
            "walk that got stuck; write holes as #, name their sign with --holes, or give "
            "--holes none");
    if (status == KTOUR_OK && reading->dash_line && reading->notation == NOTATION_GRID)
        return BAD_LINE(
            error, reading->dash_line,
            "this could be a border, or squares that the walk has not reached; give the "
            "board with --size, or remove the line");
    if (status == KTOUR_NO && doubt->kind == DOUBT_EMPTY && reading->flaw.sound < squares)
        return BAD_LINE(
            error, doubt->line,
            "this could be a blank line or a row: give --holes ' ' for a row of holes, or "
            "--holes none for squares not visited, or remove it");
    if (status == KTOUR_NO && doubt->kind == DOUBT_RULE && reading->flaw.sound < squares)
        return BAD_LINE(error, doubt->line,
                        "this could be a border or a row: name its sign with --holes for a row of "
                        "holes, give --holes none for squares not visited, or remove it");
    return status;
}
