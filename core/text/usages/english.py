"""The English counterparts of the nine usages, and the aside."""

import regex

from core.text.syntax import PARALLEL, ROOT, Tree
from core.text.usages.reasons import Reason

_LONGEST = 7  # words quoted
_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
)
_DATE = regex.compile(rf"(?:{_MONTH} 0|0 {_MONTH}), 0|day, (?:0 )?{_MONTH}")
_TIME = regex.compile(
    rf"\b(?:{_MONTH}|\d{{4}}s?|(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)?days?|tomorrow"
    r"|(?:year|month|week|hour|minute|decade|night|morning|evening|time|period|age|moment)s?"
    r"|centur(?:y|ies)|era|now|later|recently|past|future|summer|winter|spring|autumn|[ap]\.m)\b",
    regex.IGNORECASE,
)
_ASIDE_OPENERS = {"which", "who", "whom", "whose", "where", "including", "such", "especially"}
_ASIDE_OPENERS |= {"particularly", "called", "known", "like", "e.g.", "i.e.", "namely", "with"}
_INTERJECTED = regex.compile(
    r"(?:however|therefore|though|too|then|thus|respectively|please|in fact|in turn|of course"
    r"|for (?:example|instance)|that is|on the other hand)\b"
)
_ASIDES = {"appos", "acl", "acl:relcl", "parataxis", "vocative", "discourse"}
_SUBJECTS = {"nsubj", "csubj", "expl"}
_SUBORDINATORS = {"if", "when", "while", "although", "though", "because", "since", "as", "once"}
_SUBORDINATORS |= {"unless", "whereas", "whenever", "after", "before", "until"}
_RESUMING = ("VB", "VBD", "VBP", "VBZ", "MD")
_NOMINAL = ("NN", "JJ", "CD")


def why_add(tree: Tree, offset: int) -> Reason:
    last = tree.phrase_before(offset)
    before, after = tree.words[last], tree.words[min(last + 1, len(tree.words) - 1)]
    nearby = [w.form + "," * w.has_comma for w in tree.words[max(last - 1, 0) : last + 3]]
    if _DATE.search(" ".join(nearby)) and "0" in (before.form, after.form):
        return Reason("date")
    if after.form == '"' and _is_speech(tree, last):
        return Reason("speech")
    # An American comma stands inside the closing quotation mark.
    last += after.form in ('"', "'") and after.start == offset + 1
    if last + 1 >= len(tree.words):
        return Reason("pause")
    return (
        _by_cue(tree, last)
        or _after_opening(tree, last)
        or _before(tree, last + 1)
        or _between(tree, last)
    )


def _by_cue(tree: Tree, last: int) -> Reason | None:
    """What the words since the last comma make plain, even where the parser has gone astray."""
    words, since = tree.words, _since(tree, last)
    first = next((n for n in range(since, last) if words[n].tag not in ("CC", "``")), last)
    after = words[last + 1]
    if since and _INTERJECTED.fullmatch(_forms(tree, since, last + 1)):
        return Reason("aside ends", _quoted(tree, since, last))
    if words[last].tag == "CC":
        return Reason("aside starts", _onward(tree, last + 1)) if last else None
    if (
        since
        and after.tag in _RESUMING
        and not words[since].tag.startswith(("VB", "CC", "MD", "TO"))
    ):
        return Reason("aside ends", _quoted(tree, since, last))
    has_verb = any(word.tag in _RESUMING for word in words[first : last + 1])
    goes_on = after.tag == "CC" or after.form in _ASIDE_OPENERS
    is_listing = tree.phrases[tree.opening(last + 1)].relation == PARALLEL and after.tag != "PRP"
    if (
        not since
        and words[first].form in _SUBORDINATORS
        and has_verb
        and not (goes_on or is_listing)
    ):
        return Reason("clause ends", _quoted(tree, first, last))
    return None


def _since(tree: Tree, last: int) -> int:
    """The first word after the comma before this one."""
    return max((number + 1 for number in range(last) if tree.words[number].has_comma), default=0)


def _is_speech(tree: Tree, last: int) -> bool:
    tags = [word.tag[:2] for word in tree.words[last + 2 : last + 5]]
    if tree.words[last + 1].start > tree.words[last].end + 1:
        return tree.words[last].tag.startswith(("VB", "PRP"))
    return "VB" in tags and tags[0] in ("VB", "PR", "NN", "DT")


def _after_opening(tree: Tree, last: int) -> Reason | None:
    """Where a constituent closes that comes before its head, or that began after a comma."""
    top = tree.closing(last)
    phrase, first = tree.phrases[top], tree.reach[top][0]
    whole = _quoted(tree, first, last)
    if phrase.head <= last or phrase.relation in ("amod", "compound", "nummod", "cc", "case"):
        return None
    inner = [
        n for n in tree.ancestry(last) if first < tree.reach[n][0] and tree.reach[n][1] == last
    ]
    for each in reversed(inner):
        begins = tree.reach[each][0]
        is_aside = tree.phrases[each].relation in _ASIDES or phrase.relation in _SUBJECTS
        if is_aside and tree.words[begins - 1].has_comma:
            return Reason("aside ends", _quoted(tree, begins, last))
    if phrase.relation == "ccomp":
        return Reason("speech")
    if phrase.relation in ("advcl", "parataxis") and (_has(tree, top, _SUBJECTS) or first):
        return Reason("clause ends", whole)
    if phrase.relation in _SUBJECTS and tree.words[last + 1].tag.startswith(("VB", "MD", "RB")):
        return Reason("subject ends", whole)
    if phrase.relation in _SUBJECTS and not tree.words[first].tag.startswith(("IN", "RB")):
        return None
    if phrase.relation != "advcl" and _TIME.search(tree.text, *tree.span(first, last)):
        return Reason("when", whole)
    return Reason("links" if first > 1 else "opens", whole)


def _before(tree: Tree, first: int) -> Reason | None:
    """By the constituent that opens after the comma."""
    top = tree.opening(first)
    phrase, word = tree.phrases[top], tree.words[first]
    whole = _quoted(tree, first, tree.reach[top][1])
    has_subject = _has(tree, top, _SUBJECTS)
    if found := _INTERJECTED.match(_forms(tree, first, first + 4)):
        ends = first + found[0].count(" ")
        if tree.words[ends].has_comma or ends + 2 >= len(tree.words) or found[0] != "then":
            return Reason("aside starts", _quoted(tree, first, ends))
    if word.form in _ASIDE_OPENERS:
        return Reason("aside starts", whole if top != first else _onward(tree, first))
    if has_subject and (phrase.relation in (PARALLEL, "advcl", "parataxis") or word.tag == "CC"):
        return Reason("clause starts", whole)
    if word.form in ("but", "not", "yet", "rather", "instead"):
        return Reason("contrast", whole if top != first else _onward(tree, first))
    if word.form in ("so", "because", "although", "while", "whereas", "though", "then"):
        return Reason("clause starts", _onward(tree, first))
    if phrase.relation == PARALLEL and phrase.head < first:
        return Reason("items", *_with_item_before(tree, top))
    if phrase.relation in _ASIDES or (phrase.relation == "advcl" and phrase.head < first):
        return Reason("aside starts", whole)
    return None


def _between(tree: Tree, last: int) -> Reason:
    """What is left, by the two words themselves."""
    before, after = tree.words[last], tree.words[last + 1]
    top = tree.opening(last + 1)
    head, whole = tree.phrases[top].head, _quoted(tree, last + 1, tree.reach[top][1])
    if after.tag == "CC" and last + 2 < len(tree.words):
        return Reason("items", _item(tree, last), _item(tree, tree.opening(last + 2)))
    may_open = tree.words[0].tag.startswith(("IN", "RB", "WRB", "VBG", "VBN", "TO", "UH"))
    is_early = last < 2 or all(each.head != ROOT for each in tree.phrases[: last + 1])
    if may_open and is_early and not _since(tree, last):
        return Reason("opens", _quoted(tree, 0, last))
    if before.tag.startswith(_NOMINAL) and after.tag.startswith(_NOMINAL):
        is_listed = before.tag == after.tag == "JJ" or any(
            word.tag == "CC" for word in tree.words[last + 2 : last + 8]
        )
        return Reason(
            "items" if is_listed else "run together", _item(tree, last), _item(tree, last + 1)
        )
    if ROOT < head < last and tree.phrases[top].relation in ("obl", "nmod", "advmod", "xcomp"):
        return Reason("goes back", whole, _item(tree, head))
    if tree.phrases[top].relation in _SUBJECTS:
        return Reason("clause starts", _onward(tree, last + 1))
    return Reason("aside starts", whole) if ROOT < head <= last else Reason("pause")


def why_remove(tree: Tree, offset: int) -> Reason:
    last = tree.phrase_before(offset)
    if last + 1 >= len(tree.words):
        return Reason("no pause")
    closed, opened = tree.closing(last), tree.opening(last + 1)
    left = _quoted(tree, tree.reach[closed][0], last)
    right = _quoted(tree, last + 1, tree.reach[opened][1])
    before, after = tree.phrases[closed], tree.phrases[opened]
    if before.relation in _SUBJECTS and before.head > last:
        return Reason("own verb", left)
    if after.relation == PARALLEL and tree.words[last + 1].tag == "CC":
        return Reason("only two", *_with_item_before(tree, opened))
    if before.relation in ("det", "amod", "compound", "case", "nummod", "nmod:poss", "aux"):
        return Reason(
            "one phrase", _quoted(tree, tree.reach[closed][0], max(before.head, last + 1))
        )
    if ROOT < after.head <= last:
        return Reason("needed", right)
    return Reason("next door", left, _onward(tree, last + 1))


def _has(tree: Tree, head: int, relations: set[str]) -> bool:
    return any(tree.phrases[each].relation in relations for each in tree.children[head])


def _forms(tree: Tree, first: int, stop: int) -> str:
    return " ".join(word.form for word in tree.words[first:stop])


def _with_item_before(tree: Tree, item: int) -> tuple[str, str]:
    head = tree.phrases[item].head
    earlier = (n for n in tree.children[head] if tree.phrases[n].relation == PARALLEL and n < item)
    return _item(tree, max(earlier, default=head)), _item(tree, item)


def _item(tree: Tree, number: int) -> str:
    """A word with those that make one name with it."""

    def is_joined(left: int) -> bool:
        pair = tree.phrases[left].relation, tree.phrases[left + 1].relation
        is_tight = tree.words[left].form in ("-", "$") or tree.words[left + 1].form == "-"
        is_part = pair[0] in ("compound", "amod") or pair[1] == "flat" or is_tight
        return is_part and not tree.words[left].has_comma

    first = last = number
    while first and is_joined(first - 1):
        first -= 1
    while last + 1 < len(tree.words) and is_joined(last):
        last += 1
    return _quoted(tree, first, last)


def _onward(tree: Tree, first: int) -> str:
    """Up to the next comma."""
    pauses = (n for n in range(first, len(tree.words)) if tree.words[n].has_comma)
    return _quoted(tree, first, next(pauses, len(tree.words) - 1))


def _quoted(tree: Tree, first: int, last: int) -> str:
    """Both ends of a long stretch."""
    words = tree.text[slice(*tree.span(first, last))].strip('.;:!?"“”').split()
    return " ".join(words if len(words) <= _LONGEST else [*words[:4], "…", *words[-2:]])
