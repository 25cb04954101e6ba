# Written by `taploop test`. Commit it beside its flow; delete it to record afresh.
format: 1
steps:
- do: Tap Not now
- do: Go to the display settings
  actions:
  - {action: tap, role: button, name: Display}
- do: Turn on dark theme
  actions:
  - {action: tap, role: switch, name: Dark theme, turns: 'on'}
- do: Go back
  actions:
  - {action: back}
- do: Open About phone
  actions:
  - {action: tap, role: button, name: About phone, direction: down}
- check: The Android version is 14
  evidence:
  - {text: Android version, value: '14'}
