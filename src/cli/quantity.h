/* Times and sizes, as users type them. */
#ifndef KTOUR_CLI_QUANTITY_H
#define KTOUR_CLI_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

/* 90, 0.5, 10m, 2h, 1d; or as squeue prints it: MM:SS, [D-]HH:MM:SS, UNLIMITED. */
bool parse_seconds(const char *text, double *seconds);

/* 4096, 500M, 1.5G, 4GB, 4GiB: all in powers of 1024, as in Slurm. */
bool parse_bytes(const char *text, uint64_t *bytes);

#endif
