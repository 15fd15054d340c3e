/* Tours of a graph: lists of its vertices' names, as text or in JSON. A line begins a new tour,
 * unless the tour before it has room for all of its names. An empty line always ends a tour. */
#include "notation/reading.h"

#include <jansson.h>

#include "notation/vertex_names.h"

/* Takes the outcome of looking a step up: an unknown name is a flaw of the tour. A faulty tour is
 * kept until one name past a closed tour's return: by then it has a repeat. */
static ktour_status add_step(Reading *reading, ktour_status status, Square vertex,
                             const ktour_error *error)
{
    if (status != KTOUR_OK && cause_of(error) != CAUSE_OFF_BOARD)
        return status;
    if (reading->flawed || reading->length == board_area(&reading->board) + 2)
        return KTOUR_OK;
    if (status == KTOUR_OK)
        reading->path[reading->length++] = vertex;
    else
        ktour_explain(flaw_at(reading, reading->length, NO_SQUARE, NO_SQUARE),
                      "step %" PRIu32 ": %s", reading->length + 1, error->message);
    return KTOUR_OK;
}

/* The scanner's place is NULL once its line is used up. */
static ktour_status fetch_line(Scanner *scanner, ktour_error *error)
{
    if (!scanner->at) {
        TRY(ktour_next_line_of_names(&scanner->lines, error));
        scanner->at = scanner->lines.text;
    }
    return KTOUR_OK;
}

/* Gives Jansson the current line and its end, and then the next ones for as long as it asks. */
static size_t feed_json(void *buffer, size_t room, void *context)
{
    Scanner *scanner = context;
    scanner->lines.idle = 0;
    if (fetch_line(scanner, NULL) != KTOUR_OK || scanner->lines.ended)
        return 0;
    const size_t count = strnlen(scanner->at, room);
    memcpy(buffer, count ? scanner->at : "\n", count ? count : 1);
    scanner->at = count ? scanner->at + count : NULL;
    return count ? count : 1;
}

static ktour_status look_up(const Board *board, const json_t *name, Square *vertex,
                            ktour_error *error)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%lld", (long long)json_integer_value(name));
    if (!json_is_string(name) && !json_is_integer(name))
        return FAIL(error, KTOUR_BAD_INPUT, "a vertex must be a string or a whole number");
    return ktour_vertex_of_name(board, json_is_string(name) ? json_string_value(name) : digits,
                                vertex, error);
}

static ktour_status take_json(const json_t *tour, Reading *reading, ktour_error *error)
{
    const json_t *path = json_is_array(tour) ? tour : json_object_get(tour, "path");
    const json_t *holes = json_object_get(tour, "holes");
    Square vertex = 0;
    if (json_array_size(path) == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "the JSON has no \"path\" with vertices in it");
    for (size_t i = 0; i < json_array_size(holes); i++) {
        TRY(look_up(&reading->board, json_array_get(holes, i), &vertex, error));
        TRY(ktour_board_remove(&reading->board, vertex, error));
    }
    for (size_t i = 0; i < json_array_size(path); i++) {
        const ktour_status status =
            look_up(&reading->board, json_array_get(path, i), &vertex, error);
        TRY(add_step(reading, status, vertex, error));
    }
    reading->notation = NOTATION_JSON;
    reading->says_closed = json_is_true(json_object_get(tour, "closed"));
    return KTOUR_OK;
}

/* Reads on until the value is whole. */
static ktour_status read_json(Scanner *scanner, Reading *reading, ktour_error *error)
{
    json_error_t fault;
    json_t *tour = json_load_callback(feed_json, scanner, JSON_DISABLE_EOF_CHECK, &fault);
    const ktour_status status =
        tour ? take_json(tour, reading, error)
             : FAIL(error, KTOUR_BAD_INPUT, "this is no JSON: %s", fault.text);
    json_decref(tour);
    return status;
}

static bool has_room_for(const Board *graph, const Reading *reading, const char *text)
{
    const uint32_t squares = board_squares(graph);
    uint32_t length = reading->length;
    Square last = NO_SQUARE, vertex;
    for (; ktour_scan_vertex(graph, &text, &vertex, NULL) == KTOUR_OK && vertex != NO_SQUARE;
         length++)
        last = vertex;
    return length <= squares || (length == squares + 1 && squares >= 3 && last == reading->path[0]);
}

static ktour_status read_names(const char *text, Reading *reading, ktour_error *error)
{
    for (;;) {
        Square vertex = 0;
        const ktour_status status = ktour_scan_vertex(&reading->board, &text, &vertex, error);
        if (status == KTOUR_OK && vertex == NO_SQUARE)
            return KTOUR_OK;
        TRY(add_step(reading, status, vertex, error));
    }
}

/* KTOUR_NO once the tour is over. A line that does not begin with a vertex may be any text, and so
 * is refused, unless it is one that TSPLIB puts around a tour. */
static ktour_status take_line(Scanner *scanner, const Board *graph, Reading *reading,
                              ktour_error *error)
{
    const char *text = scanner->at;
    scanner->at = NULL;
    if (!ktour_has_next_name(&text))
        return scanner->lines.ended || (reading->path && !*text) ? KTOUR_NO : KTOUR_OK;
    Square first = 0;
    const ktour_status status = ktour_scan_vertex(graph, &(const char *){text}, &first, error);
    const bool is_json = status != KTOUR_OK && (*text == '{' || *text == '[');
    if (status != KTOUR_OK && !is_json)
        return ktour_is_one_of(text, strcspn(text, " \t:"),
                               "NAME COMMENT TYPE DIMENSION TOUR_SECTION -1 EOF ")
                   ? KTOUR_OK
                   : status;
    scanner->at = text;
    if (reading->path && (is_json || !has_room_for(graph, reading, text)))
        return KTOUR_NO;
    if (!reading->path) {
        *reading = (Reading){ktour_board_of_graph(ktour_named_graph_share(graph->graph)),
                             .notation = NOTATION_MOVES, .first_line = scanner->lines.number};
        if (!(reading->path = malloc((board_area(graph) + 2) * sizeof *reading->path)))
            return OUT_OF_MEMORY(error);
    }
    TRY(is_json ? read_json(scanner, reading, error) : read_names(text, reading, error));
    reading->last_line = scanner->lines.number;
    scanner->lines.idle = first == NO_SQUARE ? scanner->lines.idle : 0;
    scanner->at = NULL;
    return is_json || reading->flawed ? KTOUR_NO : KTOUR_OK;
}

ktour_status ktour_read_graph_tour(Scanner *scanner, const Board *graph, Reading *reading,
                                   ktour_error *error)
{
    ktour_status status = KTOUR_OK;
    while (status == KTOUR_OK) {
        TRY(fetch_line(scanner, error));
        status = take_line(scanner, graph, reading, error);
    }
    if (status == KTOUR_BAD_INPUT)
        return BAD_LINE(error, scanner->lines.number, "%s", error->message);
    return status == KTOUR_NO ? KTOUR_OK : status;
}
