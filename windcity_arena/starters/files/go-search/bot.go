// A Wind City bot that tries each option in samples of the game, and plays on for a few turns to judge it.
// This is the file to edit. windcity.go speaks to the referee, and engine.go calls the rules, which are in C.
package main

import "math"

const (
	samples = 40 // for each option. A count and not a time, so that a seed repeats a game
	rounds  = 1  // how far to play on
	// A policy must improve the outlook by this much: a sampled mover does not expect it, so it looks too good.
	margin = 0.15
)

type MyBot struct {
	seen, game Game
	firstSeed  uint64
}

func main() { Play(&MyBot{}) }

func (*MyBot) Start(view *View, options []Cell) Cell {
	return options[view.Random.Intn(len(options))]
}

// A beach house counts double. The others go north, but not many in a row, since one move can sweep it.
func (*MyBot) Place(view *View, options []Cell) Cell {
	return Best(options, func(cell Cell) float64 {
		merit := float64(cell.Row()) + view.Random.Float64()
		if cell.Row() == view.Ruleset.Board.SeaRows {
			merit += 1000
		}
		for _, house := range view.Houses {
			if house.Owner == view.Seat && house.Cell.Row() == cell.Row() {
				merit -= 2
			}
		}
		return merit
	})
}

func (bot *MyBot) Plan(view *View, options []Actions) Actions  { return options[bot.choose(view)] }
func (bot *MyBot) Order(view *View, options []Actions) Actions { return options[bot.choose(view)] }
func (bot *MyBot) Build(view *View, options []Cell) Cell       { return options[bot.choose(view)] }
func (bot *MyBot) Renew(view *View, options []Cell) []Cell     { return bot.Insure(view, options) }

// Adds each house whose policy makes the outlook better.
func (bot *MyBot) Insure(view *View, options []Cell) (chosen []Cell) {
	choices := bot.lookAt(view)
	var cells []int32
	most := bot.value(view, func() bool { return bot.game.Cover(nil) })
	for i, cell := range choices {
		if !bot.seen.InReach(cell) {
			continue
		}
		if value := bot.value(view, func() bool { return bot.game.Cover(append(cells, cell)) }); value > most+margin {
			most, cells, chosen = value, append(cells, cell), append(chosen, options[i])
		}
	}
	return chosen
}

// The index of the best option.
func (bot *MyBot) choose(view *View) (best int) {
	most := math.Inf(-1)
	for i, choice := range bot.lookAt(view) {
		if value := bot.value(view, func() bool { return bot.game.Choose(choice) }); value > most {
			best, most = i, value
		}
	}
	return best
}

// Gives the engine's options, which are in the same order as the referee's.
func (bot *MyBot) lookAt(view *View) []int32 {
	if bot.seen == (Game{}) {
		rules := ReadRules(view.Greeting)
		bot.seen, bot.game = rules.NewGame(), rules.NewGame()
	}
	bot.seen.ReadView(view.Message)
	bot.firstSeed = view.Random.Uint64()
	return bot.seen.Options()
}

// The mean outlook after an answer. Every answer meets the same samples, so that luck cancels out.
func (bot *MyBot) value(view *View, answer func() bool) float64 {
	total, count := 0.0, uint64(view.Setting("samples", samples)) // an option that bot.yaml declares
	for sample := uint64(0); sample < count; sample++ {
		bot.game.SampleFrom(bot.seen, bot.firstSeed+sample)
		if !answer() {
			return math.Inf(-1) // it costs more than we have
		}
		bot.game.PlayOut(rounds * view.Players)
		total += outlook(bot.game, view)
	}
	return total / float64(count)
}

// For each rival, from -1 (it has beaten us) to 1 (we have beaten it), added up.
func outlook(game Game, view *View) (total float64) {
	clear := float64(2*view.Ruleset.HouseValue.Plain + 1) // a lead that counts as half a win
	worth := worths(game, view)
	for rival := 0; rival < view.Players; rival++ {
		if game.Kind() == KindOver {
			total += math.Max(-1, math.Min(1, float64(game.Place(rival)-game.Place(view.Seat))))
		} else {
			lead := worth[view.Seat] - worth[rival]
			total += lead / (math.Abs(lead) + clear)
		}
	}
	return total
}

// By seat, its score. A house that the stone has yet to pass counts half.
func worths(game Game, view *View) (worth []float64) {
	for seat := 0; seat < view.Players; seat++ {
		worth = append(worth, float64(game.Score(seat)))
	}
	board := view.Ruleset.Board
	for cell := int(game.Stone()) / board.Width * board.Width; cell < view.Rows*board.Width; cell++ {
		if square := game.Square(int32(cell)); square&SquareHouse != 0 {
			house := House{Premium: square&SquareDuplex != 0 || cell/board.Width == board.SeaRows}
			worth[square&SquareOwner] -= float64(view.Ruleset.HouseValue.Of(&house)) / 2
		}
	}
	return worth
}
