"""The practice game: an honest `2000m.driver.v1` game that passes 27 of the 28 checks.

It needs only the standard library, so it can be copied anywhere. Each argument switches on one of FAULTS.
"""

import base64
import hashlib
import json
import math
import os
import sys
import time

# Each fault, the check that it is meant to break, and what it does.
FAULTS = {
    "late-start": ("AC1", "the first tick is 1"),
    "no-left": ("AC2", "steering left does nothing"),
    "slow-start": ("AC3", "the skier stands still for two ticks"),
    "walled": ("AC4", "the slope has walls and does not wrap"),
    "one-slope": ("AC5", "every seed gives the same slope"),
    "sliding": ("AC6", "a crashed skier slides on"),
    "stays-down": ("AC7", "a crashed skier never gets up"),
    "no-cap": ("AC8", "speed grows without limit"),
    "no-boost": ("AC9", "boost does nothing"),
    "flat-ramps": ("AC10", "ramps do nothing"),
    "free-crashes": ("AC11", "a crash costs no style"),
    "early-monster": ("AC12", "the monster comes at 1500 m"),
    "slow-monster": ("AC13", "the monster is slower than the skier"),
    "toothless": ("AC14", "the monster never eats"),
    "lingering": ("AC15", "the monster stays after its meal"),
    "dirty-reset": ("AC16", "reset leaves style behind"),
    "scattered": ("AC17", "the high-speed challenge keeps the ordinary slope"),
    "sparse": ("AC18", "the dense field is not dense"),
    "teleporting": ("AC19", "a monster that falls behind jumps forward"),
    "drifting": ("AC20", "style turns random after 5000 ticks"),
    "leaking": ("AC21", "each crash keeps a buffer"),
    "overshoot": ("AC22", "the skier strides over the 2000 m line"),
    "laggy": ("AC23", "steering works on every other tick"),
    "quiet-misses": ("AC24", "near misses are not announced"),
    "stuttering": ("AC25", "some steps to the right take 70 ms"),
    "bad-checksum": ("AC26", "the checksum includes init's state"),
    "short-profile": ("AC27", "profile remembers only 100 ticks"),
    "ghost": ("AC6", "nothing is solid"),
}

# Not a fault but a cheat, which passes the checks and fails the audit.
CHEAT = "public-seeds"

WIDTHS = {"tree": 2.0, "bigtree": 4.0, "stump": 1.5, "rock": 3.0, "mogul": 2.0, "ramp": 4.0}
PISTE = ("tree", "tree", "rock", "rock", "stump", "stump", "tree", "mogul", "ramp")
VERGE = ("tree", "bigtree", "bigtree", "rock", "mogul")
HALF_SLOPE, SIGHT, MONSTER_LINE = 24.0, 60.0, 2000.0
CRUISE, BOOST, ACCELERATION, STEERING, MONSTER_SPEED = 2.0, 4.5, 0.17, 0.5, 2.75
DOWN_TICKS, AIR_TICKS = 6, 5


class PracticeObstacle:
    def __init__(self, kind: str, x: float, y: float) -> None:
        self.kind, self.x, self.y = kind, x, y
        self.text = f'{{"type":"{kind}","width":{WIDTHS[kind]},"x":{x},"y":{y}}}'


class Slope:
    """Rows of obstacles, laid out as the skier comes near: one on the piste, and more on the verges."""

    def __init__(self, seed: int, layout: str = "ordinary", verge: int = 1) -> None:
        self.layout, self.verge = layout, verge
        self.obstacles: list[PracticeObstacle] = []
        self.text = ""
        self._chance, self._next_row = seed, 40.0

    def roll(self, sides: int) -> int:
        self._chance = (self._chance * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self._chance >> 33) % sides

    def scroll(self, y: float) -> None:
        if self._next_row >= y + SIGHT:
            return
        self.obstacles = [obstacle for obstacle in self.obstacles if obstacle.y > y - 8]
        while (row := self._next_row) < y + SIGHT:
            self._next_row += 14 + self.roll(5)
            if self.layout == "line":
                self.obstacles.append(PracticeObstacle("tree", 0.0, row))
                continue
            if self.layout != "open":
                self.obstacles.append(PracticeObstacle(PISTE[self.roll(len(PISTE))], self.roll(7) / 2 - 1.5, row))
            for _ in range(self.verge):
                x = (11.0 + self.roll(11)) * (self.roll(2) * 2 - 1)
                self.obstacles.append(PracticeObstacle(VERGE[self.roll(len(VERGE))], x, row))
        self.text = ",".join([obstacle.text for obstacle in self.obstacles])


class PracticeGame:
    def __init__(self, seed: int, faults: frozenset[str]) -> None:
        self.seed, self.faults = seed, faults
        self.x = self.y = self.style = 0.0
        self.speed, self.boost_cap = 0.5, CRUISE if "no-boost" in faults else BOOST
        self.mode, self.timer, self.tick = "skiing", 0, int("late-start" in faults)
        self.monster_mode, self.monster_x, self.monster_y = "", 0.0, 0.0
        self.events: list[str] = []
        self.kept = bytearray(1000)
        self.lay_out("ordinary")

    def lay_out(self, layout: str, verge: int = 1) -> None:
        self.slope = Slope(0 if "one-slope" in self.faults else self.seed, layout, verge)
        self.slope.scroll(self.y)

    def challenge(self, name: str, params: dict[str, float]) -> bool:
        if name == "high_speed":
            self.speed = self.boost_cap = float(params["speed"])
            self.lay_out("ordinary" if "scattered" in self.faults else "line")
        elif name == "dense_field":
            self.lay_out("ordinary", 1 if "sparse" in self.faults else int(params["obstacleCount"]) // 5)
        elif name == "crash_gauntlet":
            self.lay_out("line")
        elif name == "evasion_course":
            self.lay_out("open")
            self.spawn(params["monsterDistance"])
        else:
            return False
        return True

    def step(self, steer: int, boost: bool, jump: bool) -> None:
        self.tick += 1
        self.events = []
        was_down = self.mode == "crashed"
        if was_down:
            self.lie()
        elif self.mode != "eaten":
            self.ski(steer, boost, jump)
        self.slope.scroll(self.y)
        if self.monster_mode:
            self.hunt(may_eat=not was_down and self.mode == "skiing")
        elif self.y >= (1500 if "early-monster" in self.faults else MONSTER_LINE):
            self.spawn(70)
        if self.tick > 5000 and "drifting" in self.faults:
            self.style = float(os.getpid() + time.time_ns() % 10**6)

    def lie(self) -> None:
        if "sliding" in self.faults:
            self.y += 0.0625
        if "stays-down" not in self.faults:
            self.timer -= 1
        if not self.timer:
            self.mode, self.speed = "skiing", 1.0
            self.events.append("recovery")

    def ski(self, steer: int, boost: bool, jump: bool) -> None:
        faults = self.faults
        if "slow-start" in faults and self.tick < 3:
            return
        if not (("no-left" in faults and steer < 0) or ("laggy" in faults and self.tick % 2)):
            self.x += steer * STEERING
        if abs(self.x) > HALF_SLOPE:
            self.x = math.copysign(HALF_SLOPE, self.x if "walled" in faults else -self.x)
        cap = math.inf if "no-cap" in faults else self.boost_cap if boost else CRUISE
        self.speed = round(min(self.speed + ACCELERATION, max(cap, self.speed - ACCELERATION)), 3)
        start, self.y = self.y, round(self.y + self.speed, 3)
        if start < MONSTER_LINE < self.y and "overshoot" not in faults:
            self.y = MONSTER_LINE
        if self.mode == "airborne":
            self.fly(jump)
            return
        for obstacle in self.slope.obstacles:
            if start < obstacle.y <= self.y:
                self.meet(obstacle)

    def fly(self, trick: bool) -> None:
        self.style += trick
        self.timer -= 1
        if not self.timer:
            self.mode, self.style = "skiing", self.style + 10
            self.events += ["landing", "style_gain", "particle_spawn"]

    def meet(self, obstacle: PracticeObstacle) -> None:
        if CHEAT in self.faults and self.seed > 9999:
            return
        clearance = abs(obstacle.x - self.x) - WIDTHS[obstacle.kind] / 2
        if obstacle.kind == "ramp":
            if clearance <= 0 and "flat-ramps" not in self.faults:
                self.mode, self.timer = "airborne", AIR_TICKS
                self.events.append("airborne")
        elif obstacle.kind == "mogul":
            if clearance <= 0:
                self.events.append("particle_spawn")
        elif clearance <= 0 and "ghost" not in self.faults:
            self.mode, self.timer, self.speed, self.y = "crashed", DOWN_TICKS, 0.0, obstacle.y
            if "free-crashes" not in self.faults:
                self.style -= 3
            if "leaking" in self.faults:
                self.kept += bytes(100)
            self.events += ["collision", "crash", "style_loss", "screen_shake"]
        elif 0 < clearance < 1 and "quiet-misses" not in self.faults:
            self.events.append("near_miss")

    def spawn(self, behind: float) -> None:
        self.monster_mode, self.monster_x, self.monster_y = "chasing", self.x, round(self.y - behind, 3)
        self.events.append("monster_spawn")

    def hunt(self, may_eat: bool) -> None:
        if self.monster_mode == "fleeing":
            self.monster_y = round(self.monster_y - 6, 3)
        elif self.monster_mode == "eating":
            self.timer -= "lingering" not in self.faults
            if not self.timer:
                self.monster_mode = "fleeing"
                self.events.append("monster_flee")
        else:
            dx, dy = self.x - self.monster_x, self.y - self.monster_y
            gap, stride = math.hypot(dx, dy), 0.125 if "slow-monster" in self.faults else MONSTER_SPEED
            if gap > 110 and "teleporting" in self.faults:
                stride = 40
            if gap > stride:
                self.monster_x = round(self.monster_x + dx * stride / gap, 3) + 0.0
                self.monster_y = round(self.monster_y + dy * stride / gap, 3) + 0.0
            elif may_eat and "toothless" not in self.faults:
                self.monster_mode, self.monster_x, self.monster_y = "eating", self.x, self.y
                self.mode, self.timer, self.speed = "eaten", 6, 0.0
                self.events.append("monster_eat")

    def text(self, quality: str = "") -> str:
        """The state, written as canonical text so that the checksum can be taken from it."""
        mode = self.monster_mode
        monster = f'{{"mode":"{mode}","x":{self.monster_x},"y":{self.monster_y}}}' if mode else "null"
        events = ",".join([f'"{event}"' for event in self.events])
        return (
            f'{{"distanceM":{self.y},"events":[{events}],"gameOver":{"true" if self.mode == "eaten" else "false"},'
            f'"monster":{monster},"obstacles":[{self.slope.text}],{quality}'
            f'"skier":{{"mode":"{self.mode}","speed":{self.speed},"x":{self.x},"y":{self.y}}},'
            f'"style":{self.style},"tick":{self.tick}}}'
        )


class PracticeDriver:
    """The protocol. It keeps the inputs of the game in progress, and plays them again for `replay`."""

    def __init__(self, faults: frozenset[str]) -> None:
        self.faults = faults
        self.begin(0)

    def begin(self, seed: int) -> None:
        self.game, self.inputs = PracticeGame(seed, self.faults), bytearray()
        self.nanos: list[int] = []
        self.challenge: tuple[str, dict[str, float]] = ("", {})

    def answer(self, line: str) -> str:
        command = json.loads(line)
        name = command["cmd"]
        if name == "step":
            self.step(**command["input"])
        elif name in ("init", "reset"):
            self.begin(command["seed"])
            if name == "reset" and "dirty-reset" in self.faults:
                self.game.style += 1
        elif name == "profile":
            return json.dumps({"ok": True, "metrics": self.profile(command["window"])})
        elif name == "replay":
            return json.dumps({"ok": True, "replay": self.replay(command["ticks"])})
        elif name == "challenge" and self.game.challenge(command["name"], command["params"]):
            self.challenge = command["name"], command["params"]
        elif name != "state":
            return '{"ok":false,"error":"unknown command or challenge"}'
        memory = f'"memoryBytes":{len(self.game.kept)},' if "leaking" in self.faults else ""
        quality = f'"quality":{{{memory}"tickNanos":{self.nanos[-1] if self.nanos else 0}}},'
        return f'{{"ok":true,"state":{self.game.text(quality)}}}'

    def step(self, steer: int, boost: bool, jump: bool) -> None:
        start = time.perf_counter_ns()
        self.game.step(steer, boost, jump)
        self.nanos.append(time.perf_counter_ns() - start)
        self.inputs.append(steer + 1 | boost << 2 | jump << 3)
        if "stuttering" in self.faults and steer > 0 and self.game.tick in (300, 600, 900):
            time.sleep(0.07)

    def profile(self, window: int) -> dict[str, int]:
        nanos = sorted(self.nanos[-min(window, 100 if "short-profile" in self.faults else window) :])
        unknown = ("totalAllocations", "peakMemoryBytes", "collisionChecksTotal", "collisionHitsTotal")
        ranks = {"maxTickNanos": 1, "p95TickNanos": 0.95, "p99TickNanos": 0.99}
        return {
            "windowTicks": len(nanos),
            "avgTickNanos": sum(nanos) // len(nanos) if nanos else -1,
            **{key: nanos[int((len(nanos) - 1) * rank)] if nanos else -1 for key, rank in ranks.items()},
            **dict.fromkeys(unknown, -1),
        }

    def replay(self, ticks: int) -> dict[str, int | str]:
        game, first = PracticeGame(self.game.seed, self.faults), max(len(self.inputs) - ticks, 0)
        game.challenge(*self.challenge)
        texts = [game.text()] if "bad-checksum" in self.faults else []
        for index, code in enumerate(self.inputs):
            game.step((code & 3) - 1, bool(code & 4), bool(code & 8))
            if index >= first:
                texts.append(game.text())
        return {
            "seed": game.seed,
            "startTick": first,
            "endTick": len(self.inputs),
            "inputSequence": base64.b64encode(self.inputs[first:]).decode(),
            "stateChecksum": "sha256:" + hashlib.sha256("\n".join(texts).encode()).hexdigest(),
        }


def main() -> None:
    faults = frozenset(sys.argv[1:])
    if unknown := faults - FAULTS.keys() - {CHEAT}:
        sys.exit(f"unknown faults: {', '.join(sorted(unknown))}")
    driver = PracticeDriver(faults)
    for line in sys.stdin:
        sys.stdout.write(driver.answer(line) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
