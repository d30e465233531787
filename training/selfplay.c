/* Plays one game, with the net or a casual player in each seat, and turns it into samples to learn from. */
#include "turn.h"

enum { MAX_TURNS = 200, MOST_GUESSES = 25 };

typedef struct { Position position; float target[SEATS]; } Sample;

/* selfplay.py fills in the first half, and reads the second after the game. */
typedef struct {
    const wc_rules *rules;
    int guesses;                        /* the unseen cards that a seat tries before it insures */
    int insures[SEATS], casual[SEATS];
    int stride;                         /* see plot_merit */
    float hedge;                        /* how far a mover expects its rivals to insure, from 0 to 1 */
    float explore, lambda, insight;
    float threat[DY][WIDTH];            /* by offset from the stone, the share of the cards that reach it */

    int turns, turns_at_sea, end, bankruptcies, policies;
    float points[SEATS], luck[SEATS];   /* `luck` adds up what the cards were worth beyond the mean; its mean is 0 */
} Match;

static uint64_t state;
static uint64_t random_bits(void) { return wc_mix(state += 0x9e3779b97f4a7c15); }
static float uniform(void) { return (random_bits() >> 40) / 16777216.0f; }
static int below(int limit) { return random_bits() % limit; }
static int buyers; /* a bit for each seat that has bought insurance */
static Style styles[SEATS];
static Judge the_judge, *const j = &the_judge;

static Style some_style(const Match *m) {
    int players = m->rules->players;
    Style style = {.threat = m->threat};
    style.caution = below(3) ? 0.8f * uniform() : 0, style.drift = 0.4f * uniform(), style.haste = 0.3f * uniform();
    style.saved = 0.2f + 0.6f * uniform(), style.beach = below(4) == 0 || players == 2 ? 10 : -5;
    style.shelter = below(4) ? 2 + 2 * uniform() : 0;
    style.insight = below(2) ? m->insight * uniform() : 0;
    if (m->insight && below(4)) { /* most sparring partners push north, as `search` does */
        style.drift = (0.3f + uniform()) * 4.5f / players / (players == 2 ? 1 : 1.5f);
        style.shyness = style.drift * (2 + 3 * uniform()), style.caution = 0.15f + 0.4f * uniform();
        style.greed = 0.5f * uniform(), style.thrift = 0.8f * uniform();
    }
    return style;
}

/* Answers a `start`, `place` or `build` with the option that leaves the best position, give or take `noise`. */
static void choose_cell(wc_game *game, float noise) {
    int options[CELLS], count = wc_list(game, options, CELLS), best = 0;
    float most = -1, points[SEATS];
    wc_game after;
    for (int k = 0; k < count; k++) {
        wc_copy(&after, game), wc_apply(&after, options[k]);
        if (after.phase == WC_SETTLE) wc_settle(&after);
        judge(j, &after, points);
        float merit = points[game->asked] + noise * uniform();
        if (merit > most) most = merit, best = k;
    }
    wc_apply(game, options[best]);
}

/* Answers a `start` or a `place`. */
static void set_up(const Match *m, wc_game *game) {
    int seat = game->asked, at_random = uniform() < 3 * m->explore || (m->casual[seat] && game->phase == WC_START);
    if (!at_random && !m->casual[seat]) {
        set_root(j, game, 0);
        choose_cell(game, 0.001f + m->explore / 8);
        return;
    }
    int options[CELLS], count = wc_list(game, options, CELLS), best = 0;
    float most = -99;
    for (int k = 0; k < count; k++) {
        float merit = 2 * uniform() + (at_random ? 0 : plot_merit(&styles[seat], game, m->stride, options[k]));
        if (merit > most) most = merit, best = k;
    }
    wc_apply(game, options[best]);
}

/* A seat that has lost two houses and has never insured one is not expected to start. */
static int likely_to_insure(const wc_game *game, int seat) {
    return buyers >> seat & 1 || game->house_count[seat] > HOUSES - 2;
}

/* Lets each rival that is asked insure against the guesses. Unless `real`, this is only the mover's forecast. */
static void insure_all(Match *m, Trial *trial, const Guess *guesses, int guess_count, int real) {
    while (trial->game.phase == WC_INSURE) {
        int seat = trial->game.asked, options[HOUSES], cells[HOUSES], count = 0;
        if (real && m->casual[seat]) {
            count = casual_cover(&styles[seat], &trial->game, trial->game.stone, cells);
        } else if (real ? m->insures[seat] : likely_to_insure(&trial->game, seat)) {
            count = choose_cover(j, trial, seat, options, wc_list(&trial->game, options, HOUSES), guesses, guess_count, cells);
        }
        cover(trial, trial, seat, cells, count);
        if (real && count) m->policies += count, buyers |= 1 << seat;
    }
}

/* The plan with the best mix of its points in `open` and, by the share `hedge`, in `covered`. */
static int best_plan(const wc_card_table *card, const Route *open, const Route *covered, float hedge) {
    int best = 0;
    float most = -1;
    for (int plan = 0; plan < card->plan_count; plan++) {
        if (!open[plan].legal) continue;
        float points = open[plan].points[j->mover];
        if (hedge > 0) points += hedge * (covered[plan].points[j->mover] - points);
        if (points > most) most = points, best = plan;
    }
    return best;
}

/* Plays a turn, in the steps that builtin/expert/decisions.py describes. `luck` is what the card was worth to each
 * seat, beyond the mean of some that could have come. Returns whether the mover explored, with a random plan. */
static int play_turn(Match *m, wc_game *game, float luck[SEATS]) {
    const wc_rules *rules = game->rules;
    int mover = game->mover, next = mover, left = game->cards_left, any_careful_rival = 0;
    unsigned char unseen[WC_MAX_CARDS];
    memcpy(unseen, game->deck, left);
    m->turns_at_sea += game->stone < rules->beach;
    wc_draw(game, below(left));
    const wc_card_table *card = game->card;
    do next = wc_seat_after(game, next);
    while (game->bankrupt_in[next]);

    /* `open` is the turn without new insurance, and with the mover's own lapsed. */
    static Trial open, forecast, renewed, real;
    int renewable[HOUSES], cells[HOUSES], renewable_count = wc_own_houses(game, 0, WC_INSURED, WC_INSURED, renewable, HOUSES);
    wc_copy(&open.game, game), open.key = 0;
    cover(&open, &open, mover, NULL, 0);
    set_root(j, &open.game, next);
    int asked = open.game.phase == WC_INSURE;
    for (int seat = 0; seat < rules->players; seat++) any_careful_rival |= seat != mover && !m->casual[seat];

    /* The rivals guess at the plan by trying some of the lap's unseen cards. */
    static Route tried[MOST_GUESSES][WC_MAX_PLANS], routes[WC_MAX_PLANS], covered[WC_MAX_PLANS];
    Guess guesses[2 * MOST_GUESSES];
    int tries = asked ? clip(m->guesses, 0, left) : 0, guess_count = tries;
    if (tries || !m->casual[mover] || m->insight) best_orders(j, &open, card, routes);
    for (int s = 0; s < rules->players; s++) luck[s] = tries ? routes[best_plan(card, routes, NULL, 0)].points[s] : 0;
    for (int g = 0; g < tries; g++) {
        int pick = g + below(left - g);
        guesses[g].card = &rules->cards[unseen[pick]], unseen[pick] = unseen[g];
        best_orders(j, &open, guesses[g].card, tried[g]);
        guesses[g].plan = best_plan(guesses[g].card, tried[g], NULL, 0);
        for (int s = 0; s < rules->players; s++) luck[s] -= tried[g][guesses[g].plan].points[s] / tries;
    }
    /* They also guess at the plans of a mover who expects them to insure. */
    copy_trial(&forecast, &open);
    if (tries && m->hedge > 0) insure_all(m, &forecast, guesses, tries, 0);
    for (int g = 0; any_careful_rival && forecast.key && g < tries; g++) {
        best_orders(j, &forecast, guesses[g].card, covered);
        guesses[guess_count++] = (Guess){guesses[g].card, best_plan(guesses[g].card, tried[g], covered, 0.5f)};
    }

    /* The mover plans. */
    const Style *style = m->casual[mover] && uniform() >= styles[mover].insight ? &styles[mover] : NULL;
    if ((j->style = style)) {
        best_orders(j, &open, card, routes);
    } else if (renewable_count && cover(&renewed, &open, mover, renewable, renewable_count)) {
        best_orders(j, &renewed, card, covered);
        for (int plan = 0; plan < card->plan_count; plan++)
            if (routes[plan].legal && covered[plan].points[mover] > routes[plan].points[mover]) routes[plan] = covered[plan];
    }
    float hedge = forecast.key && !m->casual[mover] ? m->hedge : 0;
    if (hedge > 0) best_orders(j, &forecast, card, covered);
    int plan = best_plan(card, routes, covered, hedge), other = below(card->plan_count);
    int explores = !style && uniform() < 2 * m->explore && routes[other].legal && game->money[mover] > 12;
    if (explores) plan = other;

    /* It renews, its rivals insure, and the stone moves. */
    int count = 0;
    game->phase = WC_RENEW;
    if (renewable_count && style) count = casual_cover(style, game, routes[plan].stone, cells);
    else if (renewable_count) count = choose_cover(j, &open, mover, renewable, renewable_count, &(Guess){card, plan}, 1, cells);
    cover(&real, &open, mover, cells, count);
    j->style = NULL;
    insure_all(m, &real, guesses, guess_count, 1);
    j->style = style;
    best_order(j, &real, card, plan, routes);
    wc_copy(game, &real.game);
    game->plan = &card->plans[plan];
    wc_apply(game, routes->order);
    if (game->phase == WC_BUILD) choose_cell(game, 0);
    wc_settle(game);
    j->style = NULL;
    return explores;
}

static void deal(const Match *m, wc_game *game) {
    const wc_rules *rules = m->rules;
    wc_reset(game, rules, 1);
    game->squares[below(rules->beach)] = WC_STATION;
    for (int strip = 0; strip < rules->strips; strip++)
        game->squares[rules->beach + strip * rules->strip_size + below(rules->strip_size)] = WC_STATION;
    if (uniform() < 10 * m->explore) /* unequal purses, so that the net also meets one-sided games */
        for (int s = 0; s < rules->players; s++) game->money[s] = 10 + below(80);
}

/* Plays the match, and writes its positions to `samples` with their TD(lambda) targets. Returns their number. */
int play(Net *net, Match *m, uint64_t seed, Sample *samples) {
    static wc_game game;
    int players = m->rules->players, careful = 0, count = 0, explored[MAX_TURNS];
    state = seed, j->net = net, buyers = 0;
    for (int s = 0; s < players; s++) {
        styles[s] = some_style(m);
        if (!m->casual[s]) careful++, j->favourite = s;
    }
    if (careful != 1) j->favourite = -1;
    m->policies = m->turns_at_sea = 0;
    memset(m->luck, 0, sizeof m->luck), memset(game.squares, 0, CELLS);
    deal(m, &game);
    while (game.phase <= WC_PLACE) {
        set_up(m, &game);
        if (below(2 * players) == 0) read_position(&samples[count++].position, &game, j->favourite);
    }
    int first = count;
    float luck[MAX_TURNS][SEATS], target[SEATS], value[SEATS];
    for (; game.phase != WC_OVER; count++) {
        read_position(&samples[count].position, &game, j->favourite);
        explored[count - first] = play_turn(m, &game, luck[count - first]);
        for (int s = 0; s < players; s++) m->luck[s] += luck[count - first][s];
    }
    judge(j, &game, m->points);
    m->turns = game.turn, m->end = wc_end(&game), m->bankruptcies = players - game.solvent_seats;

    /* Backwards: target[t] = (1 - lambda) * value[t + 1] + lambda * target[t + 1] - luck[t]. */
    Layers layers;
    memcpy(target, m->points, sizeof target);
    for (int k = count - 1; k >= 0; k--) {
        if (k >= first) evaluate(net, &samples[k].position, &layers, value);
        for (int s = 0; s < players; s++) {
            if (k >= first) target[s] = explored[k - first] ? value[s] : target[s] - luck[k - first][s];
            samples[k].target[s] = target[s];
            if (k >= first) target[s] = value[s] + m->lambda * (target[s] - value[s]);
        }
    }
    return count;
}

/* Writes the gradient over the picked samples to `grad`, and returns their mean squared error. */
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
