# One bot against a field. The challenger here is written in JavaScript, so this needs Node.
name: Gust's gauntlet
format: gauntlet
challenger: gust       # default: the first bot
table_size: 2
deals: 10
same_deals: true       # every table of a round gets the same deals
bots:
  - {name: gust, command: [node, gust.js], folder: ../bots/gust}
  - random
  - greedy
  - ../bots/careful.py
