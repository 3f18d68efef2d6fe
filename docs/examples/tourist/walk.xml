<contexts>
  <context id="station">
    <location>0, 0</location> <time>09:59</time> <temperature>18</temperature> <season>2</season>
  </context>
  <context id="walking">
    <location>100, 0</location> <time>10:00</time> <temperature>18</temperature> <season>2</season>
  </context>
</contexts>
