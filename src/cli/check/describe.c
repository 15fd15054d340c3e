/* What `check` tells of a tour beside its verdict. */
#include "cli/check/input_tours.h"

#include "board/traits.h"
#include "cli/output.h"

enum {
    MOST_DESCRIBED = 2500 /* squares, in text */
};

ktour_status study_tour(const TourInput *input, JudgedTour *tour, Error *error)
{
    const Board *board = &tour->problem.board;
    const Reading *reading = &tour->reading;
    const bool is_valid = !reading->flawed;
    tour->is_cycle = is_valid && !input->arguments->conditions.open.given &&
                     closes(board, reading->path, reading->length);
    tour->symmetries = is_valid ? ktour_tour_symmetries(board, reading->path, tour->is_cycle) : 0;
    tour->is_magic = false;
    return is_valid ? ktour_is_magic(board, reading->path, &tour->is_magic, error) : KTOUR_OK;
}

ktour_status write_tour_json(FILE *out, const JudgedTour *tour, const char *file, Error *error)
{
    const Reading *reading = &tour->reading;
    const Text name = ktour_text("%s", file ? file : "");
    json_t *json =
        json_pack("{ss* sI sI sb ss?}", "file", file ? name.text : NULL, "tour",
                  (json_int_t)tour->number, "line", (json_int_t)reading->first_line, "valid",
                  !reading->flawed, "fault", reading->flawed ? reading->flaw.reason.message : NULL);
    json_t *traits = ktour_traits_json(&tour->problem.board, reading->flawed ? NULL : reading->path,
                                       tour->is_cycle);
    const ktour_status status =
        write_json(out, json_object_update(json, traits) == 0 ? json_incref(json) : NULL, error);
    json_decref(traits);
    json_decref(json);
    return status;
}

ktour_status describe_tour(FILE *out, const JudgedTour *tour, Error *error)
{
    for (uint32_t rest = tour->symmetries; rest; rest &= rest - 1)
        fprintf(out, "%s%s%s", rest == tour->symmetries ? "symmetric: " : "",
                ktour_subgroups[__builtin_ctz(rest)].name, rest & (rest - 1) ? ", " : "\n");
    if (tour->is_magic)
        fputs("magic: all rows have one sum, and so have all columns\n", out);
    if (tour->reading.flawed || !is_flat(&tour->problem.board) ||
        tour->reading.length > MOST_DESCRIBED)
        return KTOUR_OK;
    json_t *json = ktour_traits_json(&tour->problem.board, tour->reading.path, tour->is_cycle),
           *value;
    if (!json)
        return OUT_OF_MEMORY(error);
    const char *angle;
    size_t line;
    fprintf(out, "crossings: %" JSON_INTEGER_FORMAT "\nangles:",
            json_integer_value(json_object_get(json, "crossings")));
    json_object_foreach(json_object_get(json, "angles"), angle, value)
        fprintf(out, " %s° (%" JSON_INTEGER_FORMAT ")", angle, json_integer_value(value));
    for (int cols = 0; cols < 2; cols++) {
        fputs(cols ? "\ncolumn sums:" : "\nrow sums:", out);
        json_array_foreach(json_object_get(json, cols ? "col_sums" : "row_sums"), line, value)
            fprintf(out, " %" JSON_INTEGER_FORMAT, json_integer_value(value));
    }
    fputc('\n', out);
    json_decref(json);
    return KTOUR_OK;
}
