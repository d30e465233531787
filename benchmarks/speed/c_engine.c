/* Plays four-seat games at random, as `wind_city` in engine.py does. c_engine.py loads it. */
#define WINDCITY_ENGINE_IMPLEMENTATION
#include "windcity_engine.h"

static uint64_t state = 1;

static int below(int limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)((state >> 32) * (uint64_t)limit >> 32);
}

/* Returns the number of decisions. `stations` has `count` cells for each game. */
long play_at_random(wc_game *game, int games, const int *stations, int count) {
    static int options[WC_MAX_OPTIONS];
    long decisions = 0;
    for (int i = 0; i < games; i++) {
        for (wc_start(game, stations + i * count, count, state); wc_kind(game) != WC_OVER; decisions++) {
            int size = wc_options(game, options), choice = options[below(size)];
            if (wc_kind(game) != WC_RENEW && wc_kind(game) != WC_INSURE) wc_choose(game, choice);
            else if (wc_cover(game, &choice, below(2))) wc_cover(game, NULL, 0);
        }
    }
    return decisions;
}
