"""Japanese sentences with their bunsetsu and dependencies."""

import re
from typing import NamedTuple

from core.text.commas import punctuating_commas, without_commas
from tests.benchmarks.corpora.entities import conllu_sentences
from tests.benchmarks.corpora.reading import locate, read_text


class Gold(NamedTuple):
    """Units, by where each starts. They are bunsetsu, or words where a corpus has no bunsetsu."""

    text: str
    starts: list[int]
    heads: list[int]  # -1 for the root
    parallel: list[bool] | None = None

    def stripped(self):
        commas = punctuating_commas(self.text)
        starts = [start - sum(at < start for at in commas) for start in self.starts]
        return self._replace(text=without_commas(self.text, commas)[0], starts=starts)


def wikipedia(data, split):
    knp = read_text(data / f"ja-wikipedia-annotated-corpus/{split}.knp.gz")
    for block in knp.split("EOS\n")[:-1]:
        header, *lines = block.splitlines()
        text, starts, heads, parallel = "", [], [], []
        for line in lines:
            if found := re.match(r"([*+]) (-?\d+)([DPIA])", line):
                if found[1] == "*":
                    starts.append(len(text))
                    heads.append(int(found[2]))
                    parallel.append(found[3] == "P")
            else:
                text += line.split(" ")[0].replace("\\␣", " ")
        if "括弧始" not in header and max(heads, default=1) < len(heads):
            yield Gold(text, starts, heads, parallel)


def gsd_words(data, split):
    """And the numbers of the words that start a bunsetsu, which the training part lacks."""
    name = "train.ne.decoded" if split == "train" else f"{split}.ne"
    for text, rows in conllu_sentences(data / f"ja-ud-gsd-ne/ja_gsd-ud-{name}.conllu.gz"):
        if spans := locate([row[1] for row in rows], text):
            gold = Gold(text, [start for start, _ in spans], [int(row[6]) - 1 for row in rows])
            yield gold, [number for number, row in enumerate(rows) if "BunsetuBILabel=B" in row[9]]


def gsd(data, split):
    for gold, firsts in gsd_words(data, split):
        yield regrouped(gold, [gold.starts[number] for number in firsts])


def regrouped(gold, starts):
    """In other units. Each depends on the unit that its last outward arc reaches."""
    owners = [sum(start <= at for start in starts) - 1 for at in gold.starts]
    heads = [-1] * len(starts)
    for owner, head in zip(owners, gold.heads, strict=True):
        if head >= 0 and owners[head] > owner:
            heads[owner] = owners[head]
    return Gold(gold.text, starts, heads)
