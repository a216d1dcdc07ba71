"""A driver that speaks the protocol and knows no rules: the skier stays as the scene gives it."""

import json
import sys

if __name__ == "__main__":
    for line in sys.stdin:
        scene = json.loads(line)
        print(json.dumps([scene["skier"] for _ in scene["inputs"]]), flush=True)
