import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        reply = {"ready": True}
    else:
        reply = {"answer": [] if message["kind"] in ("renew", "insure") else message["options"][-1]}
    print(json.dumps(reply), flush=True)
