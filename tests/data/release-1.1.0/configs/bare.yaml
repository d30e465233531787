bots: [random, ../bots/east.py, ../bots/picky.py]
