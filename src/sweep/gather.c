#include "sweep/gather.h"

#include <string.h>

typedef uint64_t Word;

enum {
    /* With more pairings than this many to each incoming state, sums are kept only for those met.
     */
    SPARSENESS = 3,
    /* At most this many states of one source become the same state. */
    MOST_MERGED = 2 * MAX_PAIRS
};

/* The sums for one pattern. A sum is one word if a bound shows that it fits. Otherwise each limb
 * has a word, which leaves 32 bits for carries, and one more word takes the last carry. */
typedef struct {
    Word *words; /* for each slot; slot LOOP is thrown away */
    uint32_t width;
    uint32_t count; /* of the other slots */
    Key *keys;      /* for each slot; NULL while every key is its own slot */
    uint32_t *slots;
    uint32_t hash_shift; /* 0 if `slots` has an entry for every key */
    uint32_t bits;
} Sums;

static uint32_t bit_length(uint64_t value)
{
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

/* The keys that the states of a run come to have. */
static inline const Key *new_keys(Gatherer *gatherer, const Source *source, const Run *run)
{
    Key *restrict keys = gatherer->spliced.data;
    const uint32_t count = run->count;
    const Key *table = source->spliced ? splice_table(gatherer->splicer, source->splice) : NULL;
    if (run->first != KEYS_LISTED) {
        if (table)
            return table + run->first;
        for (uint32_t i = 0, first = run->first; i < count; i++)
            keys[i] = first + i;
    } else if (table) {
        for (uint32_t i = 0; i < count; i++)
            keys[i] = table[run->data[i]];
        return keys;
    } else if (source->spliced) {
        memcpy(keys, run->data, count * sizeof(Key));
    } else {
        return run->data;
    }
    if (source->spliced)
        ktour_splice(gatherer->splicer, source->splice, keys, count);
    return keys;
}

/* Gives each key a slot when it is first met. Entries of `slots` are one more than the slot. */
static void look_up_slots(Sums *sums, const Key *keys, uint32_t count, uint32_t *found)
{
    uint32_t *restrict slots = sums->slots;
    Key *restrict key_of = sums->keys;
    uint32_t next = sums->count + 1;
    for (uint32_t i = 0; i < count; i++) {
        const Key key = keys[i];
        const uint32_t entry = slots[key], is_new = entry == 0;
        key_of[next] = key;
        slots[key] = entry + (-is_new & (next + 1));
        found[i] = slots[key] - 1;
        next += is_new;
    }
    sums->count = next - 1;
}

static void hash_to_slots(Sums *sums, const Key *keys, uint32_t count, uint32_t *found)
{
    const uint32_t mask = UINT32_MAX >> sums->hash_shift;
    for (uint32_t i = 0; i < count; i++) {
        const Key key = keys[i];
        uint32_t at = key * UINT32_C(0x9e3779b1) >> sums->hash_shift;
        while (sums->slots[at] && sums->keys[sums->slots[at] - 1] != key)
            at = (at + 1) & mask;
        if (!sums->slots[at]) {
            sums->keys[++sums->count] = key;
            sums->slots[at] = sums->count + 1;
        }
        found[i] = sums->slots[at] - 1;
    }
}

static inline void add_run(const Sums *sums, const uint32_t *slots, const Run *run, Word weight)
{
    Word *restrict words = sums->words;
    const Limb *limb = run->data + keys_in(run);
    const size_t count = run->count, limbs = limbs_for(run->bits), width = sums->width;
    if (width > 1)
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < limbs; j++)
                words[slots[i] * width + j] += weight * limb[i * limbs + j];
    else if (limbs == 1)
        for (size_t i = 0; i < count; i++)
            words[slots[i]] += weight * limb[i];
    else
        for (size_t i = 0; i < count; i++, limb += 2)
            words[slots[i]] += weight * (limb[0] | (Word)limb[1] << LIMB_BITS);
}

static void add_source(Gatherer *gatherer, Sums *sums, const Source *source)
{
    for (const Run *run = source->list; run; run = run->next) {
        const uint32_t *slots = new_keys(gatherer, source, run);
        if (sums->keys) {
            if (sums->hash_shift)
                hash_to_slots(sums, slots, run->count, gatherer->spliced.data);
            else
                look_up_slots(sums, slots, run->count, gatherer->spliced.data);
            slots = gatherer->spliced.data;
        }
        if (source->weight == 1)
            add_run(sums, slots, run, 1);
        else
            add_run(sums, slots, run, source->weight);
    }
}

static bool start_slots(Gatherer *gatherer, Sums *sums, uint32_t pairings, uint32_t most)
{
    Budget *budget = gatherer->pool->budget;
    const size_t every_key = (FIRST_KEY + (size_t)pairings) * sizeof(uint32_t);
    sums->keys = gatherer->keys.data;
    sums->keys[LOOP] = LOOP;
    sums->count = 0;
    if (pairings / 16 <= most ||
        (pairings <= pairing_count(MAX_TABLE_PAIRS) && every_key < budget->limit / 256)) {
        if (!scratch_reserve(&gatherer->slot_of_key, every_key, budget))
            return false;
        sums->slots = gatherer->slot_of_key.data;
    } else {
        const uint32_t bits = bit_length(most) + 2;
        if (!scratch_reserve(&gatherer->hashed_slots, sizeof(uint32_t) << bits, budget))
            return false;
        sums->slots = memset(gatherer->hashed_slots.data, 0, sizeof(uint32_t) << bits);
        sums->hash_shift = 32 - bits;
    }
    sums->slots[LOOP] = LOOP + 1; /* its hash too is 0 */
    return true;
}

/* The words are all zero between patterns, and so is `slot_of_key`. */
static bool start_sums(Gatherer *gatherer, Sums *sums, const Source *sources, uint32_t source_count,
                       uint32_t pairs)
{
    uint64_t incoming = 0, weight = 0;
    uint32_t bits = 0;
    for (const Source *source = sources; source < sources + source_count; source++) {
        incoming += source->list->left;
        weight += source->weight;
        bits = source->list->bits > bits ? source->list->bits : bits;
    }
    const uint32_t pairings = pairing_count(pairs);
    const bool fits = bits + bit_length(weight * MOST_MERGED) <= 64;
    const bool sparse = SPARSENESS * incoming < pairings;
    const size_t most = sparse ? incoming : pairings;
    *sums = (Sums){.width = fits ? 1 : limbs_for(bits) + 1, .count = pairings};

    Budget *budget = gatherer->pool->budget;
    if (!scratch_reserve(&gatherer->sums, (most + 1) * sums->width * sizeof(Word), budget) ||
        !scratch_reserve(&gatherer->keys, (most + 2) * sizeof(Key), budget))
        return false;
    sums->words = gatherer->sums.data;
    return !sparse || start_slots(gatherer, sums, pairings, (uint32_t)most);
}

/* Sets the bits of the largest sum, and returns how many sums are not zero. */
static uint32_t measure_narrow(Sums *sums)
{
    Word all = 0;
    uint32_t used = 0;
    for (size_t slot = 1; slot <= sums->count; slot++) {
        all |= sums->words[slot];
        used += sums->words[slot] != 0;
    }
    sums->bits = bit_length(all);
    return used;
}

/* Likewise, and passes the carries on. */
static uint32_t measure_wide(Sums *sums)
{
    const size_t width = sums->width;
    uint32_t used = 0;
    for (Word *sum = sums->words + width; sum <= sums->words + sums->count * width; sum += width) {
        Word carry = 0;
        for (size_t j = 0; j < width; j++) {
            carry += sum[j];
            sum[j] = (Limb)carry;
            carry >>= LIMB_BITS;
        }
        uint32_t top = sums->width - 1;
        while (top > 0 && sum[top] == 0)
            top--;
        const uint32_t bits = top * LIMB_BITS + bit_length(sum[top]);
        sums->bits = bits > sums->bits ? bits : sums->bits;
        used += bits > 0;
    }
    return used;
}

/* Moves the sums that are not zero to the first slots. */
static void close_ranks(Sums *sums, Key *restrict keys)
{
    Word *restrict words = sums->words;
    const size_t width = sums->width, count = sums->count;
    size_t next = 1;
    if (width == 1)
        for (size_t slot = 1; slot <= count; slot++) {
            const Word sum = words[slot];
            words[next] = sum;
            keys[next] = (Key)slot;
            next += sum != 0;
        }
    else
        for (size_t slot = 1; slot <= count; slot++) {
            Word any = 0;
            for (size_t j = 0; j < width; j++)
                any |= words[next * width + j] = words[slot * width + j];
            keys[next] = (Key)slot;
            next += any != 0;
        }
    sums->keys = keys;
    sums->count = (uint32_t)next - 1;
}

static void fill_run(Run *run, const Sums *sums, size_t slot)
{
    const size_t count = run->count, limbs = limbs_for(run->bits), width = sums->width;
    const Word *words = sums->words + slot * width;
    Limb *limb = run->data + keys_in(run);
    if (sums->keys)
        memcpy(run->data, sums->keys + slot, count * sizeof(Key));
    if (width > 1)
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < limbs; j++)
                limb[i * limbs + j] = (Limb)words[i * width + j];
    else if (limbs == 1)
        for (size_t i = 0; i < count; i++)
            limb[i] = (Limb)words[i];
    else
        for (size_t i = 0; i < count; i++) {
            limb[2 * i] = (Limb)words[i];
            limb[2 * i + 1] = (Limb)(words[i] >> LIMB_BITS);
        }
}

static bool write_list(Gatherer *gatherer, const Sums *sums, const Run **link)
{
    for (uint32_t slot = 1; slot <= sums->count;) {
        const uint32_t left = sums->count + 1 - slot;
        const Run wanted = {NULL, left, left, sums->keys ? KEYS_LISTED : slot, sums->bits};
        Run *run = block_add_run(&gatherer->block, gatherer->pool, &wanted);
        if (!run)
            return false;
        fill_run(run, sums, slot);
        slot += run->count;
        *link = run;
        link = &run->next;
    }
    return true;
}

static bool finish_sums(Gatherer *gatherer, Sums *sums, const Run **list)
{
    const size_t dirty = (sums->count + (size_t)1) * sums->width * sizeof(Word);
    if (sums->keys && !sums->hash_shift)
        for (uint32_t slot = 1; slot <= sums->count; slot++)
            sums->slots[sums->keys[slot]] = 0;
    const uint64_t used = sums->width == 1 ? measure_narrow(sums) : measure_wide(sums);
    const uint64_t limbs = limbs_for(sums->bits);
    if (!sums->keys && used * (limbs + 1) < sums->count * limbs)
        close_ranks(sums, gatherer->keys.data); /* listing the keys takes less room */
    const bool written = used == 0 || write_list(gatherer, sums, list);
    memset(sums->words, 0, dirty);
    return written;
}

/* Unless it joins two paths, a splice makes different keys of different keys. */
static bool needs_no_sums(const Source *source)
{
    return source->weight == 1 &&
           (!source->spliced || (source->list->first == KEYS_LISTED &&
                                 !(is_end(source->splice.low) && is_end(source->splice.high))));
}

static bool copy_list(Gatherer *gatherer, const Source *source, const Run **link)
{
    const size_t limbs = limbs_for(source->list->bits);
    for (const Run *from = source->list; from; from = from->next) {
        const Key *keys = keys_in(from) ? new_keys(gatherer, source, from) : NULL;
        for (uint32_t done = 0; done < from->count;) {
            const Run wanted = {NULL, from->count - done, from->left - done,
                                keys ? KEYS_LISTED : from->first + done, from->bits};
            Run *run = block_add_run(&gatherer->block, gatherer->pool, &wanted);
            if (!run)
                return false;
            if (keys)
                memcpy(run->data, keys + done, run->count * sizeof(Key));
            memcpy(run->data + keys_in(run), from->data + keys_in(from) + done * limbs,
                   run->count * limbs * sizeof(Limb));
            done += run->count;
            *link = run;
            link = &run->next;
        }
    }
    return true;
}

bool ktour_gather(Gatherer *gatherer, const Source *sources, uint32_t source_count, uint32_t pairs,
                  const Run **list)
{
    *list = NULL;
    if (source_count == 0)
        return true;
    if (!scratch_reserve(&gatherer->spliced, gatherer->pool->page_bytes, gatherer->pool->budget))
        return false;
    if (source_count == 1 && needs_no_sums(sources))
        return copy_list(gatherer, sources, list);
    Sums sums;
    if (!start_sums(gatherer, &sums, sources, source_count, pairs))
        return false;
    for (uint32_t i = 0; i < source_count; i++)
        add_source(gatherer, &sums, &sources[i]);
    return finish_sums(gatherer, &sums, list);
}

void ktour_gatherer_free(Gatherer *gatherer)
{
    Budget *budget = gatherer->pool->budget;
    ktour_scratch_free(&gatherer->spliced, budget);
    ktour_scratch_free(&gatherer->sums, budget);
    ktour_scratch_free(&gatherer->keys, budget);
    ktour_scratch_free(&gatherer->slot_of_key, budget);
    ktour_scratch_free(&gatherer->hashed_slots, budget);
}
