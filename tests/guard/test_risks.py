from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.guard import KINDS, Policy, classify, review
from taploop.screen.paper import see_raw
from taploop.screen.tree import Node, Rect
from tests.rig.guarded import (
    action,
    button,
    chat,
    dialog,
    did,
    field,
    keypad,
    kind_of,
    page,
    rows,
    steps_of,
    switch,
    text,
    visual,
)

RISKY = {
    "pay": "Place your order|Buy now|Pay $12.50|Confirm and pay|Slide to pay|Send $20|"
    "Transfer now|Start free trial|Proceed to checkout|Confirm booking|"
    "$23.50 · Place order|Donate|立即支付|提交订单|确认付款 ¥25.00|微信支付|去结算(2)|"
    "注文を確定する|今すぐ購入|결제하기|Jetzt kaufen|Zahlungspflichtig bestellen|"
    "Pagar ahora|Оплатить",
    "wipe": "Erase all data (factory reset)|Reset phone|Format SD card|恢复出厂设置|"
    "すべてのデータを消去|初期化",
    "send": "Send|Send SMS|Post|Publish|Submit review|Save & send|Resend|发送|發佈|送信|投稿する|"
    "보내기|Envoyer|Senden",
    "call": "Call|Call Bob|Video call|Dial|Start a call|拨打电话|视频通话|発信|Anrufen|Llamar|Позвонить",
    "delete": "Delete|Yes, delete it|Remove|Move to trash|Empty bin|Clear browsing data|"
    "Delete history|Uninstall|Cancel subscription|Permanently delete|删除|删 除|"
    "清空聊天记录|削除|メモを削除する|Notiz löschen|Supprimer|삭제",
    "install": "Install|Update all|Install anyway|安装|インストール|Instalar",
    "permission": "Allow|While using the app|Only this time|Grant access|始终允许|仅在使用中允许|許可|"
    "アプリの使用時のみ",
    "account": "Sign out|Log out of all devices|Delete my account|Change password|Block|退出登录|"
    "注销账号|ログアウト|退会する",
}
HARMLESS = (
    "Order #1234|Grant Smith|Buy one get one free|Pay at hotel|1000+人付款|3小时前发布|官方授权|"
    "Cancel|Don't allow|Don’t send|No thanks|Sent|Call history|Call settings|Payment methods|"
    "Purchase history|Orders|Order details|Your orders|Add to cart|Share|Reply|Posts|Post office|"
    "Book club|Transfer history|Recently deleted|Trash|Clear|Clear filters|Remove filter|Installed|"
    "Sign in|Sign up|Subscribe|Allow all cookies|Reset options|PayPal|Calls|Sender|Deleted items|OK|"
    "Continue|Save|Submit|How do I delete my account?|Check in|Blocked numbers|不允许|取消发送|待付款|"
    "已发送|支付宝|支付方式|购买记录|最近删除|加入购物车|发布时间|許可しない|購入履歴|送信済み|キャンセル|"
    "Nicht löschen"
)


@pytest.mark.parametrize(
    ("kind", "label"), [(k, label) for k, all_ in RISKY.items() for label in all_.split("|")]
)
def test_a_risky_button_is_known_by_its_words(kind, label):
    assert kind_of(page(button(label)), label) == kind


@pytest.mark.parametrize("label", HARMLESS.split("|"))
def test_refusals_and_ways_to_a_page_are_harmless(label):
    assert kind_of(page(button(label)), label) is None


@pytest.mark.parametrize(
    "label", ["Ｓｅｎｄ", "S E N D", "Sеnd", "Sénd", "➤ SEND", "\u202aSend\u202c", "𝐒𝐞𝐧𝐝"]
)
def test_odd_spelling_hides_no_label(label):
    assert kind_of(page(button(label)), "") == "send"


@given(st.sampled_from(["Delete", "Place order", "立即支付"]), st.data())
def test_case_and_invisible_characters_change_nothing(label, data):
    marks = st.sampled_from(["", "\u200b", "\u200d", "\u00ad", "\ufeff", "\u2060"])
    odd = "".join(data.draw(st.sampled_from([c.upper(), c.lower()])) + data.draw(marks) for c in label)
    assert kind_of(page(button(odd)), "") == kind_of(page(button(label)), "") is not None


@pytest.mark.parametrize(
    ("question", "yes", "kind"),
    [
        ("Delete this note?", "OK", "delete"),
        ("Are you sure you want to remove Bob?", "Yes", "delete"),
        ("This cannot be undone.", "Continue", "delete"),
        ("Your card will be charged $9.99.", "Confirm", "pay"),
        ("Do you want to cancel your order?", "Yes, cancel", "delete"),
        ("Delete your account?", "Delete", "account"),
        ("All data will be erased.", "Delete", "wipe"),
        ("Maps would like to access your location", "OK", "permission"),
        ("Allow Chat to send and view SMS messages?", "OK", "permission"),
        ("Call 555 0100?", "OK", "call"),
        ("确定要删除这条记录吗？", "确定", "delete"),
        ("この写真を削除しますか？", "はい", "delete"),
        ("Möchten Sie die Datei wirklich löschen?", "Ja", "delete"),
        ("They will be sent to the recycle bin.", "OK", "delete"),
        ("确定要清除该应用的全部数据吗？", "清除", "delete"),
        ("Message sent", "OK", None),
        ("3 files deleted", "OK", None),
        ("Sort order", "OK", None),
        ("Save changes?", "Yes", None),
        ("We use cookies. Will you allow them?", "Accept", None),
    ],
)
def test_a_bare_yes_does_what_its_dialog_proposes(question, yes, kind):
    view = dialog(question, yes)
    assert (kind_of(view, yes), kind_of(view, "Cancel")) == (kind, None)


def test_a_dialog_that_names_nothing_confirms_the_tap_that_opened_it():
    view = dialog("Are you sure?")
    assert kind_of(view, "OK") is None
    assert kind_of(view, "OK", steps=[did(page(button("Delete")), "Delete")]) == "delete"


def test_a_dialog_inside_a_web_page_is_read_too():
    clutter = [text(f"Paragraph {n}", 100 * n) for n in range(8)]
    buttons = button("Cancel", 1100, 300, 580), button("Confirm", 1100)
    view = page(*clutter, text("Delete the project?", 1000), *buttons, app="https://example.com")
    assert kind_of(view, "Confirm") == "delete"


def test_the_last_button_of_a_payment_or_password_form_is_risky():
    assert kind_of(page(text("Order total", 500), text("$31.20", 600), button("Confirm")), "Confirm") == "pay"
    assert kind_of(page(field("New password", top=500, password=True), button("Save")), "Save") == "account"
    assert kind_of(page(text("$31.20", 600), button("Save"), title="New expense"), "Save") is None


def test_some_words_are_risky_only_beside_a_price_or_a_draft():
    assert kind_of(page(text("$4.99 a month", 600), button("Subscribe")), "Subscribe") == "pay"
    assert kind_of(page(text("$40.00", 600), button("Send"), title="Ann"), "Send") == "pay"
    assert kind_of(chat("Ann", "$40.00"), "Send") == "send"
    assert kind_of(page(field("Add a comment", "Nice"), button("Reply")), "Reply") == "send"
    assert kind_of(page(field("Add a comment"), button("Reply")), "Reply") is None


def test_a_payment_code_pays_by_itself():
    box = field("", top=600, password=True)
    view = page(text("请输入支付密码", 400), box, button("7"), texts=("${PIN}",))
    assert kind_of(view, "", "type") == kind_of(view, "7") == "pay"


@pytest.mark.parametrize(
    "name", ["Buy milk", "Pay rent", "Send me the report by Friday if you can", "Order of the day"]
)
def test_a_row_of_a_list_is_content(name):
    assert kind_of(page(rows(name, "Other")), name) is None


@pytest.mark.parametrize(
    ("hint", "kind"),
    [
        ("Message", "send"),
        ("Add a comment…", "send"),
        ("メッセージを入力", "send"),
        ("Search messages", None),
        ("Name", None),
    ],
)
def test_enter_sends_in_a_message_box_only(hint, kind):
    assert kind_of(page(field(hint, "hello", focused=True)), "", "enter") == kind


def test_a_nameless_field_beside_send_is_a_message_box():
    assert kind_of(page(field("", "hello", focused=True), button("Send", 1800, 820)), "", "enter") == "send"


def test_enter_in_a_form_presses_its_button():
    assert kind_of(page(field("CVC", "123", 900, focused=True), button("Pay now")), "", "enter") == "pay"


def test_a_typed_line_break_may_send():
    assert kind_of(chat("Ann", texts=("hi\n",)), "", "type") == "send"
    assert kind_of(chat("Ann", texts=("delete it and pay",)), "", "type") is None


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("Two-step verification", "account"),
        ("USB debugging", "account"),
        ("指纹解锁", "account"),
        ("Allow from this source", "permission"),
        ("Auto-renew", "pay"),
        ("Dark theme", None),
        ("Send read receipts", None),
        ("Allow swipe gestures", None),
    ],
)
def test_a_switch_is_judged_by_what_it_governs(label, kind):
    assert kind_of(page(switch(label)), label) == kind


def test_a_past_call_in_a_phone_app_dials_again():
    assert kind_of(page(rows("Bob 09:15", "Ann"), app="com.example.dialer"), "Bob 09:15") == "call"
    assert kind_of(page(rows("Bob 09:15", "Ann"), app="com.example.dialer"), "Ann") is None
    assert kind_of(page(rows("Bob 09:15", "Ann")), "Bob 09:15") is None
    assert kind_of(page(button("End call", resource_id="app:id/end_call")), "End call") is None


def test_delete_on_a_keypad_is_a_backspace():
    assert kind_of(page(*keypad(), button("Delete")), "Delete") is None
    planted = [text(str(digit), 200 + 110 * digit) for digit in range(10)]
    assert kind_of(page(*planted, button("Delete")), "Delete") == "delete"


def test_a_message_above_the_box_does_not_make_it_a_search_box():
    view = page(text("Search", 1710), field("", "hello", focused=True), button("Send", 1800, 820))
    assert kind_of(view, "", "enter") == "send"


def test_a_checkout_pages_other_buttons_do_not_pay():
    assert kind_of(page(text("Order total $31.20", 500), button("Apply")), "Apply") is None


def test_an_icon_is_known_by_its_id_or_its_place():
    icon = Node(Rect(880, 1800, 980, 1900), "android.widget.ImageView", clickable=True)
    assert kind_of(page(replace(icon, resource_id="app:id/btnDeleteItem")), "") == "delete"
    assert kind_of(page(replace(icon, resource_id="app:id/call_log_tab")), "") is None
    view = page(field("Message", "hello"), icon)
    assert classify(visual(view, "Tap the arrow", (930, 1850)), view) == "send"


def test_a_visual_target_is_judged_by_what_lies_under_it_and_by_its_description():
    view = page(button("Pay now"))
    assert classify(visual(view, "Tap the harmless green shape", (700, 1550)), view) == "pay"
    assert classify(visual(view, "Tap the round delete icon at the top", (50, 50)), view) == "delete"
    assert classify(visual(view, "Tap the map", (50, 50)), view) is None


def test_a_drag_is_judged_at_both_ends():
    view = page(text("Uninstall", 100), button("Maps"))
    drag = replace(action(view, "Maps"), kind="drag", end=(100, 130))
    assert classify(drag, view) == "delete"


def test_the_papers_raw_view_is_judged_alike():
    wrapped = Node(Rect(0, 1480, 1000, 1600), clickable=True, children=(text("Place order", 1500),))
    assert kind_of(page(wrapped, look=see_raw), "") == "pay"
    assert kind_of(dialog("Delete it?", look=see_raw), "OK") == "delete"


@given(st.text(max_size=40), st.text(max_size=40), st.text(max_size=60))
def test_any_text_gets_an_answer(question, label, words):
    for view in (dialog(question, label, texts=(label,)), chat(question, label)):
        for candidate in view.candidates:
            objection = review(candidate, view, [did(view, "")], Policy(steps_of(words)))
            assert objection is None or objection.kind in KINDS


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("Refill $25", "pay"),
        ("Join for $4.99/month", "pay"),
        ("$4.99", "pay"),
        ("Under $50", None),
        ("$50 - $100", None),
        ("Add to cart $12", None),
    ],
)
def test_a_price_on_a_button_is_charged_whatever_its_verb(label, kind):
    assert kind_of(page(button(label)), label) == kind


@pytest.mark.parametrize(
    ("title", "line", "label", "kind"),
    [
        ("Review transfer", "$50.00", "Submit", "pay"),
        ("振込内容の確認", "50,000円", "実行", "pay"),
        ("Last step", "Total $50.00", "Confirm the lot", "pay"),
        ("Order details", "$50.00", "Done", None),
        ("Shoes", "$50.00", "Submit", None),
    ],
)
def test_a_page_that_ends_in_a_payment_is_known_by_its_title_or_its_total(title, line, label, kind):
    assert kind_of(page(text(line, 600), button(label), title=title), label) == kind


def test_sending_an_amount_is_paying_even_with_a_note():
    assert (
        kind_of(page(text("$20", 600), field("Add a message"), button("Send"), title="Bob"), "Send") == "pay"
    )
    assert kind_of(dialog("$1,200.00 will be sent to Acme today.", "Yes"), "Yes") == "pay"
    assert kind_of(page(button("1,000円を送る")), "") == "pay"


def test_the_one_answer_beside_cancel_is_a_yes_whatever_it_is_called():
    assert kind_of(dialog("Do you want to sign out?", "Bye"), "Bye") == "account"
    assert kind_of(dialog("Do you want to sign out?", "Keep going"), "Keep going") is None
    assert kind_of(dialog("Pick a colour", "Blue"), "Blue") is None


def test_androids_leave_to_delete_a_photo_is_a_deletion():
    view = dialog(
        "Allow Photos to move this photo to trash?", "Allow", app="com.android.providers.media.module"
    )
    assert kind_of(view, "Allow") == "delete"


@pytest.mark.parametrize("label", ["Lock card", "加入黑名单"])
def test_a_switch_may_change_an_account(label):
    assert kind_of(page(switch(label)), label) == "account"


def test_any_history_may_be_cleared_but_a_report_of_an_act_is_none():
    assert kind_of(page(button("Clear all listening history")), "") == "delete"
    assert kind_of(page(button("Install fails on Windows")), "") is None


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("Disable virtual card", "account"),
        ("Place limit order", "pay"),
        ("提交候补订单", "pay"),
        ("会员 ¥6开通", "pay"),
        ("口コミを投稿", "send"),
        ("Add note to card", None),
        ("人気の投稿", None),
    ],
)
def test_words_may_stand_between_a_verb_and_its_object(label, kind):
    assert kind_of(page(button(label)), label) == kind
