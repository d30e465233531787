// A Wind City bot that tries each option in samples of the game, and plays on for a few turns to judge it.
// This is the file to edit. windcity.hpp speaks to the referee, and windcity_engine.h has the rules.
#include <algorithm>
#include <cmath>

#include "windcity.hpp"
#define WINDCITY_ENGINE_IMPLEMENTATION
#include "windcity_engine.h"

using namespace windcity;

const int SAMPLES = 40;  // for each option. A count and not a time, so that a seed repeats a game
const int ROUNDS = 1;    // how far to play on
// A policy must improve the outlook by this much: a sampled mover does not expect it, so it looks too good.
const double MARGIN = 0.15;

struct MyBot : Bot {
    wc_rules* rules = nullptr;
    wc_game *seen = nullptr, *game = nullptr;
    std::vector<int> choices;  // the engine's options, in the same order as the referee's
    uint64_t first_seed = 0;
    int samples = 0;

    void begin() override {
        samples = int(settings["samples"].number_or(SAMPLES));  // an option that bot.yaml declares
        rules = wc_rules_read(greeting.c_str());
        if (!rules) throw std::runtime_error("the engine cannot read the greeting");
        seen = wc_game_new(rules);
        game = wc_game_new(rules);
    }

    Cell start(const View&, const Cells& options) override { return options[random.below(options.size())]; }

    // A beach house counts double. The others go north, but not many in a row, since one move can sweep it.
    Cell place(const View& view, const Cells& options) override {
        return best(options, [&](Cell cell) {
            int merit = cell.row == ruleset.sea_rows ? 1000 : cell.row;
            for (const House& house : view.houses) merit -= 2 * (house.owner == view.seat && house.cell.row == cell.row);
            return merit + random.fraction();
        });
    }

    Actions plan(const View& view, const std::vector<Actions>& options) override { return options[choose(view)]; }
    Actions order(const View& view, const std::vector<Actions>& options) override { return options[choose(view)]; }
    Cell build(const View& view, const Cells& options) override { return options[choose(view)]; }
    Cells renew(const View& view, const Cells& options) override { return cover(view, options); }
    Cells insure(const View& view, const Cells& options) override { return cover(view, options); }

    // The index of the best option.
    size_t choose(const View& view) {
        look_at(view);
        std::vector<double> values;
        for (int choice : choices) values.push_back(value([&] { return wc_choose(game, choice); }));
        return std::max_element(values.begin(), values.end()) - values.begin();
    }

    // Adds each house whose policy makes the outlook better.
    Cells cover(const View& view, const Cells& options) {
        look_at(view);
        Cells chosen;
        std::vector<int> cells;
        auto answer = [&] { return wc_cover(game, cells.data(), int(cells.size())); };
        double most = value(answer);
        for (size_t i = 0; i < options.size(); i++) {
            if (!wc_in_reach(seen, choices[i])) continue;
            cells.push_back(choices[i]);
            double with_it = value(answer);
            if (with_it > most + MARGIN) most = with_it, chosen.push_back(options[i]);
            else cells.pop_back();
        }
        return chosen;
    }

    void look_at(const View& view) {
        if (wc_read_view(seen, view.message.c_str())) throw std::runtime_error("the engine cannot read the view");
        choices.resize(WC_MAX_OPTIONS);
        choices.resize(wc_options(seen, choices.data()));
        first_seed = random.next();
    }

    // The mean outlook after an answer. Every answer meets the same samples, so that luck cancels out.
    template <class Answer>
    double value(Answer answer) {
        double total = 0;
        for (int sample = 0; sample < samples; sample++) {
            wc_sample(game, seen, first_seed + sample);
            if (answer()) return -1e18;  // it costs more than we have
            wc_play_out(game, ROUNDS * wc_players(rules));
            total += outlook(wc_seat(seen));
        }
        return total / samples;
    }

    // For each rival, from -1 (it has beaten us) to 1 (we have beaten it), added up.
    double outlook(int seat) const {
        double total = 0, clear = 2 * ruleset.house_value.plain + 1;  // a lead that counts as half a win
        std::vector<double> worth = worths();
        for (int rival = 0; rival < wc_players(rules); rival++) {
            double lead = worth[seat] - worth[rival];
            if (wc_end(game)) total += std::clamp(wc_place(game, rival) - wc_place(game, seat), -1, 1);
            else total += lead / (std::abs(lead) + clear);
        }
        return total;
    }

    // By seat, its score. A house that the stone has yet to pass counts half.
    std::vector<double> worths() const {
        std::vector<double> worth;
        for (int seat = 0; seat < wc_players(rules); seat++) worth.push_back(double(wc_score(game, seat)));
        int width = wc_width(rules);
        for (int cell = wc_stone(game) / width * width; cell < wc_rows(rules) * width; cell++) {
            int square = wc_square(game, cell);
            if (!(square & WC_HOUSE)) continue;
            bool premium = square & WC_DUPLEX || cell / width == ruleset.sea_rows;
            worth[square & WC_OWNER] -= (premium ? ruleset.house_value.premium : ruleset.house_value.plain) / 2.0;
        }
        return worth;
    }
};

int main() { MyBot().play(); }
