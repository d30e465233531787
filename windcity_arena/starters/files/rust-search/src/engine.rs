//! The C engine for Rust. windcity_engine.h explains each call, and checks every argument.
#![allow(dead_code)]

use std::ffi::{c_void, CString};
use std::os::raw::c_char;

/// What a game waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Kind {
    Start,
    Place,
    Draw,
    Plan,
    Renew,
    Insure,
    Order,
    Build,
    Over,
}

// The flags of a square. For a house, `square & OWNER` is its owner's seat.
pub const OWNER: i32 = 7;
pub const HOUSE: i32 = 8;
pub const DUPLEX: i32 = 16;
pub const INSURED: i32 = 32;
pub const STATION: i32 = 64;
const MAX_OPTIONS: usize = 8192;

type Pointer = *mut c_void;

extern "C" {
    fn wc_rules_read(greeting: *const c_char) -> Pointer;
    fn wc_game_new(rules: Pointer) -> Pointer;
    fn wc_game_free(game: Pointer);
    fn wc_read_view(game: Pointer, decision: *const c_char) -> i32;
    fn wc_copy(to: Pointer, from: Pointer);
    fn wc_sample(to: Pointer, from: Pointer, seed: u64);
    fn wc_ask_for_draws(game: Pointer, on: i32);
    fn wc_kind(game: Pointer) -> Kind;
    fn wc_seat(game: Pointer) -> i32;
    fn wc_options(game: Pointer, options: *mut i32) -> i32;
    fn wc_choose(game: Pointer, option: i32) -> i32;
    fn wc_cover(game: Pointer, cells: *const i32, count: i32) -> i32;
    fn wc_play_out(game: Pointer, turns: i32);
    fn wc_hash(game: Pointer) -> u64;
    fn wc_turn(game: Pointer) -> i32;
    fn wc_mover(game: Pointer) -> i32;
    fn wc_stone(game: Pointer) -> i32;
    fn wc_bank(game: Pointer) -> i32;
    fn wc_card(game: Pointer) -> i32;
    fn wc_square(game: Pointer, cell: i32) -> i32;
    fn wc_in_reach(game: Pointer, cell: i32) -> i32;
    fn wc_is_bankrupt(game: Pointer, seat: i32) -> i32;
    fn wc_money(game: Pointer, seat: i32) -> i64;
    fn wc_score(game: Pointer, seat: i32) -> i64;
    fn wc_place(game: Pointer, seat: i32) -> i32;
}

/// Rules are never freed, so they outlive every game.
#[derive(Clone, Copy)]
pub struct Rules(Pointer);

pub struct Game {
    game: Pointer,
    rules: Rules,
}

// Rules never change, and a game is changed only through `&mut`.
unsafe impl Send for Rules {}
unsafe impl Sync for Rules {}
unsafe impl Send for Game {}
unsafe impl Sync for Game {}

impl Rules {
    pub fn read(greeting: &str) -> Rules {
        let text = CString::new(greeting).unwrap();
        let rules = unsafe { wc_rules_read(text.as_ptr()) };
        assert!(!rules.is_null(), "the engine cannot read the greeting");
        Rules(rules)
    }

    /// The position in a decision's message. Play ahead in samples of it.
    pub fn read_view(self, decision: &str) -> Game {
        let (game, text) = (self.new_game(), CString::new(decision).unwrap());
        assert!(unsafe { wc_read_view(game.game, text.as_ptr()) } == 0, "the engine cannot read the view");
        game
    }

    fn new_game(self) -> Game {
        let game = unsafe { wc_game_new(self.0) };
        assert!(!game.is_null(), "there is no memory for a game");
        Game { game, rules: self }
    }
}

#[rustfmt::skip]
impl Game {
    /// A copy in which `seed` decides the cards to come, and a rival's hidden card and plan.
    pub fn sample(&self, seed: u64) -> Game {
        let sample = self.rules.new_game();
        unsafe { wc_sample(sample.game, self.game, seed) };
        sample
    }

    /// In the same order as the referee's. A cell is `row * width + column`, and [4, 1, 3] is 413.
    pub fn options(&self) -> Vec<i32> {
        let mut options = Vec::with_capacity(MAX_OPTIONS);
        unsafe {
            let count = wc_options(self.game, options.as_mut_ptr());
            options.set_len(count as usize);
        }
        options.shrink_to_fit();
        options
    }

    /// Answers any decision but `Renew` and `Insure`. False for an illegal option.
    pub fn choose(&mut self, option: i32) -> bool { unsafe { wc_choose(self.game, option) == 0 } }

    /// Answers `Renew` or `Insure`. False if a cell is no option, or the seat cannot pay.
    pub fn cover(&mut self, cells: &[i32]) -> bool {
        unsafe { wc_cover(self.game, cells.as_ptr(), cells.len() as i32) == 0 }
    }

    pub fn ask_for_draws(&mut self, on: bool) { unsafe { wc_ask_for_draws(self.game, on as i32) } }
    pub fn play_out(&mut self, turns: i32) { unsafe { wc_play_out(self.game, turns) } }
    pub fn hash(&self) -> u64 { unsafe { wc_hash(self.game) } }
    pub fn kind(&self) -> Kind { unsafe { wc_kind(self.game) } }
    pub fn seat(&self) -> usize { unsafe { wc_seat(self.game) as usize } }
    pub fn turn(&self) -> usize { unsafe { wc_turn(self.game) as usize } }
    pub fn mover(&self) -> usize { unsafe { wc_mover(self.game) as usize } }
    pub fn stone(&self) -> i32 { unsafe { wc_stone(self.game) } }
    pub fn bank(&self) -> usize { unsafe { wc_bank(self.game) as usize } }
    pub fn card(&self) -> Option<usize> { unsafe { wc_card(self.game).try_into().ok() } }
    pub fn square(&self, cell: i32) -> i32 { unsafe { wc_square(self.game, cell) } }
    pub fn in_reach(&self, cell: i32) -> bool { unsafe { wc_in_reach(self.game, cell) != 0 } }
    pub fn is_bankrupt(&self, seat: usize) -> bool { unsafe { wc_is_bankrupt(self.game, seat as i32) != 0 } }
    pub fn money(&self, seat: usize) -> i64 { unsafe { wc_money(self.game, seat as i32) } }
    pub fn score(&self, seat: usize) -> i64 { unsafe { wc_score(self.game, seat as i32) } }
    pub fn place(&self, seat: usize) -> i64 { unsafe { wc_place(self.game, seat as i32).into() } }
}

impl Clone for Game {
    fn clone(&self) -> Game {
        let copy = self.rules.new_game();
        unsafe { wc_copy(copy.game, self.game) };
        copy
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        unsafe { wc_game_free(self.game) }
    }
}
