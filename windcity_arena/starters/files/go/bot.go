// A Wind City bot that takes the move that pays best this turn. This is the file to edit.
// windcity.go speaks to the referee, and lists all that a view holds.
package main

import "fmt"

type MyBot struct{}

func main() { Play(&MyBot{}) }

// Each method gets a view of the table and the options.
// Take all chance from view.Random, so that a seed repeats a game.

func (*MyBot) Start(view *View, options []Cell) Cell {
	return options[view.Random.Intn(len(options))]
}

// A beach house counts double, and the storm comes from the south.
func (*MyBot) Place(view *View, options []Cell) Cell {
	return Best(options, func(cell Cell) float64 {
		if cell.Row() == view.Ruleset.Board.SeaRows {
			return 1000 + view.Random.Float64()
		}
		return float64(cell.Row()) + view.Random.Float64()
	})
}

// view.Previews has every way to play the card, and what each would do.
func (*MyBot) Plan(view *View, options []Actions) Actions {
	move := Best(view.Previews, func(move Preview) float64 { return worth(view, move) })
	view.Note(fmt.Sprintf("Worth %.1f", worth(view, move)), move.Path...) // shown in the replay
	return move.Plan
}

func (*MyBot) Order(view *View, options []Actions) Actions {
	return Best(view.Previews, func(move Preview) float64 { return worth(view, move) }).Order
}

func (*MyBot) Renew(view *View, options []Cell) []Cell { return nil }

// Valuable houses in the stone's row or the next. At most one for each rival, since the mover gets the money.
func (*MyBot) Insure(view *View, options []Cell) (chosen []Cell) {
	reserve := int(view.Setting("reserve", 20)) // an option: money that is kept for moves
	for _, cell := range options {
		left := view.Money - (len(chosen)+1)*view.Ruleset.Insurance.Premium
		ahead := cell.Row() - view.Stone.Row()
		atRisk := view.HouseAt(cell).Premium && (ahead == 0 || ahead == 1)
		if atRisk && left >= reserve && len(chosen) < view.Players-1 {
			chosen = append(chosen, cell)
		}
	}
	return chosen
}

func (*MyBot) Build(view *View, options []Cell) Cell {
	return options[len(options)-1] // the northmost
}

// What a move gains on the average rival, in money.
func worth(view *View, move Preview) float64 {
	income := move.Bonus + len(move.Stations)*view.Ruleset.StationValue - move.Price
	if view.Money+income < 0 {
		return -1e9 // bankrupt
	}
	total, rivals := float64(income), float64(view.Players-len(view.Bankrupt)-1)
	for _, cell := range move.Lost {
		house := view.HouseAt(cell)
		if value := float64(view.Ruleset.HouseValue.Of(house)); house.Owner == view.Seat {
			total -= value
		} else {
			total += value / rivals
		}
	}
	end := *view.Stone
	if len(move.Path) > 0 {
		end = move.Path[len(move.Path)-1]
	}
	return total + float64(end.Row())/10 // a small pull to the north, so that games end
}
