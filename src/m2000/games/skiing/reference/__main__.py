"""The reference game as a driver. Its argument is a JSON file of rules."""

import json
import sys
from pathlib import Path

from .rules import Rules
from .scene import Scene

if __name__ == "__main__":
    rules = Rules.from_json(json.loads(Path(sys.argv[1]).read_bytes()))
    for line in sys.stdin:
        print(json.dumps(rules.play(Scene.from_wire(json.loads(line)))), flush=True)
