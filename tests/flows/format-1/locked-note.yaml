# NOTE_PASSWORD=open-sesame taploop test -d practice locked-note.yaml
app: Notes
secrets: [NOTE_PASSWORD]
steps:
  - do: Open Diary
  - do: Type ${NOTE_PASSWORD} into Password
  - do: Tap Unlock
  - not_see: Wrong password
  - see: Edit note
