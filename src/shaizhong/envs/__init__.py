"""PettingZoo environments, which need the ``rl`` extra: ``pip install ".[rl]"``."""
