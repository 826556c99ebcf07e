"""The forms that names are made of, and the words that call for each.

Columns are recognised mostly by English words. Others get plain forms, which fit any language.
"""

import re

from covey.core.messages import tr, trc

PLAIN = "{subject}"
NOT, NO_TO = trc("quality", "not {subject}"), tr("no to {subject}")
WITHOUT = tr("without {subject}")
FINDS = tr("don't find it {subject}"), tr("find it {subject}")
NEGATIVES = (NOT, NO_TO, WITHOUT, FINDS[0])
"""Forms whose subjects are joined by “or”."""

# Each pair is the form for low, then for high.
AMOUNT = tr("low {subject}"), tr("high {subject}")
EXTREME = tr("very low {subject}"), tr("very high {subject}")
RATING = tr("low on {subject}"), tr("high on {subject}")
SCORE = tr("score low on {subject}"), tr("score high on {subject}")
DATE = tr("early {subject}"), tr("late {subject}")
SPENDING = tr("light spenders on {subject}"), tr("big spenders on {subject}")
GOODS = tr("light on {subject}"), tr("heavy on {subject}")
RANK = tr("rank {subject} high"), tr("rank {subject} low")  # the first place is 1
COUNT = tr("few {subject}"), tr("many {subject}")
KNOWN = {
    r"(customer |respondent )?(age|alter|edad|âge|年龄)( years| in years| group| band)?": (
        trc("people", "younger"),
        trc("people", "older"),
    ),
    r"(year (of )?birth|birth year|出生年份?)": (trc("people", "older"), trc("people", "younger")),
    r"recency.*|days since (the )?last.*|距(最近|上次).*天数": (
        trc("customers", "recent"),
        trc("customers", "lapsed"),
    ),
    r"(sum of|total) (order |purchase )?amount": (tr("light spenders"), tr("big spenders")),
    r"(overall )?(like|liking)": (tr("critics"), tr("fans")),
    r"visit frequency|(number of )?visits": (tr("rare visitors"), tr("frequent visitors")),
    r"(purchase |order )?frequency|(number of )?(orders|purchases|transactions)"
    r"|订单数|(购买|消费)(次数|频次|频率)": (
        tr("occasional buyers"),
        tr("frequent buyers"),
    ),
}
SIZES = {
    "length": (tr("short {subject}"), tr("long {subject}")),
    "width": (tr("narrow {subject}"), tr("wide {subject}")),
    "depth": (tr("shallow {subject}"), tr("deep {subject}")),
}
AGREEMENT = ((tr("agree less with {subject}"), tr("agree more with {subject}")),)
SCALES = {  # a word at the end of the scale: the forms for one question, and for a whole battery
    "satisf|happy|zufrieden|满意": (
        (tr("less happy with {subject}"), tr("happier with {subject}")),
        (tr("less satisfied"), tr("more satisfied")),
        (tr("least satisfied"), tr("most satisfied")),
    ),
    "agree|stimme|accord|acuerdo|同意": AGREEMENT,
    "favou?r|enjoy|like very|love|喜欢": (
        (tr("cool on {subject}"), tr("keen on {subject}")),
        (tr("less keen"), tr("keener")),
        (tr("least keen"), tr("keenest")),
    ),
    "importan|wichtig|重要": (
        (tr("care less about {subject}"), tr("care about {subject}")),
        (tr("less demanding"), tr("more demanding")),
        (tr("least demanding"), tr("most demanding")),
    ),
}
LOYALTY = re.compile(r"recommend|loyal|committed|first choice|stay a customer|again\b", re.I)
LOYAL = (tr("less loyal"), tr("more loyal")), (tr("least loyal"), tr("most loyal"))
AGREEING = tr("agree with few statements"), tr("agree with most statements")
VERBS = {"likes", "enjoys", "uses", "buys", "bought", "wants", "plays", "reads", "watches"}
OPINIONS = re.compile(
    r"yummy|tasty|delicious|disgusting|convenient|cheap|expensive|boring|exciting|greasy|fattening"
    r"|trustworthy|stylish|overpriced"
)
THROUGHOUT = (tr("low ratings"), tr("high ratings")), (tr("lowest ratings"), tr("highest ratings"))
NEGATED = re.compile(r"\b(dis|un|in|not\b|nicht|pas\b|des)|不", re.I)
SPENDS = {"mnt", "spend", "spent", "spending", "monetary", "expenditure"}
FILLERS = {
    "amount", "total", "sum", "of", "on", "annual", "monthly", "weekly", "yearly", "daily",
    "average", "avg", "mean", "products", "prods", "score", "value",
}  # fmt: skip
SUMMED = re.compile(r"^sum of (?=amount|sales|revenue|profit|quantity)", re.I)
RANKED = re.compile(r"(.*)(?:排名|名次)")  # “排名偏高” would say the opposite of a high number
COUNTED = re.compile(r"(?:number of|num|no of|count of) (.+s)|how many (\w+) .*")
CODE = re.compile(
    r"[a-z]{0,3}[\W_]*\d+([\W_]*[a-z]{0,2}\d+|[\W_]*[a-z]{1,2}\b)*|(column|var|item) ?\d+", re.I
)
QUALITY = re.compile(
    r"\w+([^aeiortn]y|ive|[ae]nt|ed|ous|ful|[ai]ble|less|ish|al|ic)|salty|fast"
    r"|interesting|relaxing|caring|fresh|good|safe|clean|modern|easy|new"
)
SAYS_HOW_MUCH = re.compile(
    r"^(none|low|medium|high|good|bad|small|large|positive|negative|yes|true)$"
    r"|agree|satisf|likely|often|never|always|\bvery\b|\bevery\b",
    re.I,
)
VAGUE = {"unknown", "other"}
