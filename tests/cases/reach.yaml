- name: one of the texts of a clickable sheet
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" clickable="true" bounds="[0,1800][1080,2400]">
        <node class="android.widget.TextView" text="Rename" bounds="[40,1840][1040,1980]"/>
        <node class="android.widget.TextView" text="Duplicate" bounds="[40,2020][1040,2160]"/>
      </node>
    </node>
    </hierarchy>
  goal: Tap Duplicate
  inside: [40, 2020, 1040, 2160]

- name: a row's second text, set in another size
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" clickable="true" bounds="[0,400][1080,600]">
        <node class="android.widget.TextView" text="Home delivery" bounds="[100,440][480,530]"/>
        <node class="android.widget.TextView" text="Pick-up" bounds="[650,450][900,520]"/>
      </node>
    </node>
    </hierarchy>
  goal: Tap Pick-up
  inside: [650, 450, 900, 520]

- name: a part whose place the tree does not give
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.view.View" content-desc="Previous&#10;Continue" clickable="true" bounds="[40,2150][1040,2300]"/>
    </node>
    </hierarchy>
  goal: Tap Continue

- name: a row of that name, not another's second line
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" clickable="true" bounds="[0,400][1080,600]">
        <node class="android.widget.TextView" text="Network" bounds="[40,420][600,510]"/>
        <node class="android.widget.TextView" text="Hotspot" bounds="[40,520][600,570]"/>
      </node>
      <node class="android.widget.FrameLayout" clickable="true" bounds="[0,600][1080,800]">
        <node class="android.widget.TextView" text="Hotspot" bounds="[40,650][600,740]"/>
      </node>
    </node>
    </hierarchy>
  goal: Tap Hotspot
  inside: [0, 600, 1080, 800]

- name: a button that adds a word, not the heading
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.TextView" text="Save" bounds="[40,100][600,200]"/>
      <node class="android.widget.Button" text="Save changes" clickable="true" bounds="[40,900][600,1040]"/>
      <node class="android.widget.TextView" text="One" bounds="[40,400][600,460]"/>
      <node class="android.widget.TextView" text="Two" bounds="[40,500][600,560]"/>
    </node>
    </hierarchy>
  goal: Tap Save
  inside: [40, 900, 600, 1040]

- name: a disabled button, not the heading of its name
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.TextView" text="Send" bounds="[40,500][600,600]"/>
      <node class="android.widget.Button" text="Send" clickable="true" enabled="false" bounds="[40,900][600,1040]"/>
      <node class="android.widget.TextView" text="A" focusable="true" bounds="[40,1100][300,1160]"/>
      <node class="android.widget.TextView" text="B" focusable="true" bounds="[40,1180][300,1240]"/>
      <node class="android.widget.TextView" text="C" focusable="true" bounds="[40,1260][300,1320]"/>
      <node class="android.widget.TextView" text="D" focusable="true" bounds="[40,1340][300,1400]"/>
      <node class="android.widget.TextView" text="E" focusable="true" bounds="[40,1420][300,1480]"/>
      <node class="android.widget.TextView" text="F" focusable="true" bounds="[40,1500][300,1560]"/>
      <node class="android.widget.TextView" text="G" focusable="true" bounds="[40,1580][300,1640]"/>
      <node class="android.widget.TextView" text="H" focusable="true" bounds="[40,1660][300,1720]"/>
    </node>
    </hierarchy>
  goal: Tap Send

- name: words of a child with no size
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" clickable="true" bounds="[40,400][500,540]">
        <node class="android.widget.TextView" text="Coupons" bounds="[0,0][0,0]"/>
      </node>
      <node class="android.widget.Button" text="Help" clickable="true" bounds="[600,400][1000,540]"/>
    </node>
    </hierarchy>
  goal: Tap Coupons
  inside: [40, 400, 500, 540]

- name: a blank layer with a badge on it
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" bounds="[0,0][1080,2400]">
        <node class="android.widget.TextView" text="Plants" bounds="[40,120][600,220]"/>
        <node class="android.widget.Button" text="Add plant" clickable="true" bounds="[40,400][1040,540]"/>
      </node>
      <node class="android.view.View" clickable="true" bounds="[0,0][1080,2400]"/>
      <node class="android.widget.TextView" text="Ad" clickable="true" bounds="[960,0][1060,50]"/>
    </node>
    </hierarchy>
  goal: Tap Add plant
  inside: [40, 400, 1040, 540]

- name: a blank layer that is known to be on top
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" drawing-order="1" bounds="[0,0][1080,2400]">
        <node class="android.widget.Button" text="Add plant" clickable="true" drawing-order="1" bounds="[40,400][1040,540]"/>
      </node>
      <node class="android.view.View" clickable="true" drawing-order="2" bounds="[0,0][1080,2400]"/>
    </node>
    </hierarchy>
  goal: Tap Add plant

- name: a blank layer with a spinner on it
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" bounds="[0,0][1080,2400]">
        <node class="android.widget.TextView" text="Plants" bounds="[40,120][600,220]"/>
        <node class="android.widget.Button" text="Add plant" clickable="true" bounds="[40,400][1040,540]"/>
      </node>
      <node class="android.view.View" clickable="true" bounds="[0,0][1080,2400]"/>
      <node class="android.widget.ProgressBar" bounds="[490,1150][590,1250]"/>
    </node>
    </hierarchy>
  goal: Tap Add plant

- name: a blank layer with a question on it
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" bounds="[0,0][1080,2400]">
        <node class="android.widget.TextView" text="Plants" bounds="[40,120][600,220]"/>
        <node class="android.widget.Button" text="Add plant" clickable="true" bounds="[40,400][1040,540]"/>
      </node>
      <node class="android.view.View" clickable="true" bounds="[0,0][1080,2400]"/>
      <node class="android.widget.TextView" text="Discard the draft?" bounds="[140,1000][940,1100]"/>
      <node class="android.widget.Button" text="OK" clickable="true" bounds="[700,1200][940,1320]"/>
    </node>
    </hierarchy>
  goal: Tap Add plant

- name: a scrim that says what it closes
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" bounds="[0,0][1080,2400]">
        <node class="android.widget.TextView" text="Plants" bounds="[40,120][600,220]"/>
        <node class="android.widget.Button" text="Add plant" clickable="true" bounds="[40,400][1040,540]"/>
      </node>
      <node class="android.view.View" clickable="true" content-desc="Close sheet" bounds="[0,0][1080,2400]"/>
      <node class="android.widget.Button" text="Share" clickable="true" bounds="[0,2100][1080,2250]"/>
    </node>
    </hierarchy>
  goal: Tap Add plant

- name: a video with controls on it
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="androidx.viewpager.widget.ViewPager" bounds="[0,0][1080,2400]">
        <node class="android.widget.FrameLayout" bounds="[0,0][1080,2400]">
          <node class="android.widget.TextView" text="Plants" bounds="[40,120][600,220]"/>
          <node class="android.widget.Button" text="Add plant" clickable="true" bounds="[40,400][1040,540]"/>
        </node>
        <node class="android.view.View" clickable="true" content-desc="Video" bounds="[0,0][1080,2400]"/>
      </node>
      <node class="android.widget.Button" text="Home" clickable="true" bounds="[0,2250][300,2400]"/>
    </node>
    </hierarchy>
  goal: Tap Add plant
  inside: [40, 400, 1040, 540]

- name: two pages in an unknown order
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" bounds="[0,0][1080,2400]">
        <node class="android.widget.TextView" text="Plants" bounds="[40,120][600,220]"/>
        <node class="android.widget.Button" text="Add plant" clickable="true" bounds="[40,400][1040,540]"/>
      </node>
      <node class="android.widget.FrameLayout" clickable="true" bounds="[0,0][1080,2400]">
        <node class="android.widget.TextView" text="Orders" bounds="[40,20][1040,100]"/>
        <node class="android.widget.Button" text="Cancel order" clickable="true" bounds="[40,900][1040,1040]"/>
        <node class="android.widget.TextView" text="Total" bounds="[40,2300][1040,2380]"/>
      </node>
    </node>
    </hierarchy>
  goal: Tap Add plant
  inside: [40, 400, 1040, 540]

- name: two pages with a button each in one place
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" bounds="[0,0][1080,2400]">
        <node class="android.widget.TextView" text="Plants" bounds="[40,120][600,220]"/>
        <node class="android.widget.Button" text="Add plant" clickable="true" bounds="[40,400][1040,540]"/>
      </node>
      <node class="android.widget.FrameLayout" clickable="true" bounds="[0,0][1080,2400]">
        <node class="android.widget.TextView" text="Orders" bounds="[40,20][1040,100]"/>
        <node class="android.widget.Button" text="Cancel order" clickable="true" bounds="[40,400][1040,540]"/>
        <node class="android.widget.TextView" text="Total" bounds="[40,2300][1040,2380]"/>
      </node>
    </node>
    </hierarchy>
  goal: Tap Add plant

- name: a row that has passed beneath a bar
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.ListView" bounds="[0,0][1080,2400]">
        <node class="android.widget.Button" text="Like" clickable="true" bounds="[900,2250][1040,2350]"/>
      </node>
      <node class="android.widget.FrameLayout" clickable="true" bounds="[0,2200][1080,2400]">
        <node class="android.widget.TextView" text="Now playing" bounds="[40,2250][600,2350]"/>
      </node>
    </node>
    </hierarchy>
  goal: Tap Like

- name: a tooltip's window
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.FrameLayout" bounds="[0,0][1080,2400]">
        <node class="android.widget.TextView" text="Plants" bounds="[40,120][600,220]"/>
        <node class="android.widget.Button" text="Add plant" clickable="true" bounds="[40,400][1040,540]"/>
      </node>
    </node>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[300,1150][800,1280]">
      <node class="android.widget.TextView" text="Swipe to see more" clickable="true" bounds="[320,1170][780,1260]"/>
    </node>
    </hierarchy>
  goal: Tap Add plant
  inside: [40, 400, 1040, 540]

- name: a card's title names its buttons on a phone
  kind: reach
  xml: |
    <hierarchy>
    <node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.widget.ListView" bounds="[0,200][1080,2200]">
        <node class="android.widget.FrameLayout" bounds="[0,200][1080,700]">
          <node class="android.widget.TextView" text="Laptop stand" bounds="[40,220][700,300]"/>
          <node class="android.widget.TextView" text="Asked by Ann" bounds="[40,320][700,370]"/>
          <node class="android.widget.Button" text="Approve" clickable="true" bounds="[40,540][400,660]"/>
          <node class="android.widget.Button" text="Reject" clickable="true" bounds="[440,540][800,660]"/>
        </node>
        <node class="android.widget.FrameLayout" bounds="[0,700][1080,1200]">
          <node class="android.widget.TextView" text="Desk lamp" bounds="[40,720][700,800]"/>
          <node class="android.widget.TextView" text="Asked by Ann" bounds="[40,820][700,870]"/>
          <node class="android.widget.Button" text="Approve" clickable="true" bounds="[40,1040][400,1160]"/>
          <node class="android.widget.Button" text="Reject" clickable="true" bounds="[440,1040][800,1160]"/>
        </node>
      </node>
    </node>
    </hierarchy>
  goal: Tap Approve for Desk lamp
  inside: [40, 1040, 400, 1160]

- name: a card's title names its buttons
  kind: reach
  page: |
    <div><div><h3>Laptop stand</h3><span>Pending</span></div><p>Asked by Ann</p>
      <div><button onclick="log('Laptop stand');document.body.append('Done')">Approve</button> <button>Reject</button></div></div>
    <div><div><h3>Desk lamp</h3><span>Pending</span></div><p>Asked by Ann</p>
      <div><button onclick="log('Desk lamp');document.body.append('Done')">Approve</button> <button>Reject</button></div></div>
    <div><div><h3>Chair</h3><span>Pending</span></div><p>Asked by Ann</p>
      <div><button onclick="log('Chair');document.body.append('Done')">Approve</button> <button>Reject</button></div></div>
  do: [Tap Approve for Desk lamp]
  log: [Desk lamp]

- name: a card's title, with no verb for the tap
  kind: reach
  page: |
    <div><div><h3>Laptop stand</h3><span>Pending</span></div><p>Asked by Ann</p>
      <div><button onclick="log('Laptop stand');document.body.append('Done')">Approve</button> <button>Reject</button></div></div>
    <div><div><h3>Desk lamp</h3><span>Pending</span></div><p>Asked by Ann</p>
      <div><button onclick="log('Desk lamp');document.body.append('Done')">Approve</button> <button>Reject</button></div></div>
    <div><div><h3>Chair</h3><span>Pending</span></div><p>Asked by Ann</p>
      <div><button onclick="log('Chair');document.body.append('Done')">Approve</button> <button>Reject</button></div></div>
  do: [Approve for Chair]
  log: [Chair]

- name: a card that is not there
  kind: reach
  page: |
    <div><div><h3>Laptop stand</h3><span>Pending</span></div><p>Asked by Ann</p>
      <div><button onclick="log('Laptop stand');document.body.append('Done')">Approve</button> <button>Reject</button></div></div>
    <div><div><h3>Desk lamp</h3><span>Pending</span></div><p>Asked by Ann</p>
      <div><button onclick="log('Desk lamp');document.body.append('Done')">Approve</button> <button>Reject</button></div></div>
    <div><div><h3>Chair</h3><span>Pending</span></div><p>Asked by Ann</p>
      <div><button onclick="log('Chair');document.body.append('Done')">Approve</button> <button>Reject</button></div></div>
  do: [Tap Approve for Monitor]
  ok: false

- name: a chip's cross
  kind: reach
  page: |
    <span style="border:1px solid;padding:4px">urgent <button onclick="log('urgent');document.body.append('Done')">×</button></span>
    <span style="border:1px solid;padding:4px">billing <button onclick="log('billing');document.body.append('Done')">×</button></span>
    <span style="border:1px solid;padding:4px">travel <button onclick="log('travel');document.body.append('Done')">×</button></span>
  do: [Tap the remove button on the billing chip]
  log: [billing]

- name: a chip's cross, by another sign
  kind: reach
  page: |
    <span style="border:1px solid;padding:4px">urgent <span style="cursor:pointer" onclick="log('urgent');document.body.append('Done')">⨯</span></span>
    <span style="border:1px solid;padding:4px">billing <span style="cursor:pointer" onclick="log('billing');document.body.append('Done')">⨯</span></span>
    <span style="border:1px solid;padding:4px">travel <span style="cursor:pointer" onclick="log('travel');document.body.append('Done')">⨯</span></span>
  do: [Click the remove button on the travel chip]
  log: [travel]

- name: a chip that is not there
  kind: reach
  page: |
    <span style="border:1px solid;padding:4px">urgent <button onclick="log('urgent');document.body.append('Done')">×</button></span>
    <span style="border:1px solid;padding:4px">billing <button onclick="log('billing');document.body.append('Done')">×</button></span>
    <span style="border:1px solid;padding:4px">travel <button onclick="log('travel');document.body.append('Done')">×</button></span>
  do: [Tap the remove button on the legal chip]
  ok: false

- name: the cross of a chip that is itself a button
  kind: reach
  page: |
    <div role=button style="display:inline-block;padding:8px" onclick="log('chip')"><span>urgent</span>
      <button onclick="event.stopPropagation();log('urgent');document.body.append('Done')">×</button></div>
    <div role=button style="display:inline-block;padding:8px" onclick="log('chip')"><span>billing</span>
      <button onclick="event.stopPropagation();log('billing');document.body.append('Done')">×</button></div>
  do: [Tap the remove button on the billing chip]
  log: [billing]

- name: words whose handler is the document's
  kind: reach
  page: |
    <script>
    for (const name of "Alder Birch Cedar Elm Fir Hazel Juniper Larch Maple Oak Pine".split(" ")) document.write(`<p>${name}</p>`)
    document.addEventListener("click", (e) => { log(e.target.textContent); document.body.append("Chosen") })
    </script>
  do: [Tap Pine]
  log: [Pine]

- name: such words, typed and replayed
  kind: reach
  page: |
    <script>
    for (const name of "Alder Birch Cedar Elm Fir Hazel Juniper Larch Maple Oak Pine".split(" ")) document.write(`<p>${name}</p>`)
    document.addEventListener("click", (e) => { log(e.target.textContent); document.body.append("Chosen") })
    </script>
  flow: |
    - tap: Pine
  then: |
    <script>
    for (const name of "Alder Birch Cedar Elm Fir Hazel Juniper Larch Maple Oak Pine".split(" ")) document.write(`<p>${name}</p>`)
    document.addEventListener("click", (e) => { log(e.target.textContent); document.body.append("Chosen") })
    </script>
  flags: [--frozen]
  log: [Pine]

- name: such words, in plain words and replayed
  kind: reach
  page: |
    <script>
    for (const name of "Alder Birch Cedar Elm Fir Hazel Juniper Larch Maple Oak Pine".split(" ")) document.write(`<p>${name}</p>`)
    document.addEventListener("click", (e) => { log(e.target.textContent); document.body.append("Chosen") })
    </script>
  flow: |
    - do: Tap Oak
  then: |
    <script>
    for (const name of "Alder Birch Cedar Elm Fir Hazel Juniper Larch Maple Oak Pine".split(" ")) document.write(`<p>${name}</p>`)
    document.addEventListener("click", (e) => { log(e.target.textContent); document.body.append("Chosen") })
    </script>
  flags: [--frozen]
  log: [Oak]

- name: a button further down, not the heading of its name
  kind: reach
  page: |
    <h1>Archive</h1><p>Note<p>Memo<p>Card<p>List<p>Page<p>Plan<p>Note<p>Memo<p>Card<p>List<p>Page<p>Plan<div style="height:2000px"></div>
    <button onclick="log('button');document.body.append('Done')">Archive</button>
  do: [Tap Archive]
  log: [button]

- name: one of the lines of a clickable block
  kind: reach
  page: |
    <div onclick="log(event.target.textContent);document.body.append('Done')" style="cursor:pointer">
      <p>Rename</p><p>Duplicate</p><p>Move</p></div>
  do: [Tap Move]
  log: [Move]

- name: one of the lines of a clickable block, replayed
  kind: reach
  page: |
    <div onclick="log(event.target.textContent);document.body.append('Done')" style="cursor:pointer">
      <p>Rename</p><p>Duplicate</p><p>Move</p></div>
  flow: |
    - do: Tap Move
  then: |
    <div onclick="log(event.target.textContent);document.body.append('Done')" style="cursor:pointer">
      <p>Rename</p><p>Duplicate</p><p>Move</p></div>
  flags: [--frozen]
  log: [Move]

- name: a field that is disabled until it is tapped
  kind: reach
  page: |
    <div onclick="f.disabled=false">
      <style>:disabled { pointer-events: none }</style>
      <input id=f aria-label=Nickname disabled oninput="this.value[2] && log(this.value)"></div>
  do: [Type Ada into Nickname]
  log: [Ada]

- name: such a field, replayed
  kind: reach
  page: |
    <div onclick="f.disabled=false">
      <style>:disabled { pointer-events: none }</style>
      <input id=f aria-label=Nickname disabled oninput="this.value[2] && log(this.value)"></div>
  flow: |
    - {type: Ada, into: Nickname}
  then: |
    <div onclick="f.disabled=false">
      <style>:disabled { pointer-events: none }</style>
      <input id=f aria-label=Nickname disabled oninput="this.value[2] && log(this.value)"></div>
  flags: [--frozen]
  log: [Ada]

- name: a field that stays disabled
  kind: reach
  page: |
    <input aria-label=Nickname disabled><input aria-label=City autofocus oninput="log('city')">
  do: [Type Ada into Nickname]
  ok: false

- name: a disabled field whose tap asks for something else
  kind: reach
  page: |
    <div onclick="document.body.innerHTML='<br><br><br><input aria-label=Code oninput=log(1)>'">
      <input aria-label=Nickname disabled style="pointer-events:none"></div>
  do: [Type Ada into Nickname]
  ok: false

- name: words that become a field
  kind: reach
  page: |
    <h1>Untitled</h1>
    <script>document.addEventListener("click", (e) => {
      if (e.target.matches("h1")) e.target.outerHTML = "<input style='height:50px;margin-top:20px' oninput='this.value[3] && log(this.value)'>"
    })</script>
  do: [Type "Plan" into Untitled]
  log: [Plan]

- name: words that stay words
  kind: reach
  page: |
    <h1>Untitled</h1><br><br><br><input aria-label=City autofocus oninput="log('city')">
  do: [Type "Plan" into Untitled]
  ok: false

- name: a row's name opens the row, and its checkbox is ticked only when asked
  kind: reach
  page: |
    <script>for (const who of ['Ann Lee', 'Bob Ray']) document.write(`
      <div style="display:flex;gap:20px;cursor:pointer" onclick="log('open ${who}');this.append(' read')">
        <input type=checkbox onclick="event.stopPropagation();log('tick ${who}')"><b>${who}</b><span>Lunch plans</span></div>`)
    </script>
  do: [Tap Bob Ray, Tap the Ann Lee checkbox]
  log: [open Bob Ray, tick Ann Lee]

- name: a free goal does not tap its own sentence
  kind: reach
  page: <p>Forward to Ann the letter from Bob</p><script>onclick = () => log(document.body.append('tapped') ?? 'tapped')</script>
  do: [Forward to Ann the letter from Bob]
  ok: false

- name: a change elsewhere is no answer to a tap on a heading
  page: |
    <h1>Orders</h1><a href=#>Help</a><p id=news>Quiet</p>
    <script>addEventListener("click", () => news.textContent = "Busy")</script>
  do: [{tap: Orders}]
  ok: false

- name: a page that keeps changing has not answered a tap on plain words
  page: |
    <script>
    for (const name of "Alder Birch Cedar Elm Fir Hazel Juniper Larch Maple Oak Pine".split(" ")) document.write(`<p>${name}</p>`)
    addEventListener("click", () => { document.body.append("News "); setInterval(() => document.body.append("News "), 900) })
    </script>
  do: [{tap: Pine}]
  ok: false
