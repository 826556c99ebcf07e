"""What a column's name says about it."""

import re
from functools import lru_cache

from covey.data.names import words_in


def _set(spelled: str) -> frozenset[str]:
    return frozenset(spelled.split())


def _places(*calendars: str) -> dict[str, int]:
    """Each word's place in its calendar, from 1. English ones may be cut to three letters."""
    places = {word: at for each in calendars for at, word in enumerate(each.split(), 1)}
    return places | {word[:3]: places[word] for word in calendars[0].split()}


_ANSWERS = _set(
    "species class label labels target cluster group segment variety cultivar diagnosis outcome "
    "topic truth gnd klasse classe clase 类别 标签"
)
_CODES = _ANSWERS | _set("region channel type category code gender sex")
_YEARS = _set("year yr jahr année annee año ano anno год 年 年份 年度")
UNITS = _set(
    "mm cm m km in ft mi mg g kg lb lbs ml l ms s sec min h hours days usd eur gbp pct percent "
    "ppm kwh px"
)
LATITUDES = _set("lat latitude latitud latitudine breitengrad breite широта 纬度 緯度")
LONGITUDES = _set("lon lng long longitude longitud longitudine längengrad долгота 经度 経度")
_MAP_AXES = LATITUDES | LONGITUDES | _set("easting northing")
_AXES = _YEARS | _set("x y z t age time day days week month hour depth value size period step")
TIMELY = _YEARS | _set(
    "t time h hr hour hours min minute d day wk week month quarter period nm wavelength hz "
    "stunde woche monat heure semaine mois hora semana mes 时 点 日 周 月"
)
UNORDERED = _set("gene probe snp pixel px feature marker otu item")
MONTHS = _places(
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月",
)
WEEKDAYS = _places(
    "monday tuesday wednesday thursday friday saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lunes martes miércoles jueves viernes sábado domingo",
    "周一 周二 周三 周四 周五 周六 周日",
    "星期一 星期二 星期三 星期四 星期五 星期六 星期日",
)
_THINGS = _set(
    "store shop branch outlet site station dept department warehouse plant school hospital "
    "clinic interviewer agent respondent resp participant subject household batch machine sensor "
    "meter route vendor supplier product item sku account serial record uniq filiale magasin "
    "tienda 门店 店铺 panelist panellist uuid teilnehmer proband naics sic nace isco"
)
_NUMBERINGS = _set("id no nr num number code key")
_GLUED_ID = re.compile(
    r"(resp|respondent|case|subj|pers|person|hh|rec|part|uniq|[prsu])(id|no|num)"
)
_BACKGROUND = _set(
    "age gender sex income education height weight bmi region ethnicity race marital occupation "
    "employment nationality siblings birth born alter geschlecht einkommen bildung âge sexe "
    "revenu edad sexo género ingresos idade 年龄 性别 收入 学历 职业"
)
_QUALIFIERS = _set(
    "what is your of in the please select q s d number year years date level highest status group "
    "band range bracket category cat class household hh family personal annual monthly gross net "
    "total respondent resp census location home current cm kg"
)
_WEIGHTS = _set("weight weights wt wgt wght gewicht poids peso 权重")
_SURVEY_WEIGHT = re.compile(
    r"(survey|sampling|design|final|person|respondent|rim|raking|post ?strat\w*|expansion) ?"
    r"(weight|wt|wgt)s?( \d+)?|(weight|weighting|wt|wgt) ?(factor|var\w*|final|rim)|weighting|w 8|"
    r"[pd]weight|pspwght|"
    r"(per|hh)wt|wtfinal|fnlwgt|wtssall|gewichtung\w*|pond[eé]ra\w+|权数"
)
_TOOL_RECORD = re.compile(
    r".*(first click|last click|page submit|click count)|location (latitude|longitude)|"
    r"distribution channel|user language|q recaptcha score|q total duration|recorded date|"
    r"interviewtime|lastpage|startlanguage|group time \d+|time (sum|rsi)|loi|qtime|"
    r"length of interview|(interview|survey) (duration|length|time)"
)
_MAYBE_TOOL_RECORD = re.compile(
    r"progress|finished|status|seed|(start|end) ?(date|time)|time \d{3}|duration( in)?"
    r"( sec(ond)?s?| min(ute)?s?)?|time (taken|spent|to complete).*|(completion|response) time.*|"
    r"(g \d+ )?(q|page) \d+( \d+)? (time|timer|duration|secs?|seconds)"
)
_PERIODS = (
    (r"(.* )?(hour|hr|stunde|uhrzeit|heure|hora)( of( the)? day)?|hod|小时|时刻", 24.0),
    (r"(.* )?(month|mnth|monat|mois|mes)( of .*)?|月份?", 12.0),
    (r"(.* )?(weekday|dow|day ?of ?(the )?week|wochentag)|星期", 7.0),
    (r"(.* )?(doy|day ?of ?(the )?year)", 365.0),
    (
        r"(.* )?(bearing|heading|azimuth|direction|dir|angle|aspect|wd|hue)( deg\w*)?|风向|方位角?",
        360.0,
    ),
)
_ANY_PERIOD = re.compile("|".join(f"({pattern})" for pattern, _ in _PERIODS))
_AFTERTHOUGHT = re.compile(r"( (num|number|no|nr|utc|local)| \d+ \d+)$")
_AMOUNTS = _set("per a each every last num number count visits times")
_UNIT_COLUMNS = _set("unit units measure currency uom einheit unité unidad 单位")

_BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]]\s*$")


@lru_cache(maxsize=1 << 17)
def words(name: str) -> tuple[str, ...]:
    return tuple(words_in(name))


def _spaced(name: str) -> str:
    return " ".join(words(name))


def names_an_answer(name: str) -> bool:
    """`species`, `true_label`, `cluster 2`; but not `age_group`."""
    said = [word for word in words(name) if not word.isdigit()]
    return bool(said) and said[-1] in _ANSWERS and set(said[:-1]) <= {"true", "known", "class"}


def names_a_code(name: str) -> bool:
    said = words(name)
    return names_an_answer(name) or (
        bool(said) and said[-1] in _CODES and (len(said) == 1 or said[-1] in ("code", "type"))
    )


def names_a_thing(name: str) -> bool:
    """`Store`, `branch no`, `respid`: its numbers may say which one, not how many."""
    said = set(words(name))
    called = not _THINGS.isdisjoint(said) and said <= _THINGS | _NUMBERINGS
    return called or bool(_GLUED_ID.fullmatch(name.casefold()))


def names_a_year(name: str) -> bool:
    return name.strip().casefold() in _YEARS


def names_an_axis(name: str) -> bool:
    return not _AXES.isdisjoint(words(name))


def names_a_rank(name: str) -> bool:
    return not {"rank", "ranking", "rang", "排名", "名次"}.isdisjoint(words(name))


def names_a_weight(name: str) -> bool:
    said = words(name)
    called = not _WEIGHTS.isdisjoint(said) and not unit_in(name) and len(said) <= 2
    return said == ("w",) or (called and not any(len(word) > 1 and word.isdigit() for word in said))


def names_a_survey_weight(name: str) -> bool:
    return bool(_SURVEY_WEIGHT.fullmatch(_spaced(name)))


def names_a_tool_record(name: str) -> bool:
    return bool(_TOOL_RECORD.fullmatch(_spaced(name)))


def may_name_a_tool_record(name: str) -> bool:
    return bool(_MAYBE_TOOL_RECORD.fullmatch(_spaced(name)))


def names_background(name: str) -> bool:
    """`Age`, `Household income`, `What is your gender?`; but not `I worry about my income`."""
    said = words(name)
    plain = all(word in _BACKGROUND or word in _QUALIFIERS or word.isdigit() for word in said)
    return (plain and not _BACKGROUND.isdisjoint(said)) or said == ("how", "old", "are", "you")


def names_units(name: str) -> bool:
    return not _UNIT_COLUMNS.isdisjoint(words(name)[:1])


def period_in(name: str) -> float:
    """24 for `hour`, 360 for `wind direction`; 0 for `hours` or `visits per month`."""
    spaced = _AFTERTHOUGHT.sub("", _spaced(name))
    if not _ANY_PERIOD.fullmatch(spaced) or not _AMOUNTS.isdisjoint(spaced.split()):
        return 0.0
    return next(period for pattern, period in _PERIODS if re.fullmatch(pattern, spaced))


def names_map_axes(names: list[str]) -> bool:
    return all(_MAP_AXES.intersection(words(name)) for name in names)


def names_plain_axes(names: list[str]) -> bool:
    """`x, y` or `x1, x2`."""
    return len(names) <= 3 and all({"x", "y", "z"}.intersection(words(name)) for name in names)


def unit_in(name: str) -> str:
    """The unit that ends a name, as in `mass (kg)` or `length_mm`; otherwise empty."""
    if bracketed := _BRACKETED.search(name):
        return bracketed[1].strip().casefold()
    said = words(name)
    return said[-1] if len(said) > 1 and said[-1] in UNITS else ""
