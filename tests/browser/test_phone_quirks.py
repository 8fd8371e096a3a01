"""What iOS and WeChat do differently, acted out in Chromium."""

import pytest
from playwright.sync_api import expect

from shaizhong.notation import replay

pytestmark = pytest.mark.slow

# Speech is dropped until some has been asked for while a tap is being handled.
IOS_SPEECH = """
    window.heard = [];
    let isAllowed = false;
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => [{ lang: "zh-CN" }];
    speechSynthesis.speak = (utterance) => {
        isAllowed ||= ["pointerup", "click", "change"].includes(window.event?.type);
        if (!isAllowed) return;
        heard.push(utterance.text.trim());
        setTimeout(() => utterance.onend?.());
    };
"""

# Resuming takes a moment, and waits while the phone is locked. Notes are kept for later meanwhile.
IOS_AUDIO = """
    navigator.audioSession = { type: "auto" };
    window.phone = { notes: [], unlocked: Promise.resolve() };
    window.AudioContext = class extends OfflineAudioContext {
        state = "suspended";
        constructor() { super(1, 1, 44100); phone.audio = this; }
        get currentTime() { return phone.stoppedAt ?? performance.now() / 1000; }
        async resume() {
            await phone.unlocked;
            await new Promise((later) => setTimeout(later));
            this.state = "running";
        }
    };
    OscillatorNode.prototype.start = function () { phone.notes.push(this.frequency.value); };
    OscillatorNode.prototype.stop = () => {};
    phone.lock = (state) => {
        phone.stoppedAt = phone.audio.currentTime + 1;
        phone.audio.state = state;
        phone.notes = [];
        phone.unlocked = new Promise((unlock) => (phone.unlock = unlock));
    };
"""
CALL, TURN = [620], [784, 1175]

WECHAT = (
    "Mozilla/5.0 (Linux; Android 13; V2219A; wv) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Version/4.0 Chrome/116.0.0.0 Mobile Safari/537.36 XWEB/1160065 MicroMessenger/8.0.47"
)


def at_a_round(visitor, gather, platform):
    visitor.page.add_init_script(platform)
    party = gather()
    party.start()
    party.show(visitor)
    return party


def test_ios_speaks_the_calls_once_asked_to_and_again_after_a_reload(ann, gather):
    party = at_a_round(ann, gather, IOS_SPEECH)
    ann.tap("Menu", "Preferences")
    assert ann.page.evaluate("heard") == []
    ann.switch("Speak each call in Chinese")
    party.play("3x4")
    ann.page.wait_for_function("() => heard.includes('三个四')")

    ann.page.reload()
    ann.tap("Menu")
    ann.close_sheet()
    party.play("4x4", first=1)
    ann.page.wait_for_function("() => heard.includes('四个四')")
    assert ann.page.evaluate("heard") == ["", "四个四"]


def test_ios_sounds_in_silent_mode_unless_asked_not_to(ann, gather):
    at_a_round(ann, gather, IOS_AUDIO)
    ann.tap("Menu", "Preferences")
    assert ann.page.evaluate("navigator.audioSession.type") == "playback"
    for label in ("Sound", "Sound in silent mode too (pauses music)"):
        for on, session in ((False, "auto"), (True, "playback")):
            ann.switch(label, on)
            assert ann.page.evaluate("navigator.audioSession.type") == session


def test_the_tap_that_wakes_the_sound_is_heard(ann):
    ann.page.add_init_script(IOS_AUDIO)
    ann.go("/learn").tap("Rattle the cup")
    ann.page.wait_for_function("() => phone.notes.length > 0")


@pytest.mark.parametrize(("state", "waiting"), [("interrupted", []), ("running", CALL + TURN)])
def test_sounds_do_not_pile_up_while_the_phone_is_locked(ann, gather, state, waiting):
    party = at_a_round(ann, gather, IOS_AUDIO)
    ann.tap("Menu")
    ann.close_sheet()
    ann.page.wait_for_function("() => phone.audio.state === 'running'")
    ann.page.evaluate("state => phone.lock(state)", state)
    for turn, call in enumerate(["3x2", "3x3", "3x4", "3x5"]):
        party.play(call, first=turn)
        expect(ann(".trail li")).to_have_count(turn + 1)
    ann.page.wait_for_timeout(700)
    ann.page.evaluate("phone.stoppedAt += 1; phone.unlock(); phone.audio.resume()")
    assert ann.page.evaluate("phone.notes.splice(0)") == waiting

    party.play("3x6")
    ann.page.wait_for_function("() => phone.notes.length > 0")
    assert ann.page.evaluate("phone.notes") == CALL


def test_the_enter_that_ends_a_composition_in_safari_does_not_end_the_typing(ann, gather):
    party = gather(unit="dares")
    party.show(ann).tap("Menu", "Game and house rules")
    field = ann("dialog input[placeholder]")
    field.fill("fu")
    field.evaluate("""input => input.dispatchEvent(
        new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, isComposing: false }))""")
    party.do(0, "configure", clock=600)
    assert party.host.table["settings"]["unit"] == "dares"
    expect(field).to_have_value("fu")
    field.fill("俯卧撑")
    field.press("Enter")
    party.until(lambda table: table["settings"]["unit"] == "俯卧撑")


def test_wechat_copies_the_record_that_others_download(visit, gather):
    party = gather(["老王", "Bo"])
    party.start()
    party.play("3x3", "open")
    wang = party.show(visit(user_agent=WECHAT))
    wang.page.evaluate("""document.addEventListener("copy", ({ target }) => {
        window.copied = target.value.slice(target.selectionStart, target.selectionEnd);
    })""")
    wang.tap("Menu", "Copy the record", "Copy")
    wang.is_told("The record is copied.")
    copied = wang.page.evaluate("copied")
    assert copied == party.show(visit()).record()
    assert replay(copied).record.rounds[0].players == ("老王", "Bo")

    wang.close_sheet()
    wang.page.route("**/record", lambda route: route.abort())
    wang.tap("Menu", "Copy the record")
    expect(wang("dialog")).to_have_count(0)
    wang.is_told("Cannot reach the server")
