//! A Wind City bot that tries each option in samples of the game, and plays on for a few turns to judge it.
//! This is the file to edit. windcity.rs speaks to the referee, and engine.rs calls the rules, which are in C.
//! Print with `eprintln!`, since standard output is for replies alone.

mod engine;
mod json;
mod windcity;

use engine::{Game, Kind, Rules, DUPLEX, HOUSE, OWNER};
use windcity::*;

/// For each option. A count and not a time, so that a seed repeats a game.
const SAMPLES: u64 = 40;
/// How far to play on.
const ROUNDS: usize = 1;
/// A policy must improve the outlook by this much: a sampled mover does not expect it, so it looks too good.
const MARGIN: f64 = 0.15;

struct MyBot {
    rules: Rules,
    random: Random,
    /// An option that bot.yaml declares.
    samples: u64,
}

fn main() {
    play(|greeting| MyBot {
        rules: Rules::read(&greeting.message),
        random: Random(greeting.seed),
        samples: greeting.settings["samples"].number_or(SAMPLES as f64) as u64,
    });
}

impl Bot for MyBot {
    fn start(&mut self, _: &View, options: &[Cell]) -> Cell {
        options[self.random.below(options.len())]
    }

    // A beach house counts double. The others go north, but not many in a row, since one move can sweep it.
    fn place(&mut self, view: &View, options: &[Cell]) -> Cell {
        *best(options, |cell| {
            let own = view.houses.iter().filter(|(home, house)| house.owner == view.seat && home.row == cell.row);
            let merit = if cell.row == view.ruleset.sea_rows { 1000 } else { cell.row };
            merit as f64 - 2.0 * own.count() as f64 + self.random.fraction()
        })
    }

    fn plan(&mut self, view: &View, options: &[Actions]) -> Actions {
        self.choose(view, options)
    }

    fn order(&mut self, view: &View, options: &[Actions]) -> Actions {
        self.choose(view, options)
    }

    fn build(&mut self, view: &View, options: &[Cell]) -> Cell {
        self.choose(view, options)
    }

    fn renew(&mut self, view: &View, options: &[Cell]) -> Vec<Cell> {
        self.insure(view, options)
    }

    // Adds each house whose policy makes the outlook better.
    fn insure(&mut self, view: &View, options: &[Cell]) -> Vec<Cell> {
        let (seen, seed) = (self.rules.read_view(view.message), self.random.bits());
        let (mut cells, mut chosen) = (Vec::new(), Vec::new());
        let mut most = value(view, &seen, seed, self.samples, |game| game.cover(&[]));
        for (cell, option) in seen.options().into_iter().zip(options).filter(|pair| seen.in_reach(pair.0)) {
            cells.push(cell);
            let with_it = value(view, &seen, seed, self.samples, |game| game.cover(&cells));
            if with_it > most + MARGIN {
                most = with_it;
                chosen.push(*option);
            } else {
                cells.pop();
            }
        }
        chosen
    }
}

impl MyBot {
    fn choose<T: Clone>(&mut self, view: &View, options: &[T]) -> T {
        let (seen, seed) = (self.rules.read_view(view.message), self.random.bits());
        // The engine's options are in the same order as the referee's.
        let pairs: Vec<_> = seen.options().into_iter().zip(options).collect();
        best(&pairs, |pair| value(view, &seen, seed, self.samples, |game| game.choose(pair.0))).1.clone()
    }
}

/// The mean outlook after an answer. Every answer meets the same samples, so that luck cancels out.
fn value(view: &View, seen: &Game, first_seed: u64, samples: u64, answer: impl Fn(&mut Game) -> bool) -> f64 {
    let mut total = 0.0;
    for sample in 0..samples {
        let mut game = seen.sample(first_seed.wrapping_add(sample));
        if !answer(&mut game) {
            return f64::MIN; // it costs more than we have
        }
        game.play_out((ROUNDS * view.players) as i32);
        total += outlook(&game, view);
    }
    total / samples as f64
}

/// For each rival, from -1 (it has beaten us) to 1 (we have beaten it), added up.
fn outlook(game: &Game, view: &View) -> f64 {
    let clear = (2 * view.ruleset.house_value.plain + 1) as f64; // a lead that counts as half a win
    let worth = worths(game, view);
    let against = |rival: usize| {
        let lead = worth[view.seat] - worth[rival];
        match game.kind() {
            Kind::Over => (game.place(rival) - game.place(view.seat)).signum() as f64,
            _ => lead / (lead.abs() + clear),
        }
    };
    (0..view.players).map(against).sum()
}

/// By seat, its score. A house that the stone has yet to pass counts half.
fn worths(game: &Game, view: &View) -> Vec<f64> {
    let mut worth: Vec<f64> = (0..view.players).map(|seat| game.score(seat) as f64).collect();
    let (width, values) = (view.ruleset.width, &view.ruleset.house_value);
    for cell in game.stone() / width * width..view.rows * width {
        let square = game.square(cell);
        if square & HOUSE != 0 {
            let premium = square & DUPLEX != 0 || cell / width == view.ruleset.sea_rows;
            worth[(square & OWNER) as usize] -= (if premium { values.premium } else { values.plain }) as f64 / 2.0;
        }
    }
    worth
}
