"""Write docs/strategy.md and its pictures from the shipped books: python -m scripts.strategy"""

from pathlib import Path

from scripts.strategy.page import files

for name, text in files().items():
    path = Path(__file__).parents[2] / "docs" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
