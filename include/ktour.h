/* libktour: find, count, list and check knight's tours. */
#ifndef KTOUR_H
#define KTOUR_H

/* The values are also the exit statuses of the programs. */
typedef enum ktour_status {
    KTOUR_OK = 0,
    KTOUR_NO = 1,         /* no such tour exists, or the given one is invalid */
    KTOUR_BAD_INPUT = 2,  /* bad input, or past a stated limit */
    KTOUR_UNDECIDED = 3,  /* a search ran out of time */
    KTOUR_FAILURE = 4,    /* I/O, memory, or two counts that disagree */
    KTOUR_INCOMPLETE = 75 /* stopped before the end */
} ktour_status;

/* The cause of any status but KTOUR_OK, as one line of text. */
typedef struct ktour_error {
    char message[512];
} ktour_error;

#endif
