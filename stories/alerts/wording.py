"""How changelogs say that something breaks, and the look-alikes that don't mean it."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


BREAKING = r"(?<!line[ -])(?<!word[ -])(?<!page[ -])(?<!tie[ -])(?<!ground[ -])(?<!circuit[ -])\bbreaking"
BACKWARD = r"back(?:wards?)?[- ]?"
# Something that a user would type: `code`, --flag, dotted.name, Class#method, snake_case, camelCase, call() or /route.
# The group is atomic, or a very long word would take seconds to fail.
CODE = (
    r"(?>`[^`]+`|(?<![\w-])--[a-z][\w-]+|\b[a-z]\w+(?:[._#]|::)[a-z]\w+|(?-i:\b[A-Za-z][a-z]+[A-Z]\w+)|\w\(\)|"
    r"(?<!\S)/\w+)"
)
RUNTIME = (
    r"(?:c?python|py|pypy|node(?:\.?js)?|deno|go(?:lang)?|rust|ruby|php|java|jdk|\.net|typescript|macos|ios|android|"
    r"windows|ubuntu|debian|glibc|cuda|postgres(?:ql)?|mysql|django|rails|react|kubernetes)(?![a-z])"
)
INTERFACE = (
    r"\b(?:support|compatibility|options?|flags?|param(?:eter)?s?|arg(?:ument)?s?|kwargs?|(?:sub-?)?commands?|"
    r"endpoints?|routes?|apis?|methods?|functions?|class(?:es)?|modules?|propert(?:y|ies)|attributes?|fields?|"
    r"settings?|config(?:uration)?|env(?:ironment)? var(?:iable)?s?|exports?|alias(?:es)?|hooks?|events?|tools?|"
    r"plugins?|providers?|backends?|integrations?|drivers?|transports?|features?|rules?|modes?|syntax|extras?|"
    r"packages?|images?|binar(?:y|ies)|wheels?|ability|deprecat\w+)\b"
)

# Headings.
BREAKING_HEADING = _any(
    rf"{BREAKING}\b(?! news)", r"incompatib", r"\bb\.?c\.? breaks?", r"\baction required",
    r"\burgent upgrade", r"\bcompatibility breaks?",
)  # fmt: skip
NOT_NOW_HEADING = _any(r"\b(?:no|non|not|upcoming|future|planned|pending|next|previous|policy|fix(?:es|ed)?)\b")
REMOVED_HEADING = _any(r"\bremov(?:ed|als?)\b", r"^\W*dropped\b")
MAJOR_HEADING = _any(r"^\W*major changes\W*$")
FIXES = _any(r"^\W*(?:(?:bug|minor|other|security)[ -]?)?fix(?:e[sd])?\b", r"^\W*(?:bugs|perf(?:ormance)?)\b")
HOUSEKEEPING = _any(
    r"\b(?:docs?|documentation|translations?|i18n|internals?|ci|tests?|testing|examples?|contributors?|website|"
    r"benchmarks?|preview|experimental|unstable|nightly|dev|development|infra(?:structure)?|tooling|meta)\b"
)
TIDYING = _any(r"\b(?:chores?|refactor\w*|clean-?ups?|maintenance|misc\w*|build|style|deps|dependenc(?:y|ies))\b")
# "fix(cli): ", "[docs] " or an emoji, before the words that say what changed.
PREFIX = re.compile(r"^(?:[^\w`\[/-]+|\[[^\]]{1,40}\]:?|[\w./-]{1,24}(?: \w{1,12})?(?:\([^)]{0,40}\))?!?: )+")
HOUSEKEEPING_EMOJI = re.compile("[📝🌐👷✅🔧🔨💚👥]")

# The maintainers say so.
MARKER = _any(
    r"^\W*(?:[\w/ ()-]{1,30}[:\]] *\W*)?breaking(?:[ _-]changes?)?(?:\([^)]*\))? *(?:[:!\])]|[–—-] )",
    r"[\[(](?:(?:potentially|possibly|minor|slightly) )?breaking(?:[ -]changes?)?!?[\])]",
    r"(?-i:(?<!NON-)(?<!NO )\bBREAKING\b)", r"^\W*\w+(?:\([^)]*\))?!: ", r"^(?:💥|:boom:)", r"\(semver-major\)",
    r"^\W*action required\b",
)  # fmt: skip
DECLARED = _any(
    rf"{BREAKING}[ -](?:\w+ )?(?:changes?|release|update)\b",
    r"\b(?:is|are|be|technically|potentially|slightly) breaking(?=[.,:;)]|$| for\b| if\b)",
    rf"\b{BACKWARD}incompatib\w+", r"\bincompatible (?:api )?changes?",
    rf"\b(?:not|n't|no longer) (?:fully |be )?{BACKWARD}compatible",
    rf"\bbreaks? (?:{BACKWARD}|api |abi )?compatibility",
    r"\b(?:this|which(?! c(?:an|ould))|it) (?:change )?(?:will|may|might|could|can) (?:potentially )?break\b"
    r"(?! (?:long|lines?|out|up))",
    r"\b(?:will|may|might|could|can) break (?:your|existing|some|any|code|scripts)",
    r"\b(?:incompatible|(?:not|no longer) compatible) with (?:previous|earlier|older|prior)\b",
)  # fmt: skip
# What may stand before such a phrase and take it back.
DENIAL = _any(
    r"(?:\b(?:no|not|non|nor|never|none|nothing|without|zero|free of|avoid\w*|prevent\w*|instead of)|n['’]t)\b"
    r"[^,;:]{0,50}$"
)
ABOUT_BREAKS = _any(
    r"\b(?:fix(?:e[sd]|ing)?|revert\w*|undo\w*|restor\w+|roll(?:s|ed)? back|accidental\w*|unintend\w+|unintention\w+|"
    r"inadvertent\w*|erroneous\w*|detect\w*|check\w*|document\w*|mention\w*|label\w*|track\w*|handl\w+|adapt\w*|"
    r"address\w*|work(?:s|ed)? ?around|due to|caused by|because of|after|following|prepar\w+|upstream|"
    r"resolv(?:e[sd]|ing)|(?:improv|updat)\w+ (?:\S+ )?changelog|account for|in case|if there)\b[^,;:]{0,50}$"
)
ELSEWHERE = _any(
    r"^\W*(?:(?:introduced|made) )?(?:in|from) (?:v?\d|the (?:last|previous))",
    r"^ (?:detect|check|label|polic|(?:warning|notice|section)(?!:))",
)
NOTHING = _any(
    r"^\W*(?:none|nothing|n/?a|no|nil)\b(?! longer| more)\W*(?:$|\w+ (?:this|changes?)|in this|changes?|known|yet|to )"
)
ALL_CLEAR = _any(
    r"^\W*(?:there (?:are|is|should be) |this (?:release|version) (?:has|contains|includes|introduces) )?"
    r"no (?:\w+ ){0,2}breaking changes?(?: in this (?:release|version))?\W*$",
    rf"\bthis (?:release|version) is (?:fully )?{BACKWARD}compatible",
)
LATER = _any(
    r"\b(?:will|would|to|may|might|going to) (?:\w+ )?(?:be (?:\w+ )?(?:removed|dropped|renamed|changed|required)|"
    r"remove|drop|become|no longer|stop|change|default|require)\b",
    r"\b(?:next|future|upcoming|later) (?:\w+ )?(?:major|minor|releases?|versions?|breaking)\b", r"\bin the future\b",
    r"\b(?:scheduled|planned|slated|marked) for\b", r"\b(?:last|final) (?:\w+ )?(?:release|version) (?:to|that|with)\b",
)  # fmt: skip
FOR_LATER = _any(r"\b(?:next|future|upcoming|later|planned|soon|eventually)\b", r"\bwill\b.{0,60}\bin v?\d")

# Nobody says so, but something is gone or means something else.
GONE = r"(?:removed|dropped|deleted|discontinued|retired)"
THING = r"(?P<thing>(?>`[^`]{1,200}`|.)+?)"  # It never ends inside a piece of code.
REMOVES = _any(
    r"(?:^|[,;] (?:and )?|\b(?:we(?:['’]ve| have)?|this (?:release|version|change)) )(?:finally |also |completely )?"
    r"(?:remov(?:e[sd]?|al of|ing)|drop(?:s|ped|ping)?|delete[sd]?|discontinue[sd]?|retire[sd]?|"
    rf"end(?:s|ed)?(?= support)) {THING}"
    r"(?= (?:from|in|on|when|if|unless|after|before|to|that|which|as|since|because|by|during|while|with|so)\b"
    r"|[,;]| \(|$)"
)
IS_REMOVED = _any(
    rf"^(?P<thing>.+?) (?:(?:has|have) (?:\w+ )?been|was|were|is|are) (?:now |finally )?(?:{GONE}|gone)\b"
)
TERSELY_REMOVED = _any(rf"^(?P<thing>\S+(?: \S+){{0,5}}) {GONE}(?:\W*$| from\b| in favou?r)")
RENAMES = _any(
    rf"(?:^|\bwe(?:['’]ve| have)? |, )renam(?:e[sd]?|ing) {THING}(?= (?:in|for|so|because)\b|[,;]| \(|$)",
    r"^(?P<subject>.+?) (?:(?:has|have) been |was |were |is |are )?(?:now )?(?<!\bbe )"
    r"(?:renamed|now called|now named)\b",
)
IS_PUBLIC = _any(CODE, INTERFACE, rf"\b{RUNTIME} ?v?\d")
IS_CLEARLY_PUBLIC = _any(
    r"(?<![\w-])--[a-z]",
    r"\bsupport\b",
    r"\bdeprecated\b",
    rf"\b{RUNTIME} ?v?\d[\d.]*(?![\d.]*-)",
    r"\b(?:option|endpoint|command)s?\b",
)
UNSUPPORTED = _any(
    r"\bno longer (?:be )?(?:officially )?(?:support(?:s|ed)?|available|accept(?:s|ed)?|allowed|export(?:s|ed)|"
    r"provide[sd]?|shipped|bundled|publish(?:es|ed)?|expose[sd]|installed|recogni[sz]ed|works?|exists?|"
    r"compatible)\b",
    r"(?:\bnot|n['’]t) (?:support(?:ed)?|accept(?:ed)?|available|allowed)\b.{0,80}\b(?:any ?more|any longer)\b",
    r"\b(?:is|are) now unsupported\b", r"^stop(?:s|ped)? (?:supporting|publishing|shipping|exporting|accepting)\b",
)  # fmt: skip
DEMANDS = _any(
    rf"(?:^|\bnow |\bwe )requir(?:es?|ed) (?:at least |a minimum of )?`?{RUNTIME}`? ?(?:version )?[>=≥v ]*\d",
    rf"\b{RUNTIME} ?[>=≥v]*\d[\d.]*\+?(?: or \w+| and \w+)? is now (?:required|the minimum)",
    rf"\b(?:bump|rais|increas|updat|upgrad|set)\w* (?:the )?(?:msrv|min(?:imum|imal)?\b.{{0,40}}\b{RUNTIME})",
    rf"\bminimum (?:\w+ ){{0,4}}{RUNTIME}.{{0,30}}\b(?:now|raised|bumped|increased)\b",
    rf"\bminimum (?:\w+ ){{0,3}}is now {RUNTIME}",
    r"\b(?:is|are) now (?:a )?(?:required|mandatory)\b", r"\bmust now\b", r"\b(?:you|users) (?:now must|now need to)\b",
    r"\b(?:now|made?)\b.{0,50}\b(?:keyword|positional|esm)[- ]only\b",
)  # fmt: skip
REDEFINES = _any(
    rf"^(?:chang|mov)(?:e[sd]?) (?:the )?{CODE}\S*+ (?:\w+ )?to (?!`?[<>=^~]*\d){CODE}",
    r"^replace[sd]? (?:the )?`?--\S+ (?:\w+ )?(?:with|by)\b",
    r"\b(?:is|are) no longer\b.{0,60}\bby default\b",
    r"(?:`|--\w\S*) (?:\w+ )?now requires?\b(?! (?:only|just|less|fewer|no)\b)",
    r"^chang(?:e[sd]?) (?:the )?(?:\S+ ){0,2}(?:signature|return (?:type|value)|argument order)\b(?!.{0,6}hint)",
    r"^(?:chang|switch)\w* (?:the )?(?:\S+ ){0,3}defaults?\b.*\b(?:to|from)\b",
    r"\bdefault\b.{0,60}\bchanged (?:from|to)\b",
    r"\b(?:has|have) (?:been )?changed from\b.+\bto\b",
    r"\b(?:now defaults? to|default\b.{0,120}\bis now)\b.*\b(?:instead of|rather than|previously|was)\b",
    r"\b(?:is|are) now (?:disabled|off|opt-in)\b(?: by default|\W*$)",
    rf"{CODE}\S*+ (?:\w+ )?(?:has|have) been (?:replaced (?:by|with)|moved to) {CODE}",
)
WAY_BACK = _any(r"\b(?:for|to (?:restore|keep|get|retain|return to)) the (?:old|previous|former) behaviou?r")
UNSETTLING = _any(
    r"\bno longer\b", r"\bnow (?:\w+ )?(?:returns?|raises?|throws?|requires?|defaults?|expects?|takes?|rejects?)\b",
    r"\bnow (?:considered|treated|interpreted)\b",
    r"\bnow\b.*\b(?:instead of|rather than)\b", r"^(?:replace[sd]?|move[sd]?) .*`", r"\bmigration guide\b",
    r"\bminimum (?:\w+ ){0,3}version\b", r"\bdefault\b.{0,50}\bis now\b",
)  # fmt: skip
# What nobody can have relied on, or will miss.
UNMISSED = _any(
    r"\b(?:internal(?:ly)?|private|unused|dead|no-?op|no effect|did nothing|never (?:worked|used|released)|broken|"
    r"non-?functional|undocumented|experimental|preview|unstable|unreleased|accidental(?:ly)?|"
    r"(?:not|no longer) (?:being )?used)\b",
    r"(?<![\w.])_[a-z]\w*[a-z]\b",
    r"\b(?:unstable|experimental|internal)_",
    r"^(?!.*\bsupport\b).*(?:@ts-\w|\bnoqa\b|\btype: ?ignore\b|\beslint-disable)",
    r"^[^,;]*\bin (?:the |an? )?(?:readme|docs|docstrings?|examples?)\W*(?:examples?\W*)?$",
)
CLUTTER = _any(
    r"\b(?:un(?:necessary|needed|reachable|wanted)|useless|redundant|duplicated?s?|extraneous|superfluous|spurious|"
    r"stray|stale|leftovers?|remnants?|erroneous|incorrect|invalid|outdated|trailing|leading|empty|temporary|debug\w*|"
    r"warnings?|notices?|messages?|logs?|logging|prints?|comments?|typos?|mentions?|references?|links?|badges?|"
    r"tests?|docs?|documentation|readme|examples?|workflows?|ci|dependenc(?:y|ies)|deps?|imports?|calls?|checks?|"
    r"usages?|uses? of|need|requirements?|restrictions?|limit(?:ation)?s?|caps?|pins?|bounds?|workarounds?|hacks?|"
    r"code|variables?(?<!environment variable)(?<!environment variables)|files?|buttons?|icons?|labels?)\b"
)
PROJECT_FILE = _any(r"`?[\w./-]*\.(?:cfg|ini|toml|lock|md|rst|txt|html|ya?ml)\b`?")
STILL_WORKS = _any(
    r"\bstill (?:\w+ )?(?:works?|supported|accepted|available|functions?)\b", r"\bcontinues? to (?:work|be)\b",
    r"\b(?:kept|keeps?|remains?|retained|preserved|stays?)\b.{0,40}"
    r"\b(?:alias|working|available|supported|compatibility)",
    r"\b(?:as an?|deprecated|compatibility) alias\b", rf"(?<!not )\b{BACKWARD}compatible\b",
    r"\b(?:old|previous|former) \w+ (?:is|are) (?:now )?deprecated\b", r"\b(?:not a|non-?) ?breaking\b",
    r"\bno (?:user[- ]facing|behaviou?r(?:al)?|functional) changes?\b",
)  # fmt: skip
ADDS_OR_FIXES = _any(
    r"^(?:add(?:s|ed)?|new|introduc\w+|fix(?:e[sd])?|avoid\w*|prevent\w*|ensur\w+|restor\w+|allow\w*|"
    r"handl\w+|resolv\w+|warn\w*|improv\w+|re-?add\w*|revert\w*|support(?! for)|implement\w*)\b"
)
ALSO_DROPS = _any(r"(?:[,;]|(?<!drag) and) (?P<rest>(?:drop|remov)\w* (?:support for|\S+ [\d.]+ support)\b.*)")
DEPRECATES = _any(
    r"^(?:soft[- ])?deprecat(?:e[sd]?|ing|ion)\b", r"\b(?:is|are|been) (?:now )?deprecated\b(?!.*\bremoved\b)"
)
CONDITION = _any(r"\b(?:when(?:ever)?|if|after|once|where|until|that|which|whose|previously)\b")
