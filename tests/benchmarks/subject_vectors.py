"""Write the shipped vectors of the topic inventory. Run it after any change to the inventory."""

import numpy as np

from core.models.subjects import inventory
from core.models.topics import SUBJECT_VECTORS, describe
from core.runtime.catalogue import EMBEDDER
from core.tools.engine import Engine

if __name__ == "__main__":
    embedder = Engine(may_download=True).encoder(None, EMBEDDER)
    np.save(SUBJECT_VECTORS, describe(embedder, inventory()))
