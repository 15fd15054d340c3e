#include "write/write.h"

#include "base/memory.h"
#include "board/board_json.h"
#include "write/grid.h"

const char *const ktour_format_names[] = {"grid", "moves", "coords", "json", "svg", "none", NULL};

ktour_status ktour_check_format(const Board *board, TourFormat format, Error *error)
{
    if (board->graph && (format == FORMAT_GRID || format == FORMAT_COORDS || format == FORMAT_SVG))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the format %s needs rows and columns, which a graph lacks; use moves or json",
                    ktour_format_names[format]);
    return KTOUR_OK;
}

static inline void write_list(Sink *sink, const Board *board, const Square *squares, uint32_t count,
                              TourFormat format, bool commas)
{
    for (uint32_t i = 0; i < count && !sink->failed; i++)
        sink_advance(sink,
                     spell_item(sink->at, board, squares[i], format, commas) - (i + 1 == count));
}

static ktour_status write_json(Sink *sink, const Board *board, const Square *path, uint32_t length,
                               bool closed, Error *error)
{
    json_t *shape = ktour_board_save(board, false);
    const size_t size = json_dumpb(shape, sink->at, SINK_ROOM, JSON_COMPACT);
    json_decref(shape);
    if (size == 0 || size > SINK_ROOM)
        return OUT_OF_MEMORY(error);
    sink_advance(sink, sink->at + size - 1); /* the object goes on */
    ktour_sink_print(sink, ",\"holes\":[");
    write_list(sink, board, board->holes, board->hole_count, FORMAT_JSON, true);
    ktour_sink_print(sink, "],\"closed\":%s,\"path\":[", closed ? "true" : "false");
    write_list(sink, board, path, length, FORMAT_JSON, true);
    ktour_sink_print(sink, "]}\n");
    return KTOUR_OK;
}

typedef struct {
    const Board *board;
    const uint32_t *steps; /* from 1, and 0 where the path does not go */
    uint32_t first;
    const uint32_t *given; /* the squares that a key marks; or NULL */
} NumberedBoard;

static inline char *write_step(Sink *sink, const void *context, Square square, uint32_t width)
{
    const NumberedBoard *grid = context;
    if (grid->steps[square])
        return spell_cell(sink->at, grid->steps[square] - 1 + grid->first, width);
    return spell_sign(sink->at, is_hole(grid->board, square) ? HOLE_SIGN : UNVISITED_SIGN, width);
}

static char *write_key_step(Sink *sink, const void *context, Square square, uint32_t width)
{
    char *end = write_step(sink, context, square, width ? width - 1 : 0);
    *end = ((const NumberedBoard *)context)->given[square] ? '*' : ' ';
    return end + (width || *end == '*');
}

static ktour_status write_grid(Sink *sink, const Board *board, const Square *path, uint32_t length,
                               const TourStyle *style, Error *error)
{
    const size_t bytes = ktour_write_tour_bytes(board, FORMAT_GRID);
    uint32_t *steps = ktour_map(bytes);
    if (!steps)
        return OUT_OF_MEMORY(error);
    /* Backward, so that a square visited twice shows its first step. */
    for (uint32_t step = length; step > 0; step--)
        steps[path[step - 1]] = step;
    uint32_t most = length ? length - 1 + style->first : 0;
    for (Square square = 0; style->clues && square < board_area(board); square++) {
        const uint32_t clue = style->clues[square];
        steps[square] = clue ? clue + 1 - style->first : steps[square];
        most = MAX(clue, most);
    }
    const NumberedBoard grid = {board, steps, style->first, style->clues};
    if (style->puzzle && style->clues && length > 0)
        print_grid(sink, board, write_key_step, &grid, digit_count(most) + 1, style);
    else
        print_grid(sink, board, write_step, &grid, digit_count(most), style);
    ktour_unmap(steps, bytes);
    return KTOUR_OK;
}

ktour_status ktour_write_tour(FILE *out, const Board *board, const Square *path, uint32_t length,
                              const TourStyle *style, Error *error)
{
    TRY(ktour_check_format(board, style->format, error));
    Sink sink;
    ktour_sink_open(&sink, out);
    switch (style->format) {
    case FORMAT_GRID:
        TRY(write_grid(&sink, board, path, length, style, error));
        break;
    case FORMAT_MOVES:
    case FORMAT_COORDS:
        write_list(&sink, board, path, length, style->format, style->commas);
        ktour_sink_print(&sink, "\n");
        break;
    case FORMAT_JSON:
        TRY(write_json(&sink, board, path, length, !style->flaw && closes(board, path, length),
                       error));
        break;
    case FORMAT_SVG:
        TRY(ktour_write_svg(&sink, board, path, length, style, error));
        break;
    case FORMAT_NONE:
        break;
    }
    ktour_sink_flush(&sink);
    return KTOUR_OK;
}

uint64_t ktour_write_tour_bytes(const Board *board, TourFormat format)
{
    return format == FORMAT_GRID ? (uint64_t)board_area(board) * sizeof(uint32_t) : 0;
}
