<article><title>Clover</title><p>Clover yields nectar all summer.</p></article>
