"""The numbers that templates/how_to_play.html quotes."""

from windcity_arena.game import Ruleset


def rule_figures(ruleset: Ruleset) -> dict[str, int]:
    return {
        "money": ruleset.start_money,
        "station": ruleset.station_value,
        "bonus": ruleset.bonus,
        "turns": ruleset.max_turns,
        "insurance": ruleset.insurance.plain,
        "premium_insurance": ruleset.insurance.premium,
        "house": ruleset.house_value.plain,
        "premium_house": ruleset.house_value.premium,
    }
