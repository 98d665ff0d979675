import { arg, functions, model, passive, reachable, react, run, runCallbacks, type Members } from "../flow/kit.ts";
import { stateOf } from "../flow/state.ts";
import { listen } from "../flow/methods.ts";
import { cellOf, type Call, type Cell, type Native } from "../flow/model.ts";
import { keyOf } from "../flow/syntax.ts";
import type { Library } from "./library.ts";

function binds(call: Call, event: string, handlers: Cell): void {
  const given = model((heard) => run(heard, handlers, [], EDITOR));
  listen(call, cellOf(call.m.text(event)), cellOf(given));
}

const MEMBERS: Members = {
  dispatch: model((call) => stateOf(call.m, MEMBERS).set(call)),
  updateListener: {
    kind: "native",
    get: () => model((call) => void run(react(call, [stateOf(call.m, MEMBERS).value]), arg(call, 0), [], EDITOR)),
  },
  keymap: { kind: "native", get: () => model((call) => binds(call, "keydown", reachable(call.m, arg(call, 0), 2))) },
  domEventHandlers: model((call) => {
    const [literal] = "arguments" in call.site ? call.site.arguments : [];
    const events = literal?.type === "ObjectExpression" ? literal.properties.map(keyOf) : [undefined];
    for (const event of events) binds(call, event ?? "input", functions(call.m.get(arg(call, 0), event)));
  }),
};

/** Any part of the editor. Key bindings and DOM handlers are roots, and a transaction runs the update listeners. */
const EDITOR: Native = passive({
  kind: "native",
  get: (key = "") => (Object.hasOwn(MEMBERS, key) ? MEMBERS[key]! : EDITOR),
  call(call) {
    runCallbacks(call, EDITOR);
    call.result.add(EDITOR);
  },
});

/** CodeMirror 6. */
export const CODEMIRROR: Library = { packages: "@codemirror/* codemirror", other: EDITOR };
