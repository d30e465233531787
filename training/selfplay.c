/* Plays one game, with the net or a casual player in each seat, and turns it into samples to learn from. */
#include <stdlib.h>

#include "turn.h"

enum { MAX_TURNS = 200, GUESSES = 2 * DECK };
enum { START, PLACE, DRAW, PLAN, RENEW, INSURE, MOVE, BUILD }; /* as in game/events.py */

typedef struct { Position position; float target[SEATS]; } Sample;

/* What selfplay.py fills in, and what it reads afterwards. */
typedef struct {
    int players, strips, max_beach, guesses, insures[SEATS], wary[SEATS], casual[SEATS];
    float hedge[SEATS], explore, lambda, insight;
    float threat[DY][WIDTH];        /* by offset from the stone, the share of the cards that reach it */
    Card deck[DECK];
    unsigned char reach[20][CELLS]; /* by the stone's row, for a stone in column 0 */
    unsigned char stations[SEATS], cards[MAX_TURNS];

    int turns, end, bankruptcies, policies, turns_at_sea, duplexes, scores[SEATS];
    float points[SEATS];
    int choice_count, choices[4096][2]; /* kind, and a cell or the action numbers as digits */
} Match;

static uint64_t state;
static float uniform(void) { return (mix(state += 0x9e3779b97f4a7c15) >> 40) / 16777216.0f; }
static int below(int limit) { return mix(state += 0x9e3779b97f4a7c15) % limit; }
static int buyers; /* a bit for each seat that has bought insurance */
static Style styles[SEATS];
static Judge the_judge, *const j = &the_judge;

static void note(Match *m, int kind, int what) {
    if (m->choice_count < 4096) m->choices[m->choice_count][0] = kind, m->choices[m->choice_count++][1] = what;
}

static Style some_style(const Match *m) {
    Style style = {.threat = m->threat};
    style.caution = below(3) ? 0.8f * uniform() : 0, style.drift = 0.4f * uniform(), style.haste = 0.3f * uniform();
    style.saved = 0.2f + 0.6f * uniform(), style.beach = below(4) == 0 || m->players == 2 ? 10 : -5;
    style.shelter = below(4) ? 2 + 2 * uniform() : 0;
    style.insight = below(2) ? m->insight * uniform() : 0;
    if (m->insight && below(4)) { /* most sparring partners press on, as a regression shows that `search` does */
        style.drift = (0.3f + uniform()) * 4.5f / m->players / (m->players == 2 ? 1 : 1.5f);
        style.shyness = style.drift * (2 + 3 * uniform()), style.caution = 0.15f + 0.4f * uniform();
        style.greed = 0.5f * uniform(), style.thrift = 0.8f * uniform();
    }
    return style;
}

static void start(Match *m, Position *p) {
    set_root(j, p);
    Table t = {.at = *p};
    float most = -1;
    for (t.at.stone = 0; t.at.stone < WIDTH; t.at.stone++) {
        float points = m->casual[0] ? uniform() : judge(j, &t)[0] + uniform() * m->explore;
        if (!p->squares[t.at.stone] && points > most) most = points, p->stone = t.at.stone;
    }
    note(m, START, p->stone);
}

static void place(Match *m, Position *p, int seat) {
    int in_strip[4] = {0}, on_beach = 0, quota = 12 / m->strips, best = -1, at_random = uniform() < 3 * m->explore;
    for (int cell = BEACH; cell < p->rows * WIDTH; cell++)
        if (p->squares[cell] == HOUSE + seat) in_strip[cell / BEACH - 1]++, on_beach += cell < p->inland;
    p->unplaced[seat]--;
    set_root(j, p);
    Table t = {.at = *p};
    float most = -1;
    for (int cell = BEACH; cell < p->rows * WIDTH; cell++) {
        int strip = cell / BEACH - 1, beach = cell < p->inland;
        if (p->squares[cell] || in_strip[strip] == quota || (beach && on_beach == m->max_beach)) continue;
        if (strip == 0 && !beach && on_beach == 0 && in_strip[0] == quota - 1) continue;
        change(&t, cell, HOUSE + seat);
        float points = uniform();
        if (!at_random && m->casual[seat]) points = 20 + 2 * points + plot_merit(&styles[seat], p, seat, cell);
        else if (!at_random) points = judge(j, &t)[seat] + points * (0.001f + m->explore / 8);
        undo(&t, 0);
        if (points > most) most = points, best = cell;
    }
    p->squares[best] = HOUSE + seat, note(m, PLACE, best);
}

static int is_asked(const Match *m, const Position *p, int seat) {
    for (int k = 0; k < j->count; k++) {
        int cell = j->cells[k];
        if ((p->squares[cell] & ~DUPLEX) == HOUSE + seat &&
            m->reach[p->stone / WIDTH][cell - cell % WIDTH + DX_OF(cell, p->stone)]) return 1;
    }
    return 0;
}

/* A seat that has lost two houses and has never insured one is not expected to start. */
static int likely_to_insure(const Position *p, int seat) {
    int houses = 0;
    for (int k = 0; k < j->count; k++) houses += (p->squares[j->cells[k]] & (HOUSE | OWNER)) == HOUSE + seat;
    return buyers >> seat & 1 || houses > 10;
}

/* A casual player insures each house that it expects to save more than the price, and keeps 10 for its plans.
 * The mover renews by the same rule, with the stone where its route will leave it. */
static void cover_casually(Table *t, int seat, int stone, const char *renewable) {
    Position *p = &t->at;
    float exposure = 0;
    for (int k = 0; k < j->count; k++)
        if ((p->squares[j->cells[k]] & ~DUPLEX) == HOUSE + seat)
            exposure += styles[seat].threat[DY_OF(j->cells[k], stone)][DX_OF(j->cells[k], stone)];
    for (int k = 0; k < j->count; k++) {
        int cell = j->cells[k], dear = premium(p, cell, p->squares[cell]), price = renewable ? 2 + dear : 3 + 3 * dear;
        if ((p->squares[cell] & ~DUPLEX) != HOUSE + seat || (renewable && !renewable[cell])) continue;
        float risk = at_risk(&styles[seat], p, stone, cell), others = exposure - risk / (10 + 10 * dear);
        if (styles[seat].saved * risk / (1 + others / (p->players - 1)) > price && p->money[seat] >= price + 10)
            cover(j, t, cell);
    }
}

/* Each rival in turn insures against the guesses: the first `plain`, or if it is wary, all of them.
 * With `real` unset this is only the mover's forecast. */
static void insure_all(const Match *m, Table *t, const Guess *guesses, int plain, int all, int real) {
    for (int k = 1; k < m->players; k++) {
        int seat = (j->mover + k) % m->players;
        if (!(real ? m->insures[seat] : likely_to_insure(&t->at, seat)) || !is_asked(m, &t->at, seat)) continue;
        if (real && m->casual[seat]) cover_casually(t, seat, t->at.stone, 0);
        else choose_cover(j, t, seat, guesses, m->wary[seat] ? all : plain, 0);
    }
}

/* The plan with the best mix of its points in `open` and, by the share `hedge`, in `covered`. */
static int best_plan(const Route open[PLANS], const Route covered[PLANS], float hedge) {
    int best = 0;
    float most = -1;
    for (int plan = 1; plan < PLANS; plan++) {
        if (!open[plan].legal) continue;
        float points = open[plan].points[j->mover];
        if (hedge > 0 && covered[plan].legal) points += hedge * (covered[plan].points[j->mover] - points);
        if (points > most) most = points, best = plan;
    }
    return best;
}

static void build(Match *m, Table *t, int income) {
    Position *p = &t->at;
    int best = -1, money = p->money[j->mover];
    float most = -1;
    p->money[j->mover] = clip(money + income, 0, 1 << 20);
    for (int k = 0; k < j->count; k++) {
        if (!is_site(p, j->mover, j->cells[k])) continue;
        change(t, j->cells[k], HOUSE + DUPLEX + j->mover), p->bank--;
        float points = judge(j, t)[j->mover];
        undo(t, t->count - 1), p->bank++;
        if (points > most) most = points, best = j->cells[k];
    }
    p->money[j->mover] = money;
    if (best >= 0) change(t, best, HOUSE + DUPLEX + j->mover), p->bank--, m->duplexes++, note(m, BUILD, best);
}

static void move_and_settle(Match *m, Table *t, const Card *card, const Route *route) {
    Position *p = &t->at;
    Trip trip = {0};
    int digits = 0, mover = j->mover;
    for (int k = 0; k < route->length; k++)
        move_stone(t, &card->actions[route->order[k]], &trip), digits = digits * 10 + route->order[k] + 1;
    note(m, MOVE, digits);
    int income = earnings(&trip);
    for (int k = 0; k < card->count; k++) income -= (route->plan >> k & 1) * card->actions[k].price;
    if (__builtin_popcount(route->plan) > route->length) build(m, t, income);
    if ((p->money[mover] += income) >= 0) return;
    p->money[mover] = 0, p->ruined[mover] = j->turn, m->bankruptcies++;
    for (int cell = BEACH; cell < CELLS; cell++)
        if (p->squares[cell] & HOUSE && (p->squares[cell] & OWNER) == mover)
            p->bank += p->squares[cell] & DUPLEX ? 2 : 1, p->squares[cell] = 0;
}

/* Plays a turn. `luck` is what the card was worth to each seat, beyond the mean of those that could have come.
 * Returns whether the mover explored, by playing a plan at random. */
static int play_turn(Match *m, Position *p, float luck[SEATS]) {
    int mover = j->mover = p->mover, drawn = m->turns, left = DECK - drawn % DECK, asked = 0, any_wary = 0;
    const Card *card = &m->deck[m->cards[drawn]];
    char renewable[CELLS] = {0};
    j->turn = ++m->turns, m->turns_at_sea += p->stone < BEACH, p->turns_left--;
    do p->mover = (p->mover + 1) % p->players; while (p->ruined[p->mover]);
    for (int cell = BEACH; cell < CELLS; cell++)
        if (p->squares[cell] & INSURED && (p->squares[cell] & OWNER) == mover)
            renewable[cell] = 1, p->squares[cell] -= INSURED;
    set_root(j, p);
    Table t = {.at = *p}, forecast = t, renewed = t;
    for (int seat = 0; seat < p->players; seat++)
        if (seat != mover && is_asked(m, p, seat)) asked = 1, any_wary |= m->wary[seat] && !m->casual[seat];

    /* Rivals guess at the plan by trying some of the lap's unseen cards. */
    static Route tried[DECK][PLANS];
    Route open[PLANS], covered[PLANS];
    Guess guesses[GUESSES];
    int plain = !asked ? 0 : left < m->guesses ? left : m->guesses, all = plain;
    unsigned char unseen[DECK];
    memcpy(unseen, m->cards + drawn, left);
    if (plain || !m->casual[mover] || m->insight) best_orders(j, &t, card, 0, open);
    for (int s = 0; s < SEATS; s++) luck[s] = plain ? open[best_plan(open, 0, 0)].points[s] : 0;
    for (int g = 0; g < plain; g++) {
        int pick = g + below(left - g);
        guesses[g].card = &m->deck[unseen[pick]], unseen[pick] = unseen[g];
        best_orders(j, &t, guesses[g].card, 0, tried[g]);
        guesses[g].plan = best_plan(tried[g], 0, 0);
        for (int s = 0; s < p->players; s++) luck[s] -= tried[g][guesses[g].plan].points[s] / plain;
    }
    if (plain && ((m->hedge[mover] > 0 && !m->casual[mover]) || any_wary))
        insure_all(m, &forecast, guesses, plain, plain, 0);
    for (int g = 0; any_wary && forecast.count && g < plain; g++) {
        best_orders(j, &forecast, guesses[g].card, 0, covered);
        guesses[all++] = (Guess){guesses[g].card, best_plan(tried[g], covered, 0.5f)};
    }

    int casually = m->casual[mover] && uniform() >= styles[mover].insight;
    if (casually) j->style = &styles[mover], best_orders(j, &t, card, 0, open);
    for (int cell = BEACH; cell < CELLS && !casually; cell++)
        if (renewable[cell]) cover(j, &renewed, cell);
    if (renewed.count) {
        best_orders(j, &renewed, card, 0, covered);
        for (int plan = 1; plan < PLANS; plan++)
            if (open[plan].legal && covered[plan].legal && covered[plan].points[mover] > open[plan].points[mover])
                open[plan] = covered[plan];
    }
    float hedge = forecast.count && !m->casual[mover] ? m->hedge[mover] : 0;
    if (hedge > 0) best_orders(j, &forecast, card, 0, covered);
    int plan = best_plan(open, covered, hedge), other = 1 + below(PLANS - 1), digits = 0;
    int explores = !casually && uniform() < 2 * m->explore && open[other].legal && p->money[mover] > 12;
    if (explores) plan = other;
    for (int k = 0; k < card->count; k++) digits = plan >> k & 1 ? digits * 10 + k + 1 : digits;
    note(m, PLAN, digits);

    if (renewed.count) choose_cover(j, &t, mover, &(Guess){card, plan}, 1, renewable);
    if (casually) cover_casually(&t, mover, open[plan].stone, renewable);
    int renewals = t.count;
    j->style = 0;
    if (asked) insure_all(m, &t, guesses, plain, all, 1);
    for (int c = 0; c < t.count; c++) note(m, c < renewals ? RENEW : INSURE, t.changes[c].cell);
    for (int c = renewals; c < t.count; c++) buyers |= 1 << (t.changes[c].after & OWNER);
    m->policies += t.count - renewals;
    j->style = casually ? &styles[mover] : 0;
    best_orders(j, &t, card, plan, open);
    move_and_settle(m, &t, card, &open[plan]);
    *p = t.at, j->style = 0;
    return explores;
}

static int solvent(const Position *p) {
    int count = 0;
    for (int s = 0; s < p->players; s++) count += !p->ruined[s];
    return count;
}

/* Plays the match, and writes its positions to `samples` with their TD(lambda) targets. Returns their number. */
int play(Net *net, Match *m, uint64_t seed, Sample *samples) {
    Position p = {.players = m->players, .rows = 4 + 4 * m->strips, .inland = BEACH + WIDTH, .turns_left = MAX_TURNS};
    state = seed, j->net = net, buyers = 0;
    int careful = 0;
    for (int s = 0; s < p.players; s++) {
        styles[s] = some_style(m);
        if (!m->casual[s]) careful++, p.favourite = s;
    }
    if (careful != 1) p.favourite = -1;
    m->turns = m->bankruptcies = m->policies = m->turns_at_sea = m->duplexes = m->choice_count = 0;
    int handicaps = uniform() < 10 * m->explore; /* so that the net also meets one-sided games */
    for (int s = 0; s < p.players; s++) p.money[s] = handicaps ? 10 + below(80) : 40, p.unplaced[s] = 12;
    for (int part = 0; part <= m->strips; part++) p.squares[m->stations[part]] = STATION;
    start(m, &p);

    int count = 0, explored[MAX_TURNS];
    for (int k = 1; k <= 12 * p.players; k++) {
        place(m, &p, k % p.players);
        if (below(2 * p.players) == 0) samples[count++].position = p;
    }
    int first = count;
    float luck[MAX_TURNS][SEATS], target[SEATS], value[SEATS];
    while (p.stone < p.rows * WIDTH && solvent(&p) > 1 && p.turns_left) {
        samples[count].position = p;
        explored[count - first] = play_turn(m, &p, luck[count - first]), count++;
    }
    Layers layers;
    evaluate(net, &p, &layers, m->points);
    m->end = p.stone >= p.rows * WIDTH ? 0 : solvent(&p) == 1 ? 1 : 2;
    memcpy(m->scores, p.money, sizeof m->scores);
    for (int cell = BEACH; cell < CELLS; cell++)
        if (p.squares[cell] & HOUSE) m->scores[p.squares[cell] & OWNER] += 10 + 10 * premium(&p, cell, p.squares[cell]);

    /* Backwards: target[t] = (1 - lambda) * value[t + 1] + lambda * target[t + 1] - luck[t]. */
    memcpy(target, m->points, sizeof target);
    for (int k = count - 1; k >= 0; k--) {
        if (k >= first) evaluate(net, &samples[k].position, &layers, value);
        for (int s = 0; s < p.players; s++) {
            if (k >= first) target[s] = explored[k - first] ? value[s] : target[s] - luck[k - first][s];
            samples[k].target[s] = target[s];
            if (k >= first) target[s] = value[s] + m->lambda * (target[s] - value[s]);
        }
    }
    return count;
}

/* The gradient over the picked samples, and their mean squared error. */
float gradient(Net *net, Net *grad, const Sample *samples, const int64_t *picks, int count) {
    float loss = 0;
    memset(grad, 0, sizeof *grad);
    for (int k = 0; k < count; k++) loss += backward(net, grad, &samples[picks[k]].position, samples[picks[k]].target);
    return loss / count;
}

void value_of(Net *net, const Sample *sample, float points[SEATS]) {
    Layers layers;
    evaluate(net, &sample->position, &layers, points);
}

int sample_size(void) { return sizeof(Sample); }
int net_size(void) { return sizeof(Net); }
