command: [python3, caller.py]
