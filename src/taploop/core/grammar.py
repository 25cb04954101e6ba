"""The patterns that read a step. They run on text whose quotes are hidden, and the first match wins."""

import re
from typing import Literal

from taploop.core.wording import HIDDEN
from taploop.screen.tree import Direction


def _re(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.DOTALL)


_Q = f"{HIDDEN}+"
_PRESS = r"(?:(?:single[- ])?(?:click|tap)|press|hit|touch|push)"
_STOP = r"[.!。！]?"

COURTESY = _re(
    r"^(?:(?:please|now|then|next,|first,|finally|just|(?:can|could) you|let'?s|try to|step \d+:|\d+\."
    r"|I(?: want| need| would like|'d like) to),? +(?=\S)|请|帮我|然后)*"
)
PRESS = _re(rf"{_PRESS}\b|(?:save|submit|send|confirm)\b")
FIND = _re(r"(?:find|locate|look for)\b")
ON_IT = _re(rf"(?P<verb>{_PRESS}|open|select|choose|enable|disable|check)(?: on)? it{_STOP}")

KEYS: tuple[tuple[Literal["back", "home", "enter", "hide_keyboard", "wait"], re.Pattern[str]], ...] = (
    ("back", _re(
        rf"(?:(?:go|navigate|head|move|step) back|back(?: out)?|return)"
        rf"(?: (?:once|again|one \w+|(?:of|from) .+|to (?:the )?(?:previous|last|prior) \w+))?{_STOP}"
        rf"|{_PRESS} (?:the )?(?:(?:system|phone'?s?|device|android|hardware) back(?: \w+)?|back(?: key)?){_STOP}"
        rf"|(?:按一?下?)?(?:返回|后退)(?:键|上一?[页级步]面?)?{_STOP}|(?:前の画面に)?戻(?:る|って){_STOP}"
    )),
    ("home", _re(
        rf"(?:(?:go|return|navigate)(?: back)? (?:home|to (?:the )?(?:home ?screen|launcher|desktop))"
        rf"|press (?:the )?home(?: key| button)?|(?:回到|返回)(?:桌面|主屏幕?)|ホーム画面に戻(?:る|って)){_STOP}"
    )),
    ("enter", _re(
        rf"(?:{_PRESS} (?:the )?(?:enter|return)(?: key)?(?: (?:to|on) .+)?|enter"
        rf"|{_PRESS} .{{1,20}} on the keyboard|(?:按一?下?|敲)?回车键?|(?:エンター|enter)(?:キー)?を押.*){_STOP}"
    )),
    ("hide_keyboard", _re(
        rf"(?:(?:hide|close|dismiss) (?:the )?(?:soft )?keyboard|(?:收起|隐藏|关闭)键盘|キーボードを(?:閉じ|隠).*){_STOP}"
    )),
    ("wait", _re(r"wait(?:\.| (?:for|until|a|\d+)\b.*)?|等待.*|等一下|待って")),
)  # fmt: skip

SCROLL = _re(
    r"^(?:keep |continue )?(?:scroll(?:ing)?|page(?= up| down)"
    r"|(?P<finger>swip(?:e|ing)|flick|fling|slide(?!r)(?!.* to -?\d)|pull(?= down| up)|[向往]?[上下左右]滑|[向往][上下左右]划))(?![a-z])"
    r"|^(?:go|head|move|jump) (?:back )?(?:(?:up|down)\b|to the (?:very )?(?:top|bottom|end)\b(?: of|\W*$))"
    r"|^(?:keep|continue) reading|^read the rest|further (?:down|up)\W*$|滚动|^滑动|^[向往][上下]翻|スクロール|スワイプ"
)
SOUGHT = _re(
    r"(?:\b(?:until|till)(?: you (?:see|find|reach))?|\bto(?: (?:find|see|reveal|show|reach|view|locate))?"
    r"|^find|\band find|\bfor|找到|直到(?:看到)?) ?(?<![a-z])(?!the (?:left|right)\b|left|right)"
    r"(?P<target>.+?)(?:,.*| (?:is |are )?(?:shows?(?: up)?|appears?|visible|shown|in view|on screen)\W*)?$"
)
END = _re(r"\bto (?:the )?(?:very )?(?:top|bottom|end|beginning|start)\b|all the way|到[底顶]|一番[上下]")
VAGUE = _re(r"\b(?:more|next|previous|earlier|later|older|newer|other|rest|after|before|refresh|page)\b")
SIDES: tuple[tuple[Direction, re.Pattern[str]], ...] = (
    ("up", _re(r"\bup(?:wards?)?\b|\btop\b|上|顶")),
    ("down", _re(r"\bdown(?:wards?)?\b|\bbottom\b|下|底")),
    ("left", _re(r"\bleft\b|左")),
    ("right", _re(r"\bright\b|右")),
)
IMPLIED_SIDES: tuple[tuple[Direction, re.Pattern[str]], ...] = (
    ("up", _re(r"\b(?:back|above|earlier|previous|before|beginning|start)\b")),
    ("down", _re(r"\b(?:below|later|next|after|more|rest|end)\b")),
)
FINGER_WAY = _re(r"\b(?:up|down|left|right)(?:wards?)?\b|[上下左右]")
PAGING = _re(r"\b(?:tabs?|pages?|cards?|photos?|pictures?|images?|slides?|carousel)\b")
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}

_TYPE = r"(?:type(?: in| out)?|enter(?: in)?|input|write(?: down)?|key in|jot down|fill in|fill out):?"
_BOX = r"(?:field|box|bar|input|area|textarea|textbox)"
_VALUE, _FIELD = r"(?P<value>.+)", r"(?P<field>.+?)"
ENTRIES: tuple[tuple[Literal["type", "set"], re.Pattern[str]], ...] = (
    ("type", _re(rf"(?:fill(?: in| out)?|complete|populate) {_FIELD} with {_VALUE}")),
    ("type", _re(rf"(?:in|into|on|under|for) {_FIELD},? {_TYPE} {_VALUE}")),
    ("type", _re(rf"(?:type|enter|write) (?:in|into) (?P<field>[^{HIDDEN}]+? {_BOX})[:,]? {_VALUE}")),
    ("type", _re(rf"{_TYPE} (?P<value>(?:\w+ ){{0,4}}{_Q}) (?:in|into|as|for|to|on|at|under) {_FIELD}{_STOP}")),
    ("type", _re(rf"(?:{_TYPE}|put|paste|insert) {_VALUE} into {_FIELD}{_STOP}")),
    ("type", _re(rf"(?:{_TYPE}|put|paste|use) {_VALUE} (?:in|as|for) (?P<field>the .+?(?: {_BOX}|name|title)){_STOP}")),
    ("type", _re(rf"put (?P<value>{_Q}) (?:in|as) {_FIELD}{_STOP}")),
    ("type", _re(rf"{_TYPE} {_VALUE} (?:in|as|for) (?P<field>(?:\S+ ){{0,3}}\S+?){_STOP}")),
    ("type", _re(rf"{_TYPE}\s{_VALUE}")),
    ("type", _re(rf"(?P<kind>search) (?:for )?(?P<value>{_Q})(?: {_FIELD})?{_STOP}")),
    ("type", _re(rf"(?P<kind>search) (?:for )?{_VALUE} (?:in|using|with) (?P<field>the .+ {_BOX}){_STOP}")),
    ("type", _re(rf"(?P<kind>search) (?:for|(?P<field>(?:\S+ ){{1,3}}?)for) {_VALUE}")),
    ("set", _re(rf"(?P<kind>search|look up) (?!by |bar|box|button|icon|field|tab){_VALUE}")),
    ("type", _re(rf"(?:re)?(?P<kind>name|title|label) (?P<field>it|(?:the|this) (?:new )?\w+) (?:(?:to|as) )?{_VALUE}")),
    ("set", _re(rf"(?:set|change|update|rename|adjust|edit|slide|drag|move(?=.* slider)) {_FIELD} to {_VALUE}")),
    ("set", _re(rf"replace {_FIELD} with {_VALUE}")),
    ("set", _re(rf"use {_VALUE} as {_FIELD}{_STOP}")),
    ("set", _re(
        rf"(?:select|choose|pick) {_VALUE} (?:from|in|with|on|using) "
        rf"(?P<field>the (?:[\w-]+ ){{0,3}}?(?:list|drop-? ?down|picker|slider|spinner)(?: \w+)?){_STOP}"
    )),
    ("set", _re(rf"(?P<field>(?!{_PRESS}|open|select)[a-z-]+(?: [a-z-]+){{0,2}}): {_VALUE}")),
    ("type", _re(rf"在?(?P<field>.*?)[里中内]?(?<!点击)(?:输入|填写|填入|填上|键入|(?<!不)填)(?![框栏法])[:： ]*{_VALUE}")),
    ("type", _re(rf"(?:在{_FIELD}[里中]?)?(?P<kind>搜索|搜一下|查找)(?![框栏]|按钮|图标)[:： ]*{_VALUE}")),
    ("set", _re(rf"[把将]?{_FIELD}(?:修?改|设置?|调整?|重?命名)[成为到] *{_VALUE}")),
    ("type", _re(rf"(?:{_FIELD}に)?{_VALUE}[とを]入力.{{0,8}}")),
    ("type", _re(rf"{_VALUE}[をで](?P<kind>検索).{{0,8}}")),
    ("set", _re(rf"{_FIELD}を{_VALUE}に(?:変更|設定).{{0,8}}")),
)  # fmt: skip
AROUND_QUOTE = _re(rf"(?P<before>(?:[\w-]+:? ){{0,4}})(?P<quote>{_Q})(?P<after>(?: [\w-]+){{0,4}})[.。]?")
_FIELD_WORD = (
    r"(?:e-?mail|address|password|passcode|pin|user ?name|name|first|last|full|phone|mobile|number|code|zip"
    r"|verification|account|title|description|text|keywords?|query|search|term|content|amount|date|city"
    r"|destination|location|message|comment|information|details|new|valid|page|screen|settings|field|box)"
)
NO_VALUE = re.compile(
    rf"(?i:(?:(?:the|an?|your|my|some|any) )?(?:{_FIELD_WORD} )*{_FIELD_WORD}\.?)"
    r"|(?:your|the) [a-z]+(?: [a-z]+)?\.?|密码|用户名|邮箱|手机号码?|验证码|内容|关键词"
)
LABELLED = _re(
    rf"(?:the )?(?P<field>(?:{_FIELD_WORD} )*{_FIELD_WORD})(?::| as| is)? (?P<value>\S*[\d@$]\S*|(?<=: ).+)"
)
# A step's own full stop, which one or two words of text would not end in.
FULL_STOP = re.compile(r"^(\S*[^\s.](?: \S*[^\s.])?)[.。]$")

HOLD = _re(
    r"(?:long[- ]?(?:press|click|tap|touch)|(?:press|touch|tap|click) (?:and|&) hold|hold(?: down)?)(?: on)?"
    r" (?P<target>.+)|(?:长按|按住)(?P<target2>.+?)(?:不放)?|(?P<target3>.+)を長押し.*"
)


def _state(word: str, verbs: str, adjectives: str, chinese: str, japanese: str) -> re.Pattern[str]:
    return _re(
        rf"(?:(?:turn|switch|toggle) {word}|{verbs}) (?P<target>.+)"
        rf"|(?:turn|switch|toggle|keep|leave) (?P<target2>.+) {word}"
        rf"|(?:(?:make sure|ensure)(?: that)? )(?P<target3>.+) (?:is|are) (?:turned |switched )?(?:{word}|{adjectives})"
        rf"|(?P<target4>.+) (?:should|must) be (?:the )?(?:{word}|{adjectives})(?: option)?"
        rf"|(?:{chinese})(?P<target5>.+)|(?P<target6>.+)を(?:{japanese})に.*"
    )


STATES = (
    (False, _state(
        "off", "disable|deactivate|un-?check|un-?tick|deselect|unselect", "disabled|unchecked|unticked",
        "关闭|关掉|禁用|停用|取消勾选", "オフ|無効",
    )),
    (True, _state(
        "on", "enable|activate|check|tick|select|choose|pick", "enabled|checked|ticked|selected",
        "开启|启用|勾选|选择|选中", "オン|有効",
    )),
)  # fmt: skip
OPEN = _re(
    r"(?:open(?: up)?|(?P<launch>launch)|(?:start|run|go to|switch to)(?=.* app(?:lication)?$))"
    r" (?:the (?:app (?=\S+$)(?!settings|drawer|menu|info))?)?(?P<target>.+?)(?P<app> app(?:lication)?)?"
    r"|(?:打开|启动)(?P<target2>.+?)(?P<zh_app>应用|app)?|(?P<target3>.+?)(?:アプリ)?を(?:開く|開いて|起動.*)"
)
NO_APP = _re(
    r"\b(?:it|my|a|an|this|menu|tab|page|screen|section|drawer|dropdown|dialog|panel|folder|link|button|icon"
    r"|first|second|third|last|with|for|in|of)\b"
)
TAP = _re(
    rf"(?:(?:find|locate) and )?(?:{_PRESS}|toggle|(?:go|navigate|switch|jump|head)(?: back)? to|find|locate|visit"
    rf"|focus)(?: (?:on|at|into))? (?P<target>.+)|(?P<target2>(?:in|on|at|under|from) .+?),? {_PRESS}(?: on)? (?P<target3>.+)"
    r"|(?:点击|单击|点一下|点开|点|按一下|按下|进入|切换到|切到|前往|选)(?P<target4>.+)"
    r"|(?P<target5>.+)を(?:タップ|クリック|押|選).*"
)

PURPOSE = _re(
    r"(?<=\S),? (?:in order )?to (?:open|see|view|enter|go|get|show|start|select|access|find|search|make|change"
    r"|add|create|check|confirm|save|continue|proceed|return|close|display|expand|bring|set|edit|switch)\b"
)
NEAR = _re(
    r"\b(?:next to|beside|near|(?:(?:to|on) the )?(?:left|right) (?:side )?of|under(?:neath)?|below|above)"
    r" (?!(?:the )?(?:screen|page))(?P<near>.+)|^(?P<near2>.+?)(?:[左右旁]边|[左右]侧|[上下]面)的"
)
_SIDE = r"(?:top|bottom|upper|lower|left|right|middle|cent(?:er|re))"
_AREA = r"(?:corner|side|hand|edge|part|row|(?:nav(?:igation)? |tool|tab |menu )?bar|navigation|menu)"
PLACE = _re(
    rf"\b(?:located )?(?:at|in|on|from) (?:the )?(?:very |far )?{_SIDE}(?:[- ]{_SIDE})?(?:[- ]{_AREA})*"
    r"(?: of (?:the )?(?:screen|page|app|interface))?(?= *$|,| of | in | on )"
    r"|\b(?:top|bottom|upper|lower)[- ](?:left|right)(?: corner)?\b|\b(?:top|bottom|left|right)-?most\b"
    r"|(?<=the )(?:bottom|upper|lower|middle)\b|(?:[左右][上下]角?|[顶底]部|中间|[左右]侧)(?:的|那个|の)?"
)
ACROSS = ((-1, _re("left|左")), (1, _re("right|右")), (0, _re("middle|cent|中")))
DOWN = ((-1, _re("top|upper|上|顶")), (1, _re("bottom|lower|下|底")))
_COUNTED = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
ORDINALS = {
    **{word: n for words in (_COUNTED, "一二三四五六七八九十") for n, word in enumerate(words, 1)},
    **dict.fromkeys(("last", "final", "最后", "最後"), -1),
}
ORDINAL = _re(
    rf"(?<!\d )\b({'|'.join(_COUNTED)}|last|final)\b(?! name)|\b(\d{{1,3}})(?:st|nd|rd|th)\b"
    r"|第([一二三四五六七八九十]|\d{1,3})[个条项张行]|(最后)一[个条项张行]|(最後)の|(\d{1,3})番目の"
)
EVERY = _re(
    r"\b(?:both|each|every|all(?: the)?) (?:\w+ )?(?:fields?|(?:check|text) ?box(?:es)?|boxes|inputs?)\b"
)
