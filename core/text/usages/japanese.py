"""The nine usages of the Japanese comma."""

import regex

from core.text.japanese import Bunsetsu, script
from core.text.syntax import PARALLEL, ROOT, Tree
from core.text.usages.reasons import Reason

_SHORTEST, _LONGEST = 4, 18  # characters quoted
_LINKS = regex.compile(
    r"(?:一方|他方|同時に|ところ[がで]|だが|でも|ですが|ですから|だから|すると|(?:それ|そこ)(?:で|でも|から|に)"
    r"|ちなみに|要するに|[従したが]+って|加えて|[併あわ]+せて|続いて|次に|最後に|実際|実は|逆に|特に|さらに"
    r"|[こそ](?:の|れ|う)\w{0,7}(?:ため|ほか|他|結果|うち|上|うえ|中|一方|ように|対し|受け|より|よっ|伴い|加え))"
    r"[てはでに]{0,2}"
)
# Verbs that serve as a particle, as in について and をめぐり.
_PARTICLE_VERBS = regex.compile(
    r"(?<=に)(?:つ[いき]|おい|おけ|よ[っり]|対し|たいし|関し|とっ|[わ渡]た?[っり]|かけ|向け|比べ|加え|伴[いっ]"
    r"|ともな|基づ|[あ当]た[っり]|際し|先立|続[いき]|応じ)|(?<=と)して|(?<=を)(?:めぐ|巡|通[じし]|はじめ|含め|除[いき])"
)
_SOURCE = regex.compile(r"(?<=に)[よ依拠](?:ると|れば|りますと)")
# Nouns that make a clause of what comes before them.
_JOINING_NOUNS = regex.compile(
    r"ため|為|場合|際|とき|時|後|あと|のち|前|結果|ところ|ほか|他|上|うえ|中|なか|一方|反面|以来|以降|以上"
    r"|直後|直前|もの|こと|まま|うち|間|あいだ|末|限り|途中|通り|とおり|ころ|頃|代わり|よう|疑い"
)
_CASES = ("を", "が", "に", "は", "で", "へ")
_LISTING = ("や", "と", "か", "とか", "やら", "および", "及び", "または")
_TIME_ENDINGS = ("", "に", "には", "にも", "から", "まで", "までに", "より", "からは")


def why_add(tree: Tree, offset: int) -> Reason:
    number = tree.phrase_before(offset)
    if tree.words_of(number)[-1].start >= offset or number == len(tree.phrases) - 1:
        return _within_phrase(tree, number, offset)
    own = Bunsetsu(tree.words_of(number))
    return (
        _at_opening(tree, number, own)
        or _after_clause_or_subject(tree, number, own)
        or _after_noun(tree, number, own)
    )


def _at_opening(tree: Tree, number: int, own: Bunsetsu) -> Reason | None:
    if _LINKS.fullmatch(opening := tree.text[slice(*tree.span(0, number))]):
        return Reason("opens", opening)
    if own.is_time:
        is_series = _is_parallel(tree, number) and _head(tree, number).is_time
        if own.ending in _TIME_ENDINGS and not is_series:
            return Reason("when", _quoted(tree, _time_begins(tree, number), number))
    elif own.content.tag.startswith(("接続詞", "副詞", "感動詞")) and not own.is_predicate:
        return Reason("links" if tree.reach[number][0] else "opens", _whole(tree, number))
    return None


def _after_clause_or_subject(tree: Tree, number: int, own: Bunsetsu) -> Reason | None:
    whole, (start, end) = _whole(tree, number), tree.span(number)
    is_topic = own.last.form in ("は", "が", "も") and own.last.tag != "助詞-接続助詞"
    if _follows_clause(tree, number) and _JOINING_NOUNS.fullmatch(own.stem):
        is_subject = is_topic and own.stem in ("もの", "こと")
        return Reason("subject ends" if is_subject else "clause ends", whole)
    if number and (
        found := _SOURCE.match(tree.text, start) or _PARTICLE_VERBS.match(tree.text, start)
    ):
        whole = _quoted(tree, min(tree.reach[number][0], tree.reach[number - 1][0]), number)
        if found.re is _SOURCE:
            return Reason("source", whole)
        return Reason("subject ends", whole) if is_topic else _dependency(tree, number, whole)
    if is_topic:
        is_concessive = own.is_predicate and own.ending.endswith(
            ("ても", "でも", "つつも", "がらも")
        )
        return Reason("clause ends" if is_concessive else "subject ends", whole)
    if tree.text.endswith(("」と", "』と"), 0, end) and _head(tree, number).is_predicate:
        return Reason("speech")
    # Sudachi cannot tell the で of 会見で from that of 学生で, which joins clauses.
    if own.ending in ("で", "のように") and own.content.tag.startswith(("名詞", "接尾辞-名詞")):
        has_subject = any(_role(tree, each) in ("は", "が") for each in range(number))
        is_copula = has_subject and _is_parallel(tree, number)
        return Reason("clause ends", whole) if is_copula else None
    if not own.is_predicate:
        return None
    modifies_noun = own.last.inflection.startswith("連体形") and not _is_parallel(tree, number)
    if modifies_noun or own.role in ("節を", "節の", "節や", "節など"):
        return _after_noun(tree, number, own)
    return Reason("clause ends", whole)


def _after_noun(tree: Tree, number: int, own: Bunsetsu) -> Reason:
    whole, head = _whole(tree, number), tree.phrases[number].head
    is_bare, partner = not own.ending and not own.is_predicate, _head(tree, number)
    is_unlike = own.content.tag.startswith("名詞") and partner.content.tag.startswith("動詞")
    is_parallel = _is_parallel(tree, number) and not is_unlike
    is_governing = any(_role(tree, each) in _CASES for each in tree.children[number])
    if is_bare and is_governing and (not is_parallel or partner.is_predicate):
        return Reason("clause ends", whole)  # A noun stands for its verb, as in 計画を発表.
    is_adverbial = "副詞" in own.content.tag or _JOINING_NOUNS.fullmatch(own.stem)
    if is_bare and is_adverbial and not is_parallel:
        return _dependency(tree, number, whole) if tree.reach[number][0] else Reason("opens", whole)
    if is_parallel or is_bare or own.ending in _LISTING:
        pair = number, head if is_parallel else number + 1
        quote = _whole if _item(tree, pair[0]) == _item(tree, pair[1]) else _item
        return Reason("items", *(quote(tree, each) for each in pair))
    meeting = tree.text[tree.span(number)[1] - 1], tree.text[tree.span(number + 1)[0]]
    if head == number + 1 and script(meeting[0]) == script(meeting[1]):
        return Reason("run together", _quoted(tree, number, number), _quoted(tree, head, head))
    return _dependency(tree, number, whole)


def _within_phrase(tree: Tree, number: int, offset: int) -> Reason:
    before = [word for word in tree.words_of(number) if word.start < offset]
    after = next((word for word in tree.words if word.start >= offset), None)
    if not after:
        return Reason("pause")
    own, right = Bunsetsu(before), tree.text[after.start : after.end]
    left = tree.text[own.last.start : min(own.last.end, offset)]
    if after.form in ("と", "って", "など"):
        return Reason("speech")
    if own.is_time:
        return Reason("when", tree.text[own.first.start : offset][-_LONGEST:])
    if own.last.tag.startswith(("名詞", "接尾辞")) and after.tag.startswith(("名詞", "接頭辞")):
        return Reason("items", left, right)
    if script(left[-1:]) == script(right[0]):
        return Reason("run together", left, right)
    return Reason("pause")


def _dependency(tree: Tree, number: int, quoted: str) -> Reason:
    head = tree.phrases[number].head
    if head > number + 1:
        return Reason("goes further", quoted, _quoted(tree, head, head))
    return Reason("stress", _quoted(tree, head, head))


def why_remove(tree: Tree, offset: int) -> Reason:
    number = tree.phrase_before(offset)
    alone, head = _quoted(tree, number, number), tree.phrases[number].head
    if offset < tree.span(number)[1] or head == ROOT:
        return Reason("one phrase", alone)
    if Bunsetsu(tree.words_of(number)).ending in _LISTING and _is_parallel(tree, number):
        return Reason("only two", _item(tree, number), _item(tree, head))
    return Reason("next door" if head == number + 1 else "clear", alone, _quoted(tree, head, head))


def _head(tree: Tree, number: int) -> Bunsetsu:
    return Bunsetsu(tree.words_of(tree.phrases[number].head))


def _is_parallel(tree: Tree, number: int) -> bool:
    return tree.phrases[number].relation == PARALLEL


def _follows_clause(tree: Tree, number: int) -> bool:
    return number - 1 in tree.children[number] and Bunsetsu(tree.words_of(number - 1)).is_predicate


def _role(tree: Tree, number: int) -> str:
    return Bunsetsu(tree.words_of(number)).role


def _time_begins(tree: Tree, number: int) -> int:
    """A date runs over several phrases, as in 3月 14日 午後."""
    first = tree.reach[number][0]
    while first and (before := Bunsetsu(tree.words_of(first - 1))).is_time and not before.ending:
        first -= 1
    return first


def _item(tree: Tree, number: int) -> str:
    """Without its particle, its brackets, or an aside."""
    own = Bunsetsu(tree.words_of(number))
    is_verb = own.is_predicate and not own.content.tag.startswith("名詞")
    text = tree.text[own.first.start : (own.last if is_verb else own.content).end]
    return (regex.sub(r"[(（].*|[「」『』]", "", text) or text)[:_LONGEST]


def _whole(tree: Tree, number: int) -> str:
    """With all that depends on it."""
    return _quoted(tree, tree.reach[number][0], number)


def _quoted(tree: Tree, first: int, last: int) -> str:
    """The end of a long stretch, from the start of a phrase."""
    end = tree.span(last)[1]
    shown = next((n for n in range(first, last) if end - tree.span(n)[0] <= _LONGEST), last)
    if shown > first and end - tree.span(shown)[0] <= _SHORTEST:
        shown -= 1
    text = tree.text[tree.span(shown)[0] : end].rstrip("。．！？")
    return "…" * (shown > first or len(text) > 2 * _LONGEST) + text[-2 * _LONGEST :]
