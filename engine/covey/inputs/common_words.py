"""Words that hold sentences together and say nothing of their subject.

Published stop lists also hold words such as "bill", "interest" and "system", which are often
just what tells one group of texts from another.
"""

from collections.abc import Mapping

_LISTS = {
    "English": """
        a about above after again against all almost also although always am among an and another
        any are aren't around as at be because been before being below between both but by can
        can't cannot could couldn't did didn't do does doesn't doing don't down during each either
        even ever every few for from further had hadn't has hasn't have haven't having he her here
        hers herself him himself his how however i i'd i'll i'm i've if in into is isn't it its
        itself just many may me might more most much must my myself neither no nor not now of off
        on once only onto or other our ours ourselves out over own per quite rather really said
        same says shall she should shouldn't since so some still such than that the their theirs
        them themselves then there these they they're they've this those though through thus to too
        under until up upon us very via was wasn't we we'll we're we've were weren't what when
        where whether which while who whom whose why will with within without won't would wouldn't
        yet you you'll you're you've your yours yourself
    """,
    "German": """
        aber alle als also am an auch auf aus bei beim bin bis da damit dann das dass dem den denn
        der des die dies diese diesem diesen dieser dieses doch du durch ein eine einem einen einer
        eines er es für gegen habe haben hat hatte ich ihm ihn ihr ihre im in ist ja kann kein
        keine man mehr mein meine mich mir mit nach nicht noch nun nur ob oder ohne schon sehr sein
        seine sich sie sind so über um und uns unter vom von vor war waren was weil wenn wer werden
        wie wir wird wurde wurden zu zum zur
    """,
    "French": """
        a à ai au aussi aux avait avec avoir bien c ça car ce cela ces cet cette comme d dans de
        des donc dont du elle elles en entre est et étaient était été être eu fait il ils j je l la
        le les leur leurs lui m ma mais me même mes moi mon n ne ni nos notre nous on ont ou où par
        pas plus pour qu que qui s sa sans se ses si son sont sous suis sur ta te tous tout très tu
        un une vos votre vous y
    """,
    "Spanish": """
        a al algo ante aunque como con cuando de del desde donde e el él ella ellos en entre era es
        esa ese eso esta está estaba están este esto fue ha han hasta hay he la las le les lo los
        más me mi mis muy ni no nos o para pero por porque que qué se ser si sí sin sobre son su
        sus también te tiene todo todos tu un una uno unos y ya yo
    """,
    "Italian": """
        a ad ai al all alla alle anche c che chi ci come con cui d da dal dalla degli dei del dell
        della delle di dove e è ed era essere fra gli ha hanno ho i il in io l la le lo loro ma mi
        mia mio molto ne nei nel nell nella non o per perché più quando quello questa questo se si
        sono stato su sua sul sulla suo tra tutti tutto un una uno
    """,
    "Portuguese": """
        a à ao aos as às até com como da das de do dos e é ela ele eles em entre era essa esse esta
        está este eu foi foram há isso já mais mas me meu minha muito na não nas nem no nos o os ou
        para pela pelo por porque quando que são se sem ser seu só sobre sua também tem um uma você
    """,
    "Dutch": """
        aan al als bij dan dat de deze die dit door een en er geen had heb hebben heeft hem het hij
        hun ik in is je kan maar me meer met mijn na naar niet nog nu of om ons ook op over te tot
        u uit van veel voor waren was wat we wel werd wij worden wordt ze zich zij zijn zo zou
    """,
    "Russian": """
        а без бы был была были было быть в вам вас во вот все всё вы где да для до его ее её ей
        если есть еще ещё же за и из или им их к как когда кто ли меня мне мы на нас не нет ни но о
        об он она они от очень по под при с со так также там то только ты у уже чем что чтобы это
        этот я
    """,
}
_CHINESE = """
    的 了 是 在 和 与 及 或 也 都 就 而 但 被 把 将 对 为 于 从 向 以 之 其 这 那 个
    我 你 他 她 它 们 我们 你们 他们 这个 那个 这些 一个 有 没有 不 很 还 又 再 已 已经 吗
    呢 吧 啊 着 过 得 地 等 中 上 下 后 前 到 让 给 会 能 要 可 可以 因为 所以 但是 如果
    什么 怎么 如何 称 说 這 個 們 與 為 對 從 將 於 還 沒有 我們 他們
"""
_CLEARLY_PRESENT = 0.1  # of all the words


def common_words(counts: Mapping[str, int]) -> set[str]:
    """The common words of each language that is found in texts with these word counts."""
    common = set(_CHINESE.split())
    lists = [set(words.split()) for words in _LISTS.values()]
    total, needed = sum(counts.values()), 0.0

    def held(words: set[str]) -> int:
        return sum(counts.get(word, 0) for word in words - common)

    # "die" and "war" are dropped from German, but not from English. Ties go to English.
    while held(best := max(lists, key=held)) > needed * total:
        if not needed and best is not lists[0] and held(best) < _CLEARLY_PRESENT * total:
            best = lists[0]
        common |= best
        needed = _CLEARLY_PRESENT / 2
    return common
