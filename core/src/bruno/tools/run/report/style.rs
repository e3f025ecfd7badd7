//! The style sheet of the HTML report, for light and dark.

pub(super) const STYLE: &str = r"
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f1f3f6; --line: #d9dde3; --text: #1c2128; --soft: #59636e;
  --failed: #c0262d; --error: #a34e00; --passed: #18733a; --skipped: #59636e;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --card: #191d24; --well: #101318; --line: #313844; --text: #e4e8ee; --soft: #9aa5b3;
    --failed: #ff8580; --error: #f0b054; --passed: #5fd182; --skipped: #9aa5b3;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 64rem; margin: 0 auto; padding: 2rem 1rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
.failed { --tone: var(--failed); }
.error { --tone: var(--error); }
.passed { --tone: var(--passed); }
.skipped { --tone: var(--skipped); }
h1 { margin: 0; font-size: 1.7rem; }
h2 { margin: 2rem 0 .6rem; font-size: 1.1rem; }
p { margin: .5rem 0; white-space: pre-wrap; }
.badge {
  margin-left: .4rem; padding: .2rem .7rem; border-radius: 1rem; background: var(--tone); color: var(--card);
  font-size: .85rem; text-transform: uppercase; letter-spacing: .04em; vertical-align: middle; white-space: nowrap;
}
.facts { display: flex; flex-wrap: wrap; gap: .4rem 2rem; margin: .8rem 0 1.2rem; }
dt, footer { color: var(--soft); font-size: .8rem; }
dd { margin: 0; }
nav { display: grid; grid-template-columns: repeat(auto-fit, minmax(7rem, 1fr)); gap: .6rem; }
.tile, .result, .fault, .warnings, section > pre {
  border: 1px solid var(--line); border-radius: .5rem; background: var(--card);
}
.tile { padding: .6rem .9rem; color: var(--soft); text-decoration: none; }
.tile b { display: block; color: var(--tone, var(--soft)); font-size: 1.5rem; line-height: 1.2; }
a.tile:hover { border-color: var(--tone); }
.fault { margin-top: 1.5rem; padding: .7rem 1rem; border-color: var(--failed); color: var(--failed); }
.warnings { margin: 0; padding: .7rem 1rem .7rem 2rem; }
summary { cursor: pointer; }
.result { margin: .4rem 0; border-left: 4px solid var(--tone); }
.result > summary { display: flex; flex-wrap: wrap; gap: 0 .7rem; align-items: baseline; padding: .5rem .9rem; }
.result > summary::before { content: '▸'; color: var(--soft); }
.result[open] > summary::before { content: '▾'; }
.result > div { padding: .3rem .9rem .8rem; border-top: 1px solid var(--line); }
.method { min-width: 3.3rem; color: var(--soft); font: 600 .8rem var(--mono); }
.name { flex: 1 1 12rem; font-weight: 600; }
.answer { color: var(--soft); font-size: .9rem; }
.url { color: var(--soft); font: .85rem/1.5 var(--mono); }
.reason { color: var(--tone); }
.checks { margin: .5rem 0; padding: 0; list-style: none; }
.checks li { padding: .15rem 0; }
.checks b { display: inline-block; width: 1rem; color: var(--tone); }
.checks p { margin: .1rem 0 .1rem 1.3rem; font-size: .9rem; }
.checks p:first-of-type { color: var(--tone); }
.checks span { display: inline-block; width: 4.5rem; color: var(--soft); }
.result details > summary { padding: .15rem 0; color: var(--soft); font-size: .9rem; }
code, pre { font: .85rem/1.5 var(--mono); }
pre {
  max-height: 24rem; margin: .2rem 0 .5rem; padding: .7rem .9rem; border-radius: .4rem; background: var(--well);
  overflow: auto; white-space: pre-wrap;
}
footer { margin-top: 2.5rem; }
@media print { pre { max-height: none; } }
";
