<article><title>Bees</title><p>Bees make honey from nectar.</p></article>
