# Written by `taploop test`. Commit it beside its flow; delete it to record afresh.
format: 1
steps:
- do: Create a contact
  actions:
  - {action: tap, role: button, name: Create contact, unlike: [Search contacts]}
- do: Type "${FIRST}" into First name
  actions:
  - {action: type, role: field, name: First name, text: '${FIRST}', id: first_name, unlike: [Last name]}
- do: Type 007 into Phone
  actions:
  - {action: type, role: field, name: Phone, text: '007', id: phone}
- do: Type "${CITY}" into City
  actions:
  - {action: type, role: field, name: City, text: '${CITY}', id: city}
- do: Tap Save
  actions:
  - {action: tap, role: button, name: Save}
