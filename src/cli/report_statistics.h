/* What --stats tells. */
#ifndef KTOUR_CLI_REPORT_STATISTICS_H
#define KTOUR_CLI_REPORT_STATISTICS_H

#include <stdio.h>

#include <jansson.h>

#include "count/statistics.h"

void write_statistics(FILE *out, const Statistics *statistics, double wall_seconds);

/* NULL if memory runs out. */
json_t *statistics_json(const Statistics *statistics, double wall_seconds);

#endif
