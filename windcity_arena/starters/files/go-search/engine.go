// The C engine for Go, through cgo. windcity_engine.h explains each call.

package main

/*
#cgo CFLAGS: -O2
#define WINDCITY_ENGINE_IMPLEMENTATION
#include "windcity_engine.h"
*/
import "C"

import "unsafe"

// What a game waits for.
const (
	KindStart  = C.WC_START
	KindPlace  = C.WC_PLACE
	KindDraw   = C.WC_DRAW
	KindPlan   = C.WC_PLAN
	KindRenew  = C.WC_RENEW
	KindInsure = C.WC_INSURE
	KindOrder  = C.WC_ORDER
	KindBuild  = C.WC_BUILD
	KindOver   = C.WC_OVER
)

// The flags of a square. For a house, square & SquareOwner is its owner's seat.
const (
	SquareOwner   = C.WC_OWNER
	SquareHouse   = C.WC_HOUSE
	SquareDuplex  = C.WC_DUPLEX
	SquareInsured = C.WC_INSURED
	SquareStation = C.WC_STATION
)

// Rules last as long as the process.
type Rules struct{ rules *C.wc_rules }

func ReadRules(greeting []byte) Rules {
	rules := C.wc_rules_read(cString(greeting))
	if rules == nil {
		panic("the engine cannot read the greeting")
	}
	return Rules{rules}
}

// A Game lives in C's memory, out of the garbage collector's sight. Reuse a few, or Free each.
type Game struct{ game *C.wc_game }

func (rules Rules) NewGame() Game { return Game{C.wc_game_new(rules.rules)} }

func (g Game) ReadView(message []byte) {
	if C.wc_read_view(g.game, cString(message)) != 0 {
		panic("the engine cannot read the view")
	}
}

// Options come in the same order as the referee's. A cell is row*width + column, and [4, 1, 3] is 413.
func (g Game) Options() []int32 {
	var options [C.WC_MAX_OPTIONS]int32
	count := C.wc_options(g.game, (*C.int)(&options[0]))
	return append([]int32{}, options[:count]...)
}

// Choose answers any decision but KindRenew and KindInsure. It is false for an illegal option.
func (g Game) Choose(option int32) bool { return C.wc_choose(g.game, C.int(option)) == 0 }

// Cover answers KindRenew or KindInsure. It is false if a cell is no option, or the seat cannot pay.
func (g Game) Cover(cells []int32) bool {
	if len(cells) == 0 {
		return C.wc_cover(g.game, nil, 0) == 0
	}
	return C.wc_cover(g.game, (*C.int)(&cells[0]), C.int(len(cells))) == 0
}

func (g Game) AskForDraws(on bool) {
	if on {
		C.wc_ask_for_draws(g.game, 1)
	} else {
		C.wc_ask_for_draws(g.game, 0)
	}
}

func (g Game) Free()                             { C.wc_game_free(g.game) }
func (g Game) CopyFrom(from Game)                { C.wc_copy(g.game, from.game) }
func (g Game) SampleFrom(from Game, seed uint64) { C.wc_sample(g.game, from.game, C.uint64_t(seed)) }
func (g Game) PlayOut(turns int)                 { C.wc_play_out(g.game, C.int(turns)) }
func (g Game) Hash() uint64                      { return uint64(C.wc_hash(g.game)) }
func (g Game) Kind() int                         { return int(C.wc_kind(g.game)) }
func (g Game) Seat() int                         { return int(C.wc_seat(g.game)) }
func (g Game) Turn() int                         { return int(C.wc_turn(g.game)) }
func (g Game) Mover() int                        { return int(C.wc_mover(g.game)) }
func (g Game) Stone() int32                      { return int32(C.wc_stone(g.game)) }
func (g Game) Bank() int                         { return int(C.wc_bank(g.game)) }
func (g Game) Card() int                         { return int(C.wc_card(g.game)) }
func (g Game) Square(cell int32) int             { return int(C.wc_square(g.game, C.int(cell))) }
func (g Game) InReach(cell int32) bool           { return C.wc_in_reach(g.game, C.int(cell)) != 0 }
func (g Game) IsBankrupt(seat int) bool          { return C.wc_is_bankrupt(g.game, C.int(seat)) != 0 }
func (g Game) Money(seat int) int                { return int(C.wc_money(g.game, C.int(seat))) }
func (g Game) Score(seat int) int                { return int(C.wc_score(g.game, C.int(seat))) }
func (g Game) Place(seat int) int                { return int(C.wc_place(g.game, C.int(seat))) }

func cString(text []byte) *C.char {
	ended := append(text[:len(text):len(text)], 0)
	return (*C.char)(unsafe.Pointer(&ended[0]))
}
