<atlas><name>Hives of Zürich</name><l>Bees <a href="play.xml">gathering</a> honey &amp; wax</l><l/></atlas>
