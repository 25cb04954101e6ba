import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.devices.android import AndroidDevice, open_practice
from taploop.devices.androidworld.device import WorldDevice
from taploop.devices.apps import name_apps, packages_named
from taploop.errors import NotSent
from taploop.screen.view import App
from tests.rig.android import CONTACTS, NOTES, SETTINGS, action, go


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr("taploop.devices.apps.PAGE_SECONDS", 0.1)


def install(phone, package, like=NOTES):
    phone.system.apps = {**phone.system.apps, package: phone.system.apps[like]}


def home(*labels):
    icons = "".join(
        f'<node text="{label}" clickable="true" bounds="[{n * 200},0][{n * 200 + 200},200]"/>'
        for n, label in enumerate(labels)
    )
    return f'<hierarchy><node package="a.home" bounds="[0,0][1080,2400]">{icons}</node></hierarchy>'.encode()


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("play store", ["com.android.vending"]),
        ("the Twitter app", ["com.twitter.android"]),
        ("Todo List", ["com.acme.todo_list.android"]),
        ("acme todolist", ["com.acme.todo_list.android"]),
        ("com.android.vending", ["com.android.vending"]),
        ("Browser", ["com.android.chrome", "org.mozilla.firefox"]),
        ("Settings", [SETTINGS]),
        ("Play", []),
        ("android", []),
    ],
)
def test_everyday_names_resolve_exactly(name, meant):
    packages = "com.android.vending com.twitter.android com.acme.todo_list.android com.android.chrome"
    others = "org.mozilla.firefox", SETTINGS, "com.vendor.sim.settings"
    apps = name_apps([*packages.split(), *others], AndroidDevice.app_names)
    assert packages_named(name, apps) == meant


def test_an_alias_gives_way_to_an_app_that_bears_the_name():
    google, simple = "com.google.android.calendar", "com.simplemobiletools.calendar.pro"
    assert packages_named("Calendar", name_apps([google, simple], WorldDevice.app_names)) == [google]
    assert packages_named("Calendar", name_apps([simple], WorldDevice.app_names)) == [simple]


@given(
    st.sets(
        st.sampled_from(list(WorldDevice.app_names))
        | st.from_regex(r"[a-z]{2,3}(\.(app|android|[a-zA-Z_]{1,6})){1,3}", fullmatch=True)
    )
)
def test_every_package_has_a_name_that_leads_to_it(packages):
    apps = name_apps(packages, WorldDevice.app_names)
    assert {app.id for app in apps} == packages
    assert all(app.id in packages_named(app.name, apps) for app in apps)


def test_apps_open_by_name_or_by_package_and_resume_where_they_were(device, phone):
    assert {App("Notes", NOTES), App("Settings", SETTINGS)} <= set(device.apps())
    go(device, CONTACTS, "Ann Lee")
    device.send(action("open_app", text="notes"))
    assert device.read().app == NOTES
    device.send(action("open_app", text="anything", app=CONTACTS))
    assert "Message" in phone.texts()


def test_an_ambiguous_name_is_refused_with_its_meanings(phone):
    install(phone, "org.other.notes")
    with pytest.raises(NotSent, match=f"{NOTES} or org.other.notes"):
        open_practice(phone).send(action("open_app", text="Notes"))
    assert phone.gestures == []


def test_a_package_that_is_not_installed_never_reaches_the_shell(phone):
    with pytest.raises(NotSent, match="not installed"):
        open_practice(phone).send(action("open_app", app="a.b; echo $HOME"))
    assert phone.gestures == []


def test_an_app_that_android_will_not_start_is_reported(phone):
    install(phone, "org.other.diary")
    device = open_practice(phone)
    del phone.system.apps["org.other.diary"]
    with pytest.raises(NotSent, match="refused to open"):
        device.send(action("open_app", text="Diary"))


def test_a_debug_builds_leak_viewer_is_not_the_app(phone):
    run, leaks = phone.shell, f"{NOTES}/leakcanary.internal.activity.LeakLauncherActivity\n".encode()
    phone.shell = lambda line, _: leaks + run(line) if "query-activities" in line else run(line)
    go(open_practice(phone), NOTES)
    assert phone.app == NOTES


def test_an_app_installed_during_the_run_opens(phone):
    device = open_practice(phone)
    install(phone, "org.other.diary")
    device.send(action("open_app", text="Diary"))
    assert phone.app == "org.other.diary"


def test_a_name_known_only_to_the_launcher_opens_from_there(device, phone):
    phone.change.rename("Notes", "Notizen")
    go(device, SETTINGS)
    assert device.send(action("open_app", text="notizen")).status == "sent"
    assert phone.app == NOTES


def test_the_drawer_is_searched_page_by_page(phone):
    phone.show(home("Start"), home("Bank"), home("Atlas", "Bank"), home("Zoo", "Zoo Pro"))
    assert open_practice(phone).send(action("open_app", text="Zoo")).status == "sent"
    assert [gesture.target for gesture in phone.sent("tap")] == ["Zoo"]


@pytest.mark.parametrize(("labels", "why"), [(["Zoo Pro"], "no app"), (["Zoo", "Zoo"], "several apps")])
def test_the_launcher_opens_nothing_on_a_guess(phone, labels, why):
    phone.show(home(*labels))
    outcome = open_practice(phone).send(action("open_app", text="Zoo"))
    assert (outcome.status, phone.sent("tap")) == ("mismatch", [])
    assert why in outcome.detail
