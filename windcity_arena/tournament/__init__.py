"""Configs, schedules, running a tournament and auditing one."""
