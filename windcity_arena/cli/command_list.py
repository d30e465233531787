"""Every command and its summary. They stand here so that `--help` imports no command's module."""

COMMANDS = {
    "Tournaments": {
        "run": "Play a tournament, or resume one.",
        "leaderboard": "Rebuild the standings from the logs.",
        "report": "Rebuild the results site from the logs.",
        "feedback": "Write each team its private results and output.",
        "strike": "Disqualify a bot after play, on the record.",
        "export": "Copy the public part of a tournament or a season.",
        "init": "Set up an arena: bots/, configs/ and results/.",
        "submit": "Check a bot and enter it in an arena.",
        "intake": "Enter a whole class from a course's download.",
        "grade": "Turn a benchmark's marks into a course's grades.",
        "secret": "Commit to a secret before entries close.",
        "balance": "Measure how a ruleset plays.",
        "doctor": "Show what this machine can enforce.",
    },
    "A contest that lasts": {
        "season": "Run a standing ladder that takes entries for weeks.",
        "serve": "Serve a season: teams upload bots to a live ladder.",
        "invite": "Give teams their tokens and sign-in links.",
        "backup": "Copy a contest into one file, even while it runs.",
    },
    "Writing a bot": {
        "new": "Write a first bot.",
        "check": "Try a bot under a tournament's limits.",
        "play": "Play one game; `human` takes a seat yourself.",
        "compare": "Find out whether one bot is stronger, and by how much.",
        "tune": "Search a bot's numeric options.",
        "review": "Find a seat's costliest decisions, in a log or many.",
        "debug": "Run a bot on a log's decisions, for pdb or gdb.",
        "team": "Your team on a server: its rank, games and challenges.",
        "bots": "List the bots that can be named.",
    },
    "Auditing": {
        "verify": "Referee a log, or audit a results folder.",
        "reproduce": "Run the bots again and compare their decisions.",
        "screen": "List signs of copying and collusion.",
        "replay": "Show a game, in the terminal or as a web page.",
    },
}
