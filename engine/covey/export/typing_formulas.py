"""A scorecard as a sheet of rules, and the plain formulas that apply it to one row of answers.

No text of the user's is ever put into a formula: formulas only refer to cells that hold it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xlsxwriter.utility import quote_sheetname, xl_col_to_name

from covey.core.messages import tr
from covey.data.workbook import Cell, Formula, Value
from covey.export.report.blocks import QUIET, RULE
from covey.export.report.sheets import heading_cell
from covey.profiles.measures import spelled
from covey.runs.scorecard import DECIMALS, Question, Scorecard, key_of

FIRST_POINTS = 5
"""The rules have columns for the question, the answer, its code and two spellings; then points."""


class Block(NamedTuple):
    """Where a question's lines are on the sheet of rules, counted from 1."""

    first: int
    last_answer: int
    last: int
    """Lines after `last_answer` count as no answer. For a number, the next line has its points."""


class Rules:
    def __init__(
        self, card: Scorecard, names: Sequence[Cell], factors: Sequence[float], switch: str
    ) -> None:
        """`factors` turn a spreadsheet's percentages and times into Covey's numbers.

        `switch` is true when answers are given as codes, for labels that look like other codes.
        """
        self.name, self._card, self._factors, self._switch = tr("Rules"), card, factors, switch
        self._sheet, self.is_ambiguous = quote_sheetname(self.name), False
        titles = tr("Question"), tr("Answer"), tr("Code"), tr("Matches"), tr("Or")
        right = (each._replace(align="right") for each in names)
        self.rows: list[list[Value]] = [[*(heading_cell(Cell(each)) for each in titles), *right]]
        self._add(tr("Every row starts with"), "", None, ("", ""), card.base)
        self.blocks = [self._add_question(each) for each in card.questions]

    def choices(self, block: Block) -> str:
        return f"={self._sheet}!$B${block.first}:$B${block.last - 1}"

    def formulas(self, answers: Sequence[str], others: str, row: str, column: int) -> list[str]:
        """The cluster, its name and its probability; then the working, from `column` on.

        `answers` are the addresses of the answers, and `others` of a cell that also marks a row.
        """
        count, clusters = len(answers), len(self._card.base)
        filled, state, *rest = (
            f"{xl_col_to_name(column + at)}{row}" for at in range(2 + count + clusters)
        )
        found, scores = rest[:count], f"{rest[count]}:{rest[-1]}"
        questions = list(zip(self._card.questions, self.blocks, found, strict=True))
        unknown = ",".join(f'{cell}="?"' if q.limits else f"{cell}=0" for q, _, cell in questions)
        answered = ",".join(
            f"ISNUMBER({cell})" if q.limits else f"{cell}<={block.last_answer}"
            for q, block, cell in questions
        )
        working = [
            f'IF(TRIM({"&".join(filter(None, (others, *answers)))})="","",1)',
            f'IF({filled}="","",IF(OR({unknown}),2,IF(OR({answered}),1,"")))',
            *(
                f'IF({filled}="","",{self._reading(question, block, answer, factor)})'
                for (question, block, _), answer, factor in zip(
                    questions, answers, self._factors, strict=True
                )
            ),
        ]
        for points in map(xl_col_to_name, range(FIRST_POINTS, FIRST_POINTS + clusters)):
            terms = "+".join(self._term(*each, f"{self._sheet}!${points}") for each in questions)
            working.append(f'IF({state}=1,ROUND({self._sheet}!${points}$2+{terms},{DECIMALS}),"")')
        first, last = (xl_col_to_name(FIRST_POINTS + at) for at in (0, clusters - 1))
        best, check = f"MATCH(MAX({scores}),{scores},0)", tr("Check the answers").replace('"', '""')
        return [
            f'IF({state}=1,{best},"")',
            f'IF({state}=1,INDEX({self._sheet}!${first}$1:${last}$1,{best}),IF({state}=2,"{check}",""))',
            f'IF({state}=1,1/SUMPRODUCT(EXP({scores}-MAX({scores}))),"")',
            *working,
        ]

    def _reading(self, question: Question, block: Block, cell: str, factor: float) -> str:
        """A line of the rules, or 0. For a number: the number, nothing, or a question mark."""
        keys = f"{self._sheet}!$D${block.first}:$E${block.last}"
        line = f"SUMPRODUCT(({keys}=LOWER(TRIM({cell})))*ROW({keys}))"
        if not question.limits:
            empty = block.first if question.answers[0] == "" else block.last
            return f'IF(TRIM({cell})="",{empty},{line})'
        number = f'IFERROR({cell}*{factor:g},"?")'
        if block.first < block.last:
            named = f"INDEX({self._sheet}!$C$1:$C${block.last},{line})"
            number = f'IF({line}>{block.last_answer},"",IF({line}>0,{named},{number}))'
        return f'IF(TRIM({cell})="","",{number})'

    def _term(self, question: Question, block: Block, cell: str, points: str) -> str:
        if not question.limits:
            return f"INDEX({points}$1:{points.rpartition('!')[2]}${block.last},{cell})"
        low, high = question.limits
        value = f'IF({cell}="",{self._sheet}!$C${block.last},MEDIAN({low!r},{cell},{high!r}))'
        value = value if question.shift is None else f"LN({value}+{question.shift!r})"
        return f"{value}*{points}${block.last + 1}"

    def _add_question(self, question: Question) -> Block:
        self.rows.append([])
        first, title, is_number = len(self.rows) + 1, question.title, bool(question.limits)
        codes: Sequence[float | None] = question.codes or [None] * len(question.answers)
        words = {key_of(each) for each in question.answers} if not is_number else set()
        for at, (answer, code) in enumerate(zip(question.answers, codes, strict=True)):
            word, number = answer.lower(), key_of(answer)
            other = (
                spelled(number if code is None else code)
                if code is not None or number != word
                else ""
            )
            keys: tuple[str | Formula, str | Formula] = (
                " ".join(word.split()),
                other * (other != word),
            )
            if is_number:
                keys = (keys[0] if isinstance(number, str) else "", "")
            elif code != number:
                keys = self._told_apart(str(keys[0]), str(keys[1]), number in codes, code in words)
            self._add(
                title * (not at), answer, code, keys, () if is_number else question.points[at]
            )
        last_answer, blank = len(self.rows), () if is_number else question.blank
        taken = {key_of(each) for each in question.answers} | set(question.codes)
        for key, word in {key_of(each): each for each in question.non_answers}.items():
            if key not in taken:
                self._add(title * (len(self.rows) < first), word, None, (spelled(key), ""), blank)
        usual = question.usual if is_number else None
        self._add(title * (len(self.rows) < first), tr("(no answer)"), usual, ("", ""), blank)
        block = Block(first, last_answer, len(self.rows))
        if is_number:
            each = (
                tr("(for each unit)")
                if question.shift is None
                else tr("(for each unit of its logarithm)")
            )
            self._add("", each, None, ("", ""), question.points[0])
        return block

    def _told_apart(
        self, word: str, code: str, word_is_a_code: bool, code_is_a_word: bool
    ) -> tuple[str | Formula, str | Formula]:
        """Both are numbers where they clash, so they may stand in a formula."""
        self.is_ambiguous |= word_is_a_code or code_is_a_word
        digits = spelled(key_of(word))
        return (
            Formula(f'IF({self._switch},"","{digits}")', digits) if word_is_a_code else word,
            Formula(f'IF({self._switch},"{code}","")') if code_is_a_word else code,
        )

    def _add(
        self,
        title: str,
        answer: str,
        code: float | None,
        keys: tuple[str | Formula, str | Formula],
        points: Sequence[float],
    ) -> None:
        padded: Sequence[float | None] = points or [None] * len(self._card.base)
        self.rows.append(
            [
                Cell(title, True, wrap=True),
                Cell(answer, wrap=True, rule=RULE),
                Cell(
                    code,
                    False,
                    None,
                    False,
                    "0.00" if code and code % 1 else "",
                    "center",
                    rule=RULE,
                ),
                *(Cell(each, ink=QUIET, rule=RULE) for each in keys),
                *(
                    Cell(each, number_format=_shape(each), align="right", rule=RULE)
                    for each in padded
                ),
            ]
        )


def _shape(points: float | None) -> str:
    return "0.00E+00" if points and abs(points) < 0.0001 else "0.0000"
