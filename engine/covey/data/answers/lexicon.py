"""Words that place an answer on a scale.

An answer's score is the product of its words' scores: "very" × "dissatisfied" is 1.5 × −1. Only
the order of the scores matters. A star stands for any ending and a question mark for a, e or o.
Accents are ignored.
"""

DEGREES = {
    0.2: "barely|hardly|kaum|à peine|apenas",
    0.3: "slight*|a little|a little bit|a bit|little|mild*|marginally|minimal*|etwas|ein wenig"
    "|ein bisschen|leicht|un peu|légèrement|un poco|ligeramente|leggermente|um pouco|een beetje"
    "|немного|слегка|有点|有一点|有點|稍微|略微|少し|조금",
    0.5: "somewhat|some|partly|partially|tend to|inclined to|rather|probably|kind of|sort of|eher"
    "|plutôt|probablement|algo|más bien|probablemente|provavelmente|probabilmente|parcialmente"
    "|em parte|en parte|piuttosto|enigszins|eerder|delvis|raczej|скорее|比较|比較|较|較|有些|大概"
    "|やや|どちらかといえば|どちらかというと|あまり|다소|약간|별로|agak|biraz|spíše|noe"
    "|jokseenkin|temmelig|to some extent",
    0.6: "moderate*|mäßig|mittelmäßig|einigermaßen|moyennement|modérément|moderadamente"
    "|medianamente|умеренно|中度",
    0.7: "fairly|reasonably|pretty|relatively|assez|abbastanza|redelijk|tamelijk|ganska|基本|まあ",
    0.8: "quite|mostly|largely|mainly|generally|ziemlich|überwiegend|weitgehend|größtenteils"
    "|bastante|довольно|大部分|大体|挺|대체로",
    0.85: "almost|nearly|fast|presque|casi|quasi|quase|bijna|почти|几乎|幾乎",
    1.2: "quite a bit|quite a lot|considerably|相当|かなり",
    1.3: "more than|too|so|that|especially|particularly|besonders|so sehr|trop|demasiado|troppo"
    "|太|怎么",
    1.5: "very|a lot|much|far|really|highly|sehr|viel|très|beaucoup|muy|mucho|molto|muito|zeer"
    "|erg|heel|mycket|bardzo|очень|很|とても|매우|sangat|çok|velmi|veldig|meget|erittäin|rất|дуже",
    1.6: "strongly|definitely|certainly|a great deal|stark|bestimmt|auf jeden fall|fortement"
    "|certainement|definitivamente|certamente|decisamente|fortemente|sterk|zeker|zdecydowanie"
    "|определённо|非常|十分|强烈|強烈|特别|肯定|一定|大変|強く|kesinlikle|rozhodně|sumamente"
    "|vraiment|definitiv|unbedingt",
    2.0: "extremely|exceptionally|äußerst|extrem|extrêmement|extremadamente|estremamente"
    "|extremamente|muchísimo|moltissimo|uiterst|крайне|чрезвычайно|极其|极度|极|極"
    "|außerordentlich|énormément|enormously|incredibly|super",
    2.1: "completely|totally|fully|entirely|absolutely|perfectly|exactly|voll und ganz|voll"
    "|völlig|vollkommen|vollständig|ganz|absolut|tout à fait|totalement|complètement|entièrement"
    "|absolument|totalmente|completamente|plenamente|pienamente|assolutamente|volledig|helt"
    "|całkowicie|полностью|абсолютно|完全|绝对",
}
AT_ALL = (
    "at all|in the least|überhaupt|gar|ganz und gar|du tout|en absoluto|affatto|helemaal|alls"
    "|совсем|совершенно|вообще|根本|一点也|一点都|一點也|全く|まったく|전혀"
)
NOT_AT_ALL = "none|nothing|nada|para nada|niente|per niente|per nulla|auf keinen fall|毫不"
NEGATIONS = (
    "not|no|non|sin|sans|sem|don t|doesn t|didn t|wouldn t|won t|isn t|nicht|kein*|nein|pas|não"
    "|niet|nee|inte|ikke|не|нет|不|不是|没|没有|沒有|无|ない|ません|않|안|tidak|değil|không|ei|ej"
)
NEUTRAL = (
    "neither|neutral*|neutre|neutr?|neutraal|indifferent*|average|medium|middle|mid|mixed|so so"
    "|same|no change|unchanged|just right|about right|maybe|perhaps|possibly|might or might not"
    "|half the time|weder|teils|teilweise|mittel|vielleicht|durchschnittlich|ni|moyen*|peut être"
    "|medi?|regular|tal vez|quizás|más o menos|nem|mais ou menos|talvez|forse|noch|gemiddeld"
    "|varken|ani|ни|нейтральн*|средн*|一般|中立|中等|普通|适中|还行|无所谓|既不|どちらとも"
    "|どちらでも|보통|indiferente|indifferente|netral|kararsızım|nötr|hverken|in between|possible"
    "|equals|meets"
)
UNDECIDED = "undecided|uncertain|unentschieden|indécis*|indecis?|不确定|不確定|说不清|说不准|不一定"
"""The middle of a scale that has no other; otherwise no answer."""

POLES = {
    -3.0: "never|terrible|awful|horrible|worst|lowest|hate*|nie|niemals|ungenügend|jamais|nunca"
    "|pésim*|mai|nooit|aldrig|nigdy|никогда|ужасно|从不|从来不|从未|从没|从来没有|從不|從未"
    "|péssim*|no chance|impossible|dreadful|appalling|unmöglich",
    -2.6: "hardly ever|几乎不|几乎没有|幾乎不|ほとんどない",
    -1.5: "rarely|seldom|infrequent*|selten|rarement|rara vez|raramente|pocas veces|zelden|sällan"
    "|rzadko|редко|たまに",
    -1.0: "bad|badly|poor*|lower|worse|difficult|hard|oppose*|negative*|false|untrue|small|less"
    "|below|decrease*|too little|unsatisfactory|schlecht*|mangelhaft|niedrig|gering|schwierig"
    "|schwer|lehne|ablehn*|mauvais*|faible|difficile|mal|malo|mala|mau|baj?|baix?|bass?|difícil"
    "|deficiente|ruim|scars?|discord*|slecht|laag|плох*|низк*|差|低|少|反对|反對|困难|难|悪い"
    "|不満|katılmıyorum|nesouhlas*|uenig",
    -0.95: "low|needs improvement|weak|inadequate|insufficient",
    -0.6: "short of|below average|unterdurchschnittlich",
    -0.5: "peu|poco|poca|pouca|pouco|wenig|weniger|weinig|мало",
    -0.4: "occasional*|once in a while|gelegentlich|ab und zu|ausreichend|occasionnellement"
    "|ocasionalmente|de vez en cuando|af en toe|изредка|偶尔|偶爾|now and then|now and again"
    "|from time to time|가끔",
    -0.2: "fair|passable|mediocre|matig",
    -0.1: "sometimes|manchmal|parfois|quelquefois|de temps en temps|a veces|algunas veces"
    "|às vezes|a volte|qualche volta|talvolta|soms|ibland|czasami|иногда|有时|有時|時々",
    0.1: "satisfactory|adequate|acceptable|ok|okay|befriedigend|aceptable|sufficiente|voldoende"
    "|удовлетворительно|合格|及格",
    0.5: "wahrscheinlich|waarschijnlijk|可能",
    0.6: "above average|überdurchschnittlich",
    1.0: "good|well|high|higher|better|easy|often|frequent*|support*|favor|favour|favorabl*"
    "|favourabl*|like|positive*|true|large|more|above|increase*|too much|yes|gut|hoch|einfach|oft"
    "|häufig|ja|bon|bonne|bien|élevé*|facile|souvent|oui|buen?|alt?|fácil|a menudo|frecuentemente"
    "|con frecuencia|muchas veces|si|buon?|spesso|bom|boa|concord*|goed|hoog|vaak|ofta|często"
    "|хорош*|высок*|часто|好|良好|良|高|多|容易|支持|同意|赞成|赞同|经常|經常|常常|よく|満足"
    "|katılıyorum|souhlas*|enig|자주|exceed*|severe|major|many",
    1.2: "regularly|regelmäßig|régulièrement|regelmatig",
    2.0: "usually|most of the time|great|meistens|meist|habituellement|generalmente|di solito"
    "|meestal|обычно|通常",
    3.0: "always|all the time|all of the time|every time|excellent*|best|highest|love*|essential"
    "|critical|immer|ausgezeichnet|hervorragend|toujours|siempre|excelente|sempre|ottim?|ótim?"
    "|eccellente|altijd|uitstekend|alltid|zawsze|всегда|отлично|总是|總是|一直|优秀|优|いつも"
    "|brilliant|amazing|fantastic|perfect|wonderful|delighted|certain|crucial|vital|daily"
    "|every day|constantly|täglich|每天",
    3.3: "outstanding|exceptional|superb",
}
NEGATIVE_PREFIXES = ("un", "in", "im", "ir", "dis", "des", "de", "non", "on", "me", "nie", "не")
FILLERS = (
    "the|and|nor|for|with|this|that|are|was|would|will|does|have|extent|degree|ich|bin|ist|suis"
    "|estoy|sono|estou|mee|的|是|我|了|也|に|は|で|す"
)
