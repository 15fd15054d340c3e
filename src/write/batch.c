/* Writing very many tours of one small board into memory. */
#include "write/write.h"

#include <stdlib.h>

#include "text/spell.h"

#define CLOSED_KEY "\"closed\":"

/* Copied whole, by one instruction; what lies past `length` is overwritten by the next. */
typedef struct {
    char text[15];
    uint8_t length;
} Spelling;

struct Batch {
    TourFormat format;
    bool commas;
    bool has_long_names; /* which do not fit a Spelling */
    Board board;
    size_t tour_bytes;
    char *frame; /* what all tours share: a grid's blanks and holes, or JSON's description */
    size_t frame_length;
    Spelling spellings[]; /* for each square; in a grid, for each step */
};

/* The frame is cut from the ordinary writer's text for one path, so the two cannot disagree. */
static ktour_status write_sample(Batch *batch, const Board *board, const TourStyle *style,
                                 Error *error)
{
    Square *path = calloc(board_area(board), sizeof *path);
    FILE *stream = path ? open_memstream(&batch->frame, &batch->frame_length) : NULL;
    if (!stream) {
        free(path);
        return OUT_OF_MEMORY(error);
    }
    uint32_t length = 0;
    for (Square square = 0; square < board_area(board); square++)
        if (!is_hole(board, square))
            path[length++] = square;
    const TourStyle plain = {.format = style->format, .first = style->first};
    const bool written =
        ktour_write_tour(stream, board, path, length, &plain, error) == KTOUR_OK && !ferror(stream);
    free(path);
    return fclose(stream) == 0 && written ? KTOUR_OK : OUT_OF_MEMORY(error);
}

static void spell_steps(Batch *batch, uint32_t first)
{
    const uint32_t length = board_squares(&batch->board), width = digit_count(length - 1 + first);
    for (uint32_t step = 0; step < length; step++) {
        Spelling *spelling = &batch->spellings[step];
        memset(spelling->text, ' ', sizeof spelling->text);
        spell_backward(spelling->text + width, step + first);
        spelling->length = (uint8_t)width;
    }
}

static void spell_squares(Batch *batch)
{
    for (Square square = 0; square < board_area(&batch->board); square++) {
        Spelling *spelling = &batch->spellings[square];
        char text[MAX_NAME_SPELLING] = "";
        spelling->length =
            (uint8_t)(spell_item(text, &batch->board, square, batch->format, batch->commas) - text);
        memcpy(spelling->text, text, sizeof spelling->text);
        batch->has_long_names |= spelling->length > sizeof spelling->text;
    }
}

ktour_status ktour_batch_new(const Board *board, const TourStyle *style, Batch **batch,
                             Error *error)
{
    *batch = NULL;
    if (style->format > FORMAT_JSON)
        return FAIL(error, KTOUR_BAD_INPUT, "tours cannot be listed as %s",
                    ktour_format_names[style->format]);
    TRY(ktour_check_format(board, style->format, error));
    if (board_area(board) > MAX_BATCH_AREA)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the board is too large to list: the limit is %d squares", MAX_BATCH_AREA);
    Batch *made = calloc(1, sizeof *made + board_area(board) * sizeof(Spelling));
    if (!made)
        return OUT_OF_MEMORY(error);
    made->format = style->format;
    made->commas = style->commas && style->format == FORMAT_MOVES;
    if (ktour_board_copy(&made->board, board, error) != KTOUR_OK ||
        write_sample(made, board, style, error) != KTOUR_OK) {
        ktour_batch_free(made);
        return KTOUR_FAILURE;
    }
    /* Tours differ from the sample only in their order, and in "false" for "true". */
    made->tour_bytes = made->frame_length + 1 + sizeof(Spelling);
    if (style->format == FORMAT_JSON)
        made->frame_length =
            (size_t)(strstr(made->frame, CLOSED_KEY) - made->frame) + strlen(CLOSED_KEY);
    if (style->format == FORMAT_GRID)
        spell_steps(made, style->first);
    else
        spell_squares(made);
    *batch = made;
    return KTOUR_OK;
}

void ktour_batch_free(Batch *batch)
{
    if (!batch)
        return;
    ktour_board_free(&batch->board);
    free(batch->frame);
    free(batch);
}

size_t ktour_batch_tour_bytes(const Batch *batch)
{
    return batch->tour_bytes;
}

static char *write_squares(const Batch *batch, const Square *tour, char *out)
{
    const Square *const end = tour + board_squares(&batch->board);
    for (; batch->has_long_names && tour < end; tour++)
        out = spell_item(out, &batch->board, *tour, batch->format, batch->commas);
#pragma GCC unroll 4
    for (; tour < end; tour++) {
        const Spelling *spelling = &batch->spellings[*tour];
        const size_t length = spelling->length;
        memcpy(out, spelling, sizeof *spelling);
        out += length;
    }
    return out;
}

static inline void fill_cells(const Batch *batch, const Square *tour, char *out, size_t width)
{
    for (uint32_t step = 0, length = board_squares(&batch->board); step < length; step++)
        memcpy(out + tour[step] * (width + 1), batch->spellings[step].text, width);
}

static char *write_grid(const Batch *batch, const Square *tour, char *out)
{
    memcpy(out, batch->frame, batch->frame_length);
    /* The usual width as a constant turns each copy into one store. */
    if (batch->spellings[0].length == 2)
        fill_cells(batch, tour, out, 2);
    else
        fill_cells(batch, tour, out, batch->spellings[0].length);
    return out + batch->frame_length;
}

static char *write_json(const Batch *batch, const Square *tour, char *out)
{
    const bool closed = closes(&batch->board, tour, board_squares(&batch->board));
    memcpy(out, batch->frame, batch->frame_length);
    out = stpcpy(out + batch->frame_length, closed ? "true,\"path\":[" : "false,\"path\":[");
    return stpcpy(write_squares(batch, tour, out) - 1, "]}");
}

char *ktour_batch_write(const Batch *batch, const Square *tour, char *out)
{
    if (batch->format == FORMAT_GRID)
        out = write_grid(batch, tour, out);
    else if (batch->format == FORMAT_JSON)
        out = write_json(batch, tour, out);
    else
        out = write_squares(batch, tour, out) - (batch->format == FORMAT_MOVES);
    *out = '\n';
    return out + 1;
}
