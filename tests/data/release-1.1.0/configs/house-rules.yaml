name: house rules
board: {width: 12, sea_rows: 4, strip_rows: 4, stations_per_part: 1}
setups:
- {players: 2, strips: 2, houses_per_strip: 6, max_beach: 3}
- {players: 3, strips: 2, houses_per_strip: 6, max_beach: 3}
- {players: 4, strips: 3, houses_per_strip: 4, max_beach: 3}
- {players: 5, strips: 4, houses_per_strip: 3, max_beach: 2}
start_money: 50
station_value: 8
bonus: 3
no_buy_rows: 3
max_turns: 12
insurance: {plain: 3, premium: 6}
renewal: {plain: 2, premium: 3}
house_value: {plain: 10, premium: 20}
deck:
- id: 1
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 3, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: west, steps: 4, price: 1}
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
  - {do: east, steps: 6, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 5, price: 1}
  - {do: buy, price: 4}
- id: 4
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 5, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 3}
- id: 5
  actions:
  - {do: north, steps: 2, price: 2}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 5, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 5}
- id: 6
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 4, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 4}
- id: 7
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 4, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 5, price: 1}
  - {do: west, steps: 6, price: 1}
- id: 8
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 5}
- id: 9
  actions:
  - {do: north, steps: 2, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: east, steps: 5, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 3}
- id: 10
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: east, steps: 5, price: 1}
  - {do: west, steps: 4, price: 1}
  - {do: buy, price: 6}
- id: 11
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 5, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 2, price: 1}
  - {do: west, steps: 6, price: 1}
- id: 12
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 4, price: 1}
  - {do: west, steps: 5, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 4}
- id: 13
  actions:
  - {do: north, steps: 1, price: 2}
  - {do: east, steps: 2, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 5, price: 1}
  - {do: west, steps: 6, price: 1}
- id: 14
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 3, price: 1}
  - {do: west, steps: 5, price: 1}
- id: 15
  actions:
  - {do: north, steps: 1, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 5, price: 1}
  - {do: west, steps: 6, price: 1}
- id: 16
  actions:
  - {do: north, steps: 1, price: 2}
  - {do: east, steps: 5, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 3}
- id: 17
  actions:
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 5, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 5}
- id: 18
  actions:
  - {do: east, steps: 1, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 4, price: 1}
  - {do: west, steps: 6, price: 1}
- id: 19
  actions:
  - {do: east, steps: 4, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 3, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 3}
- id: 20
  actions:
  - {do: east, steps: 6, price: 1}
  - {do: east, steps: 5, price: 1}
  - {do: west, steps: 6, price: 1}
  - {do: buy, price: 4}
- id: 21
  actions:
  - {do: east, steps: 2, price: 1}
  - {do: east, steps: 5, price: 1}
  - {do: east, steps: 6, price: 1}
  - {do: west, steps: 6, price: 1}
