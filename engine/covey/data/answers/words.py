"""Words for yes, for no, and for giving no answer."""

import re
import unicodedata

_DECLINED = (
    r"(i )?((do not|don['’]?t) (know|remember|recall|understand|(wish|want) to)"
    r"|(can ?not|can['’]?t) (say|choose|remember|recall|tell|judge)"
    r"|(would |['’]d )?(prefer|rather|choose) not|prefer to not|decline[ds]? to)( [a-z ]{1,25})?"
    r"|refus(ed|al)|no (answer|response)|not (answered|stated|asked)|dk ?/ ?(na|ref[a-z]*)"
    r"|(ich )?wei(ß|ss) (ich |es )?nicht|keine (angaben?|antwort|ahnung)|verweigert"
    r"|kann ich nicht (sagen|beurteilen)|(je )?ne (sai[st]|se prononce|souhaite) pas( répondre)?"
    r"|sans réponse|no (lo )?s[eé]|no (sabe|contesta|responde)|ns ?/ ?n[cr]"
    r"|prefiero no (decir|decirlo|contestar|responder)|non (lo )?s[oa]|non risponde"
    r"|preferisco non rispondere|n[aã]o (sei|sabe|respondeu)|prefiro n[aã]o (dizer|responder)"
    r"|weet (ik |het )?niet|geen antwoord|wil (ik )?niet zeggen|vet (ej|inte|ikke)|nie wiem"
    r"|не знаю|затрудняюсь ответить|нет ответа|我?不知道|不清楚|拒绝回答|拒答|不愿(透露|回答)"
    r"|[わ分]からない|無回答|모름|모르겠다|무응답"
)
_BESIDE_A_SCALE = (
    r"(i am |i['’]m )?(not sure|unsure)|no (opinion|idea|experience|basis to judge)|unknown|dk"
    r"|n/a|not (applicable|relevant|rated)|does(n['’]?t| not) apply|unfamiliar|missing|skipped"
    r"|(i )?(have|did|do) ?(not|n['’]?t) (used?|tried|try|seen|heard)( [a-z ]{1,20})?"
    r"|never heard of( [a-z ]{1,20})?|keine meinung|nicht (zutreffend|anwendbar)|k\. ?a\."
    r"|nsp|sans (avis|opinion|objet)|non concernée?|no aplica|sin opini[oó]n|non applicabile"
    r"|n[aã]o se aplica|geen mening|n\.?v\.?t\.?|niet van toepassing|不适用|不適用|不了解|没用过"
)


def _whole(words: str) -> str:
    """With any code before it, and a second such answer or a remark after it."""
    return (
        rf"^(\(?-?[0-9]{{1,3}}[-.:=) ]+)?\(?({words})\)?[.!]?( ?[/(,] ?.{{0,35}}| or .{{0,25}})?$"
    )


NO_ANSWER = _whole(f"{_DECLINED}|{_BESIDE_A_SCALE}")
"""For lower-case text, in Python and in polars."""

_NO_ANSWER, _DECLINES = re.compile(NO_ANSWER), re.compile(_whole(_DECLINED))
_YES = (
    "true|yes|y|t|wahr|ja|j|vrai|oui|sí|si|sì|sim|verdadero|vero|verdadeiro|waar|tak|evet|да|истина"
    "|是|是的|有|对|はい|예|네|checked|selected|ticked|mentioned|quoted|genannt|ausgewählt|选中"
)
_NO = (
    "false|no|n|f|falsch|nein|faux|non|não|nao|falso|nee|nej|nei|onwaar|nie|hayır|нет|ложь|否|不是"
    "|没有|无|いいえ|아니오|아니요|unchecked|unselected|unticked|not selected"
    "|not checked|not mentioned"
    "|not quoted|nicht genannt|nicht gewählt|nicht ausgewählt|未选中"
)
TRUTHS = dict.fromkeys(_YES.split("|"), "yes") | dict.fromkeys(_NO.split("|"), "no")
TICKS = {"1", "x", "✓", "✔", "✔️", "√", "☑", "✅", "●", "•", "*", "on"}


def key_of(text: str) -> str:
    """What spellings of one answer have in common."""
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return key.removesuffix(".") if len(key) > 2 else key


def declines(text: str) -> bool:
    """Whether it is "Don't know" or a refusal, which is no answer to any question."""
    return len(text) < 80 and bool(_DECLINES.match(text.strip().lower()))


def is_no_answer(text: str) -> bool:
    """The same, or a word such as "Not applicable" that has no place on a scale."""
    return len(text) < 80 and bool(_NO_ANSWER.match(text.strip().lower()))
