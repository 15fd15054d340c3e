/* What a user can do about a refusal. The library knows its cause, but not the command line. */
#include "cli/command.h"

static const char *const ADVICE[] = {
    [CAUSE_NO_ENGINE] = "`find` gives one tour",
    [CAUSE_TOO_MANY_TO_COUNT] = "`find` gives one tour of such a board",
    [CAUSE_TOO_MANY_TO_LIST] = "`find --seed N` gives tours of such a board",
    [CAUSE_HOPELESS] = ("`estimate` gives a rough number, `find` and `list --limit N` give tours, "
                        "and --force starts it anyway"),
    [CAUSE_UNBOUNDED] =
        "give --ledger FILE so that it can be stopped and resumed, or --time-limit, or --force",
};

void add_advice(Error *error)
{
    if (error->cause < LENGTH_OF(ADVICE) && ADVICE[error->cause])
        ktour_explain(error, "%s; %s", error->message, ADVICE[error->cause]);
}
