# Widgets in the styles of many kits, written plainly.
- name: an ARIA combobox is picked from, and not only typed into
  page: |
    <label for=c>City</label>
    <input id=c role=combobox aria-expanded=false oninput="l.hidden=false" onclick="l.hidden=false">
    <ul id=l role=listbox hidden onclick="log(c.value=event.target.textContent);hidden=true">
      <li role=option>Lima</li><li role=option>Oslo</li></ul>
  do: [Select Oslo in City, Check that City is Oslo]
  log: [Oslo]

- name: a caption with a line of help owns the dropdown beside it
  flags: [--desktop]
  page: |
    <div style="display:flex;justify-content:space-between"><div><div>Paper</div><small>Used for all new files</small></div>
      <div><div style="cursor:pointer" onclick="l.hidden=false"><span id=v>Letter (US)</span> ▾</div>
      <div id=l hidden style="cursor:pointer" onclick="log(v.textContent=event.target.textContent);hidden=true">
        <div>Letter (US)</div><div>Legal (US)</div><div>A4 (ISO)</div></div></div></div>
  do: [Set Paper to Legal]
  log: [Legal (US)]

- name: the value of the dropdown above is no option
  page: &route |
    <style>.box{border:1px solid;padding:8px;cursor:pointer} #l{position:absolute;background:#eee;width:300px} #l div{padding:8px}</style>
    <h1>Route</h1><p>Origin</p><div class=box id=a>Oslo</div><p>Goal</p><div class=box id=b>Lima</div><div id=l></div>
    <script>let open; document.onclick = ({target}) => {
      if (target.parentNode === l) log(open.id + " " + (open.textContent = target.textContent))
      open = target.className === "box" && !l.innerHTML ? target : null
      l.innerHTML = open ? ["Lima", "Oslo", "Done", "Rome"].map((o) => `<div>${o}</div>`).join("") : "" }</script>
  do: [Set Goal to Oslo, Check that Goal is Oslo]
  log: [b Oslo]

- name: an absent option changes nothing
  page: *route
  do: [Set Origin to Paris]
  ok: false

- name: a set replays from another value
  page: *route
  then: &moved |
    <style>.box{border:1px solid;padding:8px;cursor:pointer} #l div{padding:8px}</style>
    <h1>Route</h1><p>Goal</p><div class=box id=b onclick="l.hidden=false">Bern</div>
    <div id=l hidden><div onclick="log(b.textContent='Rome');l.hidden=true">Rome</div><div onclick="log('Lima')">Lima</div></div>
  flow: "- Set Goal to Rome"
  flags: [--frozen]
  log: [Rome]

- name: a dropdown that ignores the pick is not done
  page: |
    <p>Plan</p><div style="cursor:pointer" onclick="l.hidden=false">Free</div>
    <div id=l hidden><div onclick="l.hidden=true">Free</div><div onclick="l.hidden=true">Team</div></div>
  do: [Set Plan to Team]
  ok: false

- name: a field that forgets a text that its list lacks is not done
  page: |
    <label>City <input id=c value=Lima oninput="l.hidden=false" onblur="value='Lima';l.hidden=true"></label>
    <div id=l hidden>No data</div>
  do: [Set City to Toronto]
  ok: false

- name: a heading does not own the button under it
  page: <h2>Account</h2><button onclick="log('closed')">Close account</button>
  do: [Set Account to Premium]
  ok: false

- name: a title does not own the dropdown of the caption under it
  page: |
    <h1>Theme</h1><div><p>Font</p><div style="cursor:pointer" onclick="log('opened')">Serif</div></div>
  do: [Set Theme to Dark]
  ok: false

- name: a sheet of ticks is confirmed, and a set unticks the others
  page: |
    <div style="cursor:pointer;display:flex;justify-content:space-between" onclick="d.showModal()"><div>Days</div><div id=v>Mon</div></div>
    <dialog id=d><script>for (const o of ["Mon", "Tue", "Wed"])
      document.write(`<p><label><input type=checkbox value=${o} ${o == "Mon" ? "checked" : ""}>${o}</label></p>`)</script>
    <button onclick="d.close()">Cancel</button>
    <button onclick="log(v.textContent=[...d.querySelectorAll(':checked')].map((b) => b.value).join(', '));d.close()">OK</button></dialog>
  do: [Set Days to Tue and Wed, Check that Days is Tue and Wed]
  log: ["Tue, Wed"]

- name: a stepper is put back when its limit stops it
  page: &stepper |
    <div><span>Adults</span> <button onclick="log(--a.textContent)">−</button> <span id=a>2</span>
      <button onclick="a.textContent < 3 && log(++a.textContent)">+</button></div>
    <div><span>Children</span> <button onclick="log('c' + --c.textContent)">−</button> <span id=c>0</span>
      <button onclick="log('c' + ++c.textContent)">+</button></div>
  do: [Set Adults to 6]
  log: [3, 2]
  ok: false

- name: the second of two steppers
  page: *stepper
  do: [Set Children to 2, Check that Children is 2]
  log: [c1, c2]

- name: stars that only their colour marks
  page: &stars |
    <p>Food</p><div id=s></div><script>function draw(n) { s.innerHTML = [1, 2, 3, 4, 5].map((i) =>
      `<span style="font-size:30px;color:${i > n ? "#ccc" : "gold"}" onclick="log(${i});draw(${i})">★</span>`).join("") } draw(2)</script>
  do: [Set Food to 4 stars, Check that Food is 4 stars]
  log: [4]

- name: more stars than there are
  page: *stars
  do: [Set Food to 7]
  ok: false

- name: segments that only their colour marks
  page: |
    <p>View</p><div id=s></div><script>function draw(n) { s.innerHTML = ["Day", "Week", "Month"].map((o) =>
      `<button style="background:${o == n ? "#9cf" : "#fff"}" onclick="log('${o}');draw('${o}')">${o}</button>`).join("") } draw("Week")</script>
  do: [Set View to Month, Check that View is Month]
  log: [Month]

- name: a code over boxes that pass the focus on
  page: |
    <p>PIN</p><div id=p oninput="event.target.nextElementSibling?.focus();const v=[...children].map((b)=>b.value).join('');v[3]&&log(v)">
    <script>for (let i = 1; i < 5; i++) document.write(`<input maxlength=1 aria-label="Digit ${i}" style="width:30px;height:30px">`);
      document.currentScript.remove()</script></div>
  do: [Type 4071 into PIN, Check that PIN is 4071]
  log: ["4071"]

- name: a field that is drawn anew on each key keeps a decimal
  page: |
    <div id=box></div><button onclick="log(n);this.after(' Saved')">Save</button>
    <script>let n = 1; function draw() {
      box.innerHTML = `<label>Ratio <input type=number step=any value=${n} oninput="n=parseFloat(value)||0;draw()"></label>`
    } draw()</script>
  do: [Type 0.25 into Ratio, Tap Save]
  log: ["0.25"]

- name: two options of a native list
  page: |
    <label>Tags <select multiple onchange="log([...selectedOptions].map((o) => o.text))"><option>Red<option>Green<option>Blue</select></label>
  do: [Select Red and Blue in Tags]
  log: [Red, "Red,Blue"]

- name: a label around its input is the frame of a dropdown
  page: |
    <style>label{display:block;border:1px solid;min-height:44px;margin:8px;cursor:pointer;position:relative}label input{position:absolute;opacity:0;width:1px;height:1px}#l{position:absolute;background:#fff;left:16px;width:300px;border:1px solid}#l div{padding:10px}</style>
    <label onclick="event.preventDefault();o(a)"><small>Fruit</small><div id=a></div><input readonly></label><label onclick="event.preventDefault();o(b)"><small>Drink</small><div id=b>Tea</div><input readonly></label><div id=l></div>
    <script>function o(e){l.innerHTML=["Tea","Pear","Plum"].map(x=>`<div onclick="log('${e.id}'+(${e.id}.textContent='${x}'));l.innerHTML=''">${x}</div>`).join("")}</script>
  do: [Set Fruit to Plum, Pick Pear from the Drink dropdown, Check that Fruit is Plum]
  log: [aPlum, bPear]

- name: a button that only stands before a field is no part of it
  page: |
    <body onchange="log(event.target.value)" onclick="event.target.matches('button') && log(event.target.textContent)">
    <div><button>Reset</button><input type=number aria-label=Count value=2><button>Save</button></div>
    <div><span>Room</span><button>?</button><input></div>
    <div><button role=combobox>+47</button><input placeholder=Phone></div>
    <div><button>Go</button><br><label for=n>Name</label><input id=n></div>
    <label>End <input></label>
  do: [{set: Count, to: 7}, Set Room to 12, Set Phone to 555, Set Name to Go, Tap End]
  log: [7, 12, 555, Go]

- name: a text that is only typed after chips is no chip
  page: |
    <div><span><button>Red</button><button>×</button></span><input aria-label=Tags onclick="log('opened');onclick=null"></div>
  do: [Check that Tags is Red, Set Tags to Blue]
  log: [opened]
  ok: false

- name: two icons around a number are no stepper
  page: |
    <div><span>Drafts</span> <button class=pencil style="width:30px;height:30px" onclick="log('edit')"></button> <span>2</span> <button class=share style="width:30px;height:30px" onclick="log('share')"></button></div>
  do: [Set Drafts to 3]
  ok: false

- name: an item of a section is selected by a tap
  page: |
    <h2>Recent</h2><div><button onclick="log('a');this.after('ok')">Alpha</button></div><h2>Older</h2><div><button onclick="log('b');this.after('ok')">Beta</button></div>
  do: [Select Beta in Older]
  log: [b]

- name: a section is not opened as a dropdown
  page: |
    <h2>Older</h2><div><button onclick="log('b');this.after('ok')">Beta</button></div>
  do: [Select Gamma in Older]
  ok: false

- name: a refusal leaves the form around the dropdown open
  page: |
    <dialog id=d onclose="log('closed')"><h2>New</h2><p>Kind</p><div style="cursor:pointer" id=v onclick="l.hidden=!l.hidden">Bug</div><div id=l hidden><div onclick="log('Bug')">Bug</div><div onclick="log('Task')">Task</div></div><button onclick="log('save')">Save</button><button onclick="log('cancel')">Cancel</button></dialog><script>d.showModal()</script>
  do: [Set Kind to Story]
  ok: false

- name: two values for a dropdown of one are refused
  page: |
    <p>Kind</p><div style="cursor:pointer" id=v onclick="l.hidden=!l.hidden">Bug</div><div id=l hidden><script>for(const o of["Bug","Task","Epic"])document.write(`<div onclick="log(v.textContent='${o}');l.hidden=true">${o}</div>`)</script></div>
  do: [Select Task and Epic in Kind]
  log: [Task, Bug]
  ok: false

- name: a list that runs off the page is set, and the form's Cancel is left alone
  kind: widget
  page: |
    <style>.box{position:relative;width:300px;margin-bottom:30px} .face,.item{padding:9px;cursor:pointer;border:1px solid #ccc;background:#fff}
      .menu{display:none;position:absolute;z-index:2;width:100%} .open .menu{display:block}</style>
    <h1>Edit task</h1><p style="height:590px"><label>Title <input></label></p>
    <script>for (const name of ['Release', 'Sprint', 'Theme', 'Owner', 'Area']) document.write(`<label>${name}</label><div class=box>
      <div class=face onclick="parentNode.classList.toggle('open')">Select ${name.toLowerCase()}...</div><div class=menu>${
      ['One', 'Two', 'Three', 'Four', 'Five', 'Six', 'Later'].map((o) => `<div class=item onclick="pick(this)">${o}</div>`).join('')}</div></div>`
      + (name == 'Sprint' ? `<p><button onclick="log('saved')">Save</button> <button onclick="log('cancelled')">Cancel</button>` : ''))
    function pick(item) {
      const box = item.closest('.box')
      box.classList.remove('open'); log(box.firstElementChild.textContent = item.textContent)
    }</script>
  do: [Set Release to Later]
  flags: [--desktop]
  log: [Later]

- name: a suggestion that adds an address to the name is picked
  kind: widget
  page: |
    <h1>Letter</h1><label>To <input id=t oninput="s.hidden=!value"></label>
    <div id=s hidden style="position:absolute;background:#fff;cursor:pointer" onclick="this.hidden=true;log('picked');t.value='Ann Lee'"
      >Ann Lee <span>ann@example.org</span></div>
  do: [Set To to Ann Lee]
  log: [picked]

- name: a number field whose aria-valuenow lags is read by what it holds
  kind: widget
  page: <label>Seats <input type=number role=spinbutton aria-valuenow=1 value=1 onchange="log(value)"></label>
  do: [Set Seats to 6]
  log: ["6"]

- name: a caption that a style sheet insists on making untouchable still shows
  kind: widget
  page: |
    <div style="position:relative;height:60px"><span style="position:absolute;pointer-events:none!important">Size</span>
    <select style="margin-top:24px" onchange="log(value)"><option>Small<option>Large</select></div>
    <select><option>Red<option>Large</select>
  do: [Set Size to Large]
  log: [Large]

- name: a read-only dropdown that turns autofill off is no password, and goes by its label
  kind: widget
  page: |
    <label for=i>Size</label> <input id=i role=combobox readonly autocomplete=new-password value=Small onclick="l.hidden=false">
    <div id=l hidden onclick="log(i.value = event.target.textContent);this.hidden=true">
      <div role=option>Small</div><div role=option>Large</div></div>
  do: [{set: Size, to: Large}]
  log: [Large]

- name: a virtual list is no wheel
  kind: widget
  page: |
    <label for=b>Gate</label> <button id=b role=combobox onclick="l.hidden=false;draw()">Gate 1</button>
    <div id=l hidden style="height:200px;width:200px;overflow:auto" onscroll="draw()"></div>
    <script>function draw() {
      const first = Math.max(0, Math.floor(l.scrollTop / 40) - 1), last = Math.min(30, first + 8)
      const rows = Array.from({length: last - first}, (_, n) => `<div role=option style="height:40px"
        onclick="log(b.textContent = this.textContent);l.hidden=true">Gate ${first + n + 1}</div>`)
      l.innerHTML = `<div style="padding:${first * 40}px 0 ${(30 - last) * 40}px">${rows.join('')}</div>`
    }</script>
  do: [Set Gate to Gate 22]
  log: [Gate 22]

- name: the checkbox in a row is no value of a widget
  kind: widget
  page: |
    <script>for (const t of ['Budget Plan', 'Trip Plan']) document.write(`<div style="display:flex;gap:9px;cursor:pointer">
      <input type=checkbox onchange="log('${t}')"><button>Star</button><button>Flag</button><b>Ann</b><span>${t}</span></div>`)</script>
  do: [Check the checkbox in the Trip Plan row]
  log: [Trip Plan]

- name: the icon that clears a rating is no star
  kind: widget
  page: |
    <style>i {display:inline-block;width:24px;height:24px;margin:4px;cursor:pointer;color:#ccc} .lit {color:gold}</style>
    <p>Service</p><div id=r><i style="color:red" onclick="rate(0)">⊘</i><script>
    for (const n of [1, 2, 3, 4, 5]) document.write(`<i class="${n < 3 && 'lit'}" onclick="rate(${n})">★</i>`)</script></div>
    <script>function rate(n) { log(n); r.querySelectorAll('i').forEach((star, at) => star.className = at && at <= n ? 'lit' : '') }</script>
  do: [Set Service to 4]
  log: [4]

- name: a bar that may be a slider is not tapped as a dropdown
  kind: widget
  page: <p>Volume</p><div class=bar style="height:8px;width:300px;background:#ccc;cursor:pointer" onclick="log('moved')"></div>
  do: [Set Volume to 25]
  ok: false
