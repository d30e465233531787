# The names and options that the docs of 1.0.0 and 1.1.0 show. All else is private.
# A signature has the parameters that the docs name: in their order, or after `*` as keywords.
# `...` stands for one whose name the docs do not give.
python:
  windcity_arena:
    hookimpl:
    IllegalMove:
    InputError:
    CheckFailed:
    ArenaError:
    Match:
    SettingError(key, message):
    load_ruleset(...):
    load_results(folder):
    run_tournament(config, out, *, workers, seed, cluster, report):
    strike(folder, bot, why, *, undo):
    compare_bots(..., ..., *, games, corrected, margin, alpha, beta, max_games, table_size, fill, ruleset, config, seed, out, workers, cluster):
    tune_bot(..., ..., *, against, games, corrected, table_size, fill, ruleset, config, seed, out, workers, cluster):
    Bot: &bot >-
      start(view, options) place(view, options) build(view, options) plan(view, options) order(view, options)
      renew(view, options) insure(view, options)
    View: >-
      seat players turn mover bankrupt money all_money cards_left card plan stone stations bank houses rows reach
      ruleset history time_left orders(plan) preview(order) sample(rng)
    Cell: column row
    House: owner duplex insured premium
    Card: id actions action(number) price(plan)
    Action: do steps price
    Preview: path lost stations bonus
    Game(players, seed, ruleset): >-
      decision apply(answer) forfeit(reason) view(seat) copy() play_out(rng, turns) turn scores result events
    Decision: kind seat options
    Result: end scores places
    Ruleset: >-
      name board setups start_money station_value bonus no_buy_rows max_turns insurance renewal house_value deck
    Results: >-
      name folder finished standings rows() games rounds ranking stages marks references rulings struck
      read_log(game) log_path(game) times() manifest
    Format: >-
      seats() pair(number, tallies) merit(bot, tallies) settings resolved_settings() buchholz ranks_by rank_column
      rank_figure(bot, tallies) still_in(tallies) tie_break(match) walkovers merit_after_rulings(bot, tallies)
      games() repeats_bots advice() version at_version(version)
    Field: bots draw seeded table_size deals same_deals settings
    Round(tables, byes, deals):
    Tallies: buchholz(bot)
    Tally: points points_per_match points_per_game mean_score games wins forfeits byes matches met
    Comparison: difference interval raw breakdown as_dict()
    Tuning: options difference interval as_dict()
    Season(...): >-
      create(...) enter(..., ...) play(..., *, workers) standings() versions(...) games(..., *, limit) export(...)
      go_back withdraw strike drop_upload pause resume move_deadline close final read_log(batch, game) read_output
  windcity_arena.season:
    Season(...):
    is_season(folder):
  windcity_arena.builtin:
    RandomBot: *bot
    Greedy: *bot
    Search(*, rollouts): *bot
    Expert: *bot
    windcity_bots():
  windcity_arena.builtin.valuation:
    value(..., ...):
    draw_values(...):
    option_values(view, kind, options, rng, *, company):
    Company(*, favourite, casual):
  windcity_arena.testing:
    position(kind, *, stone, houses, stations, money, bank, card, plan, players, ruleset):
    ask(bot, game):
  windcity_arena.rl:
    env(players, ruleset, *, render_mode):
    vector_env(num_envs, players, ruleset, *, opponents, seat):
    Encoding: action(kind, option) split(vector) marks kinds card_columns outcome_columns
    Observation:
    PolicyBot: act(observation)
    as_bot(...):
  windcity_arena.cli:
    main:

commands:
  run: --out --workers --seed --cluster --no-report --dry-run --json
  leaderboard:
  report: --bot-output
  feedback: --out
  strike: --why --undo
  init:
  submit: --to --name --replace --config --no-sandbox
  intake: --config --roster --no-sandbox --json
  secret:
  balance: --players --games --bot --seed --json
  doctor:
  season init: --config
  season enter: --team --json
  season play: --batches --workers --cluster
  season withdraw:
  season versions: --use --json
  season pause:
  season resume:
  season close:
  season final: --beacon --workers --cluster
  season export:
  serve: --host --port --url --workers --cluster --max-upload --open
  invite: --roster --organiser --url --json
  backup:
  new: --language --search
  check: --config --ruleset --profile
  play: --seed --log --ruleset --isolation --config
  compare: >-
    --games --corrected --raw --out --margin --alpha --beta --max-games --table-size --fill --seed --workers
    --cluster --ruleset --config --json
  tune: >-
    --option --against --games --raw --out --table-size --fill --seed --workers --cluster --ruleset --config --json
  review: --seat --top --samples --html --json
  debug: --seat --bot --turn
  bots: --json
  verify: --commitment --workers
  reproduce: --strict
  screen: --public --no-sandbox --json
  replay: --turn --seat --step --html --bot-output

config:
  keys: >-
    bots name format tables rounds challenger games references stages table_size deals same_deals seed secret
    beacon ruleset limits isolation compress store report
  limits: move bank startup idle game_idle memory
  bot: name bot options command folder
  report: bot_output

season:
  name: Every key
  table_size: 3
  house: [random]
  batch: 100
  entries_a_day: 2
  closes: 2099-02-01 18:00 Europe/Amsterdam
  final: {format: round-robin, deals: 2, table_size: 2, limits: {move: 2s}, beacon: "4 8 15"}
  ruleset: contest
  limits: {game_idle: 20s}
  isolation: process
  store: files
