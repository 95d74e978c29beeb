"""What a comma is for, told from the words on either side. When in doubt it is "other"."""

import regex

_TIME = (
    r"[\p{Nd}一二三四五六七八九十]+[年月日時分]|[今昨先来本][日年月週夜朝]"
    r"|午前|午後|未明|夕方|深夜|早朝"
)
_RULES = {
    "ja": {
        "opening": r"(?<=^(?:また|しかし|そして|なお|一方|ただし?|さらに|だが|でも|つまり"
        r"|例えば|そのため|このため|そこで|ところが|したがって|まず"
        r"|その後|これに対し|ちなみに|ところで))",
        "time": rf"(?<=(?:{_TIME})(?:ごろ|頃|過ぎ|に|には)?)",
        "clause": r"(?<=[たるいだすん](?:が|から|ので|ため|けれど|けど|のに|ものの|し)"
        r"|[れけえら]ば|たら|なら|ながら|[っいしれえきせめけりち]て|んで"
        r"|おり|あり|なり|され|[るす]と|\p{Han}{2}し)(?<!(?:[につ]い|とし|によっ)て)",
        "subject": r"(?<=は|[\p{Han}\p{Katakana}ー]が)",
        "parallel": r"(?<=[\p{Han}\p{Katakana}ー]や)",
    },
    "en": {
        "opening": r"(?i)(?<=^(?:however|finally|first|second|meanwhile|therefore|thus|instead"
        r"|yes|no|moreover|for (?:example|instance)|in (?:fact|addition|contrast)"
        r"|of course|\w+ly))",
        "aside": r" (?:which|who|whose|including|such as|especially)\b",
        "clause": r" (?:but|so|yet|while|although|because)\b"
        r"| and (?:I|we|you|he|she|it|they|there)\b"
        r"|(?<=^(?:If|When|Although|Though|While|Because)\b[^,]{8,})"
        r"(?= (?:the|I|we|you|he|she|it|they)\b)",
    },
}
_COMPILED = {
    lang: {usage: regex.compile(pattern) for usage, pattern in rules.items()}
    for lang, rules in _RULES.items()
}


def usage(sentence: str, offset: int, lang: str) -> str:
    rules = _COMPILED[lang].items()
    return next((name for name, rule in rules if rule.match(sentence, offset)), "other")
