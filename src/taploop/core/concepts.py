"""Words that mean the same on a screen: what icons look like, what they do, and what apps call them."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from taploop.core.words import words

# One meaning a line. The encoder knows English paraphrases, but not icons, Chinese or Japanese.
_MEANINGS = """
more options, more, overflow, three dots, 3 dots, three vertical dots, dots, dot menu, ellipsis, kebab,
    more actions, options, ..., ⋮, menu, 更多, 菜单, その他, メニュー
menu, back or menu, hamburger, drawer, three lines, three horizontal lines, three bars, sidebar,
    side menu, ☰, navigation, nav, 菜单, 侧边栏, メニュー
back, back or menu, navigate up, go back, return, left arrow, previous page, previous screen, 返回, 后退,
    转到上一层级, 戻る, 上へ移動
close, x, ×, cross, dismiss, cancel, exit, quit, get out, leave, 关闭, 关掉, 退出, 閉じる, 終了
cancel, no, never mind, abort, not now, no thanks, later, discard, 取消, 算了, キャンセル
ok, okay, confirm, done, yes, apply, finish, check, checkmark, tick,
    got it, 确定,
    确认, 完成, 好的, 完了, はい, 決定
accept, agree, allow, permit, grant, consent, 同意, 接受, 允许, 許可
deny, decline, reject, refuse, disagree, dont allow, 拒绝, 不同意, 拒否
save, apply, floppy disk, check mark, checkmark, tick, 保存
search, find, magnifier, magnifying glass, look up, look for, query, 搜索, 查找, 搜一下, 検索
settings, gear, cog, cogwheel, preferences, configure, configuration, 设置, 配置, 設定
add, +, plus, new, create, compose, write, fab, floating action, floating button,
    another, 添加, 新建, 新增, 创建, 加号, 追加, 新規, 作成
delete, remove, trash, bin, garbage, erase, wipe, clear, get rid, throw away, del,
    删除, 移除, 清除, 清空, 削除, 消去
edit, pencil, pen, modify, rename, 编辑, 修改, 重命名, 編集
share, 分享, 共有
send, paper plane, submit, post, 发送, 提交, 送信
favorite, favourite, fav, star, bookmark, heart, wishlist, collect, 收藏, お気に入り
like, heart, thumbs up, upvote, 点赞, 喜欢, いいね
profile, account, avatar, me, user, signed in as,
    person, personal, mine, 我的, 个人, 头像, 账号, アカウント, プロフィール
home, house, homepage, main page, 首页, 主页, ホーム
notification, bell, alert, 通知
message, chat, sms, speech bubble, conversation, inbox, 消息, 短信, 信息, 聊天, メッセージ
email, mail, gmail, envelope, inbox, 邮件, 邮箱, メール
phone number, contact number, mobile, number, telephone, 手机号, 电话
call, phone, dial, ring, telephone, 电话, 拨打, 呼叫, 電話
hang up, end call, 挂断
contact, address book, people, person, 联系人, 通讯录, 連絡先
camera, take a photo, take a picture, shutter, snap, capture, 相机, 拍照, カメラ, 撮影
photo, picture, image, pic, img, gallery, thumbnail, 照片, 图片, 相册, 写真, 画像
video, movie, film, clip, 视频, 電影, 电影, 動画
audio, sound, music, song, track, 音频, 声音, 音乐, 音楽
microphone, mic, voice, speak, dictate, speech, 语音, 麦克风, 音声
read aloud, out loud, aloud, speak, listen, speaker, 朗读
play, resume, start, begin, 播放, 开始, 再生, 開始
pause, stop, 暂停, 停止
next, forward, continue, proceed, right arrow, >, 下一, 继续, 往后, 次へ
previous, prev, backward, left arrow, <, 上一, 往前, 前へ
skip, 跳过, スキップ
import, restore, 导入
export, back up, backup, 导出
folder, directory, 文件夹
refresh, reload, sync, retry, try again, 刷新, 重试, 更新
undo, revert, 撤销, 元に戻す
reset, restore, default, 重置, 恢复, リセット
filter, funnel, 筛选, 过滤
sort, order, arrange, 排序, 並べ替え
ascending, a to z, oldest first, 升序
descending, z to a, newest first, 降序
attach, attachment, paperclip, paper clip, 附件, 添付
download, 下载, ダウンロード
upload, 上传, アップロード
copy, duplicate, clipboard, 复制, コピー
cart, basket, bag, trolley, 购物车, カート
buy, purchase, pay, checkout, 购买, 支付, 購入
continue with, login with, signin with, signup with
login, signin, logon, 登录, ログイン
logout, signout, 退出登录, ログアウト
signup, register, create account, new account, create an account, create a new account,
    join, 注册, 登録
password, passcode, credentials, pwd, lock, 密码, パスワード
username, user name, user id, login, account, 用户名, ユーザー名
last name, surname, family name, 姓氏
first name, given name, forename, 名字
name, title, label, subject, 名称, 标题, 名前, タイトル
help, question mark, faq, frequently asked questions, support, 帮助, ヘルプ
info, information, about, details, properties, 关于, 详情, 情報, 詳細
history, recent, log, 历史, 记录, 最近, 履歴
location, gps, map, pin, place, 位置, 定位, 地图, 地図
time, 时间, 時刻
price, cost, amount, 价格, 金额
link, url, website, address, 网址, 链接
shop, store, mall, market, 商店, 商城
explore, discover, browse, compass, 发现
rate, rating, review, 评分
extension, add on, addon, plugin, 插件
increase, plus, +, raise, louder, bigger, larger, zoom in, 增加
decrease, minus, reduce, lower, quieter, smaller, zoom out, 减少
calendar, date, 日历, 日期, カレンダー
alarm, clock, 闹钟, 时钟, アラーム, 時計
expand, dropdown, down arrow, show more, see more, see all, view all, unfold, chevron, 展开
collapse, up arrow, show less, fold, 收起
show, display, view, reveal, eye, visible, 显示, 查看, 表示
mute, silence, silent, 静音
flash, flashlight, torch, lightning, 闪光灯, 手电筒
scan, qr, barcode, 扫码, 扫描, 扫一扫
shuffle, random, 随机
repeat, loop, 循环, 重复
swap, reverse, flip, switch, exchange, 交换
grid, tiles, view type, layout, 网格
font, typeface, text size, 字体
dark, night, 深色, 夜间, ダーク
theme, appearance, color, colour, 主题, 外观, テーマ
language, locale, 语言, 言語
browser, chrome, internet, web, 浏览器, ブラウザ
incognito, private, 无痕
storage, disk, space, 存储, ストレージ
wifi, wlan, wireless, 无线
bluetooth, 蓝牙
airplane, flight, aeroplane, 飞行模式, 機内モード
keypad, dialpad, dial pad, 拨号盘
comment, reply, review, 评论, 回复, コメント
follow, subscribe, 关注, 订阅, フォロー
emoji, smiley, sticker, emoticon, 表情
coupon, voucher, promo, promotion, discount, offer, deal, 优惠券
order, purchase, booking, reservation, 订单
book, reserve, 预订
wallet, balance, payment, 钱包
withdraw, payout, cash out, 提现
statistics, stats, analytics, insights, report, 统计
premium, upgrade, vip, membership, subscription, 会员
trending, popular, hot, top, most, 热门
library, collection, saved
get started, start, begin, lets go
publish, post, 发布
feedback, contact us, report a problem, 反馈
directions, route, navigate, 路线
friend, people, contact, 好友
subtitles, captions, cc, 字幕
full screen, fullscreen, maximize, 全屏
kilometer, kilometre, km
minute, min, 分钟
second, sec, 秒
hour, hr, 小时
#, pound, hash
*, star, asterisk
0, zero
1, one
2, two
3, three
4, four
5, five
6, six
7, seven
8, eight
9, nine
10, ten
"""
SYNONYMS = [line.split(", ") for line in _MEANINGS.strip().replace("\n    ", " ").splitlines()]
_SHAPES = {
    "email": r"\w@\w+\.\w",
    "time": r"\b\d{1,2}:\d\d\b",
    "date": r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d|\b\d{1,4}[./-]\d\d?[./-]\d{2}",
    "price": r"[$€£¥₹] ?\d",
    "url": r"https?://|\bwww\.",
}
OPPOSITES = [
    pair.split("/")
    for pair in re.split(
        r",\s+",
        """on/off, enable/disable, show/hide, add/remove, login/logout, signin/signout, signin/signup,
        next/previous, import/export, upload/download, ascending/descending, increase/decrease, start/stop,
        lock/unlock, mute/unmute, follow/unfollow, subscribe/unsubscribe, install/uninstall, block/unblock,
        connect/disconnect, like/dislike, accept/decline, allow/deny, allow/dont, save/dont, undo/redo,
        open/close, expand/collapse, include/exclude, read/unread, pin/unpin, select/deselect, buy/sell,
        archive/unarchive, agree/disagree, light/dark, yes/no, 开启/关闭, 上一/下一, 导入/导出, 登录/退出""",
    )
]
LOOKS = frozenset(
    words(
        "red green blue yellow orange pink purple black white grey gray coloured colored color colour "
        "small little big large round circle circular square shaped vertical horizontal"
    )
)
"""Words for how a button or an icon looks, which no tree records."""
_REMOVING = "delete remove erase trash throw rid archive uninstall 删除"
ON_ITEMS = frozenset(words(f"{_REMOVING} rename share duplicate copy pin unpin block 分享"))
"""Verbs that apps keep behind a long press on a row, or on its page."""
COMMITS = frozenset(
    words(
        f"{_REMOVING} save send submit post publish clear wipe reset discard confirm buy pay purchase block "
        "unfollow unsubscribe logout signout 保存 发送"
    )
)
"""Verbs that are not carried out while a dialog still asks about them."""
DEEDS = (ON_ITEMS | COMMITS).union(
    words(
        "add create edit move close cancel export import print download upload call ring text refresh sort "
        "mute lock unlock hide mark forward reply 添加 新建 编辑 复制 导出 导入"
    )
)
"""Verbs that a tap on their object does not carry out: "save the note" is no tap on Note."""
MAKING = frozenset(words("add create send share sort edit"))
"""Verbs that a label often leaves out."""
VIEWING = frozenset(
    words(
        "see view show display look read browse watch listen play explore review inspect manage bring pull "
        "take go jump back expand reveal list want need would what where when who how why"
    )
)
"""How a wish begins when a tap on its object is all that it asks."""
SORTS = frozenset(
    words(
        "arrow logo image picture text word letter number digit list category setting view web main "
        "popup form dialog window banner panel sheet feature function area"
    )
)
"""Words for a sort of thing, as in "the Videos category"."""


def opposed(said: tuple[str, ...], name: tuple[str, ...]) -> bool:
    """Whether one says a word, and the other says its opposite instead."""
    only_said, only_name = set(said).difference(name), set(name).difference(said)
    return (name[:1] == ("no",) and "no" in only_name and len(name) > 1) or any(
        not _opposites().get(word, set()).isdisjoint(only_name) for word in only_said
    )


def shapes(text: str) -> frozenset[int]:
    """The meanings of a text's form: an address is an email, and 7:30 is a time."""
    kinds = " ".join(kind for kind, pattern in _SHAPES.items() if re.search(pattern, text))
    return frozenset().union(*meanings(kinds).values())


@cache
def _opposites() -> dict[str, set[str]]:
    found = defaultdict(set)
    for one, other in (words(" ".join(pair)) for pair in OPPOSITES):
        found[one].add(other)
        found[other].add(one)
    return dict(found)


@cache
def _phrases() -> dict[str, list[tuple[tuple[str, ...], int]]]:
    by_first_word = defaultdict(list)
    for meaning, synonyms in enumerate(SYNONYMS):
        for phrase in map(words, synonyms):
            by_first_word[phrase[0]].append((phrase, meaning))
    return dict(by_first_word)


@lru_cache(8192)
def meanings(text: str) -> dict[str, frozenset[int]]:
    """For each of the text's words that has any, the meanings of the longest phrases that it is part of."""
    every = words(text)
    matches = defaultdict(list)
    for at, first in enumerate(every):
        for phrase, meaning in _phrases().get(first, ()):
            for word in phrase if every[at : at + len(phrase)] == phrase else ():
                matches[word].append((len(phrase), meaning))
    return {word: frozenset(m for size, m in own if size == max(own)[0]) for word, own in matches.items()}
