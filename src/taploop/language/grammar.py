"""The forms of a step. Each is matched against a whole clause whose quotes are hidden."""

import re
from typing import NamedTuple

from taploop.core.steps import Verb
from taploop.language.clauses import CHECK, PRESS, QUOTE, TYPE, pattern
from taploop.language.conditions import ATTRIBUTES
from taploop.screen.tree import Direction


class Form(NamedTuple):
    verb: Verb
    example: str
    pattern: re.Pattern[str]


def _forms(verb: Verb, by_example: dict[str, str]) -> list[Form]:
    return [Form(verb, example, pattern(source)) for example, source in by_example.items()]


SIGN_OFF = pattern(r"(?<=[^\s.])(?:,? please|,? because .+?)?[.!?。！]?$")
COUNTS = {"twice": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
TIMES = pattern(rf" (?P<count>twice|(?:{'|'.join(COUNTS)}|1\d|[1-9])(?= times))(?: times)?")
REPEATED = pattern(rf"(?P<step>.*\S){TIMES.pattern}\.?")

# Statements. A copula with a capital is part of a label, as in "Tick Is active".

_COPULA = (
    r"(?-i:is|are|was|were|has|have|does|should|must|shows|says|reads|contains|displays|equals|appears"
    r"|exists|remains|stays|(?:starts|begins|ends)(?= with))(?:n['’]t)?"
)
_MAIN_CLAUSE = r"(?:(?! that | which | until | while | when | saying ).)+"
_STATE = "|".join(ATTRIBUTES)
STATEMENTS = _forms("check", {
    "Verify that Sync is on": rf"(?:{CHECK}|see (?:if|whether)|test (?:that|if)|double[- ]check)[ :].+",
    "Check for Welcome": r"(?:check for|observe|note that) .+|确保.+",
    "Check the total is $5": rf"(?:check|confirm|see|test) (?:.+ )?(?:{_COPULA}|there['’]s|i can)\b.*",
    "Check Sync off": r"(?:check|confirm) .+ (?:on|off|enabled|disabled|selected|visible|shown|empty)\.?",
    "Select all is checked": rf"(?!wait |scroll |keep ){_MAIN_CLAUSE} {_COPULA}(?: \w+)?? (?:{_STATE})[.!]?",
    "Type is Checklist": rf"\S+(?: button| field| tab| link)? {_COPULA} (?!.* into ).+",
    "Is it dark": r"(?:is|are|was|were|does|did|has|should|there|(?:do|can|have) (?:i|you|we))\b.+",
    "What happens next":
        r"(?:what|why|how|where|when|who|which)(?: \w+)? (?:is|are|do|does|did|was|happens|would|will|if) .+",
    "I see Welcome": r"(?:i|you|we) (?:can )?see .+",
})  # fmt: skip
CLAIM = pattern(rf"^{_MAIN_CLAUSE} {_COPULA}\b", r" (?:visible|displayed|shown)$|^屏幕上|表示されて|吗$")
"""Makes a statement of words that begin with no verb of ours."""
TAKES_ANY_TEXT = pattern(rf"(?:{PRESS}|{TYPE}|search|set|tick|untick) \S")
UNCERTAIN = pattern(
    r"\b(?:if|unless|whether|until|or|either|about|around|roughly|again|back (?:on|off|to)"
    r"|(?:it|them) (?:on|off)|revert|undo|restore|reset|cancel|discard|fix)\b|\?|^check\b"
)
"""With one of these, a task may be done although what it mentions does not hold."""

# Steps that name no control.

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
    "Notifications": pattern(
        r"(?:open|show|expand|pull down|swipe down) (?:the )?notifications? (?:shade|panel|drawer|tray)",
        r"pull down (?:the )?(?:notifications|status bar)",
    ),
    "Recents": pattern(r"(?:open|show|go to) (?:the )?(?:recent apps|app switcher)(?: list| screen)?"),
}
NAMED_KEY = pattern(r"(?:press|hit) (?:the )?(?P<name>.+?)(?P<key> key| on the keyboard)?(?: button)?")
OFTEN_A_LABEL = pattern(
    r"notifications|recents|delete|del|home|end|mute|return|(?:up|down|left|right)(?: arrow)?|."
)
"""Only the word "key" makes a key of these."""
WAITS = _forms("wait", {
    "Wait 2 seconds": r"wait(?: for)? (?P<amount>\d{1,5}(?:\.\d+)?) ?(?:s|sec\w*|(?P<minutes>min\w*))",
    "Wait a moment": r"wait(?: (?:for )?an? (?:moment|bit|second|while))?|等一下|待って",
    "Wait until Ready appears": r"wait (?:for|until|till) (?P<until>.+)",
})  # fmt: skip

# Scrolling and gestures.

_WAY = r"(?:up|down|left|right)"
_SURFACE = r"the (?:page|screen|list|carousel)"
_ON = r"(?: on| at)?(?: the (?:screen|page)| (?P<target>.+?))?"
_PURPOSE = r"(?: to (?:(?:reveal|show|see|zoom) .+|[a-z]+ (?:it|them)\b.*|delete|archive|dismiss|remove))?"
_THING = rf"(?!{_SURFACE})(?P<target>.+?)"
DROP = pattern(
    r"(?: and drop it)? (?:(?:to )?(?:just )?(?:(?P<up>above|before)|(?P<down>below|after|under))"
    r"|(?:on|in)?to|on|over) "
)
GESTURES = _forms("refresh", {
    "Pull to refresh": r"(?:pull|swipe|drag)(?:[- ](?:down|on|the \w+))*[- ]to[- ]refresh.*|下拉刷新",
    "Refresh by pulling down": r"refresh\b.* by (?:pulling|swiping).*",
}) + _forms("double_tap", {
    "Double-tap Map": rf"(?:double|(?P<triple>triple))[- ]?(?:tap|click){_ON}{_PURPOSE}",
    "双击地图": r"双击(?P<target>.+)",
}) + _forms("pinch", {
    "Pinch to zoom in on Map": rf"pinch(?: to)? zoom (?:(?P<out>in)|out){_ON}",
    "Zoom in on Map by pinching": rf"zoom (?:(?P<out>in)|out){_ON} (?:by pinching|with a pinch)",
    "Pinch out on Map": rf"pinch[- ](?:(?P<out>out|open)|in|closed?){_ON}{_PURPOSE}",
    "Pinch Map open": rf"pinch {_THING}(?: (?P<out>out|open|to zoom in)| in| closed?| to zoom out)?",
}) + _forms("swipe", {
    "Swipe left on Milk":
        rf"(?:swipe|flick) (?:to the )?(?P<way>{_WAY}) (?:on|over|across) {_THING}{_PURPOSE}",
    "Swipe Milk to the left":
        rf"(?:swipe|flick|drag)(?: on)? (?!to |from |through |{_WAY}\b){_THING}(?: to(?: the)?)?"
        rf" (?:(?P<way>{_WAY})(?:wards?)?|away){_PURPOSE}",
    "Swipe away Milk": rf"swipe away {_THING}",
}) + _forms("drag", {
    "Drag A to B":
        rf"drag(?: and drop)? (?!.* to -?\d[\d.,]*%?$|.*\bslider\b|{_SURFACE})(?P<rest>.+{DROP.pattern}.+)",
})  # fmt: skip
SCROLLS = _forms("scroll", {
    "Scroll to About":
        rf"(?:keep |continue )?(?:scroll(?:ing)?|page(?= {_WAY}))\b(?!.* {PRESS} )(?P<rest>.*)",
    "Swipe up":
        rf"(?:keep )?(?P<finger>swip(?:e|ing)|flick|slide(?!.* to -?\d| to )"
        rf"|drag(?= {_SURFACE}| {_WAY}\b))\b(?P<rest>.*)",
    "向下滚动": r"(?P<finger>[向往](?=[上下左右][滑划]))?(?P<rest>.{0,4}(?:滚动|滑动|[上下左右][滑划翻]).*)",
    "下にスクロール": r"(?P<rest>.*スクロール.*)",
    "Go to the top":
        r"(?:go|jump|head)(?: back)?(?P<rest> (?:up|down)(?: to.*)?| to the (?:top|bottom|end)\b.*)",
    "Find Zurich": r"(?P<rest>(?:find|locate) (?!and ).+)|(?:keep|continue) reading.*|read the rest.*",
})  # fmt: skip
FIND = pattern(r"(?:find|locate) ")
SOUGHT = pattern(
    r"(?:\b(?:until|till)(?: you (?:see|find|reach))? |\bto(?: (?:find|see|reveal|show|reach|view))? "
    r"|^(?:find|locate) |\band find |找到|直到(?:看到)?)(?!(?:the )?(?:left|right)\b)(?P<target>.+?)"
    r"(?:,.*| (?:is |are )?(?:shows?(?: up)?|appears?|visible|shown|in view|on screen))?$"
)
PANE = pattern(r"\b(?:in|inside|within|on) (?:the (?:list|pane|panel|column) (?:with|of) )?(?P<pane>.+)")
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

# Entering a value. `rest` holds both it and its field, with one of `LINKS` between them.

_FIELD, _VALUE = r"(?P<field>.+?)", r"(?P<value>.+)"
_BOX = r"(?:field|box|bar|input|area|textarea|textbox)"
_NOUN = (
    r"(?:e-?mail|address|password|passcode|pin|(?:user|sur|nick|file)? ?name|first|last|full|phone|mobile"
    r"|promo|number|code|zip|verification|account|title|description|text|keywords?|query|search|term|value"
    r"|words?|amount|date|city|destination|location|message|comment|details|label|subject|url|notes?"
    r"|密码|用户名|邮箱|验证码)"
)
_A_PAGE = r"(?:(?!in |on |into )\S+ ){1,5}(?:page|screen|section|tab|menu)\W?$"
_LIST = (
    r"(?P<field>the (?!list\.?$)(?:[\w-]+ ){0,3}?(?:list|drop-? ?down|picker|slider|spinner)(?: menu)?\.?)"
)
_NAME = rf"(?P<value>{QUOTE}\.?|(?-i:[A-Z]).*|\w+_\S*)"
_SEND = r"(?:send|say|reply|comment|post)(?: an?| the)?(?: text)?(?: message)?(?: with| saying)?:?"
ENTRIES = _forms("type", {
    "Fill in City with Oslo": rf"(?:fill(?: in| out)?|complete|populate) {_FIELD} with {_VALUE}",
    "In Name, type Ada": rf"(?:in|into|on|under|for) {_FIELD},? {TYPE}:? {_VALUE}",
    "Type in the Name field: Ada":
        rf"{TYPE}(?: the following(?: \w+)?)? (?:in|into) (?P<field>.+? {_BOX})[:,]? {_VALUE}",
    "Enter city: Oslo":
        rf"(?:enter|input|fill in) (?P<field>(?:\w+ ){{0,2}}{_NOUN})(?::| as(?= \d)) {_VALUE}",
    "Name it Gym": rf"(?P<field>name|title|label|call) (?:it|the (?:new )?(?P<owner>\w+)) {_NAME}",
    'Add the note "x"': rf"add (?P<value>(?:the|an?) (?:{_NOUN} )+{QUOTE})\.?",
    "Clear the name field": rf"(?:clear|empty) (?P<field>.+ {_BOX})\.?",
    "Type Ada into Name": rf"(?!enter {_A_PAGE}|write an? )(?:type (?:in|out)|{TYPE}):?\s(?P<rest>.+)",
    'Put "Ada" in Name':
        rf"(?:put|paste|insert) (?P<rest>{QUOTE}(?: in(?:to)? .+)?|.+ in(?:to)? .+ {_BOX})(?:,? please)?\.?",
    "在备注里输入你好":
        rf"(?!点击)在?(?P<field>.*?)[里中内]?(?:输入|填写|填入|(?<!不)填)(?![框栏法])[:： ]*{_VALUE}",
    "名前に花子と入力して": rf"(?:{_FIELD}に)?{_VALUE}[とを]入力.{{0,8}}",
}) + _forms("search", {
    "Search notes for cats": rf"search (?!for )(?P<field>(?:\S+ ){{1,3}}?)for {_VALUE}",
    "In Search, search for cats": rf"(?:in|using) {_FIELD}, search(?: for)? {_VALUE}",
    "Search for cats":
        rf"(?:search(?: for)?|look (?:up|for)) (?!(?:by|{_BOX}|button|icon|history)\b)(?P<rest>.+)",
    "搜索猫": rf"(?:搜索|搜一下|改搜)(?![框栏]|按钮|图标)[:： ]*{_VALUE}",
    "猫を検索": rf"{_VALUE}[をで]検索.{{0,8}}",
}) + _forms("send", {
    'Send "hi" to Ann': rf"{_SEND} (?P<rest>{QUOTE}(?: to .+)?\.?)",
    'Send Ann the message "hi"':
        rf"send (?P<field>(?-i:[A-Z])\w+(?: \w+)?) (?:the|a) (?:message|text):? (?P<value>{QUOTE}\.?)",
}) + _forms("set", {
    "Set City to Oslo": r"(?:set|change|update|adjust|edit) (?P<rest>.+ (?-i:to) .+)",
    "Slide Heat to 60": r"(?:slide|drag|move)(?=.* slider|.* to -?\d) (?P<rest>.+ to .+)",
    "Rename it to Work": rf"re(?P<field>name)(?: it| (?:the|this) (?-i:[a-z]+))? to {_VALUE}",
    "Replace City with Oslo": rf"replace (?:the (?:text|value|contents?) (?:in|of) )?{_FIELD} with {_VALUE}",
    "Use Oslo as the city": rf"use {_VALUE} as {_FIELD}",
    "Pick M from the size list": rf"(?:select|choose|pick) (?P<value>(?!the ).+) (?:from|in|with|on) {_LIST}",
    "From the size list, pick M": rf"(?:from|in|on) {_LIST},? (?:select|choose|pick) {_VALUE}",
    "City: Oslo": rf"(?P<field>(?:\w+ )?{_NOUN})[:：] {_VALUE}",
    "把标题改为你好": rf"[把将]?{_FIELD}(?:修?改|设置?|调整?)[成为到] *{_VALUE}",
    "名前を花子に変更": rf"{_FIELD}を{_VALUE}に(?:変更|設定).{{0,8}}",
})  # fmt: skip
LINKS = {
    "type": re.compile(r" (?:in|to|as|for|on|under) "),
    "search": pattern(rf" (?:in|using|with) (?=the .*{_BOX}\.?$)|(?<={QUOTE}) in "),
    "send": pattern(" to "),
    "set": re.compile(" to "),
}
AFTER_TEXT = pattern(r"\W*$|[,.;:]| (?:in|to|as|for|on|under|at|inside|so|and|again|here|instead|please)\b")
AFTER_QUERY = pattern(rf"\W*$|,| (?:to|so|please)\b| (?:in|on|at|using|with) (?:the |.*{_BOX})")
QUOTED_TEXT = pattern(rf"(?<! in )(?<! into )(?<! in the )(?<! into the ){QUOTE}")
"""A quote that is not the name of the field."""
AROUND_QUOTE = pattern(rf"(?P<before>(?:[\w-]+:? ){{0,4}})(?P<quote>{QUOTE})(?P<after>(?: [\w-]+){{0,4}})\W?")
TEXT_ITSELF = pattern(r"^(?:the )?(?:text|words?|number|value|string|phrase|keywords?|(?:search )?term)\W*$")
NO_VALUE = re.compile(
    rf"(?:(?:the|an?|your|my|some|any) )?(?:(?:new|valid|{_NOUN}) )*(?:{_NOUN}|{_BOX})\.?"
    r"|(?:your|the) (?!(?:words?|text|term|query|keyword|password) )[a-z]+(?: [a-z]+){0,2}\.?"
    r"|the \w+(?:,? (?:and )?the \w+)+\.?|(?:it|this|that|them)\.?"
    r"|the (?:[a-z]+ ){1,2}(?:below|above|shown|displayed|(?:from|in) the .+|you .+)\.?"
    r"|(?:the|an?|any|your|my) (?:same|previous|random|(?:in)?valid|(?:in)?correct|unique|current) [a-z ]+\.?"
    r"|(?:today|tomorrow|yesterday)['’]s date\.?|(?:something|anything|whatever)\b.*"
    rf"|(?:my|his|her|their|our)(?: [a-z]+){{1,2}} {_NOUN}\.?"
)
"""In "Enter your email address" and "Type the code shown", the words give nothing to type."""
LABELLED = re.compile(
    rf"(?:(?P<word>(?:the|your) (?:{_NOUN} )*{_NOUN}) (?!(?:and|again|here|of|you|that|for|from)\b)"
    rf"|(?P<field>(?:{_NOUN} )*{_NOUN}) (?=\S*(?:@|\$\{{|\d)\S*$)){_VALUE}"
)
"""In "Type the word cat" and "Enter promo code FALL5", only the end is typed."""

# Touching.

_TARGET, _TURN, _ON_OFF = r"(?P<target>.+?)", r"(?:turn|switch|toggle|flip)", r"(?:on|(?P<off>off|out$))"
TOUCHES = _forms("long_press", {
    "Long press Ada":
        rf"(?:long[- ]?{PRESS}|right[- ]?click|{PRESS} (?:and|&) hold|hold(?: down)?)(?: on)? {_TARGET}",
    "Press Ada for 2 seconds": rf"{PRESS}(?: on)? {_TARGET} for (?:a long time|a while|\w+ seconds)",
    "长按草稿": rf"(?:长按|按住){_TARGET}(?:不放)?",
    "下書きを長押し": rf"{_TARGET}を長押し.*",
}) + _forms("tap", {
    "Close it by tapping X":
        rf"(?:.+ by (?:clicking|tapping|pressing|selecting)(?: on)?|confirm with) {_TARGET}",
}) + _forms("turn", {
    "Turn on Sync": rf"(?:{_TURN} {_ON_OFF}|enable|activate|tick) {_TARGET}",
    "Untick Sync": rf"(?P<off>disable|deactivate|un-?check|un-?tick|deselect|unselect) {_TARGET}",
    "Turn Sync off": rf"(?:{_TURN}|keep|leave) {_TARGET}(?: back| to)? {_ON_OFF}",
    "开启同步": rf"(?:开启|启用|勾选|(?P<off>禁用|停用|取消勾选)){_TARGET}",
    "通知をオフにして": rf"{_TARGET}を(?:オン|有効|(?P<off>オフ|無効))に.*",
}) + _forms("open", {
    "Open the Clock app": rf"(?:open|start|run|go to|switch to|launch) {_TARGET} (?P<app>app(?:lication)?)",
    "Launch Clock": rf"(?P<app>launch |open (?:the )?app (?:called |named )?|启动){_TARGET}",
    "Open Display": rf"(?:open(?: up)?|visit|enter|(?:start|run)(?= (?-i:[A-Z])\w+$)) {_TARGET}",
    "Go to Display": rf"(?:go|navigate|jump|return)(?P<back> back)? (?:in)?to {_TARGET}",
    "打开设置": rf"(?:打开|进入|切换到|切到|前往){_TARGET}(?P<app>应用|app)?",
    "設定を開く": rf"{_TARGET}(?P<app>アプリ)?を(?:開く|開いて|起動.*)",
}) + _forms("select", {
    "Select Large": rf"(?:select|choose|pick|check|switch(?: over)? to)(?: on)? {_TARGET}",
    "For Size, select Large": rf"(?:in|on|under|from|for) (?P<row>.+?), (?:select|choose|pick) {_TARGET}",
    "Use the Dark theme": rf"use (?=the (?!.* to )){_TARGET}",
    "选择中文": rf"(?:选择|选中|选){_TARGET}",
}) + _forms("tap", {
    "Tap Save": rf"(?:(?:find|locate) and )?(?:{PRESS}|toggle|focus)(?: (?:on|at|into))? {_TARGET}",
    "In Milk, tap Edit":
        rf"(?:in|on|at|under|from|for|next to) (?P<row>.+?),?(?: please)? {PRESS}(?: on)? {_TARGET}",
    "点击保存": rf"(?:点击|单击|点一下|点开|点(?!赞)|按一下|按下){_TARGET}",
    "保存をタップ": rf"{_TARGET}を(?:タップ|クリック|押|選).*",
})  # fmt: skip

MAY_TYPE = pattern(r"(?:add|put|give|provide|insert|supply|use) .+ (?:as|in|into|for) ")
AIM = pattern(r"(?<!next )(?<!left )(?<!right )\b(?:in order to|to|so)\b")
NAME = re.compile(r"\S*[A-Z\d]\S*")
"""A word that no reading of a target may leave out."""

# Free goals.

HEDGED = pattern(
    r"^(?:if|unless|when(?:ever)?|after|before|once|while|avoid|refrain|without|instead|rather)\b",
    rf"\b(?:if|unless|(?:not|never|without)(?: to)? {PRESS}\w*)\b",
)
"""A condition, an order of events or a ban, beside which a control's name is no order to tap it."""
EMPTIED = pattern(r"(?:clear|empty) (?P<field>.+)")
"""It empties a field, but only on a screen that has one of that name."""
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
"""As in "Set a timer for 5 minutes" and "Start a 5 minute timer"."""
