<notes>
  <note id="cold"><temperature>1</temperature></note>
  <note id="warm"><temperature>2</temperature></note>
</notes>
