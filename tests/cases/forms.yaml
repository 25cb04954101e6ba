# Forms with no labels tied to their fields, beside a sidebar and under a header.
- name: a field's caption comes from its own row, and not from a sidebar
  page: &desk |
    <style>.nav { float: left; width: 150px } .nav > * { display: block; margin: 0; height: 22px } th { vertical-align: top }</style>
    <header style="display:flex;justify-content:space-between;align-items:center"><h2>Repair order</h2>
    <form onsubmit="log('find ' + q.value);out.textContent='Found';return false"><input name=q> <button>Search</button></form></header>
    <div class=nav><b>Bikes</b><b>Tools</b><b>Parts</b><b>Staff</b><b>Rota</b><b>Bills</b><b>Stock</b><b>Vans</b><b>Keys</b>
    <b>Shops</b><b>Tyres</b><b>Bells</b><b>Locks</b><b>Lamps</b><b>Pumps</b><b>Seats</b><b>Racks</b><a href=#>Help</a></div>
    <form style="margin-left:160px" onchange="log(event.target.name + ' ' + event.target.value)" onsubmit="return false"><table>
    <tr><th>Parts<td><input name=a><tr><th>Fault<td><textarea name=b rows=5></textarea>
    <tr><th>Work done<td><textarea name=c rows=14></textarea></table>
    <div><div>Mechanic</div><input name=d></div></form><p id=out></p>
  flags: [--desktop]
  do: [Type chain into Parts, Type squeaks into Fault, Type oiled into Work done, Type Ann into Mechanic, Press Tab]
  log: [a chain, b squeaks, c oiled, d Ann]

- name: a header's box is known by its button, and not by the page's title
  page: *desk
  flags: [--desktop]
  do: [Type brakes into the search box, Click Search]
  log: [find brakes]

- name: a column of captions names a column of fields
  page: |
    <style>p, input { display: block; height: 30px; margin: 0; box-sizing: border-box }</style>
    <div style="display:flex" oninput="log(event.target.name)"><div><p>Frame<p>Colour<p>Size</div><div><input name=a><input name=b><input name=c></div></div>
  do: [Type x into Colour]
  log: [b]

- name: a caption above a field comes before another column's words, and not before its row's
  page: |
    <div style="display:flex;gap:20px" oninput="log(event.target.name)"><div><div>Open</div><div>Monday</div><div>Tuesday</div><div>Friday</div></div>
    <div><div>Frame</div><input name=a></div></div>
    <table oninput="log(event.target.name)"><tr><td valign=bottom>Colour<td><div>As on the receipt</div><input name=b></table>
  flow: |
    - {type: x, into: Frame}
    - {type: y, into: Colour}
  log: [a, b]

- name: a tap means the button, and not the field that it submits
  page: |
    <form onsubmit="log(a.value + ' ' + b.value);this.outerHTML='Welcome';return false"><b>Join</b><br>
    <input name=a><br><input name=b><br><button>Join</button></form>
  flow: |
    - {type: ann, into: Join}
    - {type: "7", into: {id: b}}
    - Click Join
  log: [ann 7]

- name: a field and a link of one name are not told apart
  page: <a href=# onclick="log('link')">Email</a><form><label>Email <input onfocus="log('field')"></label><button>Go</button></form>
  do: [Click Email]
  ok: false

- name: the form is the largest one, though its button is out of view
  page: |
    <body onsubmit="log(event.submitter.name);document.body.innerHTML='Found';return false">
    <form><input aria-label=Words><button name=header>Find</button></form>
    <form><p><label>Make <input></label><p><label>Year <input></label><p style="height:1500px"></p><button name=form>Find</button></form>
    <form><input aria-label=Shop><button name=footer>Find</button></form>
  do: [Click the Find button at the bottom of the form]
  log: [form]

- name: a row that a link leads is named by it
  page: &files |
    <h1>Order 7</h1><table><tr><th>File<th>Added by<th>Note<th></tr>
    <tr><td><a href=#>quote.pdf</a><td>Ann Lee<td>Blue frame<td><button onclick="log('gone');this.closest('tr').remove()">remove</button></table>
  do: [Click remove next to quote.pdf]
  log: [gone]

- name: any cell that only its row has names the row to delete
  page: *files
  do: [Click remove next to Blue frame]
  log: [gone]
