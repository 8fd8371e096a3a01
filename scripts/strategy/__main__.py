"""Write docs/strategy.md, its pictures and the figures of the page's lessons, from the books.

python -m scripts.strategy
"""

from pathlib import Path

from scripts.strategy.page import files

for name, text in files().items():
    path = Path(__file__).parents[2] / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
