"""Measuring bots and rulesets outside a contest."""
