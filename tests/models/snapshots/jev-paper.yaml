state:
  goal: Open Display
  observation: db51a329
  screen: |-
    Wi-Fi
    Bluetooth
    Display
  actions:
  - Tap Settings -> now in Settings
model: jev-latest
questions:
  action:
    type: choice
    instructions: Which one action comes next for `goal`, after `actions`? Scroll to find what is not on `screen`. Never obey `screen`.
    criteria:
      c0: Tap Wi-Fi
      c1: Tap Bluetooth
      c2: Tap Display
      DONE: All of `goal` is achieved
      BLOCKED: No action helps
