build: [["cc", "-O2", "-pthread", "-o", "bot.out", "main.c", "pick.c", "-lm"]]
command: ["./bot.out"]
