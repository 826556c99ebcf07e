"""Recognising the columns of a table of transactions."""

import re
from collections.abc import Iterable, Sequence

from covey.data.names import words_in
from covey.data.steps.keys import Keys
from covey.data.table import Column

CUSTOMERS = (
    "customer", "cust", "client", "member", "user", "account", "buyer", "shopper", "household",
    "donor", "guest", "patient", "email", "kunde", "kunden", "cliente", "klant", "客户", "顾客",
    "会员", "用户", "买家",
)  # fmt: skip
ORDERS = (
    "order", "invoice", "receipt", "transaction", "txn", "basket", "bill", "booking", "bestellung",
    "auftrag", "rechnung", "commande", "facture", "pedido", "factura", "订单", "单号", "发票",
)  # fmt: skip
AMOUNTS = (
    "sales", "revenue", "amount", "total", "spend", "spent", "turnover", "paid", "payment",
    "umsatz", "betrag", "montant", "importe", "ventas", "金额", "销售额", "消费",
)  # fmt: skip
PRICES = ("price", "preis", "prix", "precio", "单价", "价格")
QUANTITIES = ("quantity", "qty", "units", "menge", "anzahl", "quantité", "cantidad", "数量")

_ENDINGS = ("", "id", "no", "nr", "num", "number", "nummer", "key", "code")
_NUMBERINGS = {*_ENDINGS, "ref", "reference", "de", "n"}


def named(columns: Iterable[Column], words: Sequence[str]) -> list[Column]:
    """The columns whose names hold one of `words`; earlier words first."""
    hint = re.compile("|".join(map(re.escape, words)))  # spares a wide table a closer look
    likely = (each for each in columns if not each.name.isascii() or hint.search(each.name.lower()))
    ranked = [(_rank(column.name, words), column) for column in likely]
    return [each for rank, each in sorted(ranked, key=lambda pair: pair[0]) if rank < len(words)]


def names_only(column: Column, words: Sequence[str]) -> bool:
    """True of `Order no.`, but not of `Order priority`."""
    rest = [word for word in words_in(column.name) if _rank(word, words) == len(words)]
    return _NUMBERINGS.issuperset(rest)


def order_column(columns: Iterable[Column], customers: Keys) -> Column | None:
    """The column that numbers the orders: by its name, and since an order has one customer."""
    for column in named((each for each in columns if each.type != "date"), ORDERS):
        whole = column.numbers is None or not (column.numbers % 1 > 0).any()
        if whole and names_only(column, ORDERS):
            orders = Keys.of(column)
            if 0 < len(orders.paired(customers)) <= 1.05 * len(orders):
                return column
    return None


def _rank(name: str, words: Sequence[str]) -> int:
    own = set(words_in(name))
    for rank, word in enumerate(words):
        # Chinese has no spaces between words.
        if any(word + end in own for end in _ENDINGS) or (word >= "\u4e00" and word in name):
            return rank
    return len(words)
