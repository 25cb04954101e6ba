# Written by `taploop test`. Commit it beside its flow; delete it to record afresh.
format: 1
steps:
- do: Type "${READER}" into Name
  actions:
  - {action: type, role: field, name: Name, text: '${READER}', id: reader}
- do: Type 007 into Card number
  actions:
  - {action: type, role: field, name: Card number, text: '007', id: card}
- do: Tap Sign in
  actions:
  - {action: tap, role: button, name: Sign in}
- do: Tap Reserve next to ${BOOK}
  actions:
  - {action: tap, role: button, name: Reserve, row: ['${BOOK}']}
- do: Turn on weekly reminders
  actions:
  - {action: tap, role: switch, name: Weekly reminders, turns: 'on'}
- check: Weekly reminders is on
  evidence:
  - {text: Weekly reminders, state: 'on'}
