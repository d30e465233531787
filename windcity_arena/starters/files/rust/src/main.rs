//! A Wind City bot that takes the move that pays best this turn. This is the file to edit.
//! windcity.rs speaks to the referee, and lists all that a view holds.
//! Print with `eprintln!`, since standard output is for replies alone.

mod json;
mod windcity;

use windcity::*;

struct MyBot {
    random: Random,
    /// An option: money that is kept for moves.
    reserve: i64,
}

fn main() {
    // Take all chance from the greeting's seed, so that a seed repeats a game.
    play(|greeting| MyBot {
        random: Random(greeting.seed),
        reserve: greeting.settings["reserve"].number_or(20.0) as i64,
    });
}

// Each method gets a view of the table and the options.
impl Bot for MyBot {
    fn start(&mut self, _: &View, options: &[Cell]) -> Cell {
        options[self.random.below(options.len())]
    }

    // A beach house counts double, and the storm comes from the south.
    fn place(&mut self, view: &View, options: &[Cell]) -> Cell {
        let merit = |cell: &Cell| if cell.row == view.ruleset.sea_rows { 1000 } else { cell.row };
        *best(options, |cell| merit(cell) as f64 + self.random.fraction())
    }

    // view.previews has every way to play the card, and what each would do.
    fn plan(&mut self, view: &View, _: &[Actions]) -> Actions {
        let chosen = best(&view.previews, |preview| worth(view, preview));
        view.note(&format!("Worth {:.1}", worth(view, chosen)), &chosen.path); // shown in the replay
        chosen.plan.clone()
    }

    fn order(&mut self, view: &View, _: &[Actions]) -> Actions {
        best(&view.previews, |preview| worth(view, preview)).order.clone()
    }

    fn renew(&mut self, _: &View, _: &[Cell]) -> Vec<Cell> {
        Vec::new()
    }

    // Valuable houses in the stone's row or the next. At most one for each rival, since the mover gets the money.
    fn insure(&mut self, view: &View, options: &[Cell]) -> Vec<Cell> {
        let affordable = (view.money - self.reserve).max(0) / view.ruleset.insurance.premium.max(1);
        let row = view.stone.map_or(0, |stone| stone.row);
        let at_risk = |cell: &Cell| view.houses[cell].premium && (row..=row + 1).contains(&cell.row);
        options.iter().copied().filter(at_risk).take((affordable as usize).min(view.players - 1)).collect()
    }

    fn build(&mut self, _: &View, options: &[Cell]) -> Cell {
        options[options.len() - 1] // the northmost
    }
}

/// What a move gains on the average rival, in money.
fn worth(view: &View, preview: &Preview) -> f64 {
    let income = preview.bonus + preview.stations.len() as i64 * view.ruleset.station_value - preview.price;
    if view.money + income < 0 {
        return -1e9; // bankrupt
    }
    let rivals = (view.players - view.bankrupt.len() - 1) as f64;
    let mut total = income as f64;
    for house in preview.lost.iter().map(|cell| &view.houses[cell]) {
        let value = view.ruleset.house_value.of(house) as f64;
        total += if house.owner == view.seat { -value } else { value / rivals };
    }
    let row = preview.path.last().or(view.stone.as_ref()).map_or(0, |cell| cell.row);
    total + row as f64 / 10.0 // a small pull to the north, so that games end
}
