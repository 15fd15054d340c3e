/* Any bytes as a graph file. A graph that is taken is simple, and survives being written down. */
#include "board/board_json.h"
#include "fuzz.h"
#include "read/read.h"
#include "read_graph/graph_file.h"
#include "text/vertex_names.h"
#include "text/words.h"

enum {
    MOST_TO_EXAMINE = 2000,
    MOST_BYTES = 1 << 20
};

static void require_spelt(const Board *board, Square vertex)
{
    char text[MAX_NAME_SPELLING];
    const char *at = text;
    ScannedName scanned;
    Square again;
    *ktour_spell_vertex(text, board, vertex, FORMAT_MOVES, true) = '\0';
    REQUIRE(ktour_has_next_name(&at) && ktour_scan_name(&at, false, &scanned, NULL) == KTOUR_OK);
    REQUIRE(!*at && ktour_find_vertex(board, scanned.text, &again) && again == vertex);
    *ktour_spell_vertex(text, board, vertex, FORMAT_JSON, false) = '\0';
    json_t *name = json_loads(text, JSON_DECODE_ANY, NULL);
    REQUIRE(name && strcmp(json_string_value(name), ktour_square_name(board, vertex).text) == 0);
    json_decref(name);
}

static void require_saved(const Board *board)
{
    json_t *saved = ktour_board_save(board, true);
    Board again;
    size_t fields;
    REQUIRE(saved && ktour_board_load(&again, saved, &fields, NULL) == KTOUR_OK);
    json_t *saved_again = ktour_board_save(&again, true);
    REQUIRE(json_equal(saved, saved_again));
    json_decref(saved);
    json_decref(saved_again);
    ktour_board_free(&again);
}

static void examine(const Board *board)
{
    for (Square vertex = 0; vertex < board_area(board); vertex++) {
        require_spelt(board, vertex);
        EACH_NEIGHBOUR (neighbour, board, vertex) {
            REQUIRE(neighbour != vertex && ktour_is_move(board, neighbour, vertex));
            REQUIRE(!ktour_has_colours(board) ||
                    ktour_colour(board, vertex) != ktour_colour(board, neighbour));
        }
    }
    require_saved(board);
}

/* The same bytes once more, as tours of that graph. */
static void read_tours(const Board *board, const uint8_t *data, size_t size)
{
    Error error = {0};
    const ReadOptions options = {.from = NOTATION_ANY, .graph = board};
    FILE *stream = stream_of(data, size);
    TourReader reader;
    ktour_reader_open(&reader, stream, &options);
    for (bool found = true; found;) {
        Reading reading;
        found = is_taken(ktour_read_tour(&reader, &reading, &found, &error), &error) && found;
        for (uint32_t step = 0; found && step < reading.length; step++)
            REQUIRE(reading.path[step] < board_area(board));
        ktour_reading_free(&reading);
    }
    ktour_reader_free(&reader);
    fclose(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    Error error = {0};
    GraphFile file;
    const Board *board = &file.board;
    /* Mostly it must tell the format itself. */
    const GraphFormat format = size % 16 < GRAPH_ANY ? (GraphFormat)(size % 16) : GRAPH_ANY;
    FILE *stream = stream_of(data, size);
    if (is_taken(ktour_read_graph(stream, format, MOST_BYTES, &file, &error), &error) &&
        board_area(board) <= MOST_TO_EXAMINE) {
        examine(board);
        read_tours(board, data, size);
        char *text = strndup((const char *)data, size);
        Square *squares = NULL;
        uint32_t count;
        REQUIRE(text);
        is_taken(ktour_parse_squares(board, text, SQUARE_PATH, &squares, &count, &error), &error);
        free(squares);
        free(text);
    }
    fclose(stream);
    ktour_board_free(&file.board);
    return 0;
}
