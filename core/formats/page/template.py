"""The page's markup and style. It has no words of its own, so it suits any language."""

PAGE = """\
{% macro quoted(document, span) %}<q>{{ document.text[span[0]:span[1]] | truncate(80) }}</q>
{%- endmacro %}
{% macro chip(mark) %}<span class="chip" style="--hue:{{ hue(mark) }}" title="{{ mark.layer }}">
{{- mark.label }}</span>
{%- endmacro %}
<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Fusen</title>
<style>
:root { color-scheme: light dark; --page: #f4f2ed; --card: #fff; --line: #dfdbd1;
  --text: #24221e; --muted: #6b665c; --ink: 30%; --tint: .13 }
@media (prefers-color-scheme: dark) {
  :root { --page: #191a1e; --card: #24262b; --line: #3a3d45; --text: #eae8e3; --muted: #a5a39e;
    --ink: 74%; --tint: .2 }
}
body { margin: 0 auto; max-width: 56rem; padding: 2rem 1.25rem; background: var(--page);
  color: var(--text); counter-reset: text;
  font: 16px/1.5 system-ui, "Hiragino Sans", "Yu Gothic UI", "Noto Sans CJK JP", sans-serif }
nav { display: grid; grid-template-columns: auto 1fr; gap: .5rem 1rem; align-items: baseline;
  margin: 0 .25rem 1.5rem }
nav h2 { margin: 0; font-size: .8rem; color: var(--muted) }
nav div, header { display: flex; flex-wrap: wrap; gap: .35rem .5rem; align-items: baseline }
article { margin-bottom: 1rem; padding: 1rem 1.4rem; background: var(--card);
  border: 1px solid var(--line); border-radius: 12px; counter-increment: text;
  content-visibility: auto; contain-intrinsic-size: auto 8rem }
header { font-size: .8rem; color: var(--muted); overflow-wrap: anywhere }
header::before { content: counter(text); font-weight: 700 }
header b { font-weight: 600 }
.text { margin: .5rem 0 0; font-size: 1.06rem; line-height: 2.15; white-space: pre-wrap;
  overflow-wrap: anywhere }
mark, .chip { --colour: hsl(var(--hue), 70%, var(--ink)); border-radius: 5px;
  background: hsla(var(--hue), 85%, 55%, var(--tint)) }
mark { padding: .26em .2em; color: inherit; box-shadow: inset 0 -2px var(--colour) }
mark mark { padding: .12em .15em }
mark mark mark { padding: 0 .1em }
mark i::after { content: attr(data-label); margin-left: .45em; color: var(--colour);
  font: 700 .66em system-ui, sans-serif; letter-spacing: .03em; white-space: nowrap }
rt { color: var(--muted) }
.chip { padding: .1rem .55rem; color: var(--colour); font-size: .8rem; font-weight: 600 }
.chip small { margin-left: .4em; font-weight: 400 }
ul { margin: .75rem 0 0; padding: .6rem 0 0; border-top: 1px solid var(--line); list-style: none;
  font-size: .9rem; line-height: 1.9; overflow-wrap: anywhere }
li em { color: var(--muted); font-style: normal; white-space: pre-wrap }
q { quotes: none }
@media print { body { background: none } article { content-visibility: visible } }
</style>
</head>
<body>
<nav>
{% for layer in layers %}
<h2>{{ layer.name }}</h2>
<div>
{% for label in layer.labels if counts[layer.name, label.name] %}
<span class="chip" style="--hue:{{ label.hue }}" title="{{ label.description }}">
{{- label.name }}<small>{{ counts[layer.name, label.name] }}</small></span>
{% endfor %}
</div>
{% endfor %}
</nav>
<main>
{% for text in texts %}
{% set document = text.document %}
<article lang="{{ document.lang or '' }}">
<header>
{% for mark in text.labels %}{{ chip(mark) }}{% endfor %}
{% for name, value in document.meta.items() %}<span><b>{{ name }}</b> {{ value }}</span>{% endfor %}
</header>
<p class="text" dir="auto">
{%- for kind, piece, mark in text.steps %}
{% if kind == "text" %}{{ piece }}
{%- elif mark.value and not mark.label and mark.start != mark.end %}
{% if kind == "open" %}<ruby>
{%- else %}<rt>{{ mark.value if kind == "close" }}</rt></ruby>{% endif %}
{% elif kind == "open" %}<mark style="--hue:{{ hue(mark) }}" title="{{ mark.layer }}">
{%- elif kind == "close" and (mark.value or mark.label) %}
<i data-label="{{ [mark.value, mark.label] | select | join(' ') }}"></i></mark>
{%- else %}</mark>{% endif %}
{% endfor %}</p>
{% if text.listed %}
<ul>
{% for mark in text.listed %}
<li>
{% if mark.ends %}
{{ quoted(document, mark.ends[0]) }} — {{ chip(mark) }} → {{ quoted(document, mark.ends[1]) }}
{% else %}
{% if mark.start is not none %}{{ quoted(document, mark.span) }} {% endif %}
{% if mark.label %}{{ chip(mark) }}{% endif %}
{% endif %}
 <em>{{ [mark.value, remarks(mark)] | select | join(" · ") }}</em></li>
{% endfor %}
</ul>
{% endif %}
</article>
{% endfor %}
</main>
</body>
</html>
"""
