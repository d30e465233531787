/* A casual player: it goes by rules of thumb, much as `greedy` does, with settings that differ from game to game.
 *
 * Self-play alone teaches what a position is worth between equals. Games against these players teach how to
 * beat weaker ones, and games among them teach what a position is worth to ordinary bots.
 */
typedef struct {
    float caution;      /* the share of the next turn's threat to its own houses that it counts as lost */
    float greed;        /* the share of the next turn's threat to its rivals' houses that it counts as won */
    float drift, haste; /* what a row to the north is worth: always, and on top of that when it leads */
    float shyness;      /* what it counts as lost with the stone ashore; half of it in the last row of the sea */
    float thrift;       /* what a coin is worth beyond its place in the score */
    float saved;        /* the share of a threatened house that it expects insurance to save */
    float beach;        /* how much it likes a beach plot, measured in rows to the north */
    float shelter;      /* how much it likes a column in which the stone cannot stop */
    float insight;      /* the share of its turns that it plays as the net would */
    const float (*threat)[WIDTH];
} Style;

enum { ENDING = 40 }; /* what ending the game ahead of every rival is worth */

static inline float threat_to(const Style *style, int stone, int cell) {
    return style->threat[DY_OF(cell, stone)][DX_OF(cell, stone)];
}

static inline float at_risk(const Style *style, const wc_game *game, int stone, int cell) {
    return game->rules->house_value[wc_premium(game, cell)] * threat_to(style, stone, cell);
}

/* What the game is worth to `seat`, in money gained on the average rival. */
static float rule_of_thumb(const Style *style, const wc_game *game, int seat) {
    const wc_rules *rules = game->rules;
    float danger = 0, chance = 0, lead = 0, standing = 0, rivals = 0, own = wc_score(game, seat);
    for (int s = 0; s < rules->players; s++) {
        for (const short *cell = game->houses[s]; cell < game->houses[s] + game->house_count[s]; cell++)
            if (!(game->squares[*cell] & WC_INSURED))
                *(s == seat ? &danger : &chance) += at_risk(style, game, game->stone, *cell);
        if (s == seat || game->bankrupt_in[s]) continue;
        float ahead = own - wc_score(game, s);
        lead += ahead, standing += (ahead > 0) - (ahead < 0), rivals++;
    }
    int row = game->stone / WIDTH, ends = row == rules->rows, ashore = clip(row + 2 - rules->beach / WIDTH, 0, 2);
    float worth = (lead + standing * (ends ? ENDING : style->haste * row)) / rivals + style->drift * row;
    worth += style->thrift * game->money[seat] - style->shyness * ashore / 2;
    return ends ? worth : worth - style->caution * danger + style->greed * chance / rivals;
}

/* How it likes a plot: far north in its strip, where the stone seldom stops, and away from its other houses.
 * `stride` is the greatest common divisor of the width and all sideways moves. */
static float plot_merit(const Style *style, const wc_game *game, int stride, int cell) {
    const wc_rules *rules = game->rules;
    float merit = cell < rules->inland ? style->beach : (cell - rules->beach) % rules->strip_size / WIDTH;
    merit += style->shelter * (DX_OF(cell, game->stone) % stride != 0);
    for (int east = -3; east <= 3; east++)
        merit -= game->squares[cell - cell % WIDTH + (cell + east) % WIDTH] == WC_HOUSE + game->asked;
    return merit;
}

/* Chooses the houses to insure or renew: each that it expects to save more than the price, while it has 10 left
 * for its plans. `stone` is where it expects the stone to be. Returns their number. */
static int casual_cover(const Style *style, const wc_game *game, int stone, int *cells) {
    int options[HOUSES], count = wc_list(game, options, HOUSES), chosen = 0, seat = game->asked;
    float exposure = 0;
    for (int k = 0; k < count; k++) exposure += threat_to(style, stone, options[k]);
    for (int k = 0; k < count; k++) {
        float others = (exposure - threat_to(style, stone, options[k])) / (game->rules->players - 1);
        float saving = style->saved * at_risk(style, game, stone, options[k]) / (1 + others);
        cells[chosen] = options[k];
        chosen += saving > wc_cover_price(game, options + k, 1) &&
                  game->money[seat] >= wc_cover_price(game, cells, chosen + 1) + 10;
    }
    return chosen;
}
