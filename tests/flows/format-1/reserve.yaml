url: library.html
vars:
  BOOK: Moby-Dick
steps:
  - include: sign-in.yaml
  - do: Tap Reserve next to ${BOOK}
  - see: ${BOOK} is waiting for you
  - do: Turn on weekly reminders
  - check: Weekly reminders is on
