"""Commands at random, as (type, fields)."""

from shaizhong.games import GAMES

PEOPLE = ["Ann", "老王", 'x: "y", #z', "🎲", "void"]


def legal_command(table, you, rng):
    """Something that keeps play going, if the holder of this view can do any such thing."""
    round_ = table["round"]
    if not any(p["id"] == you["player"] and p["seated"] for p in table["players"]):
        return "join", {"name": rng.choice(PEOPLE)}
    if round_ is None or round_["phase"] == "over":
        return "start", {"round": round_["number"] + 1 if round_ else 1}
    if you["throws_for"]:
        return "move", {"move": "roll", "player": rng.choice(you["throws_for"])}
    if round_.get("spoken") and you["calls"]:
        said = {"caller": rng.choice(round_["players"]), "call": rng.choice(you["calls"])}
        stake = rng.choice([1, int(round_["options"]["max-stake"])])
        said |= {"stake": stake, "gave_up": stake > 1 and rng.random() < 0.5}
        if you["reversals"]:
            said["reversals"] = rng.randrange(3)
        if stake == 1 and "exact" in you["actions"] and rng.random() < 0.3:
            said["exact"] = True
        elif stake == 1 and "open 2" in you["actions"] and rng.random() < 0.6:
            said["earlier"] = [{"caller": rng.choice(round_["players"]), "call": you["calls"][0]}]
        return "open_spoken", said
    if moves := you["calls"][:3] + you["reversals"][:1] + you["actions"]:
        return "move", {"move": rng.choice(moves)}
    return None


def any_command(rng):
    """Well formed, and often absurd."""
    player = rng.choice([-1, 0, 1, 2, 3, 4, 5, 6, 10**30])
    moves = ["open", "pi", "give up", "roll", "keep", "4x4", "9999x1", "0x0", "开", ""]
    move = rng.choice([*moves, "exact", "open 2", "open 99", "9x4 reverse"])
    settings = [
        {"game": rng.choice([*GAMES, "dahua", ""])},
        {"game": rng.choice(["zuilu", "chuhong"]), "rules": "turns=1"},
        {"game": "chuhong", "rules": "manual turns=2 ante=1"},
        {"game": "dahua", "rules": rng.choice(["club", "guangdong", "shenzhen", "nonsense"])},
        {"game": "dahua", "rules": rng.choice(["dudo dice=2", "dudo dice-left=1,2"])},
        {"end_after_rounds": rng.choice([0, 3, -1]), "end_at_penalties": rng.choice([0, 4])},
        {"end_after_minutes": rng.choice([0, 1, 10**30])},
        {"spoken": rng.random() < 0.4},
        {"clock": rng.choice([0, 5, -3, 10**30])},
        {"unit": rng.choice(["points", "sips"])},
        {"locked": rng.random() < 0.3},
    ]
    return rng.choice(
        [
            ("join", {"name": rng.choice([*PEOPLE, "", "\x00"])}),
            ("claim", {"player": player}),
            ("rename", {"name": rng.choice([*PEOPLE, "Cy", ""])}),
            ("leave", {}),
            ("add_guest", {"name": rng.choice(["Guest", "客人", "Ann"])}),
            ("start", {"round": rng.randrange(4)}),
            ("move", {"move": move, "player": rng.choice([None, player])}),
            ("move", {"move": move, "step": rng.randrange(-1, 9)}),
            ("say", {"text": move}),
            ("open_spoken", {"caller": player, "call": move, "stake": rng.randrange(-1, 5)}),
            ("configure", rng.choice(settings)),
            ("open_spoken", {"caller": 1, "call": "5x5", "reversals": player, "exact": True}),
            (
                "open_spoken",
                {"caller": 1, "call": "5x5", "earlier": [{"caller": player, "call": move}]},
            ),
            ("configure", rng.choice(settings)),
            ("add_bot", {"bot": rng.choice(["odds", "random", "?"])}),
            ("remove", {"player": player}),
            ("reorder", {"players": rng.sample(range(1, 5), 4)}),
            ("hand_to_bot", {"player": player}),
            ("move_on", {}),
            ("move_on", {"players": [player]}),
            ("make_host", {"player": player}),
            ("throw_for_order", {}),
            ("start", {"round": rng.randrange(6), "keep_order": True}),
            ("void", {}),
            ("void", {"round": rng.randrange(9)}),
            ("answer_claim", {"claim": rng.randrange(100, 1000), "grant": True}),
            ("end", {}),
        ]
    )
