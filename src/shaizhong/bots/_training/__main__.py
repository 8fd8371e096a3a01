"""Train master's two networks, from nothing or from a file."""

import time
from pathlib import Path

import click
import numpy as np

from shaizhong.bots._master.networks import Networks
from shaizhong.bots._training.schedule import new_networks, train


@click.command(help=__doc__)
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--batches", default=4500, show_default=True, help="Each is about 300 rounds.")
@click.option("--rate", default=0.002, show_default=True, help="The first learning rate.")
@click.option("--start", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--seed", default=0, show_default=True)
def main(out: Path, batches: int, rate: float, start: Path | None, seed: int) -> None:
    rng = np.random.default_rng(seed)
    networks = Networks.load(start) if start else new_networks(rng)
    rounds = 0
    for done, played in enumerate(train(networks, batches, rate, rng), 1):
        rounds += played
        if done % 100 == 0 or done == batches:
            networks.save(out)
            click.echo(f"{done} batches, {rounds} rounds, {time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
