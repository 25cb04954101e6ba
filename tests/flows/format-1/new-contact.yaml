app: Contacts
vars:
  FIRST: Zoë
  CITY: Accra
steps:
  - do: Create a contact
  - do: Type "${FIRST}" into First name
  - do: Type 007 into Phone
  - field: Phone
    is: 007
  - do: Type "${CITY}" into City
  - do: Tap Save
  - not_see: Create contact
  - see: ${FIRST}
  - field: City
    is: ${CITY}
