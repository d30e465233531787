"""`contest.yaml`: the config with which an author tests at home under the season's terms."""

from dataclasses import asdict

import yaml

from windcity_arena.base import MB
from windcity_arena.referee import Terms

_LONGEST = "24h"


def contest_config(name: str, terms: Terms) -> str:
    """With it, `check --config` gives the verdict that the season gives."""
    # A config cannot say "no limit", which a season of release 1.1.0 may have for sleeping.
    limits = {
        key: _LONGEST if value is None else f"{value:.15g}s" for key, value in asdict(terms.limits).items()
    }
    config = {
        "name": name,
        "bots": ["greedy", "random"],
        "table_size": terms.table_size,
        "check_sizes": terms.sizes,
        "allow_builtin": list(terms.allow_builtin or ()),
        "limits": limits | {"memory": f"{terms.limits.memory / MB:.15g}MB"},
        "ruleset": terms.ruleset.as_dict(),
    }
    return yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True)
