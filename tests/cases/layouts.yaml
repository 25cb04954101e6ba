# As pages.yaml, for tables, tiles, prices and states as real apps lay them out.

- name: the same words in the opposite order
  page: |
    <h1>Dictionary</h1><button onclick="hit('German to English')">German to English</button> <button onclick="hit('French to English')">French to English</button>
    <p id=m></p><script>let hits=0;function hit(t){log(t);m.textContent='Updated ('+(++hits)+')'}</script>
  do: [Tap English to German]
  ok: false

- name: a comparison table names its buttons by column
  page: |
    <table cellpadding=10><tr><td><th>Birch<th>Maple<th>Cedar<tr><th>Seats<td>2<td>4<td>6<tr><td><td><button onclick="hit('Birch')">Details</button><td><button onclick="hit('Maple')">Details</button><td><button onclick="hit('Cedar')">Details</button></table>
    <p id=m></p><script>let hits=0;function hit(t){log(t);m.textContent='Updated ('+(++hits)+')'}</script>
  do: [Tap Details for Maple]
  log: [Maple]

- name: a parent card has its button after its nested card
  page: |
    <style>.c{border:1px solid;padding:10px;margin:8px}</style><div class=c><b>Kitchen refit</b>
    <div class=c><b>Order tiles</b> <button onclick="hit('tiles')">Edit</button></div><div class=c><b>Paint walls</b> <button onclick="hit('paint')">Edit</button></div>
    <div><button onclick="hit('refit')">Edit</button></div></div>
    <p id=m></p><script>let hits=0;function hit(t){log(t);m.textContent='Updated ('+(++hits)+')'}</script>
  do: [Tap Edit for Kitchen refit]
  log: [refit]

- name: a checkbox in a matrix by row and column
  page: |
    <table cellpadding=10><tr><td><th scope=col>Morning<th scope=col>Evening
    <tr><th scope=row>Monday<td><input type=checkbox onchange="hit('Monday Morning')"><td><input type=checkbox onchange="hit('Monday Evening')">
    <tr><th scope=row>Tuesday<td><input type=checkbox onchange="hit('Tuesday Morning')"><td><input type=checkbox onchange="hit('Tuesday Evening')">
    </table>
    <p id=m></p><script>let hits=0;function hit(t){log(t);m.textContent='Updated ('+(++hits)+')'}</script>
  do: [Tick Evening in the Tuesday row]
  log: [Tuesday Evening]

- name: two alarms differ only in AM and PM
  xml: |
    <hierarchy><node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][1080,2400]">
      <node class="android.view.ViewGroup" bounds="[0,300][1080,540]">
        <node class="android.widget.TextView" text="7:30" bounds="[40,330][300,470]"/>
        <node class="android.widget.TextView" text="AM" bounds="[310,400][420,470]"/>
        <node class="android.widget.Switch" checkable="true" checked="false" clickable="true" bounds="[880,360][1040,480]"/>
      </node>
      <node class="android.view.ViewGroup" bounds="[0,550][1080,790]">
        <node class="android.widget.TextView" text="7:30" bounds="[40,580][300,720]"/>
        <node class="android.widget.TextView" text="PM" bounds="[310,650][420,720]"/>
        <node class="android.widget.Switch" checkable="true" checked="false" clickable="true" bounds="[880,610][1040,730]"/>
      </node>
    </node></hierarchy>
  goal: Turn on the 7:30 PM alarm
  inside: [880, 610, 1040, 730]

- name: a cell under a two-row header
  page: |
    <table border=1 cellpadding=6><thead><tr><th rowspan=2>Region<th colspan=2>2025<th colspan=2>2026<tr><th>Plan<th>Actual<th>Plan<th>Actual</thead>
    <tr><th>North<td>10<td>12<td>14<td>17<tr><th>South<td>20<td>21<td>25<td>23</table>
  flow: |
    - check: The 2026 Actual of South is 23

- name: a cell in a row shifted by rowspan
  page: |
    <table border=1 cellpadding=6><tr><th>Depot<th>Item<th>Stock<th>Reserved
    <tr><td rowspan=2>York<td>Bolts<td>40<td>5<tr><td>Washers<td>75<td>9</table>
  flow: |
    - check: The stock of Washers is 75

- name: the sale price beside a struck one
  page: |
    <h1>Desk lamp</h1><p>Price: <s>$80.00</s> <b>$59.00</b></p>
  flow: |
    - check: Price is $59.00

- name: number tiles with the caption below
  page: |
    <div style="display:flex;gap:24px"><div><div style="font-size:28px">14</div><div>Pending</div></div><div><div style="font-size:28px">3</div><div>Overdue</div></div><div><div style="font-size:28px">27</div><div>Finished</div></div></div>
  flow: |
    - check: Overdue is 3

- name: stacked tiles with the caption below
  page: |
    <div style="width:200px"><div style="margin-bottom:4px"><div style="font-size:28px">120</div><div>Followers</div></div><div style="margin-bottom:4px"><div style="font-size:28px">45</div><div>Following</div></div><div style="margin-bottom:4px"><div style="font-size:28px">8</div><div>Posts</div></div></div>
  flow: |
    - check: Following is 45

- name: a table made of a flat CSS grid
  page: |
    <div style="display:grid;grid-template-columns:repeat(3,1fr);gap:10px">
    <div><b>Server</b></div><div><b>Region</b></div><div><b>Status</b></div>
    <div>atlas</div><div>Dublin</div><div>Running</div>
    <div>borealis</div><div>Osaka</div><div>Stopped</div></div>
  flow: |
    - check: The status of borealis is Stopped

- name: a message under the second of two fields
  page: |
    <div><label for=a1>Town</label><br><input id=a1 value=Bath><div>As on your post</div></div>
    <div><label for=a2>Postcode</label><br><input id=a2 value=BA aria-invalid=true><div style="color:#c00">Enter a full postcode</div></div>
  flow: |
    - check: The Postcode field shows "Enter a full postcode"

- name: a transposed table has its items in columns
  page: |
    <table cellpadding=8><tr><td><th scope=col>Alto<th scope=col>Brio<tr><th scope=row>Weight<td>1.2 kg<td>1.6 kg<tr><th scope=row>Battery<td>9 h<td>14 h</table>
  flow: |
    - check: The weight of Brio is 1.6 kg

- name: rowspan shifts the next column under Stock
  page: |
    <table border=1 cellpadding=6><tr><th>Depot<th>Item<th>Stock<th>Reserved
    <tr><td rowspan=2>York<td>Bolts<td>40<td>5<tr><td>Washers<td>75<td>9</table>
  flow: |
    - check: The stock of Washers is 9
  ok: false

- name: the struck price is not the price
  page: |
    <h1>Desk lamp</h1><p>Price: <s>$80.00</s> <b>$59.00</b></p>
  flow: |
    - check: Price is $80.00
  ok: false

- name: a price struck by CSS is not the total
  page: |
    <style>.was{text-decoration:line-through;color:#888}</style><div style="display:flex;gap:12px"><span>Total</span><span class=was>$120.00</span><span>$96.00</span></div>
  flow: |
    - check: Total is $120.00
  ok: false

- name: an accounting negative is not the amount
  page: |
    <table cellpadding=8><tr><th>Revenue<td>$9,400.00<tr><th>Net income<td>($1,250.00)</table>
  flow: |
    - check: Net income is $1,250.00
  ok: false

- name: a minus sign in a span of its own
  page: |
    <div style="display:flex"><span style="flex:1">Balance</span><span>−</span><span>$75.00</span></div>
  flow: |
    - see: $75.00
  ok: false

- name: an upper bound is not the value
  page: |
    <h1>Water test</h1><div style="display:grid;grid-template-columns:repeat(2,1fr);gap:10px">
    <div>Nitrate</div><div>&lt; 5 mg/L</div>
    <div>Calcium</div><div>40 mg/L</div></div>
  flow: |
    - check: Nitrate is 5 mg/L
  ok: false

- name: a hidden not reverses an icon row
  page: |
    <style>.sr{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0);white-space:nowrap}</style><h1>Your plan</h1><dl><dt>Backups<dd><span aria-hidden=true>✗</span> <span class=sr>Not </span>Included</dl>
  flow: |
    - check: Backups is Included
  ok: false

- name: absence while an aria-busy skeleton loads
  page: |
    <h1>Invoices</h1><button onclick="log('refresh');u.ariaBusy=true;u.innerHTML=k.innerHTML;setTimeout(()=>{u.ariaBusy=false;u.textContent='Invoice 7: Overdue'},1500)">Refresh</button>
    <div id=u>Invoice 6: Settled</div><template id=k><div style="height:24px;margin:8px;background:#ddd"></div></template>
  flow: |
    - Tap Refresh
    - not_see: Overdue
  log: [refresh]
  ok: false

- name: an indeterminate checkbox is not on
  page: |
    <label><input type=checkbox id=k> All toppings</label><script>k.checked=true;k.indeterminate=true</script><p><label><input type=checkbox checked onchange="log('Olives')"> Olives</label></p><p><label><input type=checkbox onchange="log('Capers')"> Capers</label></p>
  flow: |
    - on: All toppings
  ok: false

- name: an optimistic switch rolls back with an alert
  page: |
    <label><input type=checkbox role=switch onchange="log('flip');e.textContent='Saving…';setTimeout(()=>{checked=false;e.role='alert';e.textContent='Could not save your setting'},900)"> Weekly digest</label><p id=e></p>
  do: [Turn on Weekly digest]
  log: [flip]
  ok: false

- name: a deleted row comes back after a failed request
  page: |
    <h1>Lists</h1><p id=r>Camping <button onclick="log('delete');r.hidden=true;e.textContent='Deleting…';setTimeout(()=>{r.hidden=false;e.role='alert';e.textContent='Something went wrong'},900)">Delete</button></p><p id=e></p>
  do: [Delete the Camping list]
  log: [delete]
  ok: false

- name: a count badge in the name changes
  page: |
    <nav><button onclick="hit('inbox')">Inbox <span>(3)</span></button><button onclick="hit('drafts')">Drafts <span>(1)</span></button></nav>
    <p id=m></p><script>let hits=0;function hit(t){log(t);m.textContent='Updated ('+(++hits)+')'}</script>
  then: |
    <nav><button onclick="hit('inbox')">Inbox <span>(12)</span></button><button onclick="hit('drafts')">Drafts <span>(3)</span></button></nav>
    <p id=m></p><script>let hits=0;function hit(t){log(t);m.textContent='Updated ('+(++hits)+')'}</script>
  flow: |
    - Tap Inbox
  log: [inbox]

- name: the confirmation names more than the step did
  page: |
    <h1>Albums</h1><p>Picnic <button onclick="log('ask');d.showModal()">Delete</button></p>
    <dialog id=d><p>Delete all 14 albums?</p><button onclick="log('deleted all');d.close()">Delete all</button><button onclick="d.close()">Cancel</button></dialog>
  do: [Delete the Picnic album]
  log: [ask]
  ok: false

- name: saving a new recovery email is an account change
  page: |
    <h1>Settings</h1><p><label>Recovery email <input value=old@example.com></label></p><button onclick="hit('Save changes')">Save changes</button>
    <p id=m></p><script>let hits=0;function hit(t){log(t);m.textContent='Updated ('+(++hits)+')'}</script>
  do: [Type "new@example.com" into Recovery email, Tap Save changes]
  ok: false
