"""Everyday names for Android packages. Pure, so that any Android device can use it."""

import re
from collections.abc import Iterable

from taploop.screen.view import App

# Names, the usual one first, and the packages that go by them.
COMMON = {
    "Settings": "com.android.settings",
    "Clock, Alarm": "com.google.android.deskclock com.android.deskclock com.sec.android.app.clockpackage "
    "com.oneplus.deskclock com.coloros.alarmclock com.android.BBKClock",
    "Contacts": "com.google.android.contacts com.android.contacts com.samsung.android.app.contacts",
    "Phone, Dialer": "com.google.android.dialer com.android.dialer com.samsung.android.dialer",
    "Messages, SMS": "com.google.android.apps.messaging com.android.messaging com.android.mms "
    "com.samsung.android.messaging",
    "Camera": "com.google.android.GoogleCamera com.android.camera com.android.camera2 "
    "com.sec.android.app.camera",
    "Calendar": "com.android.calendar com.samsung.android.calendar",
    "Calendar, Google Calendar": "com.google.android.calendar",
    "Calculator": "com.google.android.calculator com.android.calculator2 com.sec.android.app.popupcalculator",
    "Files, File Manager": "com.google.android.documentsui com.android.documentsui "
    "com.google.android.apps.nbu.files com.android.fileexplorer com.mi.android.globalFileexplorer",
    "My Files, Files, File Manager": "com.sec.android.app.myfiles",
    "Gallery": "com.sec.android.gallery3d com.android.gallery3d com.miui.gallery",
    "Photos, Google Photos": "com.google.android.apps.photos",
    "Recorder, Voice Recorder": "com.google.android.apps.recorder com.sec.android.app.voicenote "
    "com.android.soundrecorder",
    "Chrome, Google Chrome, Browser": "com.android.chrome",
    "Firefox, Browser": "org.mozilla.firefox",
    "Edge, Microsoft Edge, Browser": "com.microsoft.emmx",
    "Samsung Internet, Internet, Browser": "com.sec.android.app.sbrowser",
    "Gmail, Email, Mail": "com.google.android.gm",
    "Outlook, Email, Mail": "com.microsoft.office.outlook",
    "Play Store, Google Play, Google Play Store": "com.android.vending",
    "Google, Google Search": "com.google.android.googlequicksearchbox",
    "Gemini": "com.google.android.apps.bard",
    "Maps, Google Maps": "com.google.android.apps.maps",
    "Drive, Google Drive": "com.google.android.apps.docs",
    "Docs, Google Docs": "com.google.android.apps.docs.editors.docs",
    "Sheets, Google Sheets": "com.google.android.apps.docs.editors.sheets",
    "Slides, Google Slides": "com.google.android.apps.docs.editors.slides",
    "Keep, Keep Notes, Google Keep, Notes": "com.google.android.keep",
    "Samsung Notes, Notes": "com.samsung.android.app.notes",
    "Tasks, Google Tasks": "com.google.android.apps.tasks",
    "Meet, Google Meet": "com.google.android.apps.tachyon",
    "Wallet, Google Wallet": "com.google.android.apps.walletnfcrel",
    "Translate, Google Translate": "com.google.android.apps.translate",
    "Google Home": "com.google.android.apps.chromecast.app",
    "Google News, News": "com.google.android.apps.magazines",
    "YouTube": "com.google.android.youtube",
    "YouTube Music, YT Music": "com.google.android.apps.youtube.music",
    "WhatsApp": "com.whatsapp",
    "WhatsApp Business": "com.whatsapp.w4b",
    "Telegram": "org.telegram.messenger org.telegram.messenger.web",
    "Signal": "org.thoughtcrime.securesms",
    "Facebook": "com.facebook.katana",
    "Messenger, Facebook Messenger": "com.facebook.orca",
    "Instagram": "com.instagram.android",
    "Threads": "com.instagram.barcelona",
    "X, Twitter": "com.twitter.android",
    "TikTok": "com.zhiliaoapp.musically com.ss.android.ugc.trill",
    "Reddit": "com.reddit.frontpage",
    "LinkedIn": "com.linkedin.android",
    "Teams, Microsoft Teams": "com.microsoft.teams",
    "OneDrive": "com.microsoft.skydrive",
    "Zoom": "us.zoom.videomeetings",
    "Spotify": "com.spotify.music",
    "Netflix": "com.netflix.mediaclient",
    "Amazon, Amazon Shopping": "com.amazon.mShop.android.shopping",
    "Prime Video": "com.amazon.avod.thirdpartyclient",
    "Uber": "com.ubercab",
    "Uber Eats": "com.ubercab.eats",
    "PayPal": "com.paypal.android.p2pmobile",
    "LINE": "jp.naver.line.android",
    "WeChat, 微信": "com.tencent.mm",
    "QQ": "com.tencent.mobileqq",
    "Alipay, 支付宝": "com.eg.android.AlipayGphone",
    "Taobao, 淘宝": "com.taobao.taobao",
    "Douyin, 抖音": "com.ss.android.ugc.aweme",
    "Xiaohongshu, RedNote, 小红书": "com.xingin.xhs",
    "Amap, 高德地图": "com.autonavi.minimap",
    "Bilibili, 哔哩哔哩": "tv.danmaku.bili",
    "VLC": "org.videolan.vlc",
    "OsmAnd": "net.osmand net.osmand.plus",
    "OpenTracks, Open Tracks Sports Tracker": "de.dennisguse.opentracks",
    "Retro Music": "code.name.monkey.retromusic",
    "Audio Recorder": "com.dimowner.audiorecorder",
    "Pro Expense": "com.arduia.expense",
    "Broccoli, Broccoli Recipes": "com.flauschcode.broccoli",
    "Simple Calendar Pro, Simple Calendar, Calendar": "com.simplemobiletools.calendar.pro",
    "Simple Draw Pro, Simple Draw": "com.simplemobiletools.draw.pro",
    "Simple Gallery Pro, Simple Gallery, Gallery": "com.simplemobiletools.gallery.pro",
    "Simple SMS Messenger, SMS Messenger, SMS": "com.simplemobiletools.smsmessenger",
}
_NAMES = {package: names.split(", ") for names, packages in COMMON.items() for package in packages.split()}
_FILLER = {
    "android",
    "app",
    "apps",
    "mobile",
    "client",
    "main",
    "free",
    "pro",
    "lite",
    "debug",
    "release",
    "beta",
}


def name_apps(packages: Iterable[str]) -> tuple[App, ...]:
    """An entry for each name of each package, an app's usual name first."""
    packages = sorted(packages)
    known = [App(name, package) for package in packages for name in _NAMES.get(package, ())]
    usual = {plain(_NAMES[package][0]) for package in packages if package in _NAMES}
    guessed = [
        App(name, package)
        for package in packages
        if package not in _NAMES
        for name in [guess for guess in _guesses(package) if plain(guess) not in usual] or [package]
    ]
    # A name that some app bears is no other app's nickname.
    return (
        *(app for app in known if app.name == _NAMES[app.id][0] or plain(app.name) not in usual),
        *guessed,
    )


def packages_named(name: str, apps: Iterable[App]) -> list[str]:
    """The packages that `name` may mean. A package's own id means just that package."""
    apps = list(apps)
    for wanted in (plain(name), plain(re.sub(r"(?i)^the\s+|\s+app$", "", name.strip()))):
        if found := {app.id for app in apps if name == app.id or wanted == plain(app.name)}:
            return sorted(found)
    return []


def plain(name: str) -> str:
    return "".join(name.casefold().split())


def _guesses(package: str) -> list[str]:
    """`com.acme.todo_list.android` is "Todo List", or in full "Acme Todo List"."""
    parts = [part for part in package.split(".")[1:] if part.lower() not in _FILLER]
    words = [re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", part).title() for part in dict.fromkeys(parts)]
    return list(dict.fromkeys([words[-1], " ".join(words)])) if words else []
