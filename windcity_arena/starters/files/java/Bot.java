import java.util.ArrayList;
import java.util.List;

/**
 * A Wind City bot that takes the move that pays best this turn. This is the file to edit.
 * WindCity.java speaks to the referee, and lists all that a view holds.
 */
public class Bot extends WindCity {
    public static void main(String[] args) throws Exception {
        new Bot().play();
    }

    // Each method gets a view of the table and the options.
    // Take all chance from `random`, so that a seed repeats a game.
    Cell start(View view, List<Cell> options) {
        return options.get(random.nextInt(options.size()));
    }

    // A beach house counts double, and the storm comes from the south.
    Cell place(View view, List<Cell> options) {
        Cell best = null;
        double most = -1;
        for (Cell cell : options) {
            double merit = (cell.row() == ruleset.seaRows() ? 1000 : cell.row()) + random.nextDouble();
            if (merit > most) {
                best = cell;
                most = merit;
            }
        }
        return best;
    }

    List<Integer> plan(View view, List<List<Integer>> options) {
        Preview move = bestMove(view);
        note("Worth " + Math.round(worth(view, move)), move.path()); // shown in the replay
        return move.plan();
    }

    List<Integer> order(View view, List<List<Integer>> options) {
        return bestMove(view).order();
    }

    List<Cell> renew(View view, List<Cell> options) {
        return List.of();
    }

    // Valuable houses in the stone's row or the next. At most one for each rival, since the mover gets the money.
    List<Cell> insure(View view, List<Cell> options) {
        double reserve = settings.get("reserve").numberOr(20); // an option: money that is kept for moves
        List<Cell> chosen = new ArrayList<>();
        for (Cell cell : options) {
            long left = view.money() - (chosen.size() + 1L) * ruleset.insurance().premium();
            int ahead = cell.row() - view.stone().row();
            boolean atRisk = view.houses().get(cell).premium() && (ahead == 0 || ahead == 1);
            if (atRisk && left >= reserve && chosen.size() < view.players() - 1) chosen.add(cell);
        }
        return chosen;
    }

    Cell build(View view, List<Cell> options) {
        return options.get(options.size() - 1); // the northmost
    }

    /** view.previews() has every way to play the card, and what each would do. */
    Preview bestMove(View view) {
        Preview best = view.previews().get(0);
        for (Preview move : view.previews()) {
            if (worth(view, move) > worth(view, best)) best = move;
        }
        return best;
    }

    /** What a move gains on the average rival, in money. */
    double worth(View view, Preview move) {
        double total = move.bonus() + move.stations().size() * ruleset.stationValue() - move.price();
        if (view.money() + total < 0) return -1e9; // bankrupt

        int rivals = view.players() - view.bankrupt().size() - 1;
        for (Cell cell : move.lost()) {
            House house = view.houses().get(cell);
            double value = ruleset.houseValue().of(house);
            total += house.owner() == view.seat() ? -value : value / rivals;
        }
        Cell end = move.path().isEmpty() ? view.stone() : move.path().get(move.path().size() - 1);
        return total + end.row() / 10.0; // a small pull to the north, so that games end
    }
}
