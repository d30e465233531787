/* The value net: its inputs, its forward pass and its gradient.
 *
 * windcity_arena/builtin/expert/net.py describes the net and runs it in integers. The tables below lie in the
 * order of `shapes` there. The compiler is given WIDTH, the width of the board.
 */
#include <math.h>

#define WINDCITY_ENGINE_IMPLEMENTATION
#include "windcity_engine.h"

enum { HIDDEN = 64, SEATS = WC_MAX_SEATS, CELLS = 24 * WIDTH, HOUSES = 12 };
enum { SOUTH = 5, NORTH = 8, DY = SOUTH + NORTH + 1, PURSES = 28 };

typedef float Row[HIDDEN];
typedef struct { Row shared, own; } Pair; /* what a house adds for every seat, and for its owner too */

typedef struct {
    Pair near[2][4][DY][WIDTH]; /* the next mover's?, premium + 2 * insured, offset from the stone */
    Pair home[4][2][16];        /* table size, premium, rows from the north edge */
    Row station[DY][WIDTH];
    Row stage[4][20][SEATS];    /* table size, the stone's rows from the north edge, turns until this seat's */
    Row purse[PURSES], mover_purse[PURSES], bank[4], turns_left[30], unplaced[13];
    Row role[2][20];            /* the favourite or its rival, the stone's rows from the north edge */
    Row lead;
    Row head[4][2];             /* table size; gain and spread */
} Net;

/* All that the net reads of a game between two turns. It is small, since the replay buffer holds many.
 * `mover` moves next. `favourite` is the seat that plays better than the rest, or -1. */
typedef struct {
    int players, rows, inland, turns_left, stone, mover, bank, favourite, over;
    int money[SEATS], score[SEATS], ruined[SEATS], unplaced[SEATS];
    unsigned char squares[CELLS];
} Position;

typedef struct { Row shared, own[SEATS]; } Sums;

static void read_position(Position *p, const wc_game *game, int favourite) {
    const wc_rules *rules = game->rules;
    p->players = rules->players, p->rows = rules->rows, p->inland = rules->inland, p->favourite = favourite;
    p->turns_left = rules->max_turns - game->turn, p->over = game->phase == WC_OVER;
    p->stone = game->stone, p->mover = game->mover, p->bank = game->bank;
    for (int s = 0; s < p->players; s++) {
        p->money[s] = game->money[s], p->ruined[s] = game->bankrupt_in[s];
        p->unplaced[s] = game->turn ? 0 : HOUSES - game->house_count[s];
        p->score[s] = wc_score(game, s) + rules->house_value[0] * p->unplaced[s];
    }
    memcpy(p->squares, game->squares, CELLS);
}

static inline int clip(int x, int low, int high) { return x < low ? low : x > high ? high : x; }
static inline int premium(const Position *p, int cell, int square) { return cell < p->inland || square & WC_DUPLEX; }
/* Small amounts of money and of turns have a row each, and larger ones share rows. */
static inline int purse(int money) { return money < 16 ? money : clip(12 + money / 4, 0, PURSES - 1); }
static inline int countdown(int left) { return left < 10 ? left : clip(9 + left / 10, 0, 29); }

static inline void add(float *restrict to, const float *restrict row, float times) {
    for (int i = 0; i < HIDDEN; i++) to[i] += times * row[i];
}

#define DY_OF(cell, stone) (clip((cell) / WIDTH - (stone) / WIDTH, -SOUTH, NORTH) + SOUTH)
#define DX_OF(cell, stone) (((cell) + CELLS - (stone)) % WIDTH)

static inline Pair *near_of(Net *net, const Position *p, int stone, int cell, int square) {
    int kind = premium(p, cell, square) + (square & WC_INSURED ? 2 : 0);
    return &net->near[(square & WC_OWNER) == p->mover][kind][DY_OF(cell, stone)][DX_OF(cell, stone)];
}

static inline Pair *home_of(Net *net, const Position *p, int cell, int square) {
    return &net->home[p->players - 2][premium(p, cell, square)][p->rows - 1 - cell / WIDTH];
}

/* Adds (sign 1) or takes away (-1) the inputs of a square that do not depend on the stone. */
static inline void add_home(Net *net, const Position *p, Sums *sums, int cell, int square, int sign) {
    if (!(square & WC_HOUSE)) return;
    Pair *home = home_of(net, p, cell, square);
    add(sums->shared, home->shared, sign);
    add(sums->own[square & WC_OWNER], home->own, sign);
}

/* The same for the inputs that do. */
static inline void add_near(Net *net, const Position *p, Sums *sums, int stone, int cell, int square, int sign) {
    if (square & WC_HOUSE) {
        Pair *near = near_of(net, p, stone, cell, square);
        add(sums->shared, near->shared, sign);
        add(sums->own[square & WC_OWNER], near->own, sign);
    } else if (square) {
        add(sums->shared, net->station[DY_OF(cell, stone)][DX_OF(cell, stone)], sign);
    }
}

typedef struct {
    Row hidden[SEATS];
    float lead[SEATS], strength[SEATS], spread[SEATS];
    int wait[SEATS];
} Layers;

/* Each seat's expected points. `p` gives all but the squares, which `sums` stands for. */
static void forward(Net *net, const Position *p, const Sums *sums, Layers *l, float points[SEATS]) {
    int n = p->players, size = n - 2, total = 0, alive = 0;
    const int *score = p->score;
    for (int k = 0, s = p->mover; k < n; k++, s = s + 1 == n ? 0 : s + 1)
        if (!p->ruined[s]) total += score[s], l->wait[s] = alive++;
    if (!p->over) {
        Row shared;
        const float *a = net->mover_purse[purse(p->money[p->mover])], *b = net->bank[clip(p->bank, 0, 3)],
                    *c = net->turns_left[countdown(p->turns_left)];
        for (int i = 0; i < HIDDEN; i++) shared[i] = sums->shared[i] + a[i] + b[i] + c[i];
        for (int s = 0; s < n; s++) {
            if (p->ruined[s]) continue;
            float lead = l->lead[s] = clip(score[s] - total / alive, -128, 128) / 32.0f, gain = 0, spread = 0;
            a = net->stage[size][p->rows - 1 - p->stone / WIDTH][l->wait[s]];
            b = net->purse[purse(p->money[s])], c = net->unplaced[p->unplaced[s]];
            const float *role = net->role[s != p->favourite][p->rows - 1 - p->stone / WIDTH], uneven = p->favourite >= 0;
            for (int i = 0; i < HIDDEN; i++) {
                float h = shared[i] + sums->own[s][i] + a[i] + b[i] + c[i] + uneven * role[i] + lead * net->lead[i];
                h = l->hidden[s][i] = h > 0 ? h : 0;
                gain += h * net->head[size][0][i], spread += h * net->head[size][1][i];
            }
            l->strength[s] = score[s] + 16 * gain, l->spread[s] = 24 + 16 * spread;
        }
    }
    for (int s = 0; s < n; s++) points[s] = 0.5f;
    for (int s = 0; s < n; s++)
        for (int r = 0; r < s; r++) {
            float edge; /* of s over r, from -1 to 1 */
            if (p->ruined[s] || p->ruined[r]) {
                edge = !p->ruined[s] || (p->ruined[r] && p->ruined[s] > p->ruined[r]) ? 1 : -1;
            } else if (p->over) {
                edge = (score[s] > score[r]) - (score[s] < score[r]);
            } else {
                float d = l->strength[s] - l->strength[r];
                edge = d / sqrtf(d * d + l->spread[s] * l->spread[s] + l->spread[r] * l->spread[r] + 1);
            }
            edge *= 0.5f / (n - 1);
            points[s] += edge, points[r] -= edge;
        }
}

static void evaluate(Net *net, const Position *p, Layers *l, float points[SEATS]) {
    Sums sums = {0};
    for (int cell = 0; cell < p->rows * WIDTH; cell++)
        if (p->squares[cell]) {
            add_home(net, p, &sums, cell, p->squares[cell], 1);
            add_near(net, p, &sums, p->stone, cell, p->squares[cell], 1);
        }
    forward(net, p, &sums, l, points);
}

/* Adds to `grad` the gradient of the squared error, weighted up where the result is nearly sure. */
static float backward(Net *net, Net *grad, const Position *p, const float target[SEATS]) {
    Layers l;
    float points[SEATS], error[SEATS], d_strength[SEATS] = {0}, d_spread[SEATS] = {0}, loss = 0;
    int n = p->players, size = n - 2;
    evaluate(net, p, &l, points);
    for (int s = 0; s < n; s++) {
        float miss = points[s] - target[s];
        loss += miss * miss / n, error[s] = miss / (points[s] * (1 - points[s]) + 0.05f);
    }
    for (int s = 0; s < n; s++)
        for (int r = 0; r < s; r++) {
            if (p->ruined[s] || p->ruined[r]) continue;
            float d = l.strength[s] - l.strength[r];
            float noise = l.spread[s] * l.spread[s] + l.spread[r] * l.spread[r] + 1, all = d * d + noise;
            float g = (error[s] - error[r]) * 0.5f / (n - 1) / (all * sqrtf(all));
            d_strength[s] += g * noise, d_strength[r] -= g * noise;
            d_spread[s] -= g * d * l.spread[s], d_spread[r] -= g * d * l.spread[r];
        }
    Row shared = {0}, own[SEATS];
    for (int s = 0; s < n; s++) {
        if (p->ruined[s]) continue;
        for (int i = 0; i < HIDDEN; i++) {
            float g = 16 * (d_strength[s] * net->head[size][0][i] + d_spread[s] * net->head[size][1][i]);
            shared[i] += own[s][i] = l.hidden[s][i] > 0 ? g : 0;
        }
        add(grad->head[size][0], l.hidden[s], 16 * d_strength[s]);
        add(grad->head[size][1], l.hidden[s], 16 * d_spread[s]);
        add(grad->stage[size][p->rows - 1 - p->stone / WIDTH][l.wait[s]], own[s], 1);
        add(grad->purse[purse(p->money[s])], own[s], 1);
        add(grad->unplaced[p->unplaced[s]], own[s], 1);
        add(grad->role[s != p->favourite][p->rows - 1 - p->stone / WIDTH], own[s], p->favourite >= 0);
        add(grad->lead, own[s], l.lead[s]);
    }
    add(grad->mover_purse[purse(p->money[p->mover])], shared, 1);
    add(grad->bank[clip(p->bank, 0, 3)], shared, 1);
    add(grad->turns_left[countdown(p->turns_left)], shared, 1);
    for (int cell = 0; cell < p->rows * WIDTH; cell++) {
        int square = p->squares[cell];
        if (square & WC_HOUSE) {
            Pair *near = near_of(grad, p, p->stone, cell, square), *home = home_of(grad, p, cell, square);
            add(near->shared, shared, 1), add(near->own, own[square & WC_OWNER], 1);
            add(home->shared, shared, 1), add(home->own, own[square & WC_OWNER], 1);
        } else if (square) {
            add(grad->station[DY_OF(cell, p->stone)][DX_OF(cell, p->stone)], shared, 1);
        }
    }
    return loss;
}
