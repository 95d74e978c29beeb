"""spaCy's DocBin: one msgpack map, compressed, with nothing pickled in it.

It is read and written here without building spaCy's documents, which takes milliseconds for each
and needs them all in memory at once. spaCy supplies the numbers that stand for strings.
"""

from struct import Struct

# In the order of a token's columns. Their numbers are in `spacy.attrs`.
ATTRIBUTES = ("ORTH", "ENT_IOB", "ENT_TYPE")
MISSING, INSIDE, OUTSIDE, BEGIN = range(4)  # the values of ENT_IOB
# A span's id, knowledge-base id, label, first and end token, and first and end character.
SPAN = Struct(">QQQllll")
SPANCAT = "sc"  # the span group that spaCy trains on unless told otherwise
OWN = "fusen"  # in user_data: metadata, language, and the layer that the entities are of
CHUNK = 2**16  # bytes
