#include "cli/input.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/message.h"
#include "notation/spell.h"

ktour_status open_input(const char *path, FILE **stream, ktour_error *error)
{
    struct stat file;
    *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    const int cause = !*stream                                                      ? errno
                      : fstat(fileno(*stream), &file) == 0 && S_ISDIR(file.st_mode) ? EISDIR
                                                                                    : 0;
    if (*stream && !cause)
        return KTOUR_OK;
    close_input(*stream);
    *stream = NULL;
    return FAIL(error, KTOUR_BAD_INPUT, "cannot read %.200s: %s", input_name(path),
                strerror(cause));
}

void close_input(FILE *stream)
{
    if (stream && stream != stdin)
        fclose(stream);
}

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

ktour_status about_input(const char *path, ktour_status status, ktour_error *error)
{
    if (status != KTOUR_OK)
        ktour_explain(error, "%.150s: %s", input_name(path), error->message);
    return status;
}

ktour_status read_clue_file(const char *path, const char *holes, const Movement *movement,
                            ClueGrid *grid, ktour_error *error)
{
    const Board *board = &grid->board;
    FILE *stream;
    *grid = (ClueGrid){0};
    TRY(open_input(path, &stream, error));
    const ktour_status status = ktour_read_clues(stream, holes, movement, grid, error);
    close_input(stream);
    TRY(about_input(path, status, error));
    say("%.150s: %s clue%s, %s square%s and %s hole%s on %" PRIu32 "x%" PRIu32, input_name(path),
        grouped(grid->count).text, plural(grid->count), grouped(board_squares(board)).text,
        plural(board_squares(board)), grouped(board->hole_count).text, plural(board->hole_count),
        board->rows, board->cols);
    return KTOUR_OK;
}
