"""The patterns that read a step. They run on text whose quotes are hidden, and the first match wins."""

import re
from typing import Literal

from taploop.core.wording import HIDDEN
from taploop.screen.tree import Direction


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE | re.DOTALL)


_QUOTE = f"{HIDDEN}++"
_PRESS = r"(?:(?:single[- ])?(?:click(?:s|ing)?|taps?)|cl[ick]{2,3}|tab(?= on)|press|hit|touch|push)"
_STOP = r"[.!。！]?"

COURTESY = _any(
    r"^(?:(?:please|now(?= [a-z])|then|next,|first,|finally|just|(?:can|could) you|let'?s|try to|step \d+:"
    r"|(?:the )?user(?= \w+s )|\d+\.|(?:I|you)(?: want| need| would like|'d like) to),? +(?=\S)"
    r"|(?:请(?!求)|帮我|然后)(?=\S))+"
)
SIGN_OFF = _any(r"(?<=[^\s.])(?:,? please)?[.!。！]?$")
TOUCH = _any(rf"{_PRESS}\b|点|按")
PRESS = _any(rf"(?:{_PRESS}|open|launch|go|save|submit|send|confirm)\b")
FIND = _any(r"(?:find|locate|look for)\b")
ON_IT = _any(rf"(?P<verb>{_PRESS}|open|select|choose|enable|disable|check)(?: on)? it{_STOP}")
MESSAGE = _any(
    rf"(?:send|say|reply|(?P<box>comment)|(?:send|post|leave) (?:an?|the) (?:text )?(?:message|text))"
    rf"(?: with| saying)?:? (?P<value>{_QUOTE}){_STOP}"
)
COUNTS = {"twice": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
REPEATED = _any(
    rf"(?P<step>.*\S) (?P<count>twice|(?a:{'|'.join(COUNTS)}|1\d|[1-9])(?= times))(?: times)?{_STOP}"
)
PARTICLES = _any(r"^(?:away|out|rid of) ")
NEGATED = _any(r"(?:do not|don['’]?t|never(?! mind))\b", "不要|别")
UNWANTED = _any(
    r"\b(?:no|not|never|stop|hide|silence|mute|off|out|without|remove|clear|prevent|block)\b|n['’]t\b",
    r"[不别关停]|取消|隐藏|ない|オフ",
)

# Steps that name no control.

Key = Literal["back", "home", "enter", "hide_keyboard", "wait", "nothing", "gesture"]
KEYS: dict[Key, re.Pattern[str]] = {
    "back": _any(
        r"(?:(?:go|navigate|head|move|step) back|back(?: out)?|return(?: back)?)"
        r"(?: (?:once|again|one \w+|(?:of|from) .+|to (?:the )?(?:previous|last|prior) \w+(?: by .+)?))?",
        rf"(?:{_PRESS}|use) (?:the )?(?:(?:system|phone'?s?|device|android|hardware) back(?: \w+)?|back key)"
        r"(?: to .+)?",
        r"(?:press|hit) back(?: to .+)?|go back to (?:see|view|check) .+",
        r"按一?下?返回键?|(?:返回|后退)(?:上一?[页级步]面?)?",
        r"(?:前の画面に)?戻(?:る|って)",
    ),
    "home": _any(
        r"(?:go|return|navigate)(?: back)? (?:home|to (?:the )?(?:home ?screen|launcher|desktop))",
        r"press (?:the )?home(?: key| button)?|(?:回到|返回)(?:桌面|主屏幕?)|ホーム画面に戻(?:る|って)",
    ),
    "enter": _any(
        rf"{_PRESS} (?:the )?(?:enter|return)(?: key)?(?: (?:to|on) .+)?|enter",
        r".+ (?:with|using|by \w+ing)(?: the)? (?:enter(?: key)?|return key)",
        rf"{_PRESS} (?:the )?(?:search|go|done|send)(?: key| button)? on the keyboard",
        r"(?:按一?下?|敲)?回车键?|(?:エンター|enter)(?:キー)?を押.*",
    ),
    "hide_keyboard": _any(
        r"(?:hide|close|dismiss) (?:the )?(?:soft )?keyboard",
        r"(?:收起|隐藏|关闭)键盘|キーボードを(?:閉じ|隠).*",
    ),
    "wait": _any(
        r"wait(?: (?:for )?(?:an?|\d[\d.]*) .+)?|等一下|待って",
        r"wait (?:for|until) (?P<target>.+?)(?: (?:to |is )?(?:appears?|shows?(?: up)?|visible|shown))?",
    ),
    "nothing": _any(r"(?:do|select|choose|check|tick|change) nothing"),
    "gesture": _any(
        r"(?:(?:double|triple)[- ]?(?:tap|click)|pinch|drag\b(?! the (?:page|screen)|.* to -?\d))\b.*|双击.+"
    ),
}

RETREAT = _any(r"^(?:\w+ back|back|return) to |\bback (?:button|arrow|icon)$")
"""Where no control fits these, the Back key does."""

# Scrolling.

SCROLL = _any(
    r"^(?:keep |continue )?(?:scr?oll?(?:ing)?|(?:page|roll)(?= up| down))\b",
    r"^(?:keep )?(?P<finger>(?:swip(?:e|ing)|flick|fling|drag(?= the (?:page|screen))"
    r"|slide(?!.* to -?\d)|pull(?= down| up))\b"
    r"|[向往]?[上下左右][滑划])",
    r"^(?:go|head|move|jump) (?:back )?(?:up|down)(?:\W*$| to| a\b| the (?:page|screen|list))",
    r"^(?:go|head|move|jump) (?:back )?to the (?:very )?(?:top|bottom|end)\b(?: of|\W*$)",
    r"^(?:keep|continue) reading|^read the rest|further (?:down|up)\W*$",
    r"^.{0,4}(?:滚动|滑动)|^[向往][上下]翻|スクロール|スワイプ",
)
SOUGHT = _any(
    r"(?:\b(?:until|till)(?: you (?:see|find|reach))? |\bto(?: (?:find|see|reveal|show|reach|view|locate))? "
    r"|^find |\band find |找到|直到(?:看到)?)(?!(?:the )?(?:left|right)\b)(?P<target>.+?)"
    r"(?:,.*| (?:is |are )?(?:shows?(?: up)?|appears?|visible|shown|in view|on screen)\W*)?$"
)
STARTING = _any(
    r"\bfrom (?:the )?(?:top|bottom|left|right|up|down) to (?:the )?(?=top|bottom|left|right|up|down)"
)
END = _any(r"\bto (?:the )?(?:very )?(?:top|bottom|end|beginning|start)\b|all the way|到[底顶]|一番[上下]")
VAGUE = _any(r"\b(?:more|next|previous|earlier|later|older|newer|other|rest|after|before|refresh)\b")
SIDES: dict[Direction, re.Pattern[str]] = {
    "up": _any(r"(?<!shows )(?<!show )\bup(?:wards?)?\b|\btop\b|上|顶"),
    "down": _any(r"\bdown(?:wards?)?\b|\bbottom\b|下|底"),
    "left": _any(r"\bleft\b|左"),
    "right": _any(r"\bright\b|右"),
}
IMPLIED_SIDES: dict[Direction, re.Pattern[str]] = {
    "up": _any(r"\b(?:back|above|earlier|previous|before|beginning|start)\b"),
    "down": _any(r"\b(?:below|later|next|after|more|rest|end|reading)\b"),
}
FINGER_WAY = _any(r"\b(?:up|down|left|right)(?:wards?)?\b|[上下左右]")
PAGING = _any(r"\b(?:tabs?|pages?|cards?|photos?|pictures?|images?|slides?|carousel)\b")
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}

# Typing and setting.

_A_PAGE = r" (?:(?!in |on |into )\S+ ){1,5}(?:page|screen|interface|section|tab|menu)\W?$"
_TYPE = (
    rf"(?:type(?: in| out)?|enter(?!{_A_PAGE})(?: in)?|input|write(?! an? )(?: down)?"
    r"|key in|jot down|fill (?:in|out)):?"
)
_BOX = r"(?:field|box|bar|input|area|textarea|textbox)s?"
_ASKED_FOR = (
    r"(?:e-?mail|address|password|passcode|pin|(?:user|sur|nick|file)? ?name|first|last|full|phone|mobile"
    r"|number|code|zip|verification|account|title|description|text|keywords?|query|search|term|content"
    r"|amount|date|city|destination|location|message|comment|information|details|label|subject|url|notes?)"
)
_ASKED_IN_CHINESE = "密码|用户名|邮箱|手机号码?|验证码|内容|关键词"
_VALUE, _FIELD = r"(?P<value>.+)", r"(?P<field>.+?)"
_KNOWN_FIELD = rf"(?P<field>(?:(?!in )\S+ ){{0,5}}?(?:{_BOX}|{_ASKED_FOR}|{_QUOTE})(?: (?:at|on) the .+?)?)"
_CHOICES = r"(?P<field>the (?:[\w-]+ ){0,3}?(?:list|drop-? ?down|picker|slider|spinner)(?: \w+)?)"
_TYPED = (
    rf"(?:fill(?: in| out)?|complete|populate) {_FIELD} with {_VALUE}",
    rf"(?:in|into|on|under|for) {_FIELD},? {_TYPE} {_VALUE}",
    rf"use {_FIELD} to {_TYPE} {_VALUE}",
    rf"(?:type|enter|write) (?:in|into) (?P<field>[^{HIDDEN}]+? {_BOX})[:,]? {_VALUE}",
    rf"{_TYPE} (?P<value>(?:\w+ ){{0,4}}{_QUOTE}) (?:in|into|as|for|to|on|at|under) {_FIELD}{_STOP}",
    rf"(?:{_TYPE}|put(?= {_QUOTE})) {_VALUE} into {_FIELD}{_STOP}",
    rf"(?:{_TYPE}|put|paste|insert) {_VALUE} (?:in|into|as|for) {_KNOWN_FIELD}{_STOP}",
    rf"(?:{_TYPE}|put) (?P<value>\S*[\d@$]\S*|{_QUOTE}) (?:in|as|for) (?P<field>(?:\S+ ){{0,3}}\S+?){_STOP}",
    rf"{_TYPE} {_VALUE} (?P<guess>in(?= (?-i:[A-Z]))|as(?= a| the )) (?P<field>(?:\S+ ){{0,3}}\S+?){_STOP}",
    rf"(?:{_TYPE}|fill) {_VALUE} (?:to|on|in) (?P<field>the (?:\S+ ){{0,2}}{_BOX}){_STOP}",
    rf"(?:enter|input|fill in) (?P<field>(?:the |your )?(?-i:(?:[a-z]+ )?{_ASKED_FOR}))"
    rf"(?::| as| of(?= \d)|, e\.g\.,?) {_VALUE}",
    rf"{_TYPE}\s{_VALUE}",
    rf"(?:paste|insert|add(?: the)? text) (?P<value>{_QUOTE}){_STOP}",
    rf"(?P<search>search) (?:for )?(?P<value>{_QUOTE})(?: (?!for ){_FIELD})?{_STOP}",
    rf"(?P<search>search) (?:for )?{_VALUE} (?:in|using|with) (?P<field>the .+ {_BOX}){_STOP}",
    rf"(?P<search>search) (?P<field>(?:\S+ ){{0,3}}?)for {_VALUE}",
    rf"(?P<search>search|look up) (?!(?:by|{_BOX}|button|icon|tab|history|settings)\b){_VALUE}",
    rf"(?P<kind>name|title|label) (?P<field>it|(?:the|this) (?:new )?\w+) (?:(?:to|as) )?{_VALUE}",
    rf"call (?P<field>it|the (?:new )?\w+) (?=(?-i:[A-Z{HIDDEN}])|\w+_){_VALUE}",
    rf"add (?:the|an?) (?P<field>(?:{_ASKED_FOR} )+)(?P<value>{_QUOTE}){_STOP}",
    rf"(?:clear|empty) (?P<field>.+ {_BOX}){_STOP}(?P<value>)",
    rf"(?!点击)在?(?P<field>.*?)[里中内]?(?:输入|填写|填入|填上|键入|(?<!不)填)(?![框栏法])[:： ]*{_VALUE}",
    rf"(?:在{_FIELD}[里中]?)?(?P<search>搜索|搜一下|改搜)(?![框栏]|按钮|图标)[:： ]*{_VALUE}",
    rf"(?:{_FIELD}に)?{_VALUE}[とを]入力.{{0,8}}",
    rf"{_VALUE}[をで](?P<search>検索).{{0,8}}",
)
_SET = (
    rf"(?:set|change|update|adjust|edit|slide|drag|move(?=.* slider)) {_FIELD}"
    rf"(?: from \S+)? to {_VALUE}",
    rf"(?:set|change|edit) (?P<field>(?:\S+ ){{0,2}}{_ASKED_FOR}) (?:as|into) {_VALUE}",
    # The field is the name: "rename the note" must not replace the note.
    rf"re(?P<kind>name) (?:it |(?:the|this|my) (?-i:[a-z]+ )+?)?(?P<field>(?:.+? )??)to {_VALUE}",
    rf"replace {_FIELD} with {_VALUE}",
    rf"use {_VALUE} as {_FIELD}{_STOP}",
    rf"(?P<picks>select|choose|pick) (?!the (?:first|second|third|last|\d+[a-z]{{2}})\b){_VALUE}"
    rf" (?:from|in|with|on|using) {_CHOICES}{_STOP}",
    rf"(?:my|her|his|their|the) (?P<field>(?:{_ASKED_FOR} )+)is {_VALUE}",
    rf"(?P<field>(?:[a-z-]+ ){{1,3}})(?:should|must) (?:be|read|say) (?!.*(?:ed|option){_STOP}$){_VALUE}",
    rf"(?!{_PRESS}|open|select|choose|点)(?P<field>[^\W\d][\w -]{{0,24}})(?:: |：){_VALUE}",
    rf"[把将]?{_FIELD}(?:修?改|设置?|调整?|重?命名)[成为到] *{_VALUE}",
    rf"{_FIELD}を{_VALUE}に(?:変更|設定).{{0,8}}",
)
ENTRIES: dict[Literal["type", "set"], list[re.Pattern[str]]] = {
    "type": [_any(pattern) for pattern in _TYPED],
    "set": [_any(pattern) for pattern in _SET],
}
AROUND_QUOTE = _any(
    rf"(?P<before>(?:[\w-]+:? ){{0,4}})(?P<quote>{_QUOTE})(?P<after>(?: [\w-]+){{0,4}}){_STOP}"
)
NO_VALUE = re.compile(
    rf"(?:(?:the|an?|your|my|some|any) )?(?:(?:new|valid|{_ASKED_FOR}) )*(?:{_ASKED_FOR}|{_BOX})\.?"
    r"|(?:your|the) [a-z]+\.?|(?:your|the) .{1,30} (?:name|number|address)\.?"
    r"|(?:it|this|that|them|the (?:[a-z]+ ){1,2}(?:below|above|shown|displayed|(?:from|in) the .+|you .+))\.?"
    rf"|{_ASKED_IN_CHINESE}"
)
"""In "Enter your email address" and "Type the code shown", the words give nothing to type."""
LABELLED = re.compile(
    rf"(?:the )?(?P<field>(?:[a-z]+ (?=code ))?(?:{_ASKED_FOR} )*{_ASKED_FOR}(?= )|{_ASKED_IN_CHINESE})"
    r"(?: as)? ?(?P<value>[!-~]*(?:@|\$\{|\d{3}|[A-Za-z]\d)\S*)"
)

INTRODUCED = re.compile(
    r"(?P<field>(?:the )?keywords?|the (?:text|words?|(?:search )?(?:term|query)|password)"
    rf"|(?:the|your) (?:{_ASKED_FOR} )*{_ASKED_FOR}(?= [A-Z]))"
    r" (?!(?:again|here|of|you|that|in|for|from)\b)(?P<value>.+)"
)
"""In "type the word cat", only the last word is typed."""

# Touching.

HOLD = _any(
    r"(?:long[- ]?(?:press|click|tap|touch)|(?:press|touch|tap|click) (?:and|&) hold|hold(?: down)?)(?: on)?"
    r" (?P<target>.+)",
    rf"{_PRESS}(?: on)? (?P<target4>.+) for (?:a (?:long time|while)|(?:\d|a few|two|three) seconds)",
    r"(?:长按|按住)(?P<target2>.+?)(?:不放)?|(?P<target3>.+)を長押し.*",
)


def _state(word: str, verbs: str, adjectives: str, chinese: str, japanese: str) -> re.Pattern[str]:
    return _any(
        rf"(?:(?:turn|switch|toggle) {word}|{verbs}) (?P<target>.+)",
        rf"(?:turn|switch|toggle|keep|leave) (?P<target2>.+?)(?: back| to)? {word}",
        rf"(?:make sure|ensure)(?: that)? (?P<target3>.+) (?:is|are) (?:\w+ed )?(?:{word}|{adjectives})",
        rf"(?P<target4>.+) (?:should|must) be (?:the |turned )?(?:{word}|{adjectives})(?: option)?",
        rf"(?:{chinese})(?P<target5>.+)|把(?P<target6>.+)(?:{chinese})",
        rf"(?P<target7>.+)を(?:{japanese})に.*",
    )


STATES = {
    False: _state(
        "off",
        "disable|deactivate|un-?check|un-?tick|deselect|unselect",
        "disabled|unchecked|unticked",
        "禁用|停用|取消勾选",
        "オフ|無効",
    ),
    True: _state(
        "on", "enable|activate|tick", "enabled|checked|ticked|selected", "开启|启用|勾选", "オン|有効"
    ),
}
PICK = _any(
    r"(?:select|choose|pick|check|use)(?: on)? (?P<target>.+)",
    r"(?:选择|选中|选|确保(?:当前在)?)(?P<target2>.+)",
)
CLOSE = _any(r"(?:关闭|关掉).+|把.+(?:关闭|关掉)")
"""Closes a dialog, but turns a switch off."""
OPEN = _any(
    r"(?:open(?: up)?|(?P<launch>launch)|(?:start|run|go to|switch to)(?=.* app(?:lication)?$)"
    r"|(?:start|run)(?= (?-i:[A-Z])\w+$))"
    r" (?:the )?(?:(?P<called>app (?:called |named )?)(?=(?-i:[A-Z\ue000])))?"
    r"(?P<target>.+?)(?P<app> app(?:lication)?)?",
    r"(?:(?P<on>打开)|启动)(?P<target2>.+?)(?P<zh_app>应用|app)?",
    r"(?P<target3>.+?)(?P<ja_app>アプリ)?を(?:開く|開いて|起動.*)",
)
NO_APP = _any(
    r"\b(?:it|an?|this|menu|tab|page|screen|section|drawer|dropdown|dialog|panel|folder|link|button|icon"
    r"|first|second|third|last|with|for|in|of)\b"
)
MEANS = _any(r".+ by (?:clicking|tapping|pressing|selecting)(?: on)? (?P<target>.+)")
TAP = _any(
    rf"(?:(?:find|locate) and )?(?:{_PRESS}|toggle"
    r"|(?:go|navigate|switch|jump|head|return)(?: back)? (?:in)?to"
    r"|find|locate|visit|access|focus|enter)(?: (?:on|at|into))? (?P<target>.+)",
    rf"(?:(?P<target3>(?:in|on|at|under|from) .+?),?|to .+,)"
    rf" (?:{_PRESS}|select|choose)(?: on)? (?P<target2>.+)",
    r"(?:点击|单击|点一下|点开|点(?!赞)|按一下|按下|进入|切换到|切到|前往)(?P<target4>.+)",
    r"(?P<target5>.+)を(?:タップ|クリック|押|選).*",
)

# Where the control is.

PURPOSE = _any(
    r"(?<=\S),? (?:in order )?to (?:open|see|view|enter|go|get|show|start|select|access|find|search|make"
    r"|change|add|create|check|confirm|save|continue|proceed|return|close|display|expand|bring|set|edit"
    r"|switch|turn|enable|disable|send|share|play|choose|input|type|log|sign|submit|finish|complete"
    r"|book|buy|pay|delete|remove|clear|cancel|read|watch|listen|browse|explore|learn|like|follow|filter|sort"
    r"|apply|skip|dismiss|exit|hide|manage|navigate|move|take|use|reveal|download|upload|write|register"
    r"|update|accept|allow|agree|stop|pause|record|post|reply|focus|activate|jump|load|refresh|modify)\b"
)
LINKING = re.compile(
    r"(?<=\S),? (?:named|called|labell?ed|titled|saying|that says|(?:which|that) is"
    r"|displayed|located|placed|shown|having)\b"
)
WITHIN = _any(
    r"(?<=\S) (?:in|on|from|inside|within) (?:the|this) "
    r"(?:(?:current|main|side|pop-?up|drop-? ?down|nav(?:igation)?|tab|search|results?|options?|menu) )?"
    r"(?:menu|list|dialog|pop-?up|window|screen|page|interface|sidebar|drawer|(?:tool)?bar|panel|results"
    r"|suggestions|options) *$"
)
"""Where any control might be."""
NEAR = _any(
    r"(?<=\S) (?P<relation>next to|besides?|near|under(?:neath)?|below|beneath|above|before|after"
    r"|(?:(?:to|on|at) )?(?:the )?(?:immediate )?(?:left|right)(?:[- ]hand)?(?: side)? (?:of|to))"
    r" (?P<near>.+)",
    r"^(?P<near2>.+?)(?P<relation2>[左右旁]边|[左右]侧|[上下][面方])的",
)
BESIDE: dict[Direction, re.Pattern[str]] = {
    "left": _any("left|before|左"),
    "right": _any("right|after|右"),
    "up": _any("above|上"),
    "down": _any("under|below|beneath|下"),
}
_SIDE = r"(?:top|bottom|upper|lower|left|right|middle|cent(?:er|re))"
_AREA = (
    r"(?:corner|side|hand|edge|end|part|area|section|row|tabs?"
    r"|(?:nav(?:igation)? |tool|tab |menu )?bar|navigation|menu)"
)
PLACE = _any(
    rf"\b(?:at|in|on) the (?:far )?{_SIDE}(?: side| end)? of (?:the )?(?:top|bottom)(?: {_AREA})+",
    rf"\b(?:located )?(?:at|in|on|from) (?:the )?(?:very |far )?{_SIDE}(?:[- ]{_SIDE})?(?:[- ]{_AREA})*"
    r"(?: of (?:the )?(?:\w+ )?(?:screen|(?:web)?page|app|interface|dialog|pop-?up|window))?"
    r"(?= *$|,| in | on | at )",
    r"\b(?:top|bottom|upper|lower)[- ](?:left|right)(?: corner)?\b|\b(?:top|bottom|left|right)-?most\b",
    r"(?<=the )(?:top|bottom|upper|lower|middle)\b(?! of)",
    r"(?:[左右][上下]角?|[顶底]部|中间|^[左右]侧)(?:的|那个|の)?",
)
ACROSS = {-1: _any("left|左"), 1: _any("right|右"), 0: _any("middle|cent|中")}
DOWN = {-1: _any("top|upper|上|顶"), 1: _any("bottom|lower|下|底")}
_COUNTED = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
ORDINALS = {
    **{word: n for words in (_COUNTED, "一二三四五六七八九十") for n, word in enumerate(words, 1)},
    **dict.fromkeys(("last", "final", "最后", "最後"), -1),
}
ORDINAL = _any(
    rf"(?<!\d )\b(?a:({'|'.join(_COUNTED)}|last|final))\b(?! ?name)",
    r"\b(\d{1,3})(?:st|nd|rd|th)\b(?= \w)",
    r"第([一二三四五六七八九十]|\d{1,3})[个条项张行]|(最后)一[个条项张行]|(最後)の|(\d{1,3})番目の",
)
COUNTED_FROM = _any(r"\bfrom (?:the )?(?:top|left|(?P<end>bottom|right))(?: side)?$")
EVERY = _any(rf"\b(?:both|each|every|all(?: the)?) (?:\w+ )?(?:{_BOX}|(?:check|text) ?box(?:es)?|boxes)\b")
