# One bot against a field. The challenger here is written in JavaScript, so this needs Node.
name: Gust's gauntlet
format: gauntlet
challenger: gust       # default: the first bot
bots:
  - {name: gust, command: [node, gust.js], folder: ../bots/gust}
  - random
  - greedy
  - ../bots/careful.py
isolation: auto        # these example bots are trusted, so they may also play where there is no sandbox
