#include "cli/advice.h"

static const char *advice_for(Cause cause)
{
    switch (cause) {
    case CAUSE_NO_ENGINE:
        return "`find` gives one tour";
    case CAUSE_TOO_MANY_TO_COUNT:
        return "`find` gives one tour of such a board";
    case CAUSE_TOO_MANY_TO_LIST:
        return "`find --seed N` gives tours of such a board";
    case CAUSE_HOPELESS:
        return "`estimate` gives a rough number, `find` and `list --limit N` give tours, and "
               "--force starts it anyway";
    case CAUSE_UNBOUNDED:
        return "give --ledger FILE so that it can be stopped and resumed, or --time-limit, or "
               "--force";
    default:
        return NULL;
    }
}

void add_advice(ktour_error *error)
{
    const char *advice = advice_for(cause_of(error));
    if (advice)
        ktour_explain(error, "%s; %s", error->message, advice);
}
