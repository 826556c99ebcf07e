"""What people write when they have nothing to say."""

import polars as pl

from covey.core.arrays import Mask

_NOTHING = """
    n ?a|n a n|nan|null|nil|none|non|no+|nope|nah|nada|nothing|nothin|nithing|blank|skip
    |pass|idk|dunno|dk|unsure|unknown|tbd|test|asdf\\w*|x+|not (applicable|available|relevant
    |sure|really|at all)|not|(do not|don ?t|can ?not|can ?t) (know|say|remember|recall|think
    |have)|does ?n[o ]?t apply|prefer not to (say|answer)|(see|same as) (above|before|previous)
"""
_PADDING = """
    i|m|am|im|have|ve|got|it|s|is|there|that|this|the|at|for|of|to|in|on|so|far|right|now|really
    |just|quite|much|else|more|further|other|additional|any|anything|particular|special|specific
    |comments?|ideas?|opinions?|answer|response|suggestions?|feedback|thoughts|add|say|report
    |comes?|mind|can|think|time|moment|present|currently|thanks?|you|sorry|honestly|yet
"""
_WHOLE = """
    nein|nichts|nix|keine?|k a|keine (angabe|ahnung|anmerkung(en)?|meinung)|kein kommentar
    |(ich )?weiss nicht|(ich )?weiß (es )?nicht|rien|r a s|ras|aucune?|rien (à|a) (signaler|dire
    |ajouter)|je (ne )?sais pas|nsp|(sans|pas de|aucun) (commentaires?|avis|opinion)|ningun[oa]
    |ningún comentario|no (lo )?s[eé]|ns nc|no aplica|(sin|sem) coment[aá]rios?|nada (más
    |que añadir|a acrescentar)|niente|nulla|nessun[oa]?|non (lo )?so|nessun commento|n[aã]o
    |n[aã]o sei|nenhuma?|nee|niets|niks|geen|geen (idee|mening|commentaar)|n ?v ?t
    |weet (ik )?niet|нет|ничего|не знаю|без комментариев|特?に?なし|ありません|없음|없다|없습니다
    |모름|(暂|暫|都|目前|暂时)?(无|無|没有?|沒有?)(了|意见|意見|建议|建議|其他|补充|什么)?|不知道
    |不清楚|不适用|略
"""


def _pattern(choices: str) -> str:
    return "(?:" + "".join(line.strip() for line in choices.splitlines()) + ")"


def non_answers(plain: pl.Series) -> Mask:
    """Of folded texts: those of punctuation alone, and those like “n/a” or “nothing, thanks”."""
    words = plain.str.head(80).str.replace_all(r"[^\p{L}\p{M}\p{N}\p{So}]+", " ").str.strip_chars()
    nothing, padding = _pattern(_NOTHING), _pattern(_PADDING)
    english = rf"(?:{padding} )*{nothing}(?: (?:{padding}|{nothing}))*"
    short = plain.str.len_chars() < 80
    return (words.str.contains(rf"^(?:|{english}|{_pattern(_WHOLE)})$") & short).to_numpy()
