- name: a wheel that snaps is set, and its neighbour under another caption is not
  page: &snap |
    <style>.w{height:120px;width:90px;overflow:auto;scroll-snap-type:y mandatory}.w div{height:40px;scroll-snap-align:center}</style>
    <div style="display:flex;gap:30px"><div><p>Adults</p><div class=w id=a></div></div><div><p>Children</p><div class=w id=c></div></div></div>
    <button onclick="log([a,c].map(w=>Math.round(w.scrollTop/40)));this.after(' Saved')">Save</button>
    <script>for (const w of [a,c]) for (let i=-1;i<=13;i++) w.innerHTML+=`<div>${i<0||i>12?'':i}</div>`</script>
  do: [Set Children to 9, Tap Save]
  log: ["0,9"]

- name: a wheel that lacks the value is not turned
  page: *snap
  do: [Set Adults to 40, Tap Save]
  ok: false

- name: a drum that follows handlers on the document, and loses the start of each drag
  page: |
    <p>Weight</p><div style="height:180px;width:200px;overflow:hidden;position:relative;perspective:900px;touch-action:none">
    <div id=d style="position:absolute;top:72px;width:100%;height:36px;transform-style:preserve-3d"></div></div>
    <button onclick="log(40+at);this.after(' Saved')">Save</button>
    <script>let at=20, from
    function draw(){d.style.transform=`rotateX(${at*20}deg)`;d.innerHTML=Array.from({length:81},(_,i)=>
      `<div style="position:absolute;width:100%;height:36px;backface-visibility:hidden;transform:rotateX(${-i*20}deg) translateZ(100px);
      visibility:${Math.abs(i-at)>8?'hidden':'visible'}">${40+i} kg</div>`).join('')}
    draw();onpointerdown=e=>from=d.parentNode.contains(e.target)?0:undefined;onpointermove=e=>{if(from===0)from=e.y}
    onpointerup=e=>{if(from){at=Math.max(0,Math.min(80,at+Math.round((from-e.y)/36)));draw()}from=undefined}</script>
  do: [Set Weight to 52 kg, Tap Save]
  log: [52]

- name: a wheel that draws only five rows is searched for a word
  page: |
    <div style="height:300px"></div><p>Fruit</p><div style="height:150px;width:200px;overflow:hidden;position:relative;touch-action:none"
      onpointerdown="y=event.y" onpointerup="at=Math.max(0,Math.min(13,at+Math.round((y-event.y)/30)));draw()">
    <div id=d style="transform:translateY(0)"></div><i style="position:absolute;inset:60px 0;border:solid;border-width:1px 0"></i></div>
    <button onclick="log(fruit[at]);this.after(' Saved')">Save</button>
    <script>let at=9;const fruit='Apple Cherry Date Fig Grape Kiwi Lemon Lime Mango Melon Olive Peach Pear Plum'.split(' ')
    function draw(){d.innerHTML=[-2,-1,0,1,2].map(n=>`<div style="height:30px">${fruit[at+n]??''}</div>`).join('')}draw()</script>
  do: [Set Fruit to Kiwi, Tap Save]
  log: [Kiwi]

- name: a weekday on wheels is not dropped from a time
  page: |
    <style>.w{height:120px;width:90px;overflow:auto}.w:before,.w:after{content:'';display:block;height:40px}.w div{height:40px}</style>
    <p>Slot</p><div style="display:flex"><div class=w id=a><div>Monday</div><div>Tuesday</div><div>Friday</div></div>
    <div class=w id=c><div>08:00</div><div>09:30</div><div>11:00</div></div></div>
    <button onclick="log([a,c].map(w=>w.scrollTop/40));this.after(' Saved')">Save</button>
  do: ["Set Slot to Friday 9:30", Tap Save]
  log: ["2,1"]

- name: a list that only scrolls is no wheel
  page: |
    <div style="height:200px;overflow:auto" onclick="log(event.target.textContent);this.after('Opened')">
    <script>for (let i=1;i<30;i++) document.write(`<div style="height:40px;cursor:pointer">Room ${i}</div>`)</script></div>
  do: [Tap Room 17]
  log: [Room 17]

- name: a slider is closed on its label, not on its raw value
  page: &label |
    <div><p>Distance <b id=o>20 km</b></p><input type=range id=r max=19 value=3 aria-label=Distance oninput="o.textContent=5*value+5+' km'"></div>
    <button onclick="log(o.textContent);this.after(' Saved')">Save</button>
  do: [Set Distance to 15 km, Tap Save, Set Distance to 10, Tap Save]
  log: [15 km, 10 km]

- name: the figure at a slider's end is not its value
  page: |
    <div><p>Tip</p>0 <input type=range id=r max=30 value=3 aria-label=Tip onchange="log(value)"> 30</div>
  do: [Set Tip to 30]
  log: [30]

- name: a handle placed in pixels, on a scale that is not even and not stated
  page: |
    <div><p>Zoom: <span id=o>4</span></p><div id=t style="position:relative;width:300px;height:6px;margin:20px;background:#ccc">
    <i id=k style="position:absolute;left:50px;top:-7px;width:20px;height:20px;background:red;touch-action:none" onpointerdown="held=1"></i></div></div>
    <button onclick="log(o.textContent);this.after(' Saved')">Save</button>
    <script>let held;onpointerup=()=>held=0;onpointermove=e=>{if(!held)return
      const n=Math.max(0,Math.min(10,Math.round((e.x-t.offsetLeft)/30)));k.style.left=30*n-10+'px';o.textContent=n*n}</script>
  do: [Set Zoom to 49, Tap Save]
  log: [49]

- name: a slider whose input is not rendered is dragged
  page: |
    <p>Level</p><div style="width:300px;height:24px;background:#ccc;touch-action:none" onpointerdown=1
      onpointerup="log(i.value=Math.round(event.offsetX/30))"><input id=i type=range max=10 value=2 hidden></div>
  do: [Set Level to 7]
  log: [7]

- name: a cell of the month before is not taken for the day, and the form's Save is not pressed
  page: &calendar |
    <label>Due <input id=f readonly onclick="c.hidden=false"></label> <button onclick="log('saved')">Save</button>
    <div id=c hidden style="position:absolute;background:#fff;width:280px"></div>
    <script>let m=2;function draw(){const first=new Date(2031,m,1)
      c.innerHTML=`<p>${[['«',-12],['‹',-1]].map(b).join('')} ${first.toLocaleDateString('en',{month:'long',year:'numeric'})} ${[['›',1],['»',12]].map(b).join('')}</p>
      <div style="display:grid;grid-template-columns:repeat(7,40px);line-height:36px">`+Array.from({length:42},(_,i)=>{const d=new Date(2031,m,1+i-first.getDay())
      return `<div data-d=${d.toLocaleDateString('sv')}>${d.getDate()}</div>`}).join('')}
    const b=([s,n])=>`<button onclick="m+=${n};draw()">${s}</button>`;draw()
    addEventListener('click',e=>{const d=e.srcElement.attributes['data-d'];if(d){log(f.value=d.value);c.hidden=true}})</script>
  do: [Set Due to 27 March 2031, Set Due to 2 February 2033]
  log: ["2031-03-27", "2033-02-02"]

- name: a date with two meanings is refused
  page: *calendar
  do: [Set Due to 3/4/2031]
  ok: false

- name: a calendar's title is a list and a field, and Update offers no date
  page: |
    <div><span>Since</span> <button onclick="log('update')">Update</button> <button onclick="c.hidden=false;draw()">Pick a date</button></div>
    <div id=c hidden><select id=m onchange="draw()"><option>January<option>February<option>March</select>
      <input id=y value=2031 size=4 oninput="draw()">
      <div id=g style="display:grid;grid-template-columns:repeat(7,44px);grid-auto-rows:40px"></div></div>
    <script>const draw = () => g.innerHTML = Array.from({length: 28}, (_, n) => `<button onclick="pick(${n + 1})">${n + 1}</button>`).join("")
    function pick(day) { c.hidden = true; log(document.querySelectorAll("button")[1].textContent = `${day} ${m.value} ${y.value}`) }</script>
  do: [Set Since to 9 March 1984]
  log: [9 March 1984]

- name: a date is typed in the field's own format
  page: |
    <label>Born <input placeholder="DD.MM.YYYY" id=a></label><label>Joined <input value="12/31/2030" id=b></label>
    <button onclick="log(a.value+' '+b.value);this.after(' Saved')">Save</button>
  do: [Set Born to 3 April 1990, Set Joined to 2031-02-01, Tap Save]
  log: [03.04.1990 02/01/2031]

- name: a date over three lists, and a time over two fields and a list
  page: |
    <fieldset><legend>Birthday</legend><select id=d aria-label=Day></select><select id=m aria-label=Month><option>Jan<option>Feb<option>Mar</select>
    <select id=y aria-label=Year><option>1990<option>1991</select></fieldset>
    <fieldset><legend>Alarm</legend><input id=h size=2 placeholder=HH>:<input id=n size=2 placeholder=MM><select id=p><option>AM<option>PM</select></fieldset>
    <button onclick="log([d,m,y,h,n,p].map(e=>e.value));this.after(' Saved')">Save</button>
    <script>for(let i=1;i<32;i++)d.add(new Option(i))</script>
  do: [Set Birthday to 1991-03-09, "Set Alarm to 12:05", Tap Save]
  log: ["9,Mar,1991,12,05,PM"]

- name: a time far down a list
  page: &times |
    <label>Start <input id=f readonly value="9:00 AM" onclick="l.hidden=false"></label>
    <div id=l hidden style="height:200px;width:120px;overflow:auto" onclick="log(f.value=event.target.textContent);hidden=true">
    <script>for(let i=0;i<48;i++)document.write(`<div style="height:30px;cursor:pointer">${(i>>1)%12||12}:${i%2*3}0 ${i<24?'AM':'PM'}</div>`)</script></div>
  do: ["Set Start to 13:30"]
  log: ["1:30 PM"]

- name: a time between the list's steps is refused
  page: *times
  do: ["Set Start to 1:10 AM"]
  ok: false

- name: lists of hours and minutes, committed by OK
  page: |
    <label>Start <input id=f value="09:00" onclick="p.hidden=false"></label>
    <div id=p hidden><div style="display:flex"><ul id=h></ul><ul id=m></ul></div>
    <button onclick="log(f.value=[h,m].map(u=>u.dataset.v).join(':'));p.hidden=true">OK</button></div>
    <style>ul{height:200px;width:60px;overflow:auto;padding:0;margin:0;list-style:none}li{height:28px;cursor:pointer}</style>
    <script>for(const [u,n] of [[h,24],[m,60]]){for(let i=0;i<n;i++)u.innerHTML+=`<li>${String(i).padStart(2,0)}</li>`
      u.onclick=e=>u.dataset.v=e.target.textContent}</script>
  do: ["Set Start to 4:35 PM"]
  log: ["16:35"]

- name: a picker that a tap beside it cancels is no success
  page: |
    <label>Size <input readonly placeholder=Choose onclick="s.hidden=false"></label>
    <div id=s hidden style="position:fixed;inset:0;background:#0008" onclick="if(event.target==this)hidden=true">
    <div style="position:absolute;inset:auto 0 0;background:#fff"><div style="height:120px;overflow:auto;scroll-snap-type:y mandatory">
    <script>for(const t of ['','S','M','L',''])document.write(`<div style="height:40px;scroll-snap-align:center">${t}</div>`)</script></div></div></div>
  do: [Set Size to L]
  ok: false

- name: a wheel replays from another value
  page: &floor |
    <p>Floor</p><div id=w style="height:120px;width:80px;overflow:auto;scroll-snap-type:y mandatory">
    <script>for (let i=-1;i<=21;i++) document.write(`<div style="height:40px;scroll-snap-align:center">${i<0||i>20?'':i}</div>`)
    w.scrollTop=sessionStorage.top??0;sessionStorage.top=600</script></div>
    <button onclick="log(Math.round(w.scrollTop/40));this.after(' Saved')">Save</button>
  flow: |
    - do: Set Floor to 7
    - tap: Save
  then: *floor
  flags: [--frozen]
  log: [7]
