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

typedef struct {
    TermKey *keys;
    size_t count, capacity;
} TermList;

/* All that the answer is made from, whether they are 0 or not. Free the keys whatever this returns.
 */
ktour_status ktour_list_terms(const Question *question, TermList *list, Error *error);

/* Gives the section its `proof`, if one shows that they are all 0. */
ktour_status ktour_seek_proof(Section *section, Error *error);

static inline bool is_proved(const Section *section)
{
    return section->proof.text[0] != '\0';
}

/* KTOUR_NO, with the reason, if a proof shows that this one is. */
ktour_status ktour_rule_out_term(const Problem *whole, TermKey key, Error *reason);

/* Appends the part for a term of the section's problem, as yet without an engine. */
ktour_status ktour_add_term(Section *section, TermKey key, Part **added, Error *error);

/* Adds all the terms that no proof rules out, and their graph if it fits in `room`. */
ktour_status ktour_add_terms(Section *section, uint64_t room, const Control *control, Error *error);

#endif
