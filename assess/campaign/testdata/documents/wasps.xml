<article><p>Wasps steal honey from hives.</p></article>
