<?xml version="1.0" encoding="ISO-8859-1"?>
<d><title>Café</title><p>“honey” cake…</p></d>
