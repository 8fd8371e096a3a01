"""The commands. Each is imported only when it is named, so the list in ``shaizhong --help`` takes
their summaries from ``help.command.NAME`` in ``help.toml``.
"""

from typing import Final

#: For each command, the module here that defines it as ``NAME_command``.
COMMANDS: Final = {
    "advise": "coach",
    "arena": "arena",
    "card": "card",
    "certify": "solve",
    "explore": "explore",
    "export": "database",
    "grant": "database",
    "odds": "odds",
    "play": "play",
    "prune": "database",
    "puzzle": "puzzle",
    "replay": "replay",
    "review": "coach",
    "score": "odds",
    "serve": "serve",
    "site": "site",
    "solve": "solve",
    "tells": "coach",
}
