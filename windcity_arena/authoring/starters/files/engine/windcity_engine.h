/* The rules of Wind City in one file of C99, which also compiles as C++. It needs only the C library.
 *
 * In exactly one source file, write
 *
 *     #define WINDCITY_ENGINE_IMPLEMENTATION
 *     #include "windcity_engine.h"
 *
 * A bot reads the rules once from the greeting. At each decision it reads the view, and plays ahead in samples:
 *
 *     wc_rules *rules = wc_rules_read(greeting);
 *     wc_game *seen = wc_game_new(rules), *game = wc_game_new(rules);
 *     wc_read_view(seen, decision);
 *     wc_sample(game, seen, seed);
 *     wc_options(game, options);
 *     wc_choose(game, options[0]);
 *
 * Every option is an int. A cell is row * width + column. A plan or an order has its action numbers as decimal
 * digits, so [4, 1, 3] is 413. Options come in the same order as in the referee's message.
 *
 * The engine has no global state, allocates only in wc_rules_read and wc_game_new, and uses no floating point
 * to play. Threads may share rules, but not a game.
 */
#ifndef WINDCITY_ENGINE_H
#define WINDCITY_ENGINE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wc_rules wc_rules; /* a ruleset at one table size; it must outlive its games */
typedef struct wc_game wc_game;

/* What a game waits for. WC_DRAW comes only after wc_ask_for_draws. */
enum { WC_START, WC_PLACE, WC_DRAW, WC_PLAN, WC_RENEW, WC_INSURE, WC_ORDER, WC_BUILD, WC_OVER };
/* How a game ended. */
enum { WC_NOT_OVER, WC_NORTH, WC_LAST_PLAYER, WC_TURN_LIMIT };
/* A square is a sum of these flags. For a house, square & WC_OWNER is its owner's seat. */
enum { WC_OWNER = 7, WC_HOUSE = 8, WC_DUPLEX = 16, WC_INSURED = 32, WC_STATION = 64 };
/* No ruleset gives a decision more options than this. */
enum { WC_MAX_OPTIONS = 8192 };

/* Reads the JSON of a greeting, or any object with `players` and `ruleset`. NULL if it is not valid. */
wc_rules *wc_rules_read(const char *greeting);
void wc_rules_free(wc_rules *rules);
int wc_players(const wc_rules *rules);
int wc_width(const wc_rules *rules);
int wc_rows(const wc_rules *rules); /* the first row outside */

/* A game on an empty board; wc_read_view, wc_start, wc_sample or wc_copy fill it. NULL without memory. */
wc_game *wc_game_new(const wc_rules *rules);
void wc_game_free(wc_game *game);

/* The functions below that return "0 or -1" give -1 for bad input, and then change nothing. */

/* Starts a game with weather stations on these cells. `seed` decides the cards. 0 or -1. */
int wc_start(wc_game *game, const int *stations, int count, uint64_t seed);
/* Sets `game` to the position in the JSON of a decision, with a guess at what the seat cannot see. 0 or -1. */
int wc_read_view(wc_game *game, const char *decision);
/* An exact copy, which will also draw the same cards. */
void wc_copy(wc_game *to, const wc_game *from);
/* A copy in which `seed` decides all that is unknown: the cards to come and, if `from` is straight from
 * wc_read_view, a rival's hidden card and plan. */
void wc_sample(wc_game *to, const wc_game *from, uint64_t seed);
/* While on, each draw is a WC_DRAW decision whose options are the ids of the cards that can come, all equally
 * likely. That suits expectimax, and replaying a log. Copies inherit the setting. */
void wc_ask_for_draws(wc_game *game, int on);

int wc_kind(const wc_game *game);
int wc_seat(const wc_game *game); /* the seat that must decide */
/* Writes the options, for which WC_MAX_OPTIONS is always enough room, and returns their number. */
int wc_options(const wc_game *game, int *options);
/* Answers any decision but WC_RENEW and WC_INSURE, and plays on to the next one. 0 or -1. */
int wc_choose(wc_game *game, int option);
/* Answers WC_RENEW or WC_INSURE with some of the options, or none. 0, or -1 also if the seat cannot pay. */
int wc_cover(wc_game *game, const int *cells, int count);
/* The seat that must decide forfeits, and the autopilot plays it from here on. 0 or -1. */
int wc_forfeit(wc_game *game);
/* Plays every seat until wc_turn has grown by `turns`, or to the end if `turns` is negative. Each takes the
 * move that pays best this turn, and buys no insurance. */
void wc_play_out(wc_game *game, int turns);

int wc_turn(const wc_game *game); /* from 1; 0 during set-up */
int wc_mover(const wc_game *game);
int wc_stone(const wc_game *game); /* -1 until it is placed */
int wc_bank(const wc_game *game);
int wc_card(const wc_game *game); /* the id of the mover's card, or -1 */
int wc_square(const wc_game *game, int cell);
int wc_in_reach(const wc_game *game, int cell); /* whether some card could carry the stone there */
int wc_is_bankrupt(const wc_game *game, int seat);
int64_t wc_money(const wc_game *game, int seat);
int64_t wc_score(const wc_game *game, int seat); /* money and houses */
int wc_end(const wc_game *game);
/* From 1, if the game ended now. In a game from a view, the seats that were bankrupt by then tie. */
int wc_place(const wc_game *game, int seat);

#ifdef __cplusplus
}
#endif
#endif /* WINDCITY_ENGINE_H */

#if defined(WINDCITY_ENGINE_IMPLEMENTATION) && !defined(WINDCITY_ENGINE_IMPLEMENTED)
#define WINDCITY_ENGINE_IMPLEMENTED

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* ---- The rules, as tables ---- */

/* The largest ruleset that the arena accepts. */
enum {
    WC_MAX_SEATS = 5,
    WC_MAX_WIDTH = 64,
    WC_MAX_STRIPS = 8,
    WC_MAX_ROWS = 16 + WC_MAX_STRIPS * 16,
    WC_MAX_CELLS = WC_MAX_WIDTH * (WC_MAX_ROWS + 1),
    WC_MAX_HOUSES = 100,
    WC_MAX_CARDS = 200,
    WC_MAX_ACTIONS = 8,
    WC_MAX_PLANS = 8 + 28 + 56, /* one, two or three of eight actions */
    WC_MAX_PATH = 3 * WC_MAX_ROWS,
    WC_MAX_PRICE = 1000000
};
enum { WC_SETTLE = WC_OVER + 1 }; /* the step that ends a turn, in which nobody is asked */

typedef struct {
    int east, north, steps, price; /* a `buy` has no steps */
} wc_action;

typedef struct {
    int digits, price, buys;
    int lowest_row; /* the southmost row from which one of its orders is legal */
    int order_count;
    short orders[6], lowest_rows[6];
} wc_plan;

typedef struct {
    int id, action_count, plan_count;
    wc_action actions[WC_MAX_ACTIONS];
    wc_plan plans[WC_MAX_PLANS];
} wc_card_table;

struct wc_rules {
    int players, width, rows, strips, strip_size, houses_per_strip, max_beach;
    /* The first cell of the beach, of the row behind it, of the rows where nothing is bought, and outside. */
    int beach, inland, no_buying, outside;
    int start_money, station_value, bonus, max_turns;
    int insurance[2], renewal[2], house_value[2]; /* plain, premium */
    int card_count;
    wc_card_table *cards;
    unsigned char *reach; /* [the stone's row][cell], for a stone in column 0 */
    unsigned char row_of[WC_MAX_CELLS], column_of[WC_MAX_CELLS];
};

struct wc_game {
    const wc_rules *rules;
    const wc_card_table *card; /* NULL between turns */
    const wc_plan *plan;
    uint64_t random;
    int64_t money[WC_MAX_SEATS], earned;
    int bankrupt_in[WC_MAX_SEATS]; /* the turn, or 0 */
    int phase, turn, mover, asked, stone, bank, solvent_seats;
    int forfeited; /* a bit for each seat */
    int asks_for_draws, card_is_guessed;
    int cards_left, house_count[WC_MAX_SEATS];
    unsigned char deck[WC_MAX_CARDS];          /* the cards left on this lap, in no order */
    short houses[WC_MAX_SEATS][WC_MAX_HOUSES]; /* ascending */
    unsigned char squares[WC_MAX_CELLS];       /* last, so that a copy can stop at the board's end */
};

/* What one order does. */
typedef struct {
    int stone, hit_count;
    int64_t earned;
    short hits[WC_MAX_PATH]; /* the houses lost and the stations taken */
} wc_move;

/* ---- Just enough JSON. A value is a pointer to its first character, and NULL stands for a missing one. ---- */

static const char *wc_json_space(const char *at) {
    while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n') at++;
    return at;
}

/* What follows the value, or NULL if the text ends within it. */
static const char *wc_json_skip(const char *at) {
    long depth = 0;
    if (*at != '"' && *at != '[' && *at != '{') return wc_json_space(at + strcspn(at, ",]} \t\r\n"));
    do {
        if (*at == '"') {
            for (at++; *at && *at != '"'; at++)
                if (*at == '\\' && at[1]) at++;
        }
        if (!*at) return NULL;
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        at++;
    } while (depth > 0);
    return wc_json_space(at);
}

static const char *wc_json_first(const char *list) {
    if (!list || *list != '[') return NULL;
    list = wc_json_space(list + 1);
    return *list == ']' ? NULL : list;
}

static const char *wc_json_next(const char *item) {
    item = item ? wc_json_skip(item) : NULL;
    return item && *item == ',' ? wc_json_space(item + 1) : NULL;
}

#define WC_EACH(item, list) for (const char *item = wc_json_first(list); item; item = wc_json_next(item))

static int wc_json_is(const char *value, const char *text) {
    size_t length = strlen(text);
    return value && *value == '"' && !strncmp(value + 1, text, length) && value[length + 1] == '"';
}

static const char *wc_json_get(const char *object, const char *key) {
    if (!object || *(object = wc_json_space(object)) != '{') return NULL;
    for (const char *name = wc_json_space(object + 1); name && *name == '"';) {
        const char *value = wc_json_skip(name);
        if (!value || *value != ':') return NULL;
        value = wc_json_space(value + 1);
        if (wc_json_is(name, key)) return strncmp(value, "null", 4) ? value : NULL;
        name = wc_json_next(value);
    }
    return NULL;
}

static int wc_json_true(const char *value) { return value && *value == 't'; }

/* A number that is missing or out of range clears *ok, and reads as `least`. */
static int64_t wc_json_int64(const char *value, int64_t least, int64_t most, int *ok) {
    char *end = NULL;
    int64_t number = value ? strtoll(value, &end, 10) : 0;
    if (value && end != value && least <= number && number <= most) return number;
    *ok = 0;
    return least;
}

static int wc_json_int(const char *value, int least, int most, int *ok) {
    return (int)wc_json_int64(value, least, most, ok);
}

static int wc_json_field(const char *object, const char *key, int least, int most, int *ok) {
    return wc_json_int(wc_json_get(object, key), least, most, ok);
}

static int wc_json_cell(const wc_rules *rules, const char *pair, int *ok) {
    const char *column = wc_json_first(pair);
    int row = wc_json_int(wc_json_next(column), 0, rules->rows, ok);
    return row * rules->width + wc_json_int(column, 0, rules->width - 1, ok);
}

/* ---- Reading the rules ---- */

static void wc_add_order(wc_plan *plan, const wc_card_table *card, const int *numbers, int count) {
    int digits = 0, row = 0, lowest = 0;
    for (int i = 0; i < count; i++) {
        const wc_action *action = &card->actions[numbers[i] - 1];
        digits = digits * 10 + numbers[i];
        row += action->north * action->steps;
        if (row < lowest) lowest = row;
    }
    if (!plan->order_count || -lowest < plan->lowest_row) plan->lowest_row = -lowest;
    plan->orders[plan->order_count] = (short)digits;
    plan->lowest_rows[plan->order_count++] = (short)-lowest;
}

/* The plan of the actions a < b < c, of which the last ones may be 0 for none. */
static void wc_add_plan(wc_card_table *card, int a, int b, int c) {
    static const int permutations[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    wc_plan *plan = &card->plans[card->plan_count++];
    int numbers[3] = {a, b, c}, moving[3] = {0, 0, 0}, count = 0;
    for (int i = 0; i < 3 && numbers[i]; i++) {
        const wc_action *action = &card->actions[numbers[i] - 1];
        plan->digits = plan->digits * 10 + numbers[i];
        plan->price += action->price;
        if (action->steps) moving[count++] = numbers[i];
        else plan->buys = 1;
    }
    for (int p = 0; p < 6; p++) {
        int order[3], fits = 1;
        for (int i = 0; i < 3; i++) {
            order[i] = moving[permutations[p][i]];
            if (i >= count && permutations[p][i] != i) fits = 0; /* it must leave the unused places alone */
        }
        if (fits) wc_add_order(plan, card, order, count);
    }
}

static void wc_read_card(wc_card_table *card, const char *json, int *ok) {
    int playable_in_row_0 = 0;
    card->id = wc_json_field(json, "id", 0, 1000000, ok);
    WC_EACH(item, wc_json_get(json, "actions")) {
        if (card->action_count == WC_MAX_ACTIONS) {
            *ok = 0;
            return;
        }
        wc_action *action = &card->actions[card->action_count++];
        const char *what = wc_json_get(item, "do");
        action->east = wc_json_is(what, "east") - wc_json_is(what, "west");
        action->north = wc_json_is(what, "north") - wc_json_is(what, "south");
        action->price = wc_json_field(item, "price", 0, WC_MAX_PRICE, ok);
        if (action->east || action->north) action->steps = wc_json_field(item, "steps", 1, 64, ok);
        else if (!wc_json_is(what, "buy")) *ok = 0;
        playable_in_row_0 |= action->north >= 0;
    }
    *ok &= playable_in_row_0;
    int n = card->action_count;
    for (int a = 1; a <= n; a++) wc_add_plan(card, a, 0, 0);
    for (int a = 1; a <= n; a++)
        for (int b = a + 1; b <= n; b++) wc_add_plan(card, a, b, 0);
    for (int a = 1; a <= n; a++)
        for (int b = a + 1; b <= n; b++)
            for (int c = b + 1; c <= n; c++) wc_add_plan(card, a, b, c);
}

static void wc_read_prices(int *prices, const char *ruleset, const char *key, int *ok) {
    prices[0] = wc_json_field(wc_json_get(ruleset, key), "plain", 0, WC_MAX_PRICE, ok);
    prices[1] = wc_json_field(wc_json_get(ruleset, key), "premium", 0, WC_MAX_PRICE, ok);
}

static void wc_read_numbers(wc_rules *rules, const char *ruleset, int *ok) {
    const char *board = wc_json_get(ruleset, "board"), *setup = NULL;
    WC_EACH(item, wc_json_get(ruleset, "setups"))
    if (wc_json_field(item, "players", 2, WC_MAX_SEATS, ok) == rules->players) setup = item;
    int width = rules->width = wc_json_field(board, "width", 1, WC_MAX_WIDTH, ok);
    int sea_rows = wc_json_field(board, "sea_rows", 1, 16, ok);
    int strip_rows = wc_json_field(board, "strip_rows", 1, 16, ok);
    rules->strips = wc_json_field(setup, "strips", 1, WC_MAX_STRIPS, ok);
    rules->houses_per_strip = wc_json_field(setup, "houses_per_strip", 1, WC_MAX_HOUSES / rules->strips, ok);
    rules->max_beach = wc_json_field(setup, "max_beach", 1, WC_MAX_HOUSES, ok);
    rules->rows = sea_rows + rules->strips * strip_rows;
    rules->strip_size = width * strip_rows;
    rules->beach = width * sea_rows;
    rules->inland = rules->beach + width;
    rules->no_buying = width * (rules->rows - wc_json_field(ruleset, "no_buy_rows", 0, 1000, ok));
    rules->outside = width * rules->rows;
    rules->start_money = wc_json_field(ruleset, "start_money", 0, WC_MAX_PRICE, ok);
    rules->station_value = wc_json_field(ruleset, "station_value", 0, WC_MAX_PRICE, ok);
    rules->bonus = wc_json_field(ruleset, "bonus", 0, WC_MAX_PRICE, ok);
    rules->max_turns = wc_json_field(ruleset, "max_turns", 1, 5000, ok);
    wc_read_prices(rules->insurance, ruleset, "insurance", ok);
    wc_read_prices(rules->renewal, ruleset, "renewal", ok);
    wc_read_prices(rules->house_value, ruleset, "house_value", ok);
    for (int cell = 0; cell < rules->outside + width; cell++) {
        rules->row_of[cell] = (unsigned char)(cell / width);
        rules->column_of[cell] = (unsigned char)(cell % width);
    }
}

/* The board is a cylinder. */
static int wc_wrap(const wc_rules *rules, int column) {
    return column < 0 ? column + rules->width : column >= rules->width ? column - rules->width : column;
}

/* Marks the cells that up to `left` more actions of a card can enter, ignoring slides. */
static void wc_mark_reach(const wc_rules *rules, const wc_card_table *card, unsigned char *reach, int column,
                          int row, int used, int left) {
    for (int i = 0; i < card->action_count; i++) {
        const wc_action *action = &card->actions[i];
        int x = column, y = row;
        if (!action->steps || used >> i & 1 || row + action->north * action->steps < 0) continue;
        for (int step = 0; step < action->steps && y < rules->rows; step++) {
            x = wc_wrap(rules, x + action->east);
            y += action->north;
            if (y < rules->rows) reach[y * rules->width + x] = 1;
        }
        if (left > 1 && y < rules->rows) wc_mark_reach(rules, card, reach, x, y, used | 1 << i, left - 1);
    }
}

wc_rules *wc_rules_read(const char *greeting) {
    const char *ruleset = wc_json_get(greeting, "ruleset"), *deck = wc_json_get(ruleset, "deck");
    wc_rules *rules = (wc_rules *)calloc(1, sizeof *rules);
    int ok = ruleset && wc_json_skip(ruleset), count = 0;
    if (!rules) return NULL;
    rules->players = wc_json_field(greeting, "players", 2, WC_MAX_SEATS, &ok);
    wc_read_numbers(rules, ruleset, &ok);
    WC_EACH(item, deck) count++;
    if (ok && count >= 1 && count <= WC_MAX_CARDS) {
        rules->cards = (wc_card_table *)calloc((size_t)count, sizeof *rules->cards);
        rules->reach = (unsigned char *)calloc((size_t)rules->rows, (size_t)rules->outside);
    }
    ok = rules->cards && rules->reach;
    if (ok) WC_EACH(item, deck) wc_read_card(&rules->cards[rules->card_count++], item, &ok);
    if (!ok) {
        wc_rules_free(rules);
        return NULL;
    }
    for (int row = 0; row < rules->rows; row++)
        for (int card = 0; card < count; card++)
            wc_mark_reach(rules, &rules->cards[card], rules->reach + row * rules->outside, 0, row, 0, 3);
    return rules;
}

void wc_rules_free(wc_rules *rules) {
    if (!rules) return;
    free(rules->cards);
    free(rules->reach);
    free(rules);
}

int wc_players(const wc_rules *rules) { return rules->players; }
int wc_width(const wc_rules *rules) { return rules->width; }
int wc_rows(const wc_rules *rules) { return rules->rows; }

/* ---- Looking at a game ---- */

static int wc_is_seat(const wc_game *game, int seat) { return seat >= 0 && seat < game->rules->players; }
static int wc_is_inside(const wc_rules *rules, int cell) { return cell >= 0 && cell < rules->outside; }
static int wc_stone_row(const wc_game *game) { return game->rules->row_of[game->stone]; }
static int wc_seat_after(const wc_game *game, int seat) { return seat + 1 == game->rules->players ? 0 : seat + 1; }

/* 1 for a beach house or a duplex. */
static int wc_premium(const wc_game *game, int cell) {
    return cell < game->rules->inland || game->squares[cell] & WC_DUPLEX;
}

int wc_kind(const wc_game *game) { return game->phase; }
int wc_seat(const wc_game *game) { return game->asked; }
int wc_turn(const wc_game *game) { return game->turn; }
int wc_mover(const wc_game *game) { return game->mover; }
int wc_stone(const wc_game *game) { return game->stone; }
int wc_bank(const wc_game *game) { return game->bank; }
int wc_card(const wc_game *game) { return game->card ? game->card->id : -1; }
int wc_square(const wc_game *game, int cell) { return wc_is_inside(game->rules, cell) ? game->squares[cell] : 0; }
int wc_is_bankrupt(const wc_game *game, int seat) { return wc_is_seat(game, seat) && game->bankrupt_in[seat]; }
int64_t wc_money(const wc_game *game, int seat) { return wc_is_seat(game, seat) ? game->money[seat] : 0; }

int wc_in_reach(const wc_game *game, int cell) {
    const wc_rules *rules = game->rules;
    if (!wc_is_inside(rules, cell) || !wc_is_inside(rules, game->stone)) return 0;
    int column = rules->column_of[cell], turned = wc_wrap(rules, column - rules->column_of[game->stone]);
    return rules->reach[wc_stone_row(game) * rules->outside + cell - column + turned];
}

int64_t wc_score(const wc_game *game, int seat) {
    if (!wc_is_seat(game, seat)) return 0;
    int64_t score = game->money[seat];
    for (int i = 0; i < game->house_count[seat]; i++)
        score += game->rules->house_value[wc_premium(game, game->houses[seat][i])];
    return score;
}

int wc_end(const wc_game *game) {
    if (game->phase != WC_OVER) return WC_NOT_OVER;
    return game->stone >= game->rules->outside ? WC_NORTH : game->solvent_seats == 1 ? WC_LAST_PLAYER : WC_TURN_LIMIT;
}

/* Forfeits come last, and before them the bankrupt, by how long they lasted. */
static int64_t wc_merit(const wc_game *game, int seat) {
    if (game->forfeited >> seat & 1) return 0;
    return game->bankrupt_in[seat] ? game->bankrupt_in[seat] : game->rules->max_turns + 1 + wc_score(game, seat);
}

int wc_place(const wc_game *game, int seat) {
    int place = 1;
    if (!wc_is_seat(game, seat)) return 0;
    for (int other = 0; other < game->rules->players; other++) place += wc_merit(game, other) > wc_merit(game, seat);
    return place;
}

/* ---- Options. Each function here stops once it has written `most` of them. ---- */

static int wc_empty_cells(const wc_game *game, int first, int beyond, int *out, int count, int most) {
    for (int cell = first; cell < beyond && count < most; cell++)
        if (!game->squares[cell]) out[count++] = cell;
    return count;
}

/* The cells [*first, *beyond) of a strip on which the seat may place a house, where they are empty. */
static void wc_plots_in_strip(const wc_game *game, int strip, int *first, int *beyond) {
    const wc_rules *rules = game->rules;
    int in_strip = 0, on_beach = 0;
    *first = rules->beach + strip * rules->strip_size;
    *beyond = *first + rules->strip_size;
    for (int i = 0; i < game->house_count[game->asked]; i++) {
        int cell = game->houses[game->asked][i];
        in_strip += cell >= *first && cell < *beyond;
        on_beach += cell < rules->inland;
    }
    if (in_strip >= rules->houses_per_strip) *beyond = *first;
    else if (strip == 0 && on_beach == rules->max_beach) *first = rules->inland;
    else if (strip == 0 && on_beach == 0 && in_strip == rules->houses_per_strip - 1) *beyond = rules->inland;
}

/* The asked seat's houses, from the cell `first` on, whose flags in `mask` are `flags`. */
static int wc_own_houses(const wc_game *game, int first, int mask, int flags, int *out, int most) {
    int count = 0;
    for (int i = 0; i < game->house_count[game->asked] && count < most; i++) {
        int cell = game->houses[game->asked][i];
        if (cell >= first && (game->squares[cell] & mask) == flags) out[count++] = cell;
    }
    return count;
}

static int wc_building_sites(const wc_game *game, int *out, int most) {
    if (!game->bank || game->stone >= game->rules->no_buying) return 0;
    return wc_own_houses(game, (wc_stone_row(game) + 1) * game->rules->width, WC_INSURED | WC_DUPLEX, 0, out, most);
}

static int wc_list(const wc_game *game, int *out, int most) {
    const wc_rules *rules = game->rules;
    int count = 0, first, beyond;
    switch (game->phase) {
    case WC_START:
        return wc_empty_cells(game, 0, rules->width, out, 0, most);
    case WC_PLACE:
        for (int strip = 0; strip < rules->strips && count < most; strip++) {
            wc_plots_in_strip(game, strip, &first, &beyond);
            count = wc_empty_cells(game, first, beyond, out, count, most);
        }
        return count;
    case WC_DRAW:
        for (; count < game->cards_left && count < most; count++) out[count] = rules->cards[game->deck[count]].id;
        return count;
    case WC_PLAN:
        for (int i = 0, row = wc_stone_row(game); i < game->card->plan_count && count < most; i++)
            if (game->card->plans[i].lowest_row <= row) out[count++] = game->card->plans[i].digits;
        return count;
    case WC_ORDER:
        for (int i = 0, row = wc_stone_row(game); i < game->plan->order_count && count < most; i++)
            if (game->plan->lowest_rows[i] <= row) out[count++] = game->plan->orders[i];
        return count;
    case WC_RENEW:
        return wc_own_houses(game, 0, WC_INSURED, WC_INSURED, out, most);
    case WC_INSURE:
        return wc_own_houses(game, 0, WC_INSURED, 0, out, most);
    case WC_BUILD:
        return wc_building_sites(game, out, most);
    default:
        return 0;
    }
}

int wc_options(const wc_game *game, int *options) { return wc_list(game, options, WC_MAX_OPTIONS); }

static const wc_plan *wc_find_plan(const wc_game *game, int digits) {
    for (const wc_plan *plan = game->card->plans; plan < game->card->plans + game->card->plan_count; plan++)
        if (plan->digits == digits) return plan->lowest_row <= wc_stone_row(game) ? plan : NULL;
    return NULL;
}

static int wc_is_option(const wc_game *game, int option) {
    const wc_rules *rules = game->rules;
    int options[WC_MAX_CARDS], first, beyond;
    if (game->phase == WC_PLAN) return wc_find_plan(game, option) != NULL;
    if (game->phase == WC_PLACE) {
        if (option < rules->beach || option >= rules->outside || game->squares[option]) return 0;
        wc_plots_in_strip(game, (option - rules->beach) / rules->strip_size, &first, &beyond);
        return option >= first && option < beyond;
    }
    for (int i = wc_list(game, options, WC_MAX_CARDS); i--;) /* no other kind has more options than cards */
        if (options[i] == option) return 1;
    return 0;
}

/* ---- Playing ---- */

/* A number below `limit`, by SplitMix64. */
static int wc_random_below(wc_game *game, int limit) {
    uint64_t bits = game->random += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (int)(((bits ^ bits >> 31) >> 32) * (uint64_t)limit >> 32);
}

/* Where an order takes the stone, and what it does on the way. The game is not changed. */
static void wc_trace(const wc_game *game, int order, wc_move *move) {
    const wc_rules *rules = game->rules;
    const int numbers[3] = {order / 100, order / 10 % 10, order % 10};
    int column = rules->column_of[game->stone], row = wc_stone_row(game), left_the_sea = 0, met_a_house = 0;
    move->stone = game->stone;
    move->hit_count = 0;
    move->earned = 0;
    for (int i = 0; i < 3; i++) {
        if (!numbers[i]) continue;
        const wc_action *action = &game->card->actions[numbers[i] - 1];
        if (row + action->north * action->steps < 0) continue; /* an earlier slide has left no room for it */
        for (int steps = action->steps - 1; row < rules->rows; steps--) {
            column = wc_wrap(rules, column + action->east);
            row += action->north;
            int cell = move->stone = row * rules->width + column, square = game->squares[cell], hit = 0;
            left_the_sea |= cell >= rules->beach;
            met_a_house |= square & WC_HOUSE;
            if (square && !(square & WC_INSURED)) {
                while (hit < move->hit_count && move->hits[hit] != cell) hit++;
                if (hit == move->hit_count) {
                    move->hits[move->hit_count++] = (short)cell;
                    if (square & WC_STATION) move->earned += rules->station_value;
                }
            }
            /* Past its last step the stone slides, but in a row full of insured houses only once around. */
            if (steps <= 0 && (!(square & WC_INSURED) || (action->east && steps == -rules->width))) break;
        }
    }
    if (left_the_sea && !met_a_house) move->earned += rules->bonus;
}

static void wc_add_house(wc_game *game, int seat, int cell, int flags) {
    short *houses = game->houses[seat];
    int i = game->house_count[seat]++;
    for (; i > 0 && houses[i - 1] > cell; i--) houses[i] = houses[i - 1];
    houses[i] = (short)cell;
    game->squares[cell] = (unsigned char)(WC_HOUSE | flags | seat);
}

/* Takes a station off the board, or sends a house to the bank. */
static void wc_clear_square(wc_game *game, int cell) {
    int square = game->squares[cell], owner = square & WC_OWNER, kept = 0;
    game->squares[cell] = 0;
    if (!(square & WC_HOUSE)) return;
    game->bank += square & WC_DUPLEX ? 2 : 1;
    for (int i = 0; i < game->house_count[owner]; i++)
        if (game->houses[owner][i] != cell) game->houses[owner][kept++] = game->houses[owner][i];
    game->house_count[owner] = kept;
}

static void wc_await_draw(wc_game *game) {
    game->phase = WC_DRAW;
    game->asked = game->mover;
    if (game->cards_left) return;
    for (; game->cards_left < game->rules->card_count; game->cards_left++)
        game->deck[game->cards_left] = (unsigned char)game->cards_left;
}

static void wc_take_card(wc_game *game, int place_in_deck) {
    game->card = &game->rules->cards[game->deck[place_in_deck]];
    game->deck[place_in_deck] = game->deck[--game->cards_left];
}

static void wc_draw(wc_game *game, int place_in_deck) {
    wc_take_card(game, place_in_deck);
    game->turn++;
    game->phase = WC_PLAN;
}

/* Asks the next rival after `seat` that has an uninsured house in reach, or else lets the stone move. */
static void wc_offer_insurance(wc_game *game, int seat) {
    while ((seat = wc_seat_after(game, seat)) != game->mover) {
        for (int i = 0; i < game->house_count[seat]; i++) {
            int cell = game->houses[seat][i];
            if (!(game->squares[cell] & WC_INSURED) && wc_in_reach(game, cell)) {
                game->phase = WC_INSURE;
                game->asked = seat;
                return;
            }
        }
    }
    game->phase = WC_ORDER;
    game->asked = game->mover;
}

static int64_t wc_cover_price(const wc_game *game, const int *cells, int count) {
    const int *prices = game->phase == WC_INSURE ? game->rules->insurance : game->rules->renewal;
    int64_t price = 0;
    for (int i = 0; i < count; i++) price += prices[wc_premium(game, cells[i])];
    return price;
}

static void wc_apply_cover(wc_game *game, const int *cells, int count) {
    int64_t price = wc_cover_price(game, cells, count);
    int seat = game->asked;
    game->money[seat] -= price;
    if (game->phase == WC_INSURE) game->money[game->mover] += price;
    else
        for (int i = 0; i < game->house_count[seat]; i++)
            game->squares[game->houses[seat][i]] &= (unsigned char)~WC_INSURED;
    for (int i = 0; i < count; i++) game->squares[cells[i]] |= WC_INSURED;
    wc_offer_insurance(game, seat);
}

/* Applies an option that is known to be legal. */
static void wc_apply(wc_game *game, int option) {
    const wc_rules *rules = game->rules;
    int any, place = 0;
    wc_move move;
    switch (game->phase) {
    case WC_START:
        game->stone = option;
        game->phase = WC_PLACE;
        game->asked = 1;
        break;
    case WC_PLACE:
        wc_add_house(game, game->asked, option, 0);
        if (game->asked == 0 && game->house_count[0] == rules->strips * rules->houses_per_strip) wc_await_draw(game);
        else game->asked = wc_seat_after(game, game->asked);
        break;
    case WC_DRAW:
        while (rules->cards[game->deck[place]].id != option) place++;
        wc_draw(game, place);
        break;
    case WC_PLAN:
        game->plan = wc_find_plan(game, option);
        if (wc_own_houses(game, 0, WC_INSURED, WC_INSURED, &any, 1)) game->phase = WC_RENEW;
        else wc_offer_insurance(game, game->mover);
        break;
    case WC_ORDER:
        wc_trace(game, option, &move);
        for (int i = 0; i < move.hit_count; i++) wc_clear_square(game, move.hits[i]);
        game->stone = move.stone;
        game->earned = move.earned;
        game->phase = game->plan->buys && wc_building_sites(game, &any, 1) ? (int)WC_BUILD : (int)WC_SETTLE;
        break;
    default:
        game->squares[option] |= WC_DUPLEX;
        game->bank--;
        game->phase = WC_SETTLE;
    }
}

static void wc_settle(wc_game *game) {
    int seat = game->mover;
    game->money[seat] += game->earned - game->plan->price;
    if (game->money[seat] < 0) {
        game->money[seat] = 0;
        game->bankrupt_in[seat] = game->turn;
        game->solvent_seats--;
        while (game->house_count[seat]) wc_clear_square(game, game->houses[seat][0]);
    }
    game->card = NULL;
    game->plan = NULL;
    if (game->stone >= game->rules->outside || game->solvent_seats == 1 || game->turn >= game->rules->max_turns) {
        game->phase = WC_OVER;
        return;
    }
    do game->mover = wc_seat_after(game, game->mover);
    while (game->bankrupt_in[game->mover]);
    wc_await_draw(game);
}

/* Plays on until a seat has to be asked. */
static void wc_advance(wc_game *game) {
    game->card_is_guessed = 0;
    while (game->phase != WC_OVER) {
        int options[2], autopilot = game->forfeited >> game->asked & 1;
        if (game->phase == WC_SETTLE) {
            wc_settle(game);
        } else if (game->phase == WC_DRAW) {
            if (game->asks_for_draws) return;
            wc_draw(game, wc_random_below(game, game->cards_left));
        } else if (game->phase == WC_RENEW || game->phase == WC_INSURE) {
            if (!autopilot) return;
            wc_apply_cover(game, NULL, 0);
        } else {
            int count = wc_list(game, options, 2);
            if (count > 1 && !autopilot) return;
            if (count) wc_apply(game, options[0]);
            else game->phase = WC_OVER; /* no room to place: a ruleset or stations that the arena would refuse */
        }
    }
}

int wc_choose(wc_game *game, int option) {
    if (game->phase == WC_RENEW || game->phase == WC_INSURE || !wc_is_option(game, option)) return -1;
    wc_apply(game, option);
    wc_advance(game);
    return 0;
}

int wc_cover(wc_game *game, const int *cells, int count) {
    int distinct[WC_MAX_HOUSES], size = 0;
    int wanted = WC_HOUSE | game->asked | (game->phase == WC_RENEW ? WC_INSURED : 0);
    if ((game->phase != WC_RENEW && game->phase != WC_INSURE) || count < 0) return -1;
    for (int i = 0; i < count; i++) {
        int earlier = 0;
        if ((wc_square(game, cells[i]) & ~WC_DUPLEX) != wanted) return -1;
        while (earlier < size && distinct[earlier] != cells[i]) earlier++;
        if (earlier == size) distinct[size++] = cells[i];
    }
    if (size && wc_cover_price(game, distinct, size) > game->money[game->asked]) return -1;
    wc_apply_cover(game, size ? distinct : NULL, size);
    wc_advance(game);
    return 0;
}

int wc_forfeit(wc_game *game) {
    if (game->phase == WC_OVER) return -1;
    game->forfeited |= 1 << game->asked;
    wc_advance(game);
    return 0;
}

/* ---- Playing out ---- */

/* What an order gains on the average rival, in twelfths of a coin so that 1 to 4 rivals divide it evenly. */
static int64_t wc_worth(const wc_game *game, const wc_plan *plan, int order) {
    const wc_rules *rules = game->rules;
    int64_t changes[WC_MAX_SEATS] = {0}, worth = 0;
    int seat = game->mover, share = 12 / (game->solvent_seats - 1), houses = game->house_count[seat];
    wc_move move;
    wc_trace(game, order, &move);
    changes[seat] = move.earned - plan->price;
    if (game->money[seat] + changes[seat] < 0) return INT64_MIN / 2;
    for (int i = 0; i < move.hit_count; i++) {
        int square = game->squares[move.hits[i]];
        if (square & WC_HOUSE) changes[square & WC_OWNER] -= rules->house_value[wc_premium(game, move.hits[i])];
    }
    for (int other = 0; other < rules->players; other++) worth += changes[other] * (other == seat ? 12 : -share);
    int row = rules->row_of[move.stone];
    if (plan->buys && game->bank && move.stone < rules->no_buying && houses &&
        rules->row_of[game->houses[seat][houses - 1]] > row)
        worth += 9 * (rules->house_value[1] - rules->house_value[0]); /* a quarter off: it may yet be lost */
    if (move.stone >= rules->outside) { /* ending the game is good only for a seat that is ahead */
        int64_t own = wc_score(game, seat) + changes[seat];
        for (int other = 0; other < rules->players; other++) {
            int64_t lead = own - wc_score(game, other) - changes[other];
            if (!game->bankrupt_in[other]) worth += ((lead > 0) - (lead < 0)) * 4 * rules->house_value[0] * share;
        }
    }
    return worth + row; /* other things being equal the stone goes north, so that games end */
}

/* The best plan at WC_PLAN, and the best order at WC_ORDER. */
static int wc_best_move(const wc_game *game) {
    int is_planning = game->phase == WC_PLAN, row = wc_stone_row(game), best = 0;
    const wc_plan *plan = is_planning ? game->card->plans : game->plan;
    int64_t most = INT64_MIN;
    for (const wc_plan *end = plan + (is_planning ? game->card->plan_count : 1); plan < end; plan++) {
        for (int i = 0; i < plan->order_count; i++) {
            int64_t worth = plan->lowest_rows[i] <= row ? wc_worth(game, plan, plan->orders[i]) : INT64_MIN;
            if (worth > most) {
                most = worth;
                best = is_planning ? plan->digits : plan->orders[i];
            }
        }
    }
    return best;
}

void wc_play_out(wc_game *game, int turns) {
    int options[WC_MAX_OPTIONS], first_turn = game->turn;
    while (game->phase != WC_OVER && (turns < 0 || game->turn - first_turn < turns)) {
        if (game->phase == WC_RENEW || game->phase == WC_INSURE) {
            wc_apply_cover(game, NULL, 0);
        } else if (game->phase == WC_PLAN || game->phase == WC_ORDER) {
            wc_apply(game, wc_best_move(game));
        } else {
            int count = wc_options(game, options), on_beach = 0;
            while (game->phase == WC_PLACE && on_beach < count && options[on_beach] < game->rules->inland) on_beach++;
            /* It builds in the north, where the stone comes last, and places on the beach while it may. */
            int choice = game->phase == WC_BUILD ? count - 1 : wc_random_below(game, on_beach ? on_beach : count);
            wc_apply(game, options[choice]);
        }
        wc_advance(game);
    }
}

/* ---- Making games ---- */

static void wc_reset(wc_game *game, const wc_rules *rules, int asks_for_draws) {
    memset(game, 0, offsetof(wc_game, squares) + (size_t)(rules->outside + rules->width));
    game->rules = rules;
    game->asks_for_draws = asks_for_draws;
    game->stone = -1;
    game->solvent_seats = rules->players;
    for (int seat = 0; seat < rules->players; seat++) game->money[seat] = rules->start_money;
}

wc_game *wc_game_new(const wc_rules *rules) {
    wc_game *game = (wc_game *)malloc(sizeof *game);
    if (game) wc_reset(game, rules, 0);
    return game;
}

void wc_game_free(wc_game *game) { free(game); }

int wc_start(wc_game *game, const int *stations, int count, uint64_t seed) {
    for (int i = 0; i < count; i++)
        if (!wc_is_inside(game->rules, stations[i])) return -1;
    wc_reset(game, game->rules, game->asks_for_draws);
    for (int i = 0; i < count; i++) game->squares[stations[i]] = WC_STATION;
    game->random = seed;
    wc_advance(game);
    return 0;
}

void wc_copy(wc_game *to, const wc_game *from) {
    if (to != from) memcpy(to, from, offsetof(wc_game, squares) + (size_t)(from->rules->outside + from->rules->width));
}

void wc_ask_for_draws(wc_game *game, int on) {
    game->asks_for_draws = on;
    if (!on && game->phase == WC_DRAW) wc_advance(game);
}

/* Gives the mover one of the unseen cards, and one of that card's legal plans. */
static void wc_guess_card(wc_game *game) {
    int count = 0, row = wc_stone_row(game);
    const wc_plan *legal[WC_MAX_PLANS];
    wc_take_card(game, wc_random_below(game, game->cards_left));
    for (int i = 0; i < game->card->plan_count; i++)
        if (game->card->plans[i].lowest_row <= row) legal[count++] = &game->card->plans[i];
    game->plan = legal[wc_random_below(game, count)];
    game->card_is_guessed = 1;
}

void wc_sample(wc_game *to, const wc_game *from, uint64_t seed) {
    wc_copy(to, from);
    to->random = seed;
    if (to->card_is_guessed) {
        to->deck[to->cards_left++] = (unsigned char)(to->card - to->rules->cards);
        wc_guess_card(to);
    }
}

/* ---- Reading a view ---- */

static int wc_read_card_id(const wc_rules *rules, const char *json, int *ok) {
    int id = wc_json_int(json, 0, 1000000, ok);
    for (int card = 0; card < rules->card_count; card++)
        if (rules->cards[card].id == id) return card;
    return *ok = 0;
}

static void wc_read_board(wc_game *game, const char *view, int *ok) {
    const wc_rules *rules = game->rules;
    WC_EACH(station, wc_json_get(view, "stations")) {
        int cell = wc_json_cell(rules, station, ok);
        *ok &= cell < rules->outside;
        game->squares[cell] = WC_STATION;
    }
    WC_EACH(house, wc_json_get(view, "houses")) {
        int cell = wc_json_cell(rules, wc_json_get(house, "cell"), ok);
        int owner = wc_json_field(house, "owner", 0, rules->players - 1, ok);
        int flags = wc_json_true(wc_json_get(house, "duplex")) * WC_DUPLEX |
                    wc_json_true(wc_json_get(house, "insured")) * WC_INSURED;
        *ok &= cell >= rules->beach && cell < rules->outside && !game->squares[cell] &&
               game->house_count[owner] < rules->strips * rules->houses_per_strip;
        if (*ok) wc_add_house(game, owner, cell, flags);
    }
    if (game->phase != WC_START) game->stone = wc_json_cell(rules, wc_json_get(view, "stone"), ok);
    game->bank = wc_json_field(view, "bank", 0, WC_MAX_SEATS * WC_MAX_HOUSES, ok);
    *ok &= game->stone < rules->outside;
}

static void wc_read_seats(wc_game *game, const char *view, int *ok) {
    const wc_rules *rules = game->rules;
    const char *money = wc_json_first(wc_json_get(view, "all_money"));
    int is_set_up = game->phase > WC_PLACE;
    game->turn = wc_json_field(view, "turn", is_set_up, is_set_up * rules->max_turns, ok);
    game->mover = wc_json_field(view, "mover", 0, rules->players - 1, ok);
    game->asked = wc_json_field(view, "seat", 0, rules->players - 1, ok);
    for (int seat = 0; seat < rules->players; seat++, money = wc_json_next(money))
        game->money[seat] = wc_json_int64(money, 0, INT64_C(1) << 48, ok);
    WC_EACH(seat, wc_json_get(view, "bankrupt")) {
        game->bankrupt_in[wc_json_int(seat, 0, rules->players - 1, ok)] = 1;
        game->solvent_seats--;
    }
    *ok &= game->solvent_seats > 1 && !game->bankrupt_in[game->mover];
    if (is_set_up) *ok &= (game->asked != game->mover) == (game->phase == WC_INSURE);
}

/* What the move before a `build` earned. It is not paid yet, and only the history tells of it. */
static int64_t wc_read_earnings(const wc_game *game, const char *view, int *ok) {
    const char *move = NULL;
    int64_t earned = 0;
    WC_EACH(line, wc_json_get(view, "history")) move = line;
    int left_the_sea = 0, met_a_house = wc_json_first(wc_json_get(move, "lost")) != NULL;
    *ok &= wc_json_is(wc_json_get(move, "type"), "move");
    WC_EACH(station, wc_json_get(move, "stations")) earned += game->rules->station_value;
    WC_EACH(step, wc_json_get(move, "path")) {
        int cell = wc_json_cell(game->rules, step, ok);
        left_the_sea |= cell >= game->rules->beach;
        met_a_house |= game->squares[cell] & WC_HOUSE;
    }
    return earned + (left_the_sea && !met_a_house ? game->rules->bonus : 0);
}

static void wc_read_cards(wc_game *game, const char *view, int *ok) {
    const wc_rules *rules = game->rules;
    int digits = 0;
    WC_EACH(id, wc_json_get(view, "cards_left")) {
        *ok &= game->cards_left < rules->card_count;
        if (*ok) game->deck[game->cards_left++] = (unsigned char)wc_read_card_id(rules, id, ok);
    }
    if (!*ok || game->phase <= WC_PLACE) return;
    if (game->phase == WC_INSURE) {
        if ((*ok = game->cards_left > 0)) wc_guess_card(game);
        return;
    }
    game->card = &rules->cards[wc_read_card_id(rules, wc_json_get(wc_json_get(view, "card"), "id"), ok)];
    if (game->phase == WC_PLAN) return;
    WC_EACH(number, wc_json_get(view, "plan")) digits = digits % 1000 * 10 + wc_json_int(number, 1, WC_MAX_ACTIONS, ok);
    for (int i = 0; i < game->card->plan_count; i++)
        if (game->card->plans[i].digits == digits) game->plan = &game->card->plans[i];
    if (game->phase == WC_BUILD) game->earned = wc_read_earnings(game, view, ok);
    *ok &= game->plan && (game->phase == WC_BUILD || game->plan->lowest_row <= wc_stone_row(game));
}

int wc_read_view(wc_game *game, const char *decision) {
    static const char *const kinds[WC_OVER] = {"start", "place", "draw", "plan", "renew", "insure", "order", "build"};
    const char *view = wc_json_get(decision, "view"), *kind = wc_json_get(decision, "kind");
    wc_game read;
    wc_reset(&read, game->rules, game->asks_for_draws);
    while (read.phase < WC_OVER && !wc_json_is(kind, kinds[read.phase])) read.phase++;
    int any, ok = read.phase != WC_OVER && read.phase != WC_DRAW && view && wc_json_skip(view);
    if (ok) wc_read_seats(&read, view, &ok);
    if (ok) wc_read_board(&read, view, &ok);
    if (ok) wc_read_cards(&read, view, &ok);
    if (!ok || !wc_list(&read, &any, 1)) return -1;
    wc_copy(game, &read);
    return 0;
}

#undef WC_EACH
#endif /* WINDCITY_ENGINE_IMPLEMENTATION */
