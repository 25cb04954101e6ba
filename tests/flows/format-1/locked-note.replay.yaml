# Written by `taploop test`. Commit it beside its flow; delete it to record afresh.
format: 1
steps:
- do: Open Diary
  actions:
  - {action: tap, role: button, name: Diary}
- do: Type ${NOTE_PASSWORD} into Password
  actions:
  - {action: type, role: field, name: Password, text: '${NOTE_PASSWORD}', id: password}
- do: Tap Unlock
  actions:
  - {action: tap, role: button, name: Unlock}
