"""The forms of a step. Each is matched against a whole clause whose quotes are hidden."""

import re

from taploop.core.steps import Verb
from taploop.language.clauses import CHECK, PRESS, QUOTE, TYPE, pattern
from taploop.language.conditions import ATTRIBUTES
from taploop.screen.tree import Direction

Forms = list[tuple[Verb, re.Pattern[str]]]
"""A group's name may end in a digit, where a form has one for each word order."""

COURTESY = pattern(
    r"^(?:(?:please|now(?= [a-z])|then|next,|first,|finally|just|(?:can|could) you(?! see)|let'?s|try to"
    r"|step \d+:|\d+\.|(?:I|you)(?: want| need| would like|'d like) to),? +(?=\S)|(?:请(?!求)|帮我|然后)(?=\S))+"
)
SIGN_OFF = pattern(r"(?<=[^\s.])(?:,? please)?[.!?。！]?$")
COUNTS = {"twice": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
TIMES = pattern(rf" (?P<count>twice|(?:{'|'.join(COUNTS)}|1\d|[1-9])(?= times))(?: times)?")
REPEATED = pattern(rf"(?P<step>.*\S){TIMES.pattern}\.?")

_COPULA = (
    r"(?:is|are|was|were|has|have|does|should|must|shows|says|reads|contains|displays|equals|appears|exists"
    r"|remains|stays)(?:n['’]t)?"
)
STATEMENT = pattern(
    rf"(?:{CHECK}|check for|see (?:if|whether)|observe|note that|test (?:that|if|whether)|double[- ]check)[ :].+|确保.+",
    rf"(?:check|confirm|see|test) (?:.+ )?(?:{_COPULA}|there['’]s|(?:i|you|we) (?:can|see|am))\b.*",
    r"(?:check|confirm) .+ (?:on|off|enabled|disabled|selected|(?:un)?checked|visible|shown|displayed|empty)\.?",
    rf"(?!wait |scroll |keep |swipe )(?:(?! that | which | until ).)+ (?-i:{_COPULA})(?: not| be| now| still)* (?:{'|'.join(ATTRIBUTES)})[.!]?",
    rf"\S+(?: button| field| tab| link)? (?-i:{_COPULA}) (?!.* into ).+",
    r"(?:is|are|was|were|does|did|has|should|there|(?:do|can|have) (?:i|you|we)|(?:i|you|we) (?:can )?see)\b.+",
)
CLAIM = pattern(
    rf"^(?:(?! that | saying | which ).)*\S {_COPULA}\b",
    r" (?:visible|displayed|shown)$|^屏幕上|表示されて|吗$",
)
"""Makes a statement of words that begin with no verb of ours."""
TAKES_ANY_TEXT = pattern(rf"(?:{PRESS}|{TYPE}|search|set|tick|untick) \S")
UNCERTAIN = pattern(
    r"\b(?:if|unless|whether|until|or|either|about|around|roughly|again|back (?:on|off|to)|(?:it|them) (?:on|off)"
    r"|revert|undo|restore|reset|cancel|discard|fix)\b|\?|^check\b"
)
"""With one of these, a task may be done although what it mentions does not hold."""

KEYS = {
    "back": pattern(
        r"(?:(?:go|navigate|head) back|back(?: out)?|return)"
        r"(?: (?:once|again|one \w+|of (?:this|the) \w+|to (?:the )?(?:previous|last) \w+))?",
        rf"(?:{PRESS}|use) (?:the )?(?:(?:system|phone'?s?|device|android|hardware) back(?: \w+)?|back key)",
        r"(?:press|hit) back|按一?下?返回键?|(?:返回|后退)(?:上一?[页级步]面?)?|(?:前の画面に)?戻(?:る|って)",
    ),
    "home": pattern(
        r"(?:go|return|navigate)(?: back)? (?:home|to (?:the )?(?:home ?screen|launcher|desktop))",
        r"press (?:the )?home(?: key| button)?|(?:回到|返回)(?:桌面|主屏幕?)|ホーム画面に戻(?:る|って)",
    ),
    "enter": pattern(
        rf"{PRESS} (?:the )?(?:enter|return)(?: key)?(?: (?:to|on|in) .+)?|enter",
        r"(?:submit|confirm|send).* (?:with|using|by \w+ing)(?: the)? (?:enter(?: key)?|return key)",
        rf"{PRESS} (?:the )?(?:search|go|done|send)(?: key| button)? on the keyboard",
        r"(?:按一?下?|敲)?回车键?|(?:エンター|enter)(?:キー)?を押.*",
    ),
    "hide_keyboard": pattern(
        r"(?:hide|close|dismiss) (?:the )?(?:soft )?keyboard|(?:收起|隐藏|关闭)键盘|キーボードを(?:閉じ|隠).*"
    ),
    "nothing": pattern(r"(?:do|select|choose|check|tick|change) nothing"),
}

WAITS: Forms = [
    (
        "wait",
        pattern(
            r"wait(?: for)? (?P<amount>\d{1,5}(?:\.\d+)?) ?(?:s|secs?|seconds?|(?P<minutes>min(?:ute)?s?))"
        ),
    ),
    ("wait", pattern(r"wait(?: (?:for )?an? (?:moment|bit|second|while))?|等一下|待って")),
    ("wait", pattern(r"wait (?:for|until|till) (?P<until>.+)")),
]

_WAY = r"(?:up|down|left|right)"
SCROLLS: Forms = [
    (
        "gesture",
        pattern(
            r"(?:(?:double|triple)[- ]?(?:tap|click)|pinch|drag\b(?! the (?:page|screen)|.* to -?\d)).*|双击.+"
        ),
    ),
    (
        "gesture",
        pattern(
            rf"swipe (?:{_WAY} on (?!the (?:page|screen|list|carousel)).+|(?!the |to |from |through ).+ {_WAY})"
        ),
    ),
    (
        "scroll",
        pattern(rf"(?:keep |continue )?(?:scroll(?:ing)?|page(?= {_WAY}))\b(?!.* {PRESS} )(?P<rest>.*)"),
    ),
    (
        "scroll",
        pattern(
            r"(?:keep )?(?P<finger>swip(?:e|ing)|flick|slide(?!.* to -?\d| to )|drag(?= the (?:page|screen)))\b(?P<rest>.*)"
        ),
    ),
    (
        "scroll",
        pattern(
            r"(?P<finger>(?=[向往]?[上下左右][滑划]))?(?P<rest>.{0,4}(?:滚动|滑动|[上下左右][滑划翻]).*|.*スクロール.*)"
        ),
    ),
    (
        "scroll",
        pattern(
            r"(?:go|jump|head)(?: back)?(?P<rest> (?:up|down)(?: to.*)?| to the (?:top|bottom|end)(?: of .*)?)"
        ),
    ),
    ("scroll", pattern(r"(?P<rest>(?:find|locate) (?!and ).+)|(?:keep|continue) reading.*|read the rest.*")),
]
FIND = pattern(r"(?:find|locate) ")
SOUGHT = pattern(
    r"(?:\b(?:until|till)(?: you (?:see|find|reach))? |\bto(?: (?:find|see|reveal|show|reach|view))? "
    r"|^(?:find|locate) |\band find |找到|直到(?:看到)?)(?!(?:the )?(?:left|right)\b)(?P<target>.+?)"
    r"(?:,.*| (?:is |are )?(?:shows?(?: up)?|appears?|visible|shown|in view|on screen))?$"
)
PANE = pattern(
    r"\b(?:in|inside|within|on) (?:the (?:list|pane|panel|column) (?:with|of|showing) )?(?P<pane>.+)"
)
END = pattern(r"\bto (?:the )?(?:very )?(?:top|bottom|end|beginning|start)\b|all the way|到[底顶]|一番[上下]")
VAGUE = pattern(r"^(?-i:(?:the |see )?(?:more|next|previous|earlier|later|older|newer|rest))\b")
SIDES: dict[Direction, re.Pattern[str]] = {
    "left": pattern(r"\bleft\b|左"),
    "right": pattern(r"\bright\b|右"),
    "up": pattern(r"\b(?:up(?:wards?)?|top|above|earlier|previous|beginning|start)\b|上|顶"),
    "down": pattern(r"\b(?:down(?:wards?)?|bottom|below|later|next|more|end)\b|下|底"),
}
FINGER_WAY = pattern(rf"\b(?:{_WAY}(?:wards?)?|(?<!the )(?:top|bottom))\b|[上下左右]")
PAGING = pattern(r"\b(?:tabs?|pages?|cards?|photos?|pictures?|images?|slides?|carousel)\b")

_BOX = r"(?:field|box|bar|input|area|textarea|textbox)"
_NOUN = (
    r"(?:e-?mail|address|password|passcode|pin|(?:user|sur|nick|file)? ?name|first|last|full|phone|mobile|promo"
    r"|number|code|zip|verification|account|title|description|text|keywords?|query|search|term|value|words?"
    r"|amount|date|city|destination|location|message|comment|details|label|subject|url|notes?|密码|用户名|邮箱|验证码)"
)
_A_PAGE = r"(?:(?!in |on |into )\S+ ){1,5}(?:page|screen|section|tab|menu)\W?$"
_LIST = r"the (?:[\w-]+ ){0,3}?(?:list|drop-? ?down|picker|slider|spinner)(?: menu)?\.?"
ENTRIES: Forms = [
    ("type", pattern(r"(?:fill(?: in| out)?|complete|populate) (?P<field>.+?) with (?P<value>.+)")),
    ("type", pattern(rf"(?:in|into|on|under|for) (?P<field>.+?),? {TYPE}:? (?P<value>.+)")),
    ("type", pattern(rf"{TYPE} (?:in|into) (?P<field>.+? {_BOX})[:,]? (?P<value>.+)")),
    (
        "type",
        pattern(
            rf"(?:enter|input|fill in) (?P<field>(?:\w+ ){{0,2}}{_NOUN})(?::| as(?= [A-Z\d])) (?P<value>.+)"
        ),
    ),
    (
        "type",
        pattern(
            rf"(?P<field>name|title|label|call) (?:it|the (?:new )?\w+) (?P<value>{QUOTE}\.?|(?-i:[A-Z]).*|\w+_\S*)"
        ),
    ),
    ("type", pattern(rf"add (?P<value>(?:the|an?) (?:{_NOUN} )+{QUOTE})\.?")),
    ("type", pattern(rf"(?:clear|empty) (?P<field>.+ {_BOX})\.?")),
    ("type", pattern(rf"(?!enter {_A_PAGE}|write an? )(?:type (?:in|out)|{TYPE}):?\s(?P<rest>.+)")),
    (
        "type",
        pattern(
            rf"(?:put|paste|insert|add) (?P<rest>{QUOTE}(?: (?:in|into|as) .+)?\.?|.+ (?:in|into) .+ {_BOX}\.?)"
        ),
    ),
    (
        "type",
        pattern(
            r"(?!点击)在?(?P<field>.*?)[里中内]?(?:输入|填写|填入|(?<!不)填)(?![框栏法])[:： ]*(?P<value>.+)"
        ),
    ),
    ("type", pattern(r"(?:(?P<field>.+?)に)?(?P<value>.+)[とを]入力.{0,8}")),
    ("search", pattern(r"search (?!for )(?P<field>(?:\S+ ){1,3}?)for (?P<value>.+)")),
    (
        "search",
        pattern(
            rf"(?:search(?: for)?|look (?:up|for)) (?!(?:by|{_BOX}|button|icon|history|settings)\b)(?P<rest>.+)"
        ),
    ),
    (
        "search",
        pattern(
            r"(?:搜索|搜一下|改搜)(?![框栏]|按钮|图标)[:： ]*(?P<value>.+)|(?P<value2>.+)[をで]検索.{0,8}"
        ),
    ),
    (
        "send",
        pattern(
            rf"(?:send|say|reply|comment|post)(?: an?| the)?(?: message| text)?(?: with| saying)?:? (?P<rest>{QUOTE}(?: to .+)?\.?)"
        ),
    ),
    (
        "set",
        pattern(
            r"(?:set|change|update|adjust|edit|(?:slide|drag|move)(?=.* slider|.* to -?\d)) (?P<rest>.+ to .+)"
        ),
    ),
    ("set", pattern(r"re(?P<field>name)(?: it| (?:the|this) (?-i:[a-z]+))? to (?P<value>.+)")),
    ("set", pattern(r"replace (?P<field>.+?) with (?P<value>.+)|use (?P<value2>.+) as (?P<field2>.+)")),
    (
        "set",
        pattern(
            rf"(?:select|choose|pick) (?P<value>{QUOTE}|(?!the ).+) (?:from|in|with|on) (?P<field>{_LIST})"
        ),
    ),
    ("set", pattern(rf"(?P<field>(?:\w+ )?{_NOUN})[:：] (?P<value>.+)")),
    (
        "set",
        pattern(
            r"[把将]?(?P<field>.+?)(?:修?改|设置?|调整?)[成为到] *(?P<value>.+)|(?P<field2>.+?)を(?P<value2>.+)に(?:変更|設定).{0,8}"
        ),
    ),
]
LINKS = {
    "type": pattern(r" (?:in|to|as|for|on|under) "),
    "search": pattern(rf" (?:in|using|with) (?=the .*{_BOX}\.?$)|(?<={QUOTE}) in "),
    "send": pattern(" to "),
    "set": pattern(" to "),
}
"""What may stand between a value and its field."""
AROUND_QUOTE = pattern(
    rf"(?P<before>(?:[\w-]+:? ){{0,4}})(?P<quote>{QUOTE})(?P<after>(?: [\w-]+){{0,4}})[.!。]?"
)
TEXT_ITSELF = pattern(
    r"^(?:the )?(?:text|words?|number|value|string|phrase|keywords?|(?:search )?(?:term|query))\W*$"
)
NO_VALUE = re.compile(
    rf"(?:(?:the|an?|your|my|some|any) )?(?:(?:new|valid|{_NOUN}) )*(?:{_NOUN}|{_BOX})\.?"
    r"|(?:your|the) (?!(?:words?|text|term|query|keyword|password) )[a-z]+(?: [a-z]+){0,2}\.?"
    r"|the \w+(?:,? (?:and )?the \w+)+\.?"
    r"|(?:it|this|that|them|the (?:[a-z]+ ){1,2}(?:below|above|shown|displayed|(?:from|in) the .+|you .+))\.?"
)
"""In "Enter your email address" and "Type the code shown", the words give nothing to type."""
LABELLED = re.compile(
    rf"(?:(?P<word>(?:the|your) (?:{_NOUN} )*{_NOUN}) (?!(?:and|again|here|of|you|that|for|from)\b)"
    rf"|(?P<field>(?:{_NOUN} )*{_NOUN}) (?=\S*(?:@|\$\{{|\d)\S*$))(?P<value>.+)"
)
"""In "Type the word cat" and "Enter promo code FALL5", only the end is typed."""

_TURN = r"(?:turn|switch|toggle|flip)"
TOUCHES: Forms = [
    (
        "long_press",
        pattern(rf"(?:long[- ]?{PRESS}|{PRESS} (?:and|&) hold|hold(?: down)?)(?: on)? (?P<target>.+)"),
    ),
    ("long_press", pattern(rf"{PRESS}(?: on)? (?P<target>.+) for (?:a long time|a while|\w+ seconds)")),
    ("long_press", pattern(r"(?:长按|按住)(?P<target>.+?)(?:不放)?|(?P<target2>.+)を長押し.*")),
    ("open", pattern(r"switch to (?P<target>.+) (?P<app>app)")),
    (
        "tap",
        pattern(r"(?:.+ by (?:clicking|tapping|pressing|selecting)(?: on)?|confirm with) (?P<target>.+)"),
    ),
    ("turn", pattern(rf"(?:{_TURN} (?:on|(?P<off>off))|enable|activate|tick) (?P<target>.+)")),
    ("turn", pattern(r"(?P<off>disable|deactivate|un-?check|un-?tick|deselect|unselect) (?P<target>.+)")),
    ("turn", pattern(rf"(?:{_TURN}|keep|leave) (?P<target>.+?)(?: back| to)? (?:on|(?P<off>off|out$))")),
    ("turn", pattern(r"(?:开启|启用|勾选|(?P<off>禁用|停用|取消勾选))(?P<target>.+)")),
    ("turn", pattern(r"(?P<target>.+)を(?:オン|有効|(?P<off>オフ|無効))に.*")),
    (
        "select",
        pattern(
            r"(?:select|choose|pick|check|switch(?: over)? to|use(?= the (?!.* (?:to|as) )))(?: on)? (?P<target>.+)|(?:选择|选中|选)(?P<target2>.+)"
        ),
    ),
    ("open", pattern(r"(?:open|start|run|go to|launch) (?P<target>.+) (?P<app>app(?:lication)?)")),
    ("open", pattern(r"(?P<app>launch|open the app(?: called| named)?|启动) ?(?P<target>.+)")),
    (
        "open",
        pattern(
            r"(?:open(?: up)?|(?:go|navigate|jump|return)(?P<back> back)? (?:in)?to|visit|enter|(?:start|run)(?= (?-i:[A-Z])\w+$)) (?P<target>.+)"
        ),
    ),
    (
        "open",
        pattern(
            r"(?:打开|进入|切换到|切到|前往)(?P<target>.+?)(?P<app>应用|app)?|(?P<target2>.+?)(?P<app2>アプリ)?を(?:開く|開いて|起動.*)"
        ),
    ),
    (
        "tap",
        pattern(rf"(?:(?:find|locate) and )?(?:{PRESS}|toggle|focus)(?: (?:on|at|into))? (?P<target>.+)"),
    ),
    (
        "tap",
        pattern(
            rf"(?:(?:in|on|at|under|from|for|next to) (?P<row>.+?),?|to .+,) (?:{PRESS}|select|choose)(?: on)? (?P<target>.+)"
        ),
    ),
    (
        "tap",
        pattern(
            r"(?:点击|单击|点一下|点开|点(?!赞)|按一下|按下)(?P<target>.+)|(?P<target2>.+)を(?:タップ|クリック|押|選).*"
        ),
    ),
]

PARTICLE = pattern(r"^get (?=rid)|(?<=rid) of|(?<=^throw) (?:away|out)")
PARTICULAR = re.compile(
    rf"{QUOTE}|(?<= )[A-Z]\w+|(?<![\w.:])\d[\d.:]*(?<![.:])(?!st|nd|rd|th)"
    r"|(?<= )(?:two|three|four|five|six|ten|all|both|every|each)\b|(?<= and )\w+|(?<= then )\w+"
    r"|(?<= to )(?:send|delete|remove|save|submit|post|buy|pay)\b"
)
DICTATED = pattern(rf" (?:with|saying) (?:\w+ ){{0,2}}({QUOTE})")
MADE = pattern(
    r"(?:set|start|create|add|make) (?:up )?(?:an? )?(?:new )?"
    r"(?:(?P<what>\w+(?: \w+)?) (?:for|at|of) (?P<amount>.+)|(?P<amount2>.+) (?P<what2>timer|alarm))"
)
