"""WebAnno TSV 3, as INCEpTION reads and writes it.

A file is one document, and holds no white space between sentences. So that one file can hold many
texts exactly, Fusen's sentence ids say which text a sentence is of and what space lies around it:
`fusen-TEXT-SENTENCE;BEFORE;AFTER`, with the spaces percent-encoded.
"""

from core.documents import ENTITIES, RELATIONS

STOCK_TYPES = {
    ENTITIES: "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity",
    RELATIONS: "webanno.custom.Relation",
}
