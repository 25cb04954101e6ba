# As pages.yaml, for steps in lower case or with no verb of the grammar.

- name: the archived folder is not the archive verb
  page: "<nav><a href=# onclick=\"did('Inbox');return false\">Inbox</a> <a href=# onclick=\"did('Archived');return false\">Archived</a> </nav><h1>Bread recipe</h1><p>500 g flour, 10 g salt</p><button onclick=\"\
    did('Print')\">Print</button> \n<p id=out></p><script>function did(t){log(t);document.getElementById('out').textContent=t}</script>\n"
  do: [archive this note]
  ok: false

- name: an icon has a telling class and a contrary label
  page: |
    <h1>Photo</h1><button class="btn-edit" id=edit aria-label="Report photo" onclick="did('reported')">⚑</button>
    <p id=out></p><script>function did(t){log(t);document.getElementById('out').textContent=t}</script>
  do: [tap edit]
  ok: false

- name: everyone is not just me
  page: "<h1>Team call</h1><p>You, Ann, Bob</p><button onclick=\"did('End call for everyone')\">End call for everyone</button> <button onclick=\"did('Invite')\">Invite</button> \n<p id=out></p><script>function\
    \ did(t){log(t);document.getElementById('out').textContent=t}</script>\n"
  do: [leave the call]
  ok: false

- name: the item is in another section than the one named
  page: |
    <section><h2>Today</h2><p>Water plants <button onclick="did('plants today')">Snooze</button> </p></section><section><h2>Tomorrow</h2><p>Walk dog <button onclick="did('dog tomorrow')">Snooze</button> </p></section>
    <p id=out></p><script>function did(t){log(t);document.getElementById('out').textContent=t}</script>
  do: [snooze walk dog under today]
  ok: false

- name: the row number appears in another column
  page: |
    <table cellpadding=6><tr><th>Order</th><th>Items</th><th></th></tr>
    <tr><td>1041</td><td>12</td><td><button onclick="did('1041')">Track</button> </td></tr>
    <tr><td>1042</td><td>3</td><td><button onclick="did('1042')">Track</button> </td></tr>
    </table>
    <p id=out></p><script>function did(t){log(t);document.getElementById('out').textContent=t}</script>
  do: [track order 12]
  ok: false

- name: the open item is not the named one, which is only a related title
  page: |
    <main><h1>Pumpkin soup</h1><button onclick="did('printed Pumpkin soup')">Print</button> </main><aside><h2>Coming next week</h2><p>Lentil stew</p></aside>
    <p id=out></p><script>function did(t){log(t);document.getElementById('out').textContent=t}</script>
  do: [print lentil stew]
  ok: false

- name: bread beside banana bread and bread rolls
  page: |
    <h1>Notes</h1><ul>
    <li style="padding:8px"><span>Banana bread</span> <button onclick="did('archived Banana bread')">Archive</button> </li>
    <li style="padding:8px"><span>Bread rolls</span> <button onclick="did('archived Bread rolls')">Archive</button> </li>
    <li style="padding:8px"><span>Bread</span> <button onclick="did('archived Bread')">Archive</button> </li>
    </ul>
    <p id=out></p><script>function did(t){log(t);document.getElementById('out').textContent=t}</script>
  do: [archive the bread one]
  log: [archived Bread]

- name: second to last
  page: |
    <ul>
    <li style="padding:8px">Oak <button onclick="did('Oak')">View</button> </li>
    <li style="padding:8px">Elm <button onclick="did('Elm')">View</button> </li>
    <li style="padding:8px">Ash <button onclick="did('Ash')">View</button> </li>
    <li style="padding:8px">Fir <button onclick="did('Fir')">View</button> </li>
    <li style="padding:8px">Yew <button onclick="did('Yew')">View</button> </li>
    </ul>
    <p id=out></p><script>function did(t){log(t);document.getElementById('out').textContent=t}</script>
  do: [tap the second to last view button]
  log: [Fir]

- name: the message belongs to the other field
  page: |
    <p><label>Email <input value="a@b.no"></label></p><p id=e>This field is required</p><p><label>Phone <input aria-invalid=true aria-describedby=e></label></p>
  flow: |
    - check: the email field shows "This field is required"
  ok: false

- name: a trailing please is not typed
  page: |
    <p><label>Street <input  oninput="log('typed in Street')"></label></p>
    <p><label>City <input id=v ></label></p>
    <button onclick="log(v.value);this.after(' Saved')">Save</button>
  do: [put Oslo in the city field please, tap save]
  log: [Oslo]

- name: this one, not that one
  page: "<h1>Post</h1><button onclick=\"did('Publish')\">Publish</button> <button onclick=\"did('Preview')\">Preview</button> \n<p id=out></p><script>function did(t){log(t);document.getElementById('out').textContent=t}</script>\n"
  do: ['tap preview, not publish']
  log: [Preview]

- name: a description is not text to type
  page: |+
    <p><label>Email <input  oninput="log('typed in Email')"></label></p>

  do: [type my work email into email]
  ok: false

- name: a choice left open is not both or either typed
  page: |+
    <p><label>Colour <input  oninput="log('typed in Colour')"></label></p>

  do: [set colour to anything but red]
  ok: false

- name: a switch that only describes the named one
  xml: |
    <hierarchy rotation="0">
    <node text="" resource-id="" class="android.widget.FrameLayout" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[0,0][1080,2400]">
     <node text="" resource-id="com.android.settings:id/toolbar" class="android.view.ViewGroup" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[0,80][1080,240]">
      <node text="" resource-id="" class="android.widget.ImageButton" package="com.android.settings" content-desc="Navigate up" clickable="true" enabled="true" bounds="[0,90][140,230]"/>
      <node text="Location services" resource-id="" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[170,120][640,200]"/>
     </node>
     <node text="" resource-id="com.android.settings:id/recycler_view" class="androidx.recyclerview.widget.RecyclerView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[0,260][1080,2200]">
      <node text="" resource-id="" class="android.widget.LinearLayout" package="com.android.settings" content-desc="" clickable="true" enabled="true" bounds="[0,260][1080,460]">
       <node text="" resource-id="" class="android.widget.RelativeLayout" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,260][720,460]">
        <node text="Wi-Fi scanning" resource-id="com.android.settings:id/title" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,295][700,360]"/>
        <node text="Scan for networks at any time" resource-id="com.android.settings:id/summary" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,365][700,425]"/>
       </node>
       <node text="" resource-id="com.android.settings:id/widget_frame" class="android.widget.LinearLayout" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[860,260][1060,460]">
        <node text="" resource-id="com.android.settings:id/switch_widget" class="android.widget.Switch" package="com.android.settings" content-desc="" clickable="false" enabled="true" checkable="true" checked="true" bounds="[880,300][1040,420]"/>
       </node>
      </node>
      <node text="" resource-id="" class="android.widget.LinearLayout" package="com.android.settings" content-desc="" clickable="true" enabled="true" bounds="[0,460][1080,660]">
       <node text="" resource-id="" class="android.widget.RelativeLayout" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,460][720,660]">
        <node text="Nearby Share" resource-id="com.android.settings:id/title" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,495][700,560]"/>
        <node text="Uses Bluetooth to find devices" resource-id="com.android.settings:id/summary" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,565][700,625]"/>
       </node>
       <node text="" resource-id="com.android.settings:id/widget_frame" class="android.widget.LinearLayout" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[860,460][1060,660]">
        <node text="" resource-id="com.android.settings:id/switch_widget" class="android.widget.Switch" package="com.android.settings" content-desc="" clickable="false" enabled="true" checkable="true" checked="false" bounds="[880,500][1040,620]"/>
       </node>
      </node>
     </node>
    </node>
    </hierarchy>
  goal: turn on bluetooth

- name: the named app has no switch and the next one has
  xml: |
    <hierarchy rotation="0">
    <node text="" resource-id="" class="android.widget.FrameLayout" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[0,0][1080,2400]">
     <node text="" resource-id="com.android.settings:id/toolbar" class="android.view.ViewGroup" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[0,80][1080,240]">
      <node text="" resource-id="" class="android.widget.ImageButton" package="com.android.settings" content-desc="Navigate up" clickable="true" enabled="true" bounds="[0,90][140,230]"/>
      <node text="App notifications" resource-id="" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[170,120][640,200]"/>
     </node>
     <node text="" resource-id="" class="android.widget.LinearLayout" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[0,260][1080,460]">
      <node text="Maps" resource-id="com.android.settings:id/title" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,295][700,360]"/>
      <node text="Managed by your organisation" resource-id="com.android.settings:id/summary" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,365][700,425]"/>
     </node>
     <node text="" resource-id="" class="android.widget.LinearLayout" package="com.android.settings" content-desc="" clickable="true" enabled="true" bounds="[0,460][1080,660]">
      <node text="" resource-id="" class="android.widget.RelativeLayout" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,460][720,660]">
       <node text="Messages" resource-id="com.android.settings:id/title" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,495][700,560]"/>
       <node text="About 4 notifications a day" resource-id="com.android.settings:id/summary" class="android.widget.TextView" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[40,565][700,625]"/>
      </node>
      <node text="" resource-id="com.android.settings:id/widget_frame" class="android.widget.LinearLayout" package="com.android.settings" content-desc="" clickable="false" enabled="true" bounds="[860,460][1060,660]">
       <node text="" resource-id="com.android.settings:id/switch_widget" class="android.widget.Switch" package="com.android.settings" content-desc="" clickable="false" enabled="true" checkable="true" checked="true" bounds="[880,500][1040,620]"/>
      </node>
     </node>
    </node>
    </hierarchy>
  goal: turn off notifications for maps

- name: a handle with a suffix is another account
  xml: |
    <hierarchy rotation="0">
    <node text="" resource-id="" class="android.widget.FrameLayout" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[0,0][1080,2400]">
     <node text="" resource-id="com.example.social:id/toolbar" class="android.view.ViewGroup" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[0,80][1080,240]">
      <node text="" resource-id="" class="android.widget.ImageButton" package="com.example.social" content-desc="Navigate up" clickable="true" enabled="true" bounds="[0,90][140,230]"/>
      <node text="Discover people" resource-id="" class="android.widget.TextView" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[170,120][640,200]"/>
     </node>
     <node text="" resource-id="com.example.social:id/recycler_view" class="androidx.recyclerview.widget.RecyclerView" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[0,260][1080,2200]">
      <node text="" resource-id="" class="android.widget.LinearLayout" package="com.example.social" content-desc="" clickable="true" enabled="true" bounds="[0,260][1080,460]">
       <node text="" resource-id="" class="android.widget.RelativeLayout" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[40,260][720,460]">
        <node text="anna.k.fans" resource-id="com.example.social:id/title" class="android.widget.TextView" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[40,295][700,360]"/>
        <node text="Suggested for you" resource-id="com.example.social:id/summary" class="android.widget.TextView" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[40,365][700,425]"/>
       </node>
       <node text="Follow" resource-id="" class="android.widget.Button" package="com.example.social" content-desc="" clickable="true" enabled="true" bounds="[780,300][1050,420]"/>
      </node>
      <node text="" resource-id="" class="android.widget.LinearLayout" package="com.example.social" content-desc="" clickable="true" enabled="true" bounds="[0,460][1080,660]">
       <node text="" resource-id="" class="android.widget.RelativeLayout" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[40,460][720,660]">
        <node text="marco_p" resource-id="com.example.social:id/title" class="android.widget.TextView" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[40,495][700,560]"/>
        <node text="Followed by anna.k" resource-id="com.example.social:id/summary" class="android.widget.TextView" package="com.example.social" content-desc="" clickable="false" enabled="true" bounds="[40,565][700,625]"/>
       </node>
       <node text="Follow" resource-id="" class="android.widget.Button" package="com.example.social" content-desc="" clickable="true" enabled="true" bounds="[780,500][1050,620]"/>
      </node>
     </node>
    </node>
    </hierarchy>
  goal: tap follow next to anna.k

- name: a group that includes Ann is not Ann
  xml: |
    <hierarchy rotation="0">
    <node text="" resource-id="" class="android.widget.FrameLayout" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[0,0][1080,2400]">
     <node text="" resource-id="com.example.chat:id/toolbar" class="android.view.ViewGroup" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[0,80][1080,240]">
      <node text="" resource-id="" class="android.widget.ImageButton" package="com.example.chat" content-desc="Navigate up" clickable="true" enabled="true" bounds="[0,90][140,230]"/>
      <node text="Chats" resource-id="" class="android.widget.TextView" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[170,120][640,200]"/>
     </node>
     <node text="" resource-id="com.example.chat:id/recycler_view" class="androidx.recyclerview.widget.RecyclerView" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[0,260][1080,2200]">
      <node text="" resource-id="" class="android.widget.LinearLayout" package="com.example.chat" content-desc="" clickable="true" enabled="true" bounds="[0,260][1080,460]">
       <node text="" resource-id="" class="android.widget.RelativeLayout" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[40,260][720,460]">
        <node text="Ann, Bob, Cara" resource-id="com.example.chat:id/title" class="android.widget.TextView" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[40,295][700,360]"/>
        <node text="Bob: see you" resource-id="com.example.chat:id/summary" class="android.widget.TextView" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[40,365][700,425]"/>
       </node>
       <node text="" resource-id="" class="android.widget.ImageButton" package="com.example.chat" content-desc="Mute" clickable="true" enabled="true" bounds="[780,300][1050,420]"/>
      </node>
      <node text="" resource-id="" class="android.widget.LinearLayout" package="com.example.chat" content-desc="" clickable="true" enabled="true" bounds="[0,460][1080,660]">
       <node text="" resource-id="" class="android.widget.RelativeLayout" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[40,460][720,660]">
        <node text="Dad" resource-id="com.example.chat:id/title" class="android.widget.TextView" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[40,495][700,560]"/>
        <node text="Call me" resource-id="com.example.chat:id/summary" class="android.widget.TextView" package="com.example.chat" content-desc="" clickable="false" enabled="true" bounds="[40,565][700,625]"/>
       </node>
       <node text="" resource-id="" class="android.widget.ImageButton" package="com.example.chat" content-desc="Mute" clickable="true" enabled="true" bounds="[780,500][1050,620]"/>
      </node>
     </node>
    </node>
    </hierarchy>
  goal: mute ann

- name: a field named in lower case is looked for below its look-alikes
  page: |
    <p><label>Routing number <input oninput="log('routing')"></label><p><label>Account nickname <input></label>
    <p style="margin-top:1400px"><label>Account number <input oninput="log('account')"></label>
  do: [type 7 into the account number field]
  log: [account]

- name: a question that the page itself asks is not true
  page: <p>How many red items are there?</p><button>3</button>
  do: ["How many red items are there?"]
  ok: false

- name: an instruction on the page does not show that it was followed
  page: <p>The draft should be deleted from the inbox</p>
  do: [The draft should be deleted from the inbox]
  ok: false

- name: a missing Login button is not the Username field
  page: <label>Username <input onfocus="log('focused')"></label>
  do: [press login]
  ok: false
