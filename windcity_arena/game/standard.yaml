# Wind City, by Reinhold Wittig: the default ruleset.
#
# Printed in the rulebook: the set-ups, all money, card 2, that there are 25 cards, that every move east or west
# is even, and a few moves of other cards. Ours: the board's size, the other 24 cards and the turn limit.
# As on card 2, a second move in the same direction costs 2. docs/author/rules.md says more.
name: standard
expert_net: standard  # not a rule: the net that the bot `expert` plays by

board: {width: 13, sea_rows: 2, strip_rows: 4, stations_per_part: 1}

setups:
  - {players: 2, strips: 2, houses_per_strip: 6, max_beach: 3}
  - {players: 3, strips: 2, houses_per_strip: 6, max_beach: 3}
  - {players: 4, strips: 3, houses_per_strip: 4, max_beach: 3}
  - {players: 5, strips: 4, houses_per_strip: 3, max_beach: 2}

start_money: 40
station_value: 5
bonus: 3
no_buy_rows: 3
max_turns: 200

# A premium house is a beach house or a duplex.
insurance: {plain: 3, premium: 6}
renewal: {plain: 2, premium: 3}
house_value: {plain: 10, premium: 20}

deck:
  - id: 1
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 2, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 4, price: 1}
      - {do: buy, price: 4}
  - id: 2
    actions:
      - {do: south, steps: 1, price: 1}
      - {do: north, steps: 4, price: 3}
      - {do: west, steps: 2, price: 1}
      - {do: west, steps: 2, price: 2}
      - {do: buy, price: 4}
  - id: 3
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 4, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 6, price: 1}
      - {do: buy, price: 3}
  - id: 4
    actions:
      - {do: south, steps: 1, price: 1}
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 4, price: 1}
      - {do: west, steps: 6, price: 1}
      - {do: buy, price: 4}
  - id: 5
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 6, price: 1}
      - {do: west, steps: 4, price: 1}
      - {do: west, steps: 6, price: 2}
      - {do: buy, price: 5}
  - id: 6
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 2, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 6, price: 1}
      - {do: west, steps: 6, price: 2}
  - id: 7
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 6, price: 1}
      - {do: west, steps: 6, price: 1}
      - {do: west, steps: 6, price: 2}
      - {do: buy, price: 4}
  - id: 8
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: north, steps: 2, price: 2}
      - {do: east, steps: 4, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: buy, price: 3}
  - id: 9
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 4, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 4, price: 1}
      - {do: west, steps: 6, price: 2}
  - id: 10
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 6, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 4, price: 1}
      - {do: buy, price: 5}
  - id: 11
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 4, price: 1}
      - {do: west, steps: 6, price: 1}
      - {do: west, steps: 6, price: 2}
      - {do: buy, price: 4}
  - id: 12
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 6, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 2, price: 1}
      - {do: west, steps: 6, price: 2}
  - id: 13
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 6, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 6, price: 1}
      - {do: buy, price: 4}
  - id: 14
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 4, price: 1}
      - {do: west, steps: 4, price: 1}
      - {do: west, steps: 6, price: 2}
      - {do: buy, price: 5}
  - id: 15
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 6, price: 1}
      - {do: west, steps: 2, price: 1}
      - {do: west, steps: 6, price: 2}
      - {do: buy, price: 4}
  - id: 16
    actions:
      - {do: north, steps: 3, price: 2}
      - {do: east, steps: 4, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 2, price: 1}
      - {do: west, steps: 6, price: 2}
  - id: 17
    actions:
      - {do: east, steps: 4, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 4, price: 1}
      - {do: west, steps: 6, price: 2}
      - {do: buy, price: 3}
  - id: 18
    actions:
      - {do: east, steps: 2, price: 1}
      - {do: east, steps: 4, price: 2}
      - {do: west, steps: 6, price: 1}
      - {do: west, steps: 6, price: 2}
      - {do: buy, price: 3}
  - id: 19
    actions:
      - {do: east, steps: 6, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 2, price: 1}
      - {do: west, steps: 4, price: 2}
      - {do: buy, price: 4}
  - id: 20
    actions:
      - {do: south, steps: 1, price: 1}
      - {do: east, steps: 6, price: 1}
      - {do: west, steps: 2, price: 1}
      - {do: west, steps: 6, price: 2}
      - {do: buy, price: 4}
  - id: 21
    actions:
      - {do: north, steps: 2, price: 2}
      - {do: east, steps: 4, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 6, price: 1}
      - {do: buy, price: 5}
  - id: 22
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 4, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 4, price: 1}
      - {do: buy, price: 4}
  - id: 23
    actions:
      - {do: east, steps: 2, price: 1}
      - {do: east, steps: 4, price: 2}
      - {do: west, steps: 2, price: 1}
      - {do: west, steps: 4, price: 2}
      - {do: buy, price: 3}
  - id: 24
    actions:
      - {do: east, steps: 6, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 4, price: 1}
      - {do: west, steps: 4, price: 2}
      - {do: buy, price: 3}
  - id: 25
    actions:
      - {do: north, steps: 1, price: 1}
      - {do: east, steps: 6, price: 1}
      - {do: east, steps: 6, price: 2}
      - {do: west, steps: 6, price: 1}
      - {do: west, steps: 6, price: 2}
