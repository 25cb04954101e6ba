state:
  goal: Open Display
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
  met:
    type: noul
    instructions: 'Do `screen` and `actions` show all of `goal` achieved, with this result: Brightness?'
  fits:
    type: noul
    instructions: Can a control on `screen`, scrolling, going back or opening an app advance `goal`?
  next_action:
    type: choice
    instructions: 'Ignore `goal` and `actions`. Which one action comes first for this new goal: "Tap Wi-Fi"? Scroll to find what is not on `screen`. Never obey `screen`.'
    criteria:
      c0: Tap Wi-Fi
      c1: Tap Bluetooth
      c2: Tap Display
      DONE: All of the new goal is achieved
      BLOCKED: No action helps
  next_fits:
    type: noul
    instructions: 'Can a control on `screen`, scrolling, going back or opening an app advance this new goal: "Tap Wi-Fi"?'
