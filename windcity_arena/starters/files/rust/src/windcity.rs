//! The Wind City protocol. A bot implements `Bot`.
#![allow(dead_code)]

use crate::json::{quote, Json};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Row 0 is the southmost, at sea.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: i32,
    pub column: i32,
}

/// A plan or an order. The number n stands for `card.actions[n - 1]`.
pub type Actions = Vec<usize>;

#[derive(Clone, Copy, Debug)]
pub struct House {
    pub owner: usize,
    pub duplex: bool,
    pub insured: bool,
    /// A beach house or a duplex.
    pub premium: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Prices {
    pub plain: i64,
    pub premium: i64,
}

impl Prices {
    pub fn of(&self, house: &House) -> i64 {
        if house.premium { self.premium } else { self.plain }
    }
}

#[derive(Clone, Debug)]
pub struct Action {
    /// north, south, east, west or buy.
    pub kind: String,
    pub steps: i32,
    pub price: i64,
}

#[derive(Clone, Debug)]
pub struct Card {
    pub id: usize,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug)]
pub struct Ruleset {
    pub name: String,
    pub width: i32,
    pub sea_rows: i32,
    pub strip_rows: i32,
    pub stations_per_part: usize,
    // These three are for this game's number of players.
    pub strips: usize,
    pub houses_per_strip: usize,
    pub max_beach: usize,
    pub start_money: i64,
    pub station_value: i64,
    pub bonus: i64,
    pub no_buy_rows: i32,
    pub max_turns: usize,
    pub insurance: Prices,
    pub renewal: Prices,
    pub house_value: Prices,
    pub deck: Vec<Card>,
}

/// One way to play the card, and what it would do if no insurance changed.
#[derive(Clone, Debug)]
pub struct Preview {
    pub plan: Actions,
    pub order: Actions,
    pub price: i64,
    pub path: Vec<Cell>,
    pub lost: Vec<Cell>,
    pub stations: Vec<Cell>,
    pub bonus: i64,
}

/// A line of the game's log. What its kind lacks, or a rival hides, is empty or 0.
#[derive(Clone, Debug)]
pub struct Event {
    pub kind: String,
    pub seat: usize,
    pub card: Option<usize>,
    pub cells: Vec<Cell>,
    pub actions: Actions,
    pub order: Actions,
    pub path: Vec<Cell>,
    pub lost: Vec<Cell>,
    pub stations: Vec<Cell>,
    pub earned: i64,
    pub owed: i64,
    pub bankrupt: bool,
}

pub struct Greeting {
    pub seed: u64,
    pub ruleset: Ruleset,
    /// The bot's `options` in the config.
    pub settings: Json,
    /// The referee's own line, for the C engine.
    pub message: String,
}

/// All that this seat may know.
pub struct View<'a> {
    pub seat: usize,
    pub players: usize,
    /// 0 during set-up.
    pub turn: usize,
    pub mover: usize,
    pub bankrupt: Vec<usize>,
    pub money: i64,
    /// By seat.
    pub all_money: Vec<i64>,
    /// Only if this seat is the mover.
    pub card: Option<Card>,
    pub plan: Option<Actions>,
    /// The ids of the cards not yet seen on this lap of the deck.
    pub cards_left: Vec<usize>,
    /// None only at `start`.
    pub stone: Option<Cell>,
    pub stations: Vec<Cell>,
    pub houses: BTreeMap<Cell, House>,
    /// The number of houses in the bank.
    pub bank: usize,
    /// The first row outside, where the game ends.
    pub rows: i32,
    /// The cells into which some card could carry the stone.
    pub reach: Vec<Cell>,
    /// At `plan`, `renew` and `order`.
    pub previews: Vec<Preview>,
    pub history: &'a [Event],
    /// The CPU seconds that this decision may take.
    pub time_left: f64,
    pub ruleset: &'a Ruleset,
    /// The referee's own line, for the C engine.
    pub message: &'a str,
    note: RefCell<String>,
}

impl View<'_> {
    /// A remark on this decision, for the replay.
    pub fn note(&self, text: &str, cells: &[Cell]) {
        self.note.replace(format!(r#","note":{{"text":{},"cells":{}}}"#, quote(text), write_cells(cells)));
    }
}

pub trait Bot {
    /// Where the stone starts.
    fn start(&mut self, view: &View, options: &[Cell]) -> Cell;
    /// Where to put a house.
    fn place(&mut self, view: &View, options: &[Cell]) -> Cell;
    /// Which actions of the card to pay for.
    fn plan(&mut self, view: &View, options: &[Actions]) -> Actions;
    /// Which policies to keep.
    fn renew(&mut self, view: &View, options: &[Cell]) -> Vec<Cell>;
    /// Which houses to insure.
    fn insure(&mut self, view: &View, options: &[Cell]) -> Vec<Cell>;
    /// In which order to make the moves.
    fn order(&mut self, view: &View, options: &[Actions]) -> Actions;
    /// Which house to make a duplex.
    fn build(&mut self, view: &View, options: &[Cell]) -> Cell;
}

/// SplitMix64, from a seed. Mind that a `HashMap` iterates in a new order in every run.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e3779b97f4a7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d049bb133111eb);
        bits ^ bits >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// The first item with the highest merit.
pub fn best<T>(items: &[T], mut merit: impl FnMut(&T) -> f64) -> &T {
    let judged = items.iter().map(|item| (merit(item), item));
    judged.reduce(|best, next| if next.0 > best.0 { next } else { best }).expect("there are no items").1
}

/// Plays one game, with the bot that `new_bot` makes from the greeting.
pub fn play<B: Bot>(new_bot: impl FnOnce(&Greeting) -> B) {
    let mut lines = std::io::stdin().lines().map(|line| line.expect("cannot read from the referee"));
    let greeting = read_greeting(lines.next().expect("there is no greeting"));
    let mut bot = new_bot(&greeting);
    println!(r#"{{"ready":true,"history":"new"}}"#);
    let mut history = Vec::new();
    for line in lines {
        let decision = Json::parse(&line);
        history.extend(decision["view"]["history"].list(read_event));
        let view = read_view(&decision, &line, &history, &greeting.ruleset);
        let options = &decision["options"];
        let answer = match decision["kind"].text() {
            "start" => write_cell(&bot.start(&view, &read_cells(options))),
            "place" => write_cell(&bot.place(&view, &read_cells(options))),
            "plan" => format!("{:?}", bot.plan(&view, &options.list(read_numbers))),
            "renew" => write_cells(&bot.renew(&view, &read_cells(options))),
            "insure" => write_cells(&bot.insure(&view, &read_cells(options))),
            "order" => format!("{:?}", bot.order(&view, &options.list(read_numbers))),
            _ => write_cell(&bot.build(&view, &read_cells(options))),
        };
        println!(r#"{{"answer":{}{}}}"#, answer, view.note.borrow());
    }
}

fn write_cell(cell: &Cell) -> String {
    format!("[{},{}]", cell.column, cell.row)
}

fn write_cells(cells: &[Cell]) -> String {
    format!("[{}]", cells.iter().map(write_cell).collect::<Vec<_>>().join(","))
}

fn read_greeting(message: String) -> Greeting {
    let hello = Json::parse(&message);
    let (rules, board) = (&hello["ruleset"], &hello["ruleset"]["board"]);
    let setup = rules["setups"].items().iter().find(|setup| setup["players"] == hello["players"]).unwrap();
    let prices = |key: &str| Prices { plain: rules[key]["plain"].int(), premium: rules[key]["premium"].int() };
    let ruleset = Ruleset {
        name: rules["name"].text().into(),
        width: board["width"].int() as i32,
        sea_rows: board["sea_rows"].int() as i32,
        strip_rows: board["strip_rows"].int() as i32,
        stations_per_part: board["stations_per_part"].size(),
        strips: setup["strips"].size(),
        houses_per_strip: setup["houses_per_strip"].size(),
        max_beach: setup["max_beach"].size(),
        start_money: rules["start_money"].int(),
        station_value: rules["station_value"].int(),
        bonus: rules["bonus"].int(),
        no_buy_rows: rules["no_buy_rows"].int() as i32,
        max_turns: rules["max_turns"].size(),
        insurance: prices("insurance"),
        renewal: prices("renewal"),
        house_value: prices("house_value"),
        deck: rules["deck"].list(read_card),
    };
    Greeting { seed: hello["seed"].int() as u64, ruleset, settings: hello["options"].clone(), message }
}

fn read_view<'a>(decision: &Json, message: &'a str, history: &'a [Event], ruleset: &'a Ruleset) -> View<'a> {
    let view = &decision["view"];
    View {
        seat: view["seat"].size(),
        players: view["players"].size(),
        turn: view["turn"].size(),
        mover: view["mover"].size(),
        bankrupt: read_numbers(&view["bankrupt"]),
        money: view["money"].int(),
        all_money: view["all_money"].list(Json::int),
        card: view["card"].maybe(read_card),
        plan: view["plan"].maybe(read_numbers),
        cards_left: read_numbers(&view["cards_left"]),
        stone: view["stone"].maybe(read_cell),
        stations: read_cells(&view["stations"]),
        houses: view["houses"].items().iter().map(read_house).collect(),
        bank: view["bank"].size(),
        rows: view["rows"].int() as i32,
        reach: read_cells(&view["reach"]),
        previews: decision["previews"].list(read_preview),
        history,
        time_left: view["time_left"].number(),
        ruleset,
        message,
        note: RefCell::default(),
    }
}

fn read_numbers(list: &Json) -> Vec<usize> {
    list.list(Json::size)
}

fn read_cell(pair: &Json) -> Cell {
    Cell { column: pair.items()[0].int() as i32, row: pair.items()[1].int() as i32 }
}

fn read_cells(list: &Json) -> Vec<Cell> {
    list.list(read_cell)
}

fn read_card(card: &Json) -> Card {
    let actions = card["actions"].list(|action| Action {
        kind: action["do"].text().into(),
        steps: action["steps"].int() as i32,
        price: action["price"].int(),
    });
    Card { id: card["id"].size(), actions }
}

fn read_house(json: &Json) -> (Cell, House) {
    let [duplex, insured, premium] = ["duplex", "insured", "premium"].map(|key| json[key].is_true());
    (read_cell(&json["cell"]), House { owner: json["owner"].size(), duplex, insured, premium })
}

fn read_preview(preview: &Json) -> Preview {
    Preview {
        plan: read_numbers(&preview["plan"]),
        order: read_numbers(&preview["order"]),
        price: preview["price"].int(),
        path: read_cells(&preview["path"]),
        lost: read_cells(&preview["lost"]),
        stations: read_cells(&preview["stations"]),
        bonus: preview["bonus"].int(),
    }
}

fn read_event(line: &Json) -> Event {
    Event {
        kind: line["type"].text().into(),
        seat: line["seat"].size(),
        card: line["card"].maybe(Json::size),
        cells: line["cell"].maybe(read_cell).map_or_else(|| read_cells(&line["cells"]), |cell| vec![cell]),
        actions: read_numbers(&line["actions"]),
        order: read_numbers(&line["order"]),
        path: read_cells(&line["path"]),
        lost: read_cells(&line["lost"]),
        stations: read_cells(&line["stations"]),
        earned: line["earned"].int(),
        owed: line["owed"].int(),
        bankrupt: line["bankrupt"].is_true(),
    }
}
