#include "notation/judge.h"

#include <stdlib.h>
#include <string.h>

#include "board/checker.h"
#include "board/square_name.h"
#include "notation/meaning.h"
#include "notation/visited.h"

enum {
    MOST_NAMED = 6
};

/* What only the problem's holes can settle. */
static void settle_ends(Reading *reading, const Board *board)
{
    Square *path = reading->path;
    if (reading->flawed || reading->length < 2)
        return;
    if (reading->notation == NOTATION_GRID && reading->first == 0 && is_hole(board, path[0])) {
        memmove(path, path + 1, --reading->length * sizeof *path);
        reading->first = 1;
    } else if (reading->length == board_squares(board) + 1 && reading->length > 3 &&
               path[0] == path[reading->length - 1]) {
        reading->length--;
        reading->says_closed = true;
    }
}

static ktour_status name_missing(const Reading *reading, const Board *board, ktour_error *reason,
                                 ktour_error *error)
{
    uint8_t *seen = visited_squares(board, reading->path, reading->length);
    if (!seen)
        return OUT_OF_MEMORY(error);
    const uint32_t missing = board_squares(board) - reading->length;
    const uint32_t named = missing > MOST_NAMED ? MOST_NAMED - 1 : missing;
    for (Square square = 0, count = 0; count < named; square++) {
        if (is_visited(seen, square) || is_hole(board, square))
            continue;
        count++;
        ktour_explain(reason, "%s%s%s", reason->message,
                      count == 1         ? "; "
                      : count == missing ? " and "
                                         : ", ",
                      ktour_square_name(board, square).text);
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
    default: /* a tour, but not the one asked for */
        return (Flaw){.sound = reading->length,
                      .squares = {path[at], verdict.fault == FAULT_KIND ? path[0] : NO_SQUARE}};
    }
}

ktour_status ktour_judge(Reading *reading, const Problem *problem, ktour_error *error)
{
    settle_ends(reading, &problem->board);
    Verdict verdict;
    ktour_error reason;
    if (ktour_check_path(problem, reading->path, reading->length, &verdict, &reason) ==
        KTOUR_FAILURE)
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
        return KTOUR_NO;
    }
    if (verdict.fault == FAULT_UNFINISHED)
        TRY(name_missing(reading, &problem->board, &reason, error));
    reading->flawed = true;
    reading->flaw = flaw_of(reading, verdict);
    reading->flaw.reason = reason;
    return KTOUR_NO;
}
