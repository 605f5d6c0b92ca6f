"""What each language's noun phrases look like, in as much detail as finding terms needs."""

from dataclasses import dataclass
from functools import cache

from polyseme.corpus.languages import Language


@dataclass(frozen=True)
class Grammar:
    """Each list is of words with spaces between them."""

    head_first: bool = False
    """Whether the noun comes before what describes it: `machine asynchrone`."""
    capital_nouns: bool = False
    determiners: str = ""
    """Besides the articles."""
    pronouns: str = ""
    """In capitals these are acronyms, where other function words are only stressed."""
    prepositions: str = ""
    """Those that a verb seldom follows."""
    links: str = ""
    """The words that join nouns into one term: `angle of attack`."""
    verb_cues: str = ""
    """A verb is likely to follow these."""
    plurals: str = ""
    """Each ending of a plural, and after a colon the singular's."""
    infinitives: str = ""
    """Each ending of an infinitive, and after a colon one that only a verb takes in its place."""
    participles: str = ""
    adverbs: str = ""
    """The endings of these two."""
    relational: str = ""
    """The endings of adjectives that classify, as `judicial` does, and do not judge."""
    in_english: str = ""
    """Endings without their accents, and after a colon those of English words like them."""
    plain: str = ""
    """Words of any prose, besides the function words, which are no part of a term."""


_GRAMMARS = {
    "en": Grammar(
        determiners="its their your our his her each every any another this these those",
        pronouns="me we us he him she her it they them who",
        prepositions="of in for with on by from at against between",
        links="of",
        verb_cues="to can cannot could may might must shall should will would not don't doesn't "
        "please i we you he she it they which who also",
        plurals="s: es: ies:y ices:ex ices:ix es:is a:on a:um i:us ae:a ves:f ves:fe men:man "
        "ice:ouse eet:oot eeth:ooth",
        infinitives=":ing e:ing t:tting n:nning p:pping g:gging",
        participles="ed",
        relational="al ic ary ory ive",
        adverbs="ly",
        plain="""
            able actual actually additional again allow allows almost already always appropriate
            aren't available away below better cannot can't certain contain contains corresponding
            currently describes didn't different doesn't don't done else enough entire example
            examples existing few first following follows further get gets given got hence however
            include includes including instead isn't just later least less let like likely make
            makes many means need needed needs never new next now once otherwise particular please
            possible previous provide provided provides rather really require required requires
            respective same second see several shown similar simply specified still sure take takes
            therefore third three thus together two under unless use uses using various want well
            whenever won't yes yet four five six ten good best important necessary useful
        """,
    ),
    "fr": Grammar(
        head_first=True,
        determiners="du au aux ce cet cette ces son sa ses leur leurs votre vos notre nos chaque",
        prepositions="par dans sur avec",
        links="de d' du des à au aux en contre",
        verb_cues="je j' tu il elle on nous vous ils elles se s' ne n' qui peut doit peuvent faut",
        plurals="s: x: aux:al aux:ail",
        infinitives="er:ez er:ait ir:issez ir:ez re:ez ir:ait ndre:gnez ire:isez ire:ivez",
        in_english="ique:ic teur:tor eur:er ite:ity aire:ary ie:y elle:al el:al if:ive eux:ous",
        relational="al ale el elle ique aire oire if ive ier",
        participles="é ée és ées",
        adverbs="amment emment iquement llement ivement ément alement blement sement tement",
        plain="""
            autre autres certain certaine certains certaines différent différente différents
            différentes suivant suivante suivants suivantes premier première premiers deux trois
            quatre plusieurs nouveau nouvelle nouveaux nouvelles exemple cas fois lors afin partir
            possible nécessaire tel telle tels telles bon bonne dernier dernière
        """,
    ),
    "es": Grammar(
        head_first=True,
        determiners="del al este esta estos estas su sus cada",
        links="de del a",
        verb_cues="se no yo él ella nos le les puede pueden debe deben",
        plurals="s: es: ces:z ones:ón enes:én",
        relational="al ico ica ario aria ivo iva",
        in_english="cion:tion idad:ity ico:ic ica:ic dor:tor ario:ary ia:y",
        infinitives="ar:amos er:emos ir:imos",
        participles="ado ada ados adas ido ida idos idas",
        adverbs="mente",
        plain="otro otra otros otras mismo misma siguiente primer primera dos tres ejemplo vez",
    ),
    "it": Grammar(
        head_first=True,
        determiners="del dello della dei degli delle dell' al alla nel nella questo questa ogni",
        links="di d' del dello della dei degli delle dell' a da",
        verb_cues="si non io lui lei ci può possono deve devono",
        plurals="i:o i:e i:a i:io e:a chi:co ghi:go che:ca ghe:ga",
        relational="ale ico ica ario aria ivo iva",
        in_english="zione:tion ita:ity ico:ic ica:ic tore:tor ario:ary ia:y",
        infinitives="are:iamo ere:iamo ire:iamo are:ava",
        participles="ato ata ati ate ito ita iti ite uto uta uti ute",
        adverbs="mente",
        plain="altro altra altri altre stesso stessa seguente primo prima due tre esempio volta",
    ),
    "pt": Grammar(
        head_first=True,
        determiners="do da dos das no na nos nas ao este esta estes estas seu sua cada",
        links="de do da dos das",
        verb_cues="se não eu ele ela você lhe pode podem deve devem",
        plurals="s: es: ões:ão ães:ão ais:al eis:el éis:el óis:ol ns:m",
        relational="al ico ica ário ária ivo iva",
        in_english="cao:tion idade:ity ico:ic ica:ic dor:tor ario:ary ia:y",
        infinitives="ar:amos er:emos ir:imos",
        participles="ado ada ados adas ido ida idos idas",
        adverbs="mente",
        plain="outro outra outros outras mesmo mesma seguinte primeiro dois duas três exemplo vez",
    ),
    "de": Grammar(
        capital_nouns=True,
        determiners="im am zum zur vom beim dieser diese dieses diesem diesen jeder jede jedes",
        verb_cues="zu ich er wir man",
        plurals="e: en: n: s: er: es: em: ern:",
        relational="isch al ell",
        in_english="itat:ity isch:ic ie:y",
        infinitives="en:st en:est n:st",
        adverbs="weise",
        plain="andere anderen folgende folgenden erste ersten zwei drei beispiel neue neuen",
    ),
    "nl": Grammar(
        determiners="deze dit elke elk uw hun",
        verb_cues="te ik je u hij we wij men",
        plurals="en: n: s: e: eren: heden:heid",
        relational="isch aal eel",
        in_english="iteit:ity tie:tion isch:ic ie:y",
        infinitives="en:t en:end en:ende",
        plain="andere volgende eerste twee drie voorbeeld nieuwe",
    ),
}


def grammar_of(language: Language) -> Grammar:
    """An empty one for other languages, whose terms are then found by counting alone."""
    return _GRAMMARS.get(language.tag, Grammar())


def swap_endings(word: str, endings: str) -> list[str]:
    """What a word becomes by each rule such as `ies:y` that fits it."""
    return [word.removesuffix(old) + new for old, new in _rules(endings) if word[1:].endswith(old)]


@cache
def _rules(endings: str) -> list[list[str]]:
    return [rule.split(":") for rule in endings.split()]
