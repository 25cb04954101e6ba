# The search: where it goes, what it opens, and what it leaves alone. All model-labelled.

- name: a row's button far to the right in a long table
  page: &stock |
    <h1 id=m>Stock</h1><div style="overflow-x:auto"><table style="width:1200px"><tr><th>Item<th>Shelf<th>Count<th>
    <script>for (let i = 1; i <= 20; i++) document.write(`<tr height=75><td>Part ${i}<td>A${i % 7}<td>${i * 3}
      <td><button onclick="log(m.textContent = this.textContent = 'Editing ${i}')">Edit</button>
      <td><button onclick="log(this.textContent = 'Deleted ${i}')">Delete</button>`)</script></table></div>
  do: [Tap Edit next to Part 17, Tap Delete next to Part 2]
  log: [Editing 17, Deleted 2]

- name: a row that the table lacks is not taken for another
  page: *stock
  do: [Tap Edit next to Part 999]
  ok: false

- name: a row that has scrolled aside is found again in replay
  page: |
    <div style="overflow-x:auto"><table style="width:1200px"><script>for (const t of ['Nails', 'Hinges', 'Bolts'])
    document.write(`<tr><td width=1000>${t}<td><button onclick="log(this.textContent = '${t}')">Edit</button>`)</script></table></div>
  then: |
    <div style="overflow-x:auto"><table style="width:1200px"><script>for (const t of ['Bolts', 'Nails', 'Hinges'])
    document.write(`<tr><td width=1000>${t}<td><button onclick="log(this.textContent = '${t}')">Edit</button>`)</script></table></div>
  flow: |
    - Tap Edit next to Hinges
  flags: [--frozen]
  log: [Hinges]

- name: a target in a pane in a shadow root in a frame, all out of view
  page: |
    <script>window.tell = log</script><h1>Top</h1><p style="margin-top:40000px">Far</p><iframe height=300 srcdoc="<p>Start<div id=h style='margin-top:2000px'></div><script>
    h.attachShadow({mode: 'open'}).innerHTML = `<div style='height:150px;overflow:auto'><p>First<p style='margin:900px 0 0 900px'><button>Deep</button></div>`
    h.onclick = () => parent.tell(h.shadowRoot.querySelector('button').textContent = 'Reached')</script>"></iframe>
  do: [Tap Deep]
  log: [Reached]

- name: a target above, in a page drawn at half size
  page: |
    <div style="transform:scale(.5);transform-origin:0 0;font-size:32px"><div id=p style="height:1400px;overflow:auto">
    <script>for (let i = 0; i < 900; i++) document.write(`<p onclick="log(this.textContent = 'Took ${i}')">Song ${i}</p>`); p.scrollTop = 1e6</script></div></div>
  do: [Tap Song 40]
  log: [Took 40]

- name: the next page of a pager
  page: |
    <div style="display:flex;overflow-x:auto;scroll-snap-type:x mandatory"><script>for (const t of ['Ruler', 'Level', 'Compass', 'Torch'])
    document.write(`<div style="flex:0 0 100%;height:500px;scroll-snap-align:start"><button onclick="log(this.textContent = '${t} open')">${t}</button></div>`)</script></div>
  do: [Tap Compass, Tap Ruler]
  log: [Compass open, Ruler open]

- name: a list that grows at its end
  page: |
    <div id=l></div><script>let n = 0
    const more = () => { for (const last = n + 30; n < last && n < 90;) l.insertAdjacentHTML('beforeend', `<p style="height:40px" onclick="log(this.textContent = 'Read ${++n}')">Post ${n}</p>`) }
    more(); onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 60 && more()</script>
  do: [Tap Post 80]
  log: [Read 80]

- name: a virtual list
  page: |
    <div id=v style="height:600px;overflow:auto"><div id=l style="height:50000px;position:relative"></div></div><script>
    const draw = v.onscroll = () => l.innerHTML = Array.from({length: 14}, (_, i) => i + Math.floor(v.scrollTop / 50))
      .map((n) => `<div style="position:absolute;top:${n * 50}px" onclick="log(this.textContent = 'Read ${n}')">Line ${n}</div>`).join('')
    draw()</script>
  do: [Tap Line 33]
  log: [Read 33]

- name: a part in the middle that is drawn only as it comes into view
  page: |
    <script>const rows = (from) => { for (let i = from; i < from + 40; i++) document.write(`<p>Note ${i}</p>`) }; rows(0)</script>
    <div id=late style="height:200px"></div><script>rows(40)
    new IntersectionObserver(([seen]) => { if (seen.isIntersecting && !late.firstChild) late.innerHTML = `<button onclick="log(this.textContent = 'Shown')">Reviews</button>` }).observe(late)</script>
  do: [Tap Reviews]
  log: [Shown]

- name: only the section that holds the target is opened, and the one within it
  page: &sections |
    <script>for (let i = 0; i < 40; i++) document.write(`<details ontoggle="log('${i}')" style="padding:20px"><summary>Details</summary>` +
      (i == 33 ? `<details><summary>Finishing</summary><label><input type=checkbox onchange="log('staple')"> Staple</label></details>` : `<p>Note ${i}`) + `</details>`)</script>
  do: [Turn on Staple]
  log: [33, staple]

- name: what a closed section holds is not shown
  page: <details ontoggle="log('opened')"><summary>More</summary><p>Secret menu</p></details>
  do: [Check that "Secret menu" is shown]
  ok: false

- name: a state is read inside a closed section
  page: <details><summary>More</summary><label><input type=checkbox checked> Staple</label></details>
  do: [Check that Staple is on]

- name: an accordion that draws its content once it is open
  page: |
    <script>for (const t of ['Paper', 'Finishing']) document.write(`<div><h3><button aria-expanded=false onclick="this.ariaExpanded = true;
      this.parentNode.insertAdjacentHTML('afterend', '<button onclick=log(this.textContent=/${t}/.source+1)>${t == 'Paper' ? 'Tray' : 'Staple'}</button>')">${t}</button></h3></div>`)</script>
  do: [Tap Staple]
  log: [Finishing1]

- name: no menu, dropdown, tab or submit button is opened
  page: |
    <script>onclick = (event) => log(event.target.textContent)</script>
    <p><button aria-expanded=false aria-haspopup=menu aria-controls=a>Actions</button><div id=a hidden><button>Export</button></div>
    <p><button aria-expanded=false aria-controls=b>Account</button><div id=b hidden style="position:absolute"><button>Export</button></div>
    <details><summary>Sort</summary><ul style="position:absolute"><li><button>Export</button></ul></details>
    <div><button aria-expanded=false>Country</button><ul hidden><li>Export</ul></div>
    <p><button aria-expanded=false aria-controls=c>☰</button><nav id=c hidden><a href=#>Export</a></nav>
    <p><a href=#d aria-expanded=false aria-controls=d>Files</a><div id=d role=tabpanel hidden><button>Export</button></div>
    <form><button aria-expanded=false aria-controls=e>Next</button><div id=e hidden><button>Export</button></div></form>
    <p><button aria-expanded=false aria-controls=f>Delete account</button><div id=f hidden><button>Export</button></div>
  do: [Tap Export]
  ok: false

- name: nothing behind a dialog is opened or scrolled
  page: |
    <details ontoggle="log('opened')"><summary>More</summary><button>Export</button></details><p style="margin-top:2000px"><button>Export</button>
    <dialog id=d><p>Signed out</p><button>Fine</button></dialog><script>d.showModal(); onscroll = () => log('scrolled')</script>
  do: [Tap Export]
  ok: false

- name: a replay leaves a section open that it once had to open
  page: <details><summary>More</summary><button onclick="log(this.textContent = 'Sent')">Export</button></details>
  then: <details open><summary onclick="log('closed')">More</summary><button onclick="log(this.textContent = 'Sent')">Export</button></details>
  flow: |
    - Tap Export
  flags: [--frozen]
  log: [Sent]

- name: a replay opens a section far down
  page: &far <h1>Top</h1><details style="margin-top:30000px"><summary>More</summary><button onclick="log(this.textContent = 'Sent')">Export</button></details>
  then: *far
  flow: |
    - Tap Export
  flags: [--frozen]
  log: [Sent]

- name: the search goes past a disabled look-alike
  page: <button disabled aria-label="Archive (0)">▣</button><p style="margin-top:1500px"><button onclick="log(this.textContent = 'Kept')">Archive</button>
  do: [Tap Archive]
  log: [Kept]

- name: a disabled control of the very name ends the search
  page: <button disabled>Archive</button><p style="margin-top:1500px"><button onclick="log('other')">Archive</button>
  do: [Tap Archive]
  ok: false

- name: a sliver at the foot of a pane is scrolled in before the tap
  page: |
    <div id=p style="height:300px;overflow:auto"><div style="height:292px">Intro</div>
    <button aria-label=Proceed style="height:60px;display:block" onclick="log(this.textContent = p.scrollTop > 52)">▶</button><p style="height:400px">End</div>
  do: [Tap Proceed]
  log: ["true"]

- name: a control under a sticky bar is scrolled clear before the tap
  page: &sticky |
    <body style="margin:0"><div style="position:fixed;top:0;height:100px;width:100%;background:#eee">Shop</div><p style="margin:0;height:500px">
    <p style="margin:0"><button aria-label=Proceed style="height:60px" onclick="log(this.textContent = this.getBoundingClientRect().top >= 100)">▶</button>
    <p style="height:2000px">End<script>scrollTo(0, 452)</script>
  do: [Tap Proceed]
  log: ["true"]

- name: a replay scrolls it clear too
  page: *sticky
  then: *sticky
  flow: |
    - Tap Proceed
  flags: [--frozen]
  log: ["true"]

- name: a cross far down is found by what it does
  page: |
    <ul><script>for (let i = 0; i < 300; i++) document.write(`<li style="padding:9px">Tag ${i} <button onclick="log(${i}); this.parentNode.remove()">×</button>`)</script></ul>
  do: [Tap Remove next to Tag 210]
  log: [210]

- name: two buttons far apart in a side pane are no wheel
  page: |
    <nav style="height:300px;width:150px;overflow:auto"><p><button>Maps <span>4</span></button>
    <p style="margin-top:500px"><button onclick="log(this.textContent = 'Open')">Letters <span>7</span></button></nav>
  do: [Scroll to the Letters tray, Tap Letters]
  log: [Open]
