#include "notation/graph_tour.h"

#include <jansson.h>
#include <string.h>

#include "notation/vertex_names.h"

/* A faulty tour is kept until one name past a closed tour's return: by then it has a repeat. */
static uint32_t most_steps(const Board *board)
{
    return board_area(board) + 2;
}

static ktour_status begin(const GraphTourReader *reader, Reading *reading, ktour_error *error)
{
    reading->board = ktour_board_of_graph(ktour_named_graph_share(reader->board->graph));
    reading->notation = NOTATION_MOVES;
    reading->first_line = reader->lines.number;
    reading->path = malloc(most_steps(reader->board) * sizeof *reading->path);
    return reading->path ? KTOUR_OK : OUT_OF_MEMORY(error);
}

/* Takes the outcome of looking a step up: an unknown name is a flaw of the tour. */
static ktour_status add_step(Reading *reading, ktour_status status, Square vertex,
                             const ktour_error *error)
{
    if (status != KTOUR_OK && cause_of(error) != CAUSE_OFF_BOARD)
        return status;
    if (reading->flawed || reading->length == most_steps(&reading->board))
        return KTOUR_OK;
    if (status == KTOUR_OK)
        reading->path[reading->length++] = vertex;
    else
        ktour_explain(flaw_at(reading, reading->length, NO_SQUARE, NO_SQUARE),
                      "step %" PRIu32 ": %s", reading->length + 1, error->message);
    return KTOUR_OK;
}

static ktour_status next_line(GraphTourReader *reader, ktour_error *error)
{
    if (!reader->holds_line)
        TRY(ktour_next_line(&reader->lines, error));
    if (!reader->holds_line && !reader->lines.plain)
        ktour_tidy_names(reader->lines.text);
    reader->holds_line = false;
    return KTOUR_OK;
}

/* Gives Jansson the current line and its end, and then the next ones for as long as it asks. */
static size_t feed_json(void *buffer, size_t room, void *context)
{
    GraphTourReader *reader = context;
    if (reader->given == SIZE_MAX) {
        reader->given = 0;
        if (next_line(reader, NULL) != KTOUR_OK || reader->lines.ended)
            return 0;
    }
    const size_t count = strnlen(reader->lines.text + reader->given, room);
    memcpy(buffer, reader->lines.text + reader->given, count);
    if (count == 0)
        *(char *)buffer = '\n';
    reader->given = count ? reader->given + count : SIZE_MAX;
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
static ktour_status read_json(GraphTourReader *reader, Reading *reading, ktour_error *error)
{
    json_error_t fault;
    reader->given = 0;
    json_t *tour = json_load_callback(feed_json, reader, JSON_DISABLE_EOF_CHECK, &fault);
    if (!tour)
        return FAIL(error, KTOUR_BAD_INPUT, "this is no JSON: %s", fault.text);
    const ktour_status status = take_json(tour, reading, error);
    json_decref(tour);
    return status;
}

/* The words around the vertices in a TSPLIB file of TYPE TOUR. */
static bool is_tsplib_frame(const char *text)
{
    static const char *const words[] = {"NAME",         "COMMENT", "TYPE", "DIMENSION",
                                        "TOUR_SECTION", "-1",      "EOF"};
    for (size_t i = 0; i < LENGTH_OF(words); i++)
        if (strcspn(text, " \t:") == strlen(words[i]) &&
            strncmp(text, words[i], strlen(words[i])) == 0)
            return true;
    return false;
}

static bool has_room_for(const GraphTourReader *reader, const Reading *reading, const char *text)
{
    const uint32_t squares = board_squares(reader->board);
    uint32_t length = reading->length;
    Square last = NO_SQUARE, vertex;
    for (;
         ktour_scan_vertex(reader->board, &text, &vertex, NULL) == KTOUR_OK && vertex != NO_SQUARE;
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
 * is refused. */
static ktour_status take_line(GraphTourReader *reader, Reading *reading, ktour_error *error)
{
    const char *text = reader->lines.text;
    if (!ktour_has_next_name(&text))
        return reading->path && !*text ? KTOUR_NO : KTOUR_OK;
    Square first;
    const ktour_status status =
        ktour_scan_vertex(reader->board, &(const char *){text}, &first, error);
    const bool is_json = status != KTOUR_OK && (*text == '{' || *text == '[');
    if (status != KTOUR_OK && !is_json)
        return is_tsplib_frame(text) ? KTOUR_OK : status;
    reader->holds_line = reading->path && (is_json || !has_room_for(reader, reading, text));
    if (reader->holds_line)
        return KTOUR_NO;
    if (!reading->path)
        TRY(begin(reader, reading, error));
    TRY(is_json ? read_json(reader, reading, error) : read_names(text, reading, error));
    reading->last_line = reader->lines.number;
    return is_json || reading->flawed ? KTOUR_NO : KTOUR_OK;
}

ktour_status ktour_read_graph_tour(GraphTourReader *reader, Reading *reading, ktour_error *error)
{
    for (uint32_t idle = 0; idle < MAX_IDLE_LINES;) {
        const uint32_t length = reading->length;
        TRY(next_line(reader, error));
        const ktour_status status =
            reader->lines.ended ? KTOUR_NO : take_line(reader, reading, error);
        if (status == KTOUR_BAD_INPUT)
            return BAD_LINE(error, reader->lines.number, "%s", error->message);
        if (status != KTOUR_OK)
            return status == KTOUR_NO ? KTOUR_OK : status;
        idle = reading->length == length ? idle + 1 : 0;
    }
    return BAD_LINE(error, reader->lines.number, "no vertex in %d lines", MAX_IDLE_LINES);
}
