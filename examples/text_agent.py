"""Seat a language model against ``master``, save the rounds, and review the model's moves.

    pip install torch transformers
    python examples/text_agent.py rounds.txt --model HuggingFaceTB/SmolLM2-135M-Instruct

To try any other model, give ``play_and_review`` your own function from a prompt to a reply.
"""

import argparse
from collections import Counter
from pathlib import Path

from shaizhong import ShaizhongError
from shaizhong.bots import TextBot, arena
from shaizhong.coach import review


def local_model(name, reasoning_tokens=None):
    """A function from a prompt to a reply, from a chat model on Hugging Face.

    Left to itself, a very small model only repeats the prompt. So unless it is given tokens to
    reason in, its reply is begun for it.
    """
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    start = "" if reasoning_tokens else "Move:"

    def answer(prompt):
        chat = [{"role": "user", "content": prompt}]
        text = tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
        given = tokenizer(text + start, add_special_tokens=False, return_tensors="pt")
        tokens = model.generate(**given, max_new_tokens=reasoning_tokens or 10)
        reply = tokens[0, given["input_ids"].shape[1] :]
        return start + tokenizer.decode(reply, skip_special_tokens=True)

    return answer


def play_and_review(answer, path, rounds, rules="dahua", language="en"):
    agent = TextBot(answer, name="agent", language=language)
    mine, _ = arena([agent, "master"], rounds, rules, save=path)
    print(f"Lost {mine.losses} of {rounds}, 95% interval {mine.ci95[0]:.0%} to {mine.ci95[1]:.0%}.")
    print(f"Illegal replies: {mine.illegal}. Automatic moves: {mine.automatic}.")

    # Automatic moves are not judged. With solves=0, a position off the book gets a quick estimate.
    judged = review(Path(path).read_bytes(), player="agent", solves=0)
    grades = Counter(move.grade for move in judged.moves)
    print(f"Moves judged: {len(judged.moves)}.", *(f"{grade}: {n}." for grade, n in grades.items()))
    for move in judged.costliest(3):
        print(f"Round {move.round}: {move.move} cost {move.cost:.0%}, and {move.best} was better.")
    print(f"For every move with its reasons: shaizhong review {path} --player agent")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("save", help="a new file for the record")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--reason", type=int, metavar="N", help="let it reason, in N tokens")
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--rules", default="dahua")
    parser.add_argument("--language", default="en", choices=["en", "zh-Hans", "zh-Hant"])
    given = parser.parse_args()
    answer = local_model(given.model, given.reason)
    try:
        play_and_review(answer, given.save, given.rounds, given.rules, given.language)
    except ShaizhongError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
