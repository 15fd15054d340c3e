/* reference BOARD [--closed]: the tests' plain search as a program, counting as `ktour count -q`.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../tests/support/reference.h"
#include "text/words.h"

static ktour_status count(const char *size, bool closed, Problem *problem, Error *error)
{
    uint64_t rows, cols;
    TRY(ktour_parse_size(size, &rows, &cols, error));
    TRY(ktour_problem_init(problem, rows, cols, KNIGHT, error));
    if (board_area(&problem->board) > REFERENCE_MAX_AREA)
        return FAIL(error, KTOUR_BAD_INPUT, "the board is too large");
    /* Each cycle leaves the corner in two directions. */
    problem->kind = closed ? TOUR_CLOSED : TOUR_OPEN;
    if (closed)
        TRY(ktour_problem_set_prefix(problem, &(Square){0}, 1, error));
    if (printf("%" PRIu64 "\n", reference_count(problem, NULL, NULL) / (closed ? 2 : 1)) < 0)
        return FAIL(error, KTOUR_FAILURE, "cannot write the count");
    return KTOUR_OK;
}

int main(int argc, char **argv)
{
    const bool closed = argc == 3 && strcmp(argv[2], "--closed") == 0;
    Problem problem = {0};
    Error error = {.message = "usage: reference BOARD [--closed]"};
    const ktour_status status =
        argc == 2 + closed ? count(argv[1], closed, &problem, &error) : KTOUR_BAD_INPUT;
    if (status != KTOUR_OK)
        fprintf(stderr, "%s\n", error.message);
    ktour_problem_free(&problem);
    return (int)status;
}
