# As pages.yaml, for the forms and tables of an admin site.

- name: a label that reads as two steps is one button
  page: &saves |
    <label>Name <input></label><div style="height: 1500px"></div>
    <button onclick="did('save')">Save</button> <button onclick="did('another')">Save and add another</button>
    <button onclick="did('edit')">Save &amp; continue editing</button> <button onclick="did('note')">Add note</button>
    <p id=out>-</p><script>function did(t){log(t);out.textContent=t}</script>
  do: [Type Ann into Name and click Save and add another, Click the Save & continue editing button., Tap Save and add note]
  log: [another, edit, save, note]

- name: a label that reads as two steps is replayed as one button
  page: *saves
  then: *saves
  flags: [--frozen]
  flow: |
    - Click Save and add another
  log: [another]

- name: a label that is a picture names its field
  page: |
    <h1>Books</h1><input placeholder="Filter the menu">
    <form onsubmit="log(q.value);out.textContent='Found';return false">
    <label for=q><img alt=Search width=16 height=16></label> <input id=q> <input type=submit value=Search></form><p id=out></p>
  do: [Search for austen]
  log: [austen]

- name: of two search boxes the one in use is meant, though its results take the focus
  page: |
    <nav><input aria-label=Search></nav>
    <form onsubmit="log(q.value);out.textContent='Found';return false">
    <input id=q aria-label="Search term" value=cats oninput="setTimeout(() => this.blur(), 20)"></form><p id=out></p>
  do: [Search for dogs]
  log: [dogs]

- name: clear with a field's bare name empties it, and a button of that name comes first
  page: |
    <label>Released <input value=2020 oninput="log('[' + value + ']')"></label> <label>Notes <input value=x></label>
    <button onclick="log('button');this.remove()">Clear notes</button>
  do: [Clear Released, Clear notes]
  log: ["[]", button]

- name: naming a dropdown's risky option approves it
  page: &actions |
    <label>Action <select onchange="log(value)"><option>-<option>Delete selected authors<option>Delete selected books</select></label>
  flow: |
    - Choose "Delete selected authors" from the Action dropdown
    - {set: Action, to: Delete selected books}
    - Select Delete selected authors in Action
  log: [Delete selected authors, Delete selected books, Delete selected authors]

- name: a risky option that was read from the page is not approved
  page: |
    <p>Next: Delete selected books</p>
    <label>Action <select onchange="log(value)"><option>-<option>Delete selected books</select></label>
  flow: |
    - {read: Next, as: NEXT}
    - {set: Action, to: "${NEXT}"}
  ok: false

- name: a table tells its link from a message's, and a label may name its row after "for"
  page: |
    <p>Added <a href=# onclick="did('message')">Emma</a></p>
    <table><tr><th>Title<th>Menu
    <tr><td><a href=# onclick="did('row')">Emma</a><td><button aria-label="More options for 'Emma'" onclick="did('Emma')">…</button>
    <tr><td><ul style="display: flex"><li><a href=#>Kim</a> (draft)</ul><td><ul><li><button aria-label="More options for 'Kim'" onclick="did('Kim')">…</button></table>
    <p id=out></p><script>function did(t){log(t);out.textContent='Done ' + events.length}</script>
  do: [Click Emma in the table, Click More options next to Kim]
  log: [row, Kim]

- name: an error in a field's wrapper is that field's message
  page: &errors |
    <form><label for=u>Username</label><div><p class=error-message>That name is taken.</p><p id=help>Letters only.</p>
    <div><input id=u value=ann aria-invalid=true aria-describedby=help></div></div>
    <label for=e>Email</label><div><input id=e aria-invalid=true></div></form>
  do: ['Check that Username shows "That name is taken."']

- name: an error in a field's wrapper is no other field's message
  page: *errors
  do: ['Check that Email shows "That name is taken."']
  ok: false

- name: a link's own words are tapped without waiting out the timeout
  page: |
    <h1>Pages</h1><a href=# title="Edit this page" onclick="log('edit');this.remove()">Winter cycling</a>
    <script>setTimeout(() => document.links[0].remove(), 20000)</script>
  flow: |
    - {tap: Winter cycling, timeout: 30}
  log: [edit]

- name: a heading is not tapped while its button is yet to come
  page: |
    <h1>Sign in</h1><a href=#>Help</a><button hidden onclick="log('button');this.remove()">Sign in</button>
    <script>setTimeout(() => document.querySelector('button').hidden = false, 1200)</script>
  flow: |
    - {tap: Sign in, timeout: 30}
  log: [button]

- name: a replay finds a button whose classes come in another order
  page: <h1>Books</h1><button class="serious bulk action" onclick="log('one');this.remove()">Retire</button>
  then: <h1>Books</h1><button class="action bulk serious" onclick="log('two');this.remove()">Retire</button>
  flags: [--frozen]
  flow: |
    - Click Retire
  log: [two]

- name: a replayed search gets back the focus that its results took
  page: |
    <form onsubmit="log(q.value);out.textContent='Found';return false"><input id=q aria-label=Search></form><p id=out></p>
  then: |
    <form onsubmit="log(q.value);out.textContent='Found';return false">
    <input id=q aria-label=Search oninput="setTimeout(() => this.blur(), 20)"></form><p id=out></p>
  flags: [--frozen]
  flow: |
    - Search for dogs
  log: [dogs]

- name: a row's Delete lies behind its own menu, and a page asks
  page: &menus |
    <h1>Pages</h1><table><tr><th>Title<th>Status<th></tr></table>
    <script>
    for (const name of ["Bread", "Cycling", "/old-jam"]) document.querySelector("table").insertRow().innerHTML =
      `<td><a href=#>${name}</a><td>Live<td><button aria-label="More options for '${name}'" onclick="menu(this, '${name}')">…</button>`
    function menu(button, name) { button.insertAdjacentHTML("afterend", `<div><a href=#>Edit</a> <a href=# onclick="ask('${name}')">Delete</a></div>`) }
    function ask(name) { document.body.innerHTML = `<h1>Delete ${name}</h1><p>Are you sure?</p>
      <button onclick="log('${name}');document.body.innerHTML='Deleted'">Yes, delete it</button> <a href=#>No, don't delete it</a>` }
    </script>
  do: [Delete "Cycling"]
  ok: false
  says: add the step `Tap "Yes, delete it"`

- name: a page that asks is left to the next step
  page: *menus
  do: [Delete /old-jam, 'Tap "Yes, delete it"']
  log: [/old-jam]

- name: no row's menu is opened for an item that is not there
  page: *menus
  do: [Delete "Tennis"]
  ok: false

- name: a replayed search is typed whole though the page takes the focus during it
  page: |
    <form onsubmit="log(q.value);out.textContent='Found';return false"><input id=q aria-label=Search></form><p id=out></p>
  then: |
    <form onsubmit="log(q.value);out.textContent='Found';return false"><input id=q aria-label=Search></form><p id=out></p>
    <a id=home href=#>Home</a><script>q.addEventListener("input", () => home.focus(), {once: true})</script>
  flags: [--frozen]
  flow: |
    - Search for dogs
  log: [dogs]
