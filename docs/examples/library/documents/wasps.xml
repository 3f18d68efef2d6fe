<article><title>Wasps</title><p>Wasps steal honey from hives.</p></article>
