from windcity_arena.cli import main

main(prog_name="windcity")
