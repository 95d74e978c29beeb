"""Writes the full form, which Label Studio imports."""

from collections.abc import Iterable
from dataclasses import replace
from typing import BinaryIO

from core.documents import ENTITIES, Document, Kind, Mark, Review, Status
from core.formats.label_studio import layer_of, reviews_of
from core.formats.losses import Holds, Losses, is_note
from core.formats.marks import by_annotator
from core.formats.records import Record, encoded
from core.scheme import Scheme

_HOLDS = ~(Holds.POINTS | Holds.VALUES | Holds.FRAGMENTS | Holds.REJECTED | Holds.HISTORY)


def write(output: BinaryIO, documents: Iterable[Document], scheme: Scheme, losses: Losses) -> None:
    # The stock interface for entities names its control "label".
    controls = {} if scheme.layer("label") else {ENTITIES: "label"}
    output.write(b"[")
    for number, document in enumerate(documents):
        output.write(b",\n" if number else b"\n")
        output.write(encoded(_task(document, controls, losses)))
    output.write(b"\n]\n")


def _task(document: Document, controls: dict[str, str], losses: Losses) -> Record:
    marks = losses.held(document, _HOLDS)
    written: list[Mark] = []
    reviews: list[Review] = []
    annotations, predictions = [], []
    for author, theirs, is_skipped in by_annotator(document, marks):
        written += (theirs := losses.linked(theirs))
        reviews += reviews_of(theirs, author, is_skipped=is_skipped)
        results = _results(document.text, theirs, controls)
        annotations.append({**_signature(author), "was_cancelled": is_skipped, "result": results})
    suggested = [mark for mark in marks if mark.status is Status.SUGGESTED]
    for model in dict.fromkeys(mark.model for mark in suggested):
        own = losses.linked([mark for mark in suggested if mark.model == model])
        written += (replace(mark, model=None, score=None) for mark in own)  # these are kept
        results = _results(document.text, own, controls)
        predictions.append({"model_version": model or "", "result": results})
    losses.written(document, written, _HOLDS, reviews)
    meta: Record = {"lang": document.lang} if document.lang else {}
    if "text" in document.meta:
        meta["data"] = {"text": document.meta["text"]}
    data = {"text": document.text} | {k: v for k, v in document.meta.items() if k != "text"}
    return {"data": data, "meta": meta, "annotations": annotations, "predictions": predictions}


def _signature(author: str) -> Record:
    """Label Studio knows people by address or number, and refuses anything else there."""
    if "@" in author:
        return {"completed_by": {"email": author}}
    if author.isascii() and author.isdecimal() and not author.startswith("0"):
        return {"completed_by": int(author)}
    return {"created_username": author} if author else {}


def _results(text: str, marks: list[Mark], controls: dict[str, str]) -> list[Record]:
    ids = {mark.span: f"r{n}" for n, mark in enumerate(marks) if mark.kind is Kind.SPAN}
    results: list[Record] = []
    choices: dict[str, list[str]] = {}
    for number, mark in enumerate(marks):
        labels = [mark.label] if mark.label else []
        control = "" if mark.ends else controls.get(mark.layer, mark.layer)
        result: Record = {"id": f"r{number}", "from_name": control, "to_name": "text"}
        extras = _extras(mark, control)
        if mark.ends:
            ends = {"from_id": ids[mark.ends[0]], "to_id": ids[mark.ends[1]]}
            result = {**ends, "type": "relation", "direction": "right", "labels": labels}
        elif is_note(mark):
            result |= {"type": "textarea", "value": {"text": [mark.value]}}
        elif mark.kind is Kind.SPAN:
            place = {"start": mark.start, "end": mark.end, "text": text[slice(*mark.span)]}
            result |= {"type": "labels", "value": {**place, "labels": labels}}
        elif control in choices and not extras:  # a control has one result for all its choices
            choices[control] += labels
            continue
        else:
            result |= {"type": "choices", "value": {"choices": labels}}
            if not extras:
                choices[control] = labels
        results.append(result | extras)
    return results


def _extras(mark: Mark, control: str) -> Record:
    extras: Record = {}
    if layer_of(control, mark.kind) != mark.layer:
        extras["layer"] = mark.layer
    if mark.status is Status.SUGGESTED and mark.score is not None:
        extras["score"] = mark.score
    details = dict(mark.details)
    if isinstance(details.get("note"), str):
        extras["meta"] = {"text": [details.pop("note")]}
    if details:
        extras.setdefault("meta", {})["details"] = details
    return extras
