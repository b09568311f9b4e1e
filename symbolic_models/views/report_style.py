"""The style sheet of a report: light and dark, narrow and wide, and on paper."""

STYLE = """
:root { color-scheme: light dark; --paper: #fbfaf7; --card: #fff; --ink: #1b2733; --faint: #55626f; --rule: #e0e3e6;
  --accent: #0b5c91; --tint: #e6f0f7; --bar: #3d8fc4; --good: #00694d; --bad: #b3261e;
  --warn: #835a00; --cream: #fdf3dd; }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #11161b; --card: #1a2128; --ink: #e3e8ec; --faint: #9ba8b4; --rule: #2e3943; --accent: #7fc0ee;
    --tint: #22323f; --bar: #4f9fd4; --good: #5fd3ac; --bad: #ff958c; --warn: #eec56a; --cream: #312a18; }
  figure > svg { filter: invert(.9) hue-rotate(180deg); }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 68rem; padding: 3rem 1.5rem 4rem; background: var(--paper); color: var(--ink);
  font: 16px/1.55 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
  overflow-wrap: anywhere; }
h1, h2 { font-family: Charter, "Iowan Old Style", Georgia, "Liberation Serif", serif; line-height: 1.15; }
h1 { font-size: 2.6rem; margin: .2rem 0 .5rem; }
h2 { font-size: 1.75rem; margin: 3.2rem 0 .6rem; padding-top: 1.2rem; border-top: 2px solid var(--ink); }
h3 { font-size: 1.1rem; margin: 2rem 0 .4rem; }
p { margin: .5rem 0; }
code, pre { font: .88em/1.5 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
code { color: var(--accent); }
small code { font-size: .95em; }
pre { background: var(--tint); padding: .6rem .8rem; border-radius: 6px; }
small { display: block; color: var(--faint); font-size: .85rem; }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1.4rem; margin-top: 1.4rem; }
a { color: var(--accent); text-underline-offset: .2em; }
footer { margin-top: 3rem; }
footer, .lead { color: var(--faint); }
.kicker { color: var(--accent); font-size: .8rem; font-weight: 600; letter-spacing: .12em; text-transform: uppercase; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .7rem; margin: 1.4rem 0; }
.figures div, article, figure, .sheet { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; }
.figures div { padding: .7rem 1rem; }
.figures b { display: block; font-size: 1.6rem; line-height: 1.25; }
.chips { display: flex; flex-wrap: wrap; gap: .35rem; }
.chips > span { background: var(--tint); border-radius: 4px; padding: .1rem .55rem; font-size: .85rem; }
.chips i { color: var(--faint); }
.note { background: var(--cream); border-left: 3px solid var(--warn); padding: .5rem .9rem; font-size: .92rem; }
.sheet, figure, article { margin: .9rem 0; overflow-x: auto; }
article { padding: .7rem 1.1rem; }
article h4 { margin: .2rem 0 .4rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.sheet table { width: 100%; }
th { color: var(--faint); font-size: .78rem; font-weight: 600; letter-spacing: .03em;
  text-align: left; overflow-wrap: normal; }
th, td { padding: .4rem .9rem; vertical-align: baseline; }
td { border-top: 1px solid var(--rule); }
article table { font-size: .9rem; margin: .5rem 0; overflow-wrap: break-word; }
.number, .share { text-align: right; white-space: nowrap; width: 1%; }
.meter { display: inline-block; width: 6rem; height: .5rem; margin-left: .6rem;
  background: var(--tint); border-radius: 2px; }
.meter span { display: block; height: 100%; background: var(--bar); border-radius: 2px; }
.verdict { float: right; margin-left: 1rem; padding: 0 .6rem; border: 1px solid;
  border-radius: 1rem; font-size: .8rem; }
.proved { color: var(--good); } .refuted { color: var(--bad); } .undecided { color: var(--warn); }
figure { padding: .5rem; text-align: center; }
figure > svg { max-width: 100%; height: auto; }
.sheet td:first-child { min-width: 8rem; }
@media (min-width: 40rem) { .sheet td:first-child { min-width: 12rem; } }
@media screen and (max-width: 40rem) {
  body { padding: 1.5rem .8rem; } h1 { font-size: 1.9rem; } th, td { padding: .4rem .5rem; }
  figure > svg { max-width: 50rem; } .meter { width: 2rem; }
}
@page { margin: 16mm; }
@media print {
  :root { color-scheme: light; --paper: #fff; font-size: 10pt; }
  body { max-width: none; padding: 0; font-size: 1rem; print-color-adjust: exact; }
  nav { display: none; }
  h2, h3, h4, .lead { break-after: avoid; }
  tr, figure, .figures, .note { break-inside: avoid; }
  .sheet, figure, article { overflow: visible; }
  figure > svg { max-height: 220mm; }
}
"""
