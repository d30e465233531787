/* A casual player: it goes by rules of thumb, much as `greedy` does, with settings that differ from game to game.
 *
 * Self-play alone teaches what a position is worth between equals. Games against these players teach how to
 * beat weaker ones, and games among them what a position is worth to ordinary bots.
 */
typedef struct {
    float caution;      /* how much of the next turn's threat to its houses it counts as lost */
    float drift, haste; /* what a row to the north is worth: always, and more when it leads */
    float greed;        /* how much of the next turn's threat to its rivals' houses it counts as won */
    float shyness;      /* what it costs to have the stone ashore, and half of that at the water's edge */
    float thrift;       /* what a coin in the purse is worth beyond its place in the score */
    float saved;        /* how much of a threatened house it expects insurance to save */
    float beach;        /* its liking for a beach plot, in rows */
    float shelter;      /* and for one an odd number of columns from the stone */
    float insight;      /* how often it plays a turn as the net would */
    const float (*threat)[WIDTH];
} Style;

enum { ENDING = 40 }; /* what ending the game ahead of every rival is worth */

static inline float at_risk(const Style *style, const Position *p, int stone, int cell) {
    float worth = 10 + 10 * premium(p, cell, p->squares[cell]);
    return worth * style->threat[DY_OF(cell, stone)][DX_OF(cell, stone)];
}

/* What the table is worth to `seat`, in money gained on the average rival. `cells` lists where houses may stand. */
static float rule_of_thumb(const Style *style, const Position *p, int seat, const int *cells, int count) {
    float score[SEATS], danger = 0, chance = 0, lead = 0, standing = 0, rivals = 0;
    for (int s = 0; s < p->players; s++) score[s] = p->money[s];
    for (const int *cell = cells; cell < cells + count; cell++) {
        int square = p->squares[*cell];
        if (square & HOUSE) score[square & OWNER] += 10 + 10 * premium(p, *cell, square);
        if ((square & (HOUSE | INSURED)) == HOUSE)
            *((square & OWNER) == seat ? &danger : &chance) += at_risk(style, p, p->stone, *cell);
    }
    for (int s = 0; s < p->players; s++)
        if (s != seat && !p->ruined[s])
            lead += score[seat] - score[s], standing += (score[seat] > score[s]) - (score[seat] < score[s]), rivals++;
    int row = p->stone / WIDTH;
    float worth = (lead + standing * (row == p->rows ? ENDING : style->haste * row)) / rivals + style->drift * row;
    worth += style->thrift * p->money[seat] - style->shyness * clip(row - 2, 0, 2) / 2;
    return row == p->rows ? worth : worth - style->caution * danger + style->greed * chance / rivals;
}

/* How it likes a plot: far north in its strip, where the stone seldom stops, and away from its other houses. */
static float plot_merit(const Style *style, const Position *p, int seat, int cell) {
    float merit = cell < p->inland ? style->beach : cell / WIDTH % 4;
    merit += style->shelter * (DX_OF(cell, p->stone) % 2);
    for (int east = -3; east <= 3; east++)
        merit -= p->squares[cell - cell % WIDTH + (cell + east) % WIDTH] == HOUSE + seat;
    return merit;
}
