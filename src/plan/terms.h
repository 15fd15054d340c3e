/* Which terms answer a question. totals.c puts them together again. */
#ifndef KTOUR_PLAN_TERMS_H
#define KTOUR_PLAN_TERMS_H

#include "plan/plan.h"

/* What tells a term from the others of its question. */
typedef struct {
    TourKind kind;
    Square start; /* as in a Part */
    Symmetry symmetry, second;
} TermKey;

/* Gives the section its `proof`, if one shows that all its terms are 0. */
ktour_status ktour_seek_proof(Section *section, Error *error);

static inline bool is_proved(const Section *section)
{
    return section->proof.text[0] != '\0';
}

/* Appends the part for a term of the section's problem, as yet without an engine. */
ktour_status ktour_add_term(Section *section, TermKey key, Error *error);

/* Adds all the terms that no proof rules out, and their graph if it fits in `room`. */
ktour_status ktour_add_terms(Section *section, uint64_t room, const Control *control, Error *error);

/* Its two steps. The second spares the first `kept` parts; the others must have no engine. */
ktour_status ktour_add_every_term(Section *section, uint64_t room, const Control *control,
                                  Error *error);
ktour_status ktour_drop_zero_terms(Section *section, uint32_t kept, const Control *control,
                                   Error *error);

static inline void swap_parts(Parts *parts, uint32_t one, uint32_t other)
{
    Part *const part = parts->at[one];
    parts->at[one] = parts->at[other];
    parts->at[other] = part;
}

#endif
