/* Shards make their plans apart, and versions plan differently. So that an array which one version
 * began can be finished by another, a new shard takes over the plan of such a shard beside it. */
#ifndef KTOUR_COUNT_SIBLING_H
#define KTOUR_COUNT_SIBLING_H

#include "count/settings.h"

/* Looks in the directory of the settings' ledger for another of the problem, in as many shards and
 * by no other engine than is asked for. Loads its plan if another version made that, and says so in
 * `is_loaded`. */
ktour_status ktour_take_siblings_plan(const json_t *problem, const Settings *settings, Plan *plan,
                                      bool *is_loaded, ktour_error *error);

#endif
