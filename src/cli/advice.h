/* What a user can do about a refusal. The library knows its cause, but not the command line. */
#ifndef KTOUR_CLI_ADVICE_H
#define KTOUR_CLI_ADVICE_H

#include "base/error.h"

/* Appends to the message of a refusal whose cause has a remedy. */
void add_advice(ktour_error *error);

#endif
