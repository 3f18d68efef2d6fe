<article><p>Bees make honey from nectar.</p></article>
