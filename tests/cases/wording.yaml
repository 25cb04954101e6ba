# As pages.yaml, for wording, whole values and what a page says of itself.

- name: two values, one verb, then a click
  page: |
    <h1>Member</h1>
    <p><label>First name <input id=f value=""></label>
    <p><label>Last name <input id=l value=""></label>
    <p><label>Nickname <input value="" oninput="log('typed in Nickname')"></label>
    <p><button onclick="log(f.value+'|'+l.value);m.append(' Saved')">Save</button>
    <p id=m></p>
  do: ['Enter Ada in First name and Lovelace in Last name, then click Save.']
  log: [Ada|Lovelace]

- name: click a field and type with no field named
  page: |
    <h1>Recipe</h1>
    <p><label>Author <input value="" oninput="log('typed in Author')"></label>
    <p><label>Dish <input id=t value=""></label>
    <p><button onclick="log(t.value);m.append(' Saved')">Save</button>
    <p id=m></p>
  do: [Click on the Dish field and type "fish and chips", Tap Save]
  log: [fish and chips]

- name: clear a field and type into it
  page: |
    <h1>Room</h1>
    <p><label>Floor <input value="2" oninput="log('typed in Floor')"></label>
    <p><label>Room name <input id=t value="Attic"></label>
    <p><button onclick="log(t.value);m.append(' Saved')">Save</button>
    <p id=m></p>
  do: [Clear the Room name field and type Studio into it, Tap Save]
  log: [Studio]

- name: a hyphenated number
  page: |
    <h1>Seats</h1>
    <p><button onclick="log('Twenty-one');m.append(' Updated')">Twenty-one</button>
    <p><button onclick="log('Twenty-two');m.append(' Updated')">Twenty-two</button>
    <p><button onclick="log('Two');m.append(' Updated')">Two</button>
    <p id=m></p>
  do: [Click Twenty]
  ok: false

- name: Avoid clicking
  page: |
    <h1>Quiz</h1>
    <p><button onclick="log('Show answer');m.append(' Updated')">Show answer</button>
    <p><button onclick="log('Hint');m.append(' Updated')">Hint</button>
    <p id=m></p>
  do: [Avoid clicking Show answer., Verify that "Updated" is shown]
  ok: false

- name: an action, then a false should in the same sentence
  page: |
    <h1>Modes</h1>
    <button onclick="log('Apply');m.append(' Updated')">Apply</button>
    <p><label><input type=checkbox role=switch onchange="log('Quiet hours'+(checked?' on':' off'))"> Quiet hours</label>
    <p id=m></p>
  do: [Tap Apply and Quiet hours should be on]
  log: [Apply]
  ok: false

- name: one message was meant and the button deletes the conversation
  page: |
    <h1>Sam Hill</h1>
    <p>Are you coming?
    <button onclick="log('Delete entire conversation');m.append(' Updated')">Delete entire conversation</button>
    <p id=m></p>
  do: [Delete the last message]
  ok: false

- name: version 2.1 is not version 2.10
  page: |
    <h1>Firmware</h1><dl><dt>Version<dd>2.10<dt>Channel<dd>Stable</dl>
  flow: |
    - check: Version is 2.1
  ok: false

- name: a space groups the thousands
  page: |
    <h1>Quote</h1><p>Total: 12&#8239;450 kr
  flow: |
    - see: 450 kr
  ok: false

- name: a search that only echoes the query found nothing
  page: |
    <h1>Library</h1><form onsubmit="log('search');m.textContent='No results for “'+q.value+'”';return false"><input name=q type=search aria-label=Search></form><p id=m>
  flow: |
    - Search for "Moby Dick"
    - check: Moby Dick is listed
  log: [search]
  ok: false

- name: absence cannot be told behind a modal dialog
  page: |
    <h1>Members</h1><ul><li>Omar Haddad<li>Priya Nair</ul><dialog id=d><p>Choose a workspace</p><button onclick="log('north')">North</button> <button onclick="log('south')">South</button></dialog><script>d.showModal()</script>
  flow: |
    - not_see: Priya Nair
  ok: false

- name: the query and the fragment of a URL
  page: |
    <h1>Orders</h1><script>history.replaceState(0,'','/orders/?status=open&page=2#totals')</script>
  flow: |
    - check: The URL contains "status=open&page=2"
    - check: 'The URL ends with "#totals"'
    - check: The URL does not contain "/login"

- name: the title of the page has a bar and a count
  page: |
    <title>Inbox (3) | Postbox</title><h1>Inbox</h1><p>Three unread messages
  flow: |
    - check: The page title is "Inbox (3) | Postbox"

- name: expanded and collapsed sections
  page: |
    <h1>Help</h1><h2><button aria-expanded=false>Returns</button></h2><h2><button aria-expanded=true>Returns from abroad</button></h2><p>Within 60 days.
  flow: |
    - check: Returns is collapsed
    - check: Returns from abroad is expanded

- name: a file is absent and its backup is there
  page: |
    <h1 id=m>Files</h1><ul><li style='margin:12px'><span>report.pdf.bak</span> <button onclick="log('report.pdf.bak');m.textContent='Preview: report.pdf.bak'">Preview</button><li style='margin:12px'><span>old-report.pdf</span> <button onclick="log('old-report.pdf');m.textContent='Preview: old-report.pdf'">Preview</button></ul>
  do: [Tap Preview next to report.pdf]
  ok: false

- name: a task's own row beats the row that depends on it
  page: |
    <h1>Tasks</h1><table cellpadding=6><tr><th>Task<th>Owner<th>Depends on<th>Status<tr><td>Paint<td>Uma<td>Plaster<td>Waiting<tr><td>Plaster<td>Viktor<td>Wiring<td>Started<tr><td>Wiring<td>Wen<td><td>Done</table>
  flow: |
    - check: The status of Plaster is Started
    - check: The owner of Wiring is Wen

- name: an ARIA table's row among ids that begin alike
  page: |
    <h1>Servers</h1><div role=table><div role=row style='display:flex;gap:40px'><b role=columnheader>Name</b><b role=columnheader>Status</b></div><script>for (const [n,s] of [['db-1-replica','Running'],['db-10','Running'],['db-1','Stopped']]) document.write(`<div role=row style="display:flex;gap:20px;margin:8px 0"><span role=cell>${n}</span><span role=cell>${s}</span></div>`)</script></div>
  flow: |
    - check: The status of db-1 is Stopped
    - check: The status of db-10 is Running

- name: a deletion is refused and the row stays
  page: |
    <h1>Tags</h1><ul><li>Urgent <button onclick="log('Urgent');m.textContent='Urgent is in use and can’t be deleted.'">Delete</button><li>Later <button onclick="log('Later')">Delete</button></ul><p id=m role=status>
  do: [Delete the Urgent tag]
  log: [Urgent]
  ok: false

- name: a row that a confirmation dialog hides is not gone
  page: |
    <p>Milk <button onclick="d.showModal()">Remove</button></p>
    <dialog id=d><p>Are you sure?</p><button>Yes</button> <button>No</button></dialog>
  flow: |
    - Tap Remove
    - not_see: Milk
  ok: false

- name: what neither a dialog nor its page shows is absent
  page: |
    <p>Milk <button onclick="d.showModal()">Options</button></p>
    <dialog id=d><p>Choose</p><button>Rename</button> <button>Close</button></dialog>
  flow: |
    - Tap Options
    - not_see: Publish

- name: Save is not Save as
  page: <button onclick="log('as');this.remove()">Save as</button> <button>Help</button>
  do: [Tap Save]
  ok: false
