/* A problem as reports state it. */
#ifndef KTOUR_CLI_PROBLEM_REPORT_H
#define KTOUR_CLI_PROBLEM_REPORT_H

#include <jansson.h>

#include "board/problem.h"

/* "Knight's tours on 6x6 with 2 holes from a1". */
ktour_error problem_title(const Problem *problem);

/* NULL if memory runs out. */
json_t *problem_json(const Problem *problem);

#endif
