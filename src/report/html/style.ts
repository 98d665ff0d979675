/** The page's style sheet. A test holds it to contrast-sweep in both schemes. */
export const STYLE = `
:root{color-scheme:light dark;--page:#f6f7f9;--card:#fff;--ink:#1b1f27;--soft:#535c6b;--rule:#d9dde4;--accent:#1d56c4;
--good:#11602f;--good-tint:#dcf3e3;--bad:#a3161f;--bad-tint:#fde4e4;--open:#6d4a00;--open-tint:#fcefc7;--tint:#eaedf2;
--line1:#c2410c;--line2:#0f7b6c;--line3:#9333b8;--line4:#8a6d00;--line5:#c0266d}
@media(prefers-color-scheme:dark){:root{--page:#101319;--card:#191d26;--ink:#e7eaf0;--soft:#a4adbd;--rule:#323947;
--accent:#86b2ff;--good:#8ee0aa;--good-tint:#15341f;--bad:#ffa9a9;--bad-tint:#451a1d;--open:#f3d27a;--open-tint:#3a2e0c;
--tint:#272d39;--line1:#ff9f66;--line2:#4fd1bd;--line3:#d79bf5;--line4:#dcc255;--line5:#ff8fbd}}
*{box-sizing:border-box}
body{margin:0;background:var(--page);color:var(--ink);font:15px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}
main{max-width:1160px;margin:auto;padding:20px 16px 48px}
h1,h2{display:flex;align-items:center;gap:10px}
h1{font-size:26px;margin:0 0 14px}h2{font-size:20px;margin:32px 0 10px}h3{font-size:15px;margin:0 0 10px}
h4{font-size:14px;margin:12px 0 6px}p{margin:6px 0}
code,pre,.source{font:13px/1.5 ui-monospace,Menlo,Consolas,monospace}
pre{margin:6px 0;padding:8px 10px;border-radius:6px;background:var(--tint);white-space:pre-wrap;user-select:all}
:focus-visible{outline:2px solid var(--accent);outline-offset:1px}
nav{display:grid;gap:10px;grid-template-columns:repeat(auto-fill,minmax(min(100%,230px),1fr))}
.card>*+*{margin-top:10px}.card>details>summary{color:inherit;font-size:15px;font-weight:700}
nav a,.chapter>*{min-width:0;padding:14px;border:1px solid var(--rule);border-radius:10px;background:var(--card)}
nav a{color:inherit;text-decoration:none}nav a:hover{border-color:var(--accent)}
nav a>span:not(.badge){display:block;margin-top:4px;color:var(--soft);font-size:13px}
.chapter{display:grid;gap:12px;grid-template-columns:1fr 1fr}.chapter>*{grid-column:1/-1}
.badge{display:inline-block;padding:1px 8px;border-radius:6px;background:var(--tint);font-size:13px;font-weight:600;
width:max-content;max-width:26ch}
.badge.good{color:var(--good);background:var(--good-tint)}.badge.bad{color:var(--bad);background:var(--bad-tint)}
.badge.open,.cause{color:var(--open);background:var(--open-tint)}
.cause{margin-bottom:10px;padding:4px 12px;border-radius:6px}
.controls{display:flex;flex-wrap:wrap;align-items:center;gap:8px;margin-bottom:8px}
input,select,button{max-width:100%;padding:6px 10px;border:1px solid var(--soft);border-radius:6px;background:var(--card);color:inherit;font:inherit}
input{flex:1 1 160px;min-width:0}::placeholder{color:var(--soft);opacity:1}
button{margin-top:10px;cursor:pointer}button:active{background:var(--tint)}
output,th,figcaption,.chart span,summary{color:var(--soft);font-size:13px}
.frame{overflow-x:auto}table{width:100%;border-collapse:collapse;font-size:14px}
th,td{padding:6px 14px 6px 0;text-align:left;vertical-align:top}th{font-weight:600}th,.word{white-space:nowrap}
tbody tr{border-top:1px solid var(--rule)}.plain td,.ledger td:not(:last-child){overflow-wrap:break-word}
summary{cursor:pointer}ol{margin:4px 0;padding-left:26px}summary code{color:var(--ink)}
.bars{display:grid;grid-template-columns:fit-content(55%) 1fr max-content;align-items:center;gap:4px 10px;margin:0;font-size:14px}
.bars dd{margin:0;text-align:right;font-variant-numeric:tabular-nums}
.bars i{display:block;min-width:2px;height:10px;border-radius:2px;background:var(--accent)}
.tiles,.samples{display:grid;gap:6px;align-items:start;grid-template-columns:repeat(auto-fill,minmax(min(100%,260px),1fr))}
.tile,.sample{padding:6px 10px;border:1px solid var(--rule);border-radius:6px;font-size:13px}
.tile summary{color:inherit}.tile.bad{border-color:var(--bad)}.tile.open{border-color:var(--open)}
.sample h4{margin-top:4px}.sample img{display:block;max-width:100%;margin:8px 0;border:1px solid var(--rule)}
figure{display:flex;align-items:center;gap:10px;margin:6px 0}figure svg{flex:none;width:54px;border:1px solid var(--rule)}
[data-items]>details{padding:5px 0;border-top:1px solid var(--rule)}
.source{margin-top:6px}.source div{padding-left:58px;white-space:pre-wrap}
.source b{display:inline-block;width:58px;margin-left:-58px;padding-right:12px;color:var(--soft);font-weight:400;text-align:right;user-select:none}
.source .marked{background:var(--bad-tint)}.marked b{border-left:3px solid var(--bad)}mark{background:none;color:inherit}
.source .gap{margin-top:6px;border-top:1px dashed var(--rule)}
.chart{display:grid;grid-template-columns:max-content 1fr;gap:18px 8px;margin:16px 0 8px}
.chart>svg{width:100%;height:170px;overflow:visible;border:solid var(--rule);border-width:0 0 1px 1px}
.x,.y{display:flex;justify-content:space-between;gap:12px}.y{flex-direction:column;margin:-9px 0;text-align:right}
.x{grid-column:2;text-align:center}.x>:is(:first-child,:last-child){flex:none}
.line,.mark{fill:none;stroke:var(--accent);stroke-width:2;vector-effect:non-scaling-stroke}.line0{stroke-width:3}
.line1{stroke:var(--line1)}.line2{stroke:var(--line2);stroke-dasharray:8 3}.line3{stroke:var(--line3);stroke-dasharray:3 3}
.line4{stroke:var(--line4);stroke-dasharray:12 3 2 3}.line5{stroke:var(--line5);stroke-dasharray:6 6}
.mark{stroke:var(--bad)}.key{width:28px;height:12px;margin-right:8px}
@media(min-width:761px){.chapter>.half{grid-column:auto}.ledger td:last-child{min-width:32%}}
@media(max-width:760px){.ledger thead{display:none}.ledger,.ledger tbody,.ledger tr{display:block}.ledger tr{padding:8px 0}
.ledger td{display:inline-block;padding:0 6px 0 0;overflow-wrap:anywhere!important}.ledger td:last-child{display:block}}
`;
