# A part of reserve.yaml. With no app or url of its own, it does not run alone.
vars:
  READER: Ann
steps:
  - do: Type "${READER}" into Name
  - do: Type 007 into Card number
  - field: Card number
    is: 007
  - do: Tap Sign in
  - see: Welcome, ${READER}
