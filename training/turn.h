/* Looks one turn ahead: every way to play a card, judged by the net, and what insurance would change.
 *
 * The rules are windcity_engine.h's. This code calls its inner functions, which skip the checks on an answer.
 */
#include "net.h"
#include "casual.h"

enum { MEMO = 4096, MOST_LOST = 32 };

/* Judges the games that one turn can lead to. They differ little from the turn's start, the root, so it keeps
 * the root's sums for each cell of the stone, and adds only the squares that have changed. */
typedef struct {
    Net *net;
    const Style *style; /* if set, it judges by rule of thumb, and for the mover only */
    int favourite, mover;
    Position root;      /* its `mover` is the seat that moves after this turn */
    int stamp;          /* counts the roots, so that `sums` and `memo` need no clearing */
    int count, cells[CELLS], summed[CELLS];
    Sums homes, sums[CELLS];
    struct { uint64_t key; float points[SEATS]; } memo[MEMO];
} Judge;

/* The turn's start with some houses insured. `key` is a hash of which. */
typedef struct { wc_game game; uint64_t key; } Trial;

/* A plan's best order, the houses that it destroys, and the points that it leaves each seat. */
typedef struct { int legal, order, stone, lost_count; short lost[MOST_LOST]; float points[SEATS]; } Route;

static void set_root(Judge *j, const wc_game *game, int next_mover) {
    read_position(&j->root, game, j->favourite);
    j->root.mover = next_mover, j->mover = game->mover, j->count = 0, j->stamp++;
    memset(&j->homes, 0, sizeof j->homes);
    for (int cell = 0; cell < game->rules->outside; cell++)
        if (game->squares[cell]) {
            j->cells[j->count++] = cell;
            add_home(j->net, &j->root, &j->homes, cell, game->squares[cell], 1);
        }
}

static void judge(Judge *j, const wc_game *game, float points[SEATS]) {
    if (j->style) {
        float worth = game->bankrupt_in[j->mover] ? -999 : game->solvent_seats == 1 ? 999 : rule_of_thumb(j->style, game, j->mover);
        points[j->mover] = 0.5f + worth / 4000; /* within 0 to 1, as points are */
        return;
    }
    const Position *root = &j->root;
    Position p;
    read_position(&p, game, j->favourite);
    Sums sums;
    if (!p.over) {
        if (j->summed[p.stone] != j->stamp) {
            j->summed[p.stone] = j->stamp, j->sums[p.stone] = j->homes;
            for (int k = 0; k < j->count; k++)
                add_near(j->net, root, &j->sums[p.stone], p.stone, j->cells[k], root->squares[j->cells[k]], 1);
        }
        sums = j->sums[p.stone];
        for (int first = 0; first < game->rules->outside; first += 8) {
            if (!memcmp(root->squares + first, p.squares + first, 8)) continue;
            for (int cell = first; cell < first + 8; cell++) {
                int before = root->squares[cell], after = p.squares[cell];
                if (before == after) continue;
                add_home(j->net, root, &sums, cell, before, -1), add_near(j->net, root, &sums, p.stone, cell, before, -1);
                add_home(j->net, root, &sums, cell, after, 1), add_near(j->net, root, &sums, p.stone, cell, after, 1);
            }
        }
    }
    Layers layers;
    forward(j->net, &p, &sums, &layers, points);
}

static void copy_trial(Trial *to, const Trial *from) { wc_copy(&to->game, &from->game), to->key = from->key; }

/* `to` becomes `from` with these houses of the seat insured, or renewed if it is the mover.
 * Returns 0 if the seat cannot pay. */
static int cover(Trial *to, const Trial *from, int seat, const int *cells, int count) {
    copy_trial(to, from);
    to->game.phase = seat == to->game.mover ? WC_RENEW : WC_INSURE, to->game.asked = seat;
    if (wc_cover_price(&to->game, cells, count) > to->game.money[seat]) return 0;
    wc_apply_cover(&to->game, cells, count);
    for (int k = 0; k < count; k++) to->key += wc_mix(CELLS + cells[k]);
    return 1;
}

/* The points once the mover has played this order. A duplex goes on the northmost site. */
static const float *points_after(Judge *j, const Trial *trial, const wc_plan *plan, int order, const wc_move *move) {
    uint64_t key = (((uint64_t)j->stamp * CELLS + move->stone) * 2 + plan->buys) * 2 + !j->style;
    key = trial->key + wc_mix(wc_mix(key) + move->earned - plan->price);
    for (int k = 0; k < move->hit_count; k++) key += wc_mix(1 + move->hits[k]);
    float *points = j->memo[key % MEMO].points;
    if (j->memo[key % MEMO].key == key) return points;
    j->memo[key % MEMO].key = key;

    wc_game after;
    int sites[HOUSES];
    wc_copy(&after, &trial->game);
    after.plan = plan, after.phase = WC_ORDER, after.asked = after.mover;
    wc_apply(&after, order);
    if (after.phase == WC_BUILD) wc_apply(&after, sites[wc_list(&after, sites, HOUSES) - 1]);
    wc_settle(&after);
    judge(j, &after, points);
    return points;
}

/* The order of a plan that is best for the mover. */
static void best_order(Judge *j, Trial *trial, const wc_card_table *card, int number, Route *best) {
    const wc_plan *plan = &card->plans[number];
    wc_move move;
    trial->game.card = card, best->legal = 0;
    for (int k = 0; k < plan->order_count; k++) {
        if (plan->lowest_rows[k] > wc_stone_row(&trial->game)) continue;
        wc_trace(&trial->game, plan->orders[k], &move);
        const float *points = points_after(j, trial, plan, plan->orders[k], &move);
        if (best->legal && best->points[j->mover] >= points[j->mover]) continue;
        best->legal = 1, best->order = plan->orders[k], best->stone = move.stone;
        best->lost_count = clip(move.hit_count, 0, MOST_LOST);
        memcpy(best->lost, move.hits, sizeof best->lost), memcpy(best->points, points, sizeof best->points);
    }
}

static void best_orders(Judge *j, Trial *trial, const wc_card_table *card, Route best[WC_MAX_PLANS]) {
    for (int plan = 0; plan < card->plan_count; plan++) best_order(j, trial, card, plan, &best[plan]);
}

/* A card that the mover may hold, with the number of the plan that it would choose. */
typedef struct { const wc_card_table *card; int plan; } Guess;

/* The seat's mean points over the guesses, if the mover then picks its best order. Counts the losses by cell. */
static float prospects(Judge *j, Trial *trial, int seat, const Guess *guesses, int count, int losses[CELLS]) {
    float total = 0;
    memset(losses, 0, CELLS * sizeof *losses);
    for (const Guess *guess = guesses; guess < guesses + count; guess++) {
        Route best;
        best_order(j, trial, guess->card, guess->plan, &best);
        total += best.points[seat];
        for (int k = 0; k < best.lost_count; k++) losses[best.lost[k]]++;
    }
    return total / count;
}

/* Chooses which of `options` the seat insures or renews, writes them to `cells`, and returns their number.
 *
 * It adds one house at a time, the best of the three most at risk, and keeps the best set that it met. It goes on
 * for one house after the value has fallen, since a mover who finds one house insured turns to the next.
 */
static int choose_cover(Judge *j, Trial *start, int seat, const int *options, int option_count,
                        const Guess *guesses, int count, int cells[HOUSES]) {
    int losses[CELLS], found[CELLS], next[CELLS], taken[HOUSES] = {0}, size = 0, best_size = 0;
    float most = prospects(j, start, seat, guesses, count, losses);
    Trial with;
    while (size < option_count && size < best_size + 2) {
        int step = -1;
        float step_most = -1;
        for (int tries = 0; tries < 3; tries++) {
            int pick = -1, weight = 0;
            for (int k = 0; k < option_count; k++) {
                int risk = (losses[options[k]] + (seat == j->mover)) * (1 + wc_premium(&start->game, options[k]));
                if (!taken[k] && risk > weight) pick = k, weight = risk;
            }
            if (pick < 0) break;
            losses[cells[size] = options[pick]] = -1;
            if (!cover(&with, start, seat, cells, size + 1)) continue;
            float points = prospects(j, &with, seat, guesses, count, found);
            if (points > step_most) step_most = points, step = pick, memcpy(next, found, sizeof next);
        }
        if (step < 0) break;
        taken[step] = 1, cells[size++] = options[step], memcpy(losses, next, sizeof next);
        if (step_most > most) most = step_most, best_size = size;
    }
    return best_size;
}
