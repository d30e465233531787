/* Drives the C engine from a script on standard input, and prints what it sees. See test_engine.py. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <stdio.h>

#define WINDCITY_ENGINE_IMPLEMENTATION
#include "windcity_engine.h"

static wc_rules *rules;
static wc_game *game, *spare;
static uint64_t last_hash;
static int cards[5000], options[WC_MAX_OPTIONS], numbers[WC_MAX_CELLS];

static void require(int truth, const char *what) {
    if (truth) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static int read_numbers(char *text, int *out) {
    int count = 0;
    for (char *word = strtok(text, " \n"); word; word = strtok(NULL, " \n")) out[count++] = atoi(word);
    return count;
}

static void print_decision(const wc_game *shown) {
    int count = wc_options(shown, options);
    printf("%d %d", wc_kind(shown), wc_turn(shown));
    if (wc_kind(shown) != WC_OVER) printf(" %d", wc_seat(shown));
    for (int seat = 0; seat < wc_players(rules); seat++) printf(" %" PRId64, wc_score(shown, seat));
    for (int i = 0; i < count; i++) printf(" %d", options[i]);
    if (wc_kind(shown) == WC_OVER) {
        printf(" %d", wc_end(shown));
        for (int seat = 0; seat < wc_players(rules); seat++) printf(" %d", wc_place(shown, seat));
    }
    puts("");
}

static void print_table(const wc_game *shown) {
    printf("%d %d %d", wc_stone(shown), wc_bank(shown), wc_mover(shown));
    for (int seat = 0; seat < wc_players(rules); seat++)
        printf(" %" PRId64 " %d", wc_money(shown, seat), wc_is_bankrupt(shown, seat));
    for (int cell = 0; cell < wc_width(rules) * wc_rows(rules); cell++)
        if (wc_square(shown, cell) || wc_in_reach(shown, cell))
            printf(" %d %d %d", cell, wc_square(shown, cell), wc_in_reach(shown, cell));
    puts("");
}

/* Draws the script's cards, and goes on in a copy, so that whatever a copy lost would soon show. */
static void step(void) {
    while (wc_kind(game) == WC_DRAW) {
        int left = rules->card_count - wc_turn(game) % rules->card_count;
        require(wc_options(game, options) == left, "the cards that can come are the rest of the lap");
        require(!wc_choose(game, cards[wc_turn(game)]), "the card can come");
    }
    wc_game *former = game;
    wc_copy(spare, game);
    game = spare;
    spare = former;
    wc_start(spare, NULL, 0, 0);
    require(wc_hash(game) != last_hash, "every answer changes the hash");
    last_hash = wc_hash(game);
    print_decision(game);
}

/* The cards that samples give the mover, ascending. Some samples are played to the end. */
static void print_guesses(const wc_game *seen) {
    wc_game *sample = wc_game_new(rules);
    char guessed[WC_MAX_CARDS] = {0};
    for (int seed = 0; seed < 20 * rules->card_count; seed++) {
        wc_sample(sample, seen, (uint64_t)seed);
        if (sample->card) guessed[sample->card - rules->cards] = 1;
        if (seed < 2) {
            wc_play_out(sample, -1);
            require(wc_end(sample), "a playout ends the game");
        }
    }
    for (int card = 0; card < rules->card_count; card++)
        if (guessed[card]) printf("%d ", rules->cards[card].id);
    puts("guessed");
    wc_game_free(sample);
}

/* Damaged messages must be refused, or else give a game that plays. Prints how many were refused. */
static void damage(const char *message, int is_greeting) {
    static const char marks[] = "0123456789-[]{},:\"\\ tn";
    size_t length = strlen(message);
    int refused = 0;
    for (int trial = 0; trial < 200; trial++) {
        size_t size = trial % 4 ? length : (size_t)rand() % length;
        char *copy = strndup(message, size); /* of the exact size, so that reading past its end is caught */
        for (int i = 0; size && i < 1 + trial % 3; i++) copy[(size_t)rand() % size] = marks[rand() % (trial % 2 ? 10 : 22)];
        wc_rules *read = is_greeting ? wc_rules_read(copy) : rules;
        wc_game *played = read ? wc_game_new(read) : NULL;
        if (played && !(is_greeting ? wc_start(played, NULL, 0, 1) : wc_read_view(played, copy))) wc_play_out(played, 10);
        else refused++;
        wc_game_free(played);
        if (is_greeting) wc_rules_free(read);
        free(copy);
    }
    printf("%d\n", refused);
}

int main(void) {
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        char *rest = line + 2;
        int count = line[0] >= 'a' ? read_numbers(rest, line[0] == 'd' ? cards : numbers) : 0;
        switch (line[0]) {
        case 'R': /* rules */
            wc_game_free(game), wc_game_free(spare), wc_rules_free(rules);
            require((rules = wc_rules_read(rest)) != NULL, "the greeting is read");
            game = wc_game_new(rules), spare = wc_game_new(rules);
            break;
        case 's': /* start */
            last_hash = 0;
            wc_ask_for_draws(game, 1);
            require(!wc_start(game, numbers, count, 0), "the game starts");
            step();
            break;
        case 'c': require(!wc_choose(game, numbers[0]), "the option is taken"), step(); break;
        case 'i': require(!wc_cover(game, numbers, count), "the cover is taken"), step(); break;
        case 'f': require(!wc_forfeit(game), "the seat forfeits"), step(); break;
        case 'x': require(wc_choose(game, numbers[0]), "an illegal option is refused"); break;
        case 'y': require(wc_cover(game, numbers, count), "illegal cover is refused"); break;
        case 'V': /* a view */
            wc_ask_for_draws(spare, 1);
            require(!wc_read_view(spare, rest), "the view is read");
            print_table(game), print_table(spare), print_decision(spare), print_guesses(spare);
            break;
        case 'g': /* go on from that view */
            require(wc_hash(spare) == wc_hash(game), "the same position has the same hash");
            wc_copy(game, spare);
            break;
        case 'P': /* a view, and the houses that a playout insures at it */
            require(!wc_read_view(game, rest), "the view is read");
            wc_cover_sensibly(game);
            for (int cell = 0; cell < rules->outside; cell++)
                if (wc_square(game, cell) & WC_INSURED) printf("%d ", cell);
            puts("insured");
            break;
        case 'G': case 'W': damage(rest, line[0] == 'G'); break;
        }
    }
    wc_game_free(game), wc_game_free(spare), wc_rules_free(rules);
    free(line);
    return 0;
}
