name: Frozen secret
secret: secret.txt
beacon: 4 8 15 16 23 42
table_size: 4
deals: 1
report: false
bots: [greedy, random, ../bots/thrifty.py, ../bots/careful.py]
