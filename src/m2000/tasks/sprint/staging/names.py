"""The made-up people, events and partners from which a variant draws its own."""

from m2000.tasks.sprint.project.code import Export

PEOPLE = (
    *("Mara", "Tom", "Priya", "Ben", "Ines", "Kofi", "Lena", "Omar", "Yuki", "Sam", "Noor", "Felix"),
    *("Dana", "Ravi", "Chloe", "Mateo", "Asha", "Jonas", "Wen", "Tess", "Idris", "Pia", "Luca", "Greta"),
)
_TOWNS = ("Oslo", "Lyon", "Graz", "Leeds", "Turin", "Ghent", "Porto", "Malmö", "Basel", "Cork", "Brno", "Utrecht")
EVENTS = (
    *("the trailer shoot", "the press preview", "the publisher review", "the store audit", "the school visit"),
    *("the investor demo", "the closed beta", "the speedrun contest", "the podcast recording", "the open day"),
    *("the streamer weekend", "the localisation pass", "the accessibility review", "the screenshot session"),
    *("the winter sale", "the team tournament", "the focus group", "the museum night", "the radio feature"),
    *("the controller test", "the charity stream", "the ski club evening", "the magazine interview"),
    *(f"the {town} {occasion}" for town in _TOWNS for occasion in ("playtest", "expo")),
)
EXPORTS = (
    Export("tools/cabinet_export.py", "the arcade cabinet"),
    Export("tools/watch_export.py", "the watch app"),
    Export("tools/kiosk_export.py", "the resort kiosks"),
    Export("tools/inflight_export.py", "the in-flight version"),
    Export("tools/tv_export.py", "the hotel TV version"),
    Export("tools/handheld_export.py", "the old handheld"),
    Export("tools/gym_export.py", "the gym machines"),
    Export("tools/car_export.py", "the in-car version"),
)
RIGS = tuple(f"rig {number}" for number in range(1, 25))

AIMS = (
    *(
        "total beginners",
        "the streamers",
        "kids under ten",
        "people on touchscreens",
        "the ghost races",
        "older players",
    ),
    *("the two-player mode", "people who play one-handed", "the first five minutes", "the weekly league", "commuters"),
    *("players who keep quitting early", "the night slope", "the endless mode", "completionists", "the demo version"),
    *("people on gamepads", "returning players", "the time trials", "the school edition", "cautious players"),
    *("the top of the leaderboard", "the party mode", "people who skip the intro", "the practice hill", "show-offs"),
    *("players on slow connections", "the blizzard level", "the family plan", "people who play on mute"),
)
"""What an idea is meant to help."""
OCCASIONS = (
    *("the game jam", "the office party", "the ferry trip", "the camping weekend", "the hack day", "the school fair"),
    *("the family reunion", "the LAN party", "the power cut", "the night train", "the wedding in Cork", "the barbecue"),
    *("the airport delay", "the street festival", "the snowed-in weekend", "the pub quiz", "the housewarming"),
    *("the hospital waiting room", "the class reunion", "the New Year's party", "the lake holiday", "the scout camp"),
)
"""Where an anecdote took place."""
