/* Looks one turn ahead: every way to play a card, judged by the net, and what insurance would change.
 *
 * It knows the printed game's board and prices. Only the deck and the table size vary.
 */
#include <stdint.h>

#include "net.h"
#include "casual.h"

enum { BEACH = 4 * WIDTH, ACTIONS = 5, PLANS = 1 << ACTIONS, DECK = 25, MOST = 64, MEMO = 4096 };

typedef struct { int east, north, steps, price; } Action; /* a `buy` has 0 steps */
typedef struct { int count; Action actions[ACTIONS]; } Card;
typedef struct { int cell, before, after; } Change;

/* The turn so far: the table as it stands, and how its squares differ from the judge's root. */
typedef struct { Position at; int count; Change changes[MOST]; } Table;

/* A plan (a bit for each action) with one of its orders, and the points that it leaves each seat. */
typedef struct { int legal, plan, stone, length, order[3], lost_count; unsigned char lost[MOST]; float points[SEATS]; } Route;

/* Judges the outcomes of one turn. They differ little, so it keeps the root's sums for each cell of the stone. */
typedef struct {
    Net *net;
    const Style *style; /* if set, it judges by rule of thumb, and for the mover only */
    Position root; /* its `mover` is the seat that moves next */
    int mover, turn, count, cells[CELLS], stamp, summed[CELLS];
    Sums homes, sums[CELLS];
    struct { uint64_t key; float points[SEATS]; } memo[MEMO];
} Judge;

static inline uint64_t mix(uint64_t x) { /* SplitMix64's finaliser */
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9, x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static void set_root(Judge *j, const Position *root) {
    j->root = *root, j->count = 0, j->stamp++;
    memset(&j->homes, 0, sizeof j->homes);
    for (int cell = 0; cell < root->rows * WIDTH; cell++)
        if (root->squares[cell]) {
            j->cells[j->count++] = cell;
            add_home(j->net, root, &j->homes, cell, root->squares[cell], 1);
        }
}

static inline void change(Table *t, int cell, int after) {
    t->changes[t->count++] = (Change){cell, t->at.squares[cell], after};
    t->at.squares[cell] = after;
}

static inline void undo(Table *t, int count) {
    while (t->count > count) t->count--, t->at.squares[t->changes[t->count].cell] = t->changes[t->count].before;
}

static const float *judge(Judge *j, const Table *t) {
    const Position *p = &t->at;
    if (j->style) {
        static float guessed[SEATS];
        float worth = p->ruined[j->mover] ? -999 : rule_of_thumb(j->style, p, j->mover, j->cells, j->count);
        guessed[j->mover] = 0.5f + worth / 4000; /* within 0 to 1, as points are */
        return guessed;
    }
    uint64_t key = (uint64_t)j->stamp * CELLS + p->stone;
    for (int s = 0; s < p->players; s++) key = key * 1000003 + p->money[s] * 2 + !p->ruined[s];
    key = mix(key);
    for (int c = 0; c < t->count; c++) key += mix(1 + t->changes[c].cell * 128 + t->changes[c].after);
    float *points = j->memo[key % MEMO].points;
    if (j->memo[key % MEMO].key == key) return points;
    j->memo[key % MEMO].key = key;

    Sums *kept = &j->sums[p->stone];
    if (j->summed[p->stone] != j->stamp) {
        j->summed[p->stone] = j->stamp, *kept = j->homes;
        for (int k = 0; k < j->count; k++)
            add_near(j->net, p, kept, p->stone, j->cells[k], j->root.squares[j->cells[k]], 1);
    }
    Sums changed;
    if (t->count) changed = *kept, kept = &changed;
    for (const Change *c = t->changes; c < t->changes + t->count; c++) {
        add_home(j->net, p, kept, c->cell, c->before, -1), add_near(j->net, p, kept, p->stone, c->cell, c->before, -1);
        add_home(j->net, p, kept, c->cell, c->after, 1), add_near(j->net, p, kept, p->stone, c->cell, c->after, 1);
    }
    Layers layers;
    forward(j->net, p, kept, &layers, points);
    return points;
}

typedef struct { int ashore, met_a_house, stations; } Trip;

/* The movement rule, as in game/storm.py. tests/training holds the two to the same games. */
static void move_stone(Table *t, const Action *a, Trip *trip) {
    Position *p = &t->at;
    int column = p->stone % WIDTH, row = p->stone / WIDTH, steps = a->steps;
    if (row + a->north * steps < 0) return;
    while (row < p->rows) {
        column += a->east, row += a->north;
        column = column < 0 ? WIDTH - 1 : column == WIDTH ? 0 : column;
        int square = p->squares[p->stone = row * WIDTH + column];
        trip->ashore |= p->stone >= BEACH, trip->met_a_house |= square & HOUSE;
        if (square && !(square & INSURED)) {
            if (square & HOUSE) p->bank += square & DUPLEX ? 2 : 1;
            else trip->stations++;
            change(t, p->stone, 0);
        }
        if (--steps <= 0 && (!(square & INSURED) || (a->east && steps == -WIDTH))) break;
    }
}

static inline int earnings(const Trip *trip) { return 5 * trip->stations + (trip->ashore && !trip->met_a_house ? 3 : 0); }

static inline int is_site(const Position *p, int seat, int cell) {
    return p->squares[cell] == HOUSE + seat && cell / WIDTH > p->stone / WIDTH && p->bank && p->stone / WIDTH < p->rows - 3;
}

typedef struct { Judge *judge; Table *table; const Card *card; int only, first, order[3]; Route *best; } Search;

static void weigh(Search *s, int plan, int length, int income, int buys) {
    Table *t = s->table;
    Position *p = &t->at;
    int mover = s->judge->mover, money = p->money[mover], count = t->count, bank = p->bank;
    for (int k = s->judge->count - 1; buys && k >= 0; k--) /* for now, on the northmost site */
        if (is_site(p, mover, s->judge->cells[k])) {
            change(t, s->judge->cells[k], HOUSE + DUPLEX + mover), p->bank--;
            break;
        }
    if (money + income < 0) p->ruined[mover] = s->judge->turn, p->money[mover] = 0;
    else p->money[mover] += income;
    const float *points = judge(s->judge, t);
    undo(t, count), p->money[mover] = money, p->ruined[mover] = 0, p->bank = bank;

    Route *r = &s->best[plan];
    if (r->legal && r->points[mover] >= points[mover]) return;
    r->legal = 1, r->plan = plan, r->stone = p->stone, r->length = length, r->lost_count = 0;
    memcpy(r->order, s->order, sizeof r->order), memcpy(r->points, points, sizeof r->points);
    for (int c = s->first; c < count; c++)
        if (t->changes[c].before & HOUSE) r->lost[r->lost_count++] = t->changes[c].cell;
}

/* Weighs the route so far, and all that go on from it. `row` is where the stone would be without slides. */
static void extend(Search *s, int plan, int length, int row, int price, Trip trip) {
    Table *t = s->table;
    if (plan && (!s->only || plan == s->only)) weigh(s, plan, length, earnings(&trip) - price, 0);
    if (length == 3 || (!s->only && t->at.stone >= t->at.rows * WIDTH)) return;
    for (int k = 0; k < s->card->count; k++) {
        const Action *a = &s->card->actions[k];
        if (plan >> k & 1 || (s->only && !(s->only >> k & 1)) || row + a->north * a->steps < 0) continue;
        if (a->steps) {
            int stone = t->at.stone, bank = t->at.bank, count = t->count;
            Trip further = trip;
            move_stone(t, a, &further), s->order[length] = k;
            extend(s, plan | 1 << k, length + 1, row + a->north * a->steps, price + a->price, further);
            undo(t, count), t->at.stone = stone, t->at.bank = bank;
        } else if (s->only ? (plan | 1 << k) == s->only : t->at.bank > 0) {
            weigh(s, plan | 1 << k, length, earnings(&trip) - price - a->price, 1);
        }
    }
}

/* The mover's best order of every plan of a card, or with `only`, of that plan. */
static void best_orders(Judge *j, Table *t, const Card *card, int only, Route best[PLANS]) {
    Search s = {j, t, card, only, t->count, {0}, best};
    for (int plan = only; plan < (only ? only + 1 : PLANS); plan++) best[plan].legal = 0;
    extend(&s, 0, 0, t->at.stone / WIDTH, 0, (Trip){0});
}

/* Insures a house, or renews the mover's. Returns 0 if its owner cannot pay. */
static int cover(Judge *j, Table *t, int cell) {
    int square = t->at.squares[cell], seat = square & OWNER, dear = premium(&t->at, cell, square);
    int price = seat == j->mover ? 2 + dear : 3 + 3 * dear;
    if (price > t->at.money[seat]) return 0;
    t->at.money[seat] -= price;
    if (seat != j->mover) t->at.money[j->mover] += price;
    change(t, cell, square | INSURED);
    return 1;
}

typedef struct { const Card *card; int plan; } Guess;

/* The seat's mean points over the guesses, if the mover then picks its best order. Counts the losses by cell. */
static float prospects(Judge *j, Table *t, int seat, const Guess *guesses, int count, int losses[CELLS]) {
    Route best[PLANS];
    float total = 0;
    memset(losses, 0, CELLS * sizeof *losses);
    for (const Guess *g = guesses; g < guesses + count; g++) {
        best_orders(j, t, g->card, g->plan, best);
        total += best[g->plan].points[seat];
        for (int k = 0; k < best[g->plan].lost_count; k++) losses[best[g->plan].lost[k]]++;
    }
    return total / count;
}

/* Adds the best house to the seat's cover, again and again, and keeps the best cover that it met.
 * It goes one house past a loss, since a mover who finds one house insured turns to the next.
 * `renewable` marks the mover's choice of houses; a rival chooses among those that the guesses would hit.
 */
static void choose_cover(Judge *j, Table *t, int seat, const Guess *guesses, int count, const char *renewable) {
    int losses[CELLS], found[CELLS], next[CELLS], misses = 0;
    float most = prospects(j, t, seat, guesses, count, losses);
    Table trial = *t;
    while (misses < 2) {
        Table step;
        float step_most = -1;
        for (int tries = 0; tries < 3; tries++) {
            int pick = -1, weight = 0;
            for (int k = 0; k < j->count; k++) {
                int cell = j->cells[k], square = trial.at.squares[cell];
                if ((square & ~DUPLEX) != HOUSE + seat || (renewable && !renewable[cell])) continue;
                int risk = (losses[cell] + (renewable != 0)) * (1 + premium(&t->at, cell, square));
                if (risk > weight) pick = cell, weight = risk;
            }
            if (pick < 0) break;
            losses[pick] = -1;
            Table with = trial;
            if (!cover(j, &with, pick)) continue;
            float points = prospects(j, &with, seat, guesses, count, found);
            if (points > step_most) step_most = points, step = with, memcpy(next, found, sizeof next);
        }
        if (step_most < 0) return;
        trial = step, memcpy(losses, next, sizeof next);
        if (step_most > most) most = step_most, *t = trial, misses = 0;
        else misses++;
    }
}
