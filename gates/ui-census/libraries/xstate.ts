import {
  allArgs,
  arg,
  exactText,
  flattened,
  functions,
  model,
  named,
  present,
  reachable,
  react,
  record,
  run,
  tuple,
  VALUE,
  WRAPS,
} from "../flow/kit.ts";
import { Cell, cellOf, DATA, STORED, type Call, type Machine, type Native, type Value } from "../flow/model.ts";
import { stateOf } from "../flow/state.ts";
import type { Library } from "./library.ts";

/** A machine's definition, and the options in which its named actions, guards and services are found. */
interface Chart {
  config: Cell;
  options: Cell;
}

const TABLES = "actions guards services actors activities";
const STATE = record(
  {
    ...named(
      "matches can hasTag",
      model(() => DATA),
    ),
  },
  STORED,
);

/** The members of these names that a cell's objects have, with lists spread out. */
function under(m: Machine, cell: Cell, names: string): Cell {
  const objects = cell.map((value) => (value.kind === "text" ? undefined : value));
  return flattened(m, present(cellOf(...names.split(" ").map((name) => m.get(objects, name)))));
}

/** The machine and all its states, at any depth. */
function statesOf(m: Machine, config: Cell): Cell {
  const all = cellOf(config);
  return all.from(m.get(under(m, all, "states"), undefined));
}

/** The states that some transitions lead to. They are found by name alone, wherever they are nested. */
function targetsOf(m: Machine, transitions: Cell, all: Cell): Cell {
  const paths = cellOf(
    transitions.map((value) => (value.kind === "object" ? undefined : value)),
    under(m, transitions, "target"),
  );
  return present(paths).map((path) => {
    const text = exactText(path);
    const names = text === undefined || /^#[^.]*$/.test(text) ? [undefined] : text.split(".");
    return present(cellOf(...names.map((name) => m.get(under(m, all, "states"), name))));
  });
}

/** Runs all that follows from taking some transitions or entering some states, until another event is needed. */
function advance(call: Call, { config, options }: Chart, taken: Cell, entered: Cell): void {
  const { m } = call;
  const all = statesOf(m, config);
  const invoked = under(m, entered, "invoke");
  entered.from(targetsOf(m, taken, all));
  entered.from(
    entered.map((state) =>
      cellOf(m.member(state, "initial")).map((name) =>
        present(m.get(under(m, cellOf(state), "states"), exactText(name))),
      ),
    ),
  );
  taken.from(
    cellOf(under(m, invoked, "onDone onError"), under(m, entered, "always"), under(m, under(m, entered, "on"), "")),
  );
  taken.from(flattened(m, m.get(under(m, entered, "after"), undefined)));
  taken.from(
    under(m, entered, "type").map((type) => (exactText(type) === "final" ? under(m, all, "onDone") : undefined)),
  );
  const code = cellOf(
    under(m, taken, "actions cond guard"),
    under(m, entered, "entry activities"),
    under(m, all, "exit"),
    under(m, invoked, "src"),
  );
  const names = code.map((each) => (each.kind === "object" ? m.member(each, "type") : each));
  const given = names.map((each) =>
    each.kind === "text" || each.kind === "data" ? present(m.get(under(m, options, TABLES), exactText(each))) : each,
  );
  run(call, functions(run(call, given, [], STORED)), [], VALUE);
}

function actorOf(made: Call, chart: Chart): Native {
  const { m } = made;
  const state = stateOf(m, chart.config.node ?? made.site);
  const snapshot = state.value.add(STATE);
  advance(react(made, []), chart, new Cell(), cellOf(chart.config));
  const send = model((call) => {
    state.set(call);
    const types = arg(call, 0).map((event) => (event.kind === "text" ? event : m.member(event, "type")));
    const tables = under(m, statesOf(m, chart.config), "on");
    const taken = types.map((type) =>
      flattened(m, present(cellOf(m.get(tables, exactText(type)), m.get(tables, "*")))),
    );
    call.from.whenReached(() => advance(call, chart, cellOf(taken), new Cell()));
  });
  const listens = model((call) => (run(react(call, [snapshot]), functions(allArgs(call)), [snapshot]), actor));
  const actor: Native = record({
    send,
    ...named("subscribe onTransition onChange onDone", listens),
    ...named(
      "start stop",
      model(() => actor),
    ),
    ...named("state initialState", snapshot),
    getSnapshot: model(() => snapshot),
    unsubscribe: VALUE,
  });
  return actor;
}

function machineOf(chart: Chart): Native {
  const withOptions = (call: Call, at: number): Chart => ({ ...chart, options: cellOf(chart.options, arg(call, at)) });
  // Invoking a machine as a child starts it.
  const self: Native = model(
    (call) => advance(call, chart, new Cell(), cellOf(chart.config)),
    {
      "\0start": model((call) => actorOf(call, withOptions(call, 0))),
      ...named(
        "withConfig provide",
        model((call) => machineOf(withOptions(call, 0))),
      ),
      withContext: model(() => self),
    },
    VALUE,
  );
  return self;
}

function started(call: Call): Cell {
  return arg(call, 0).map((given) => {
    if (given.kind === "function") return run(call, call.m.get(run(call, cellOf(given)), "\0start"), [arg(call, 1)]);
    const start = cellOf(call.m.member(given, "\0start"));
    return start.map((each): Cell | Value =>
      each.kind === "native" ? run(call, cellOf(each), [arg(call, 1)]) : given,
    );
  });
}

const snapshotOf = (call: Call, actors: Cell): Cell => call.m.get(actors, "state");
const useMachine = model((call) => {
  const actors = started(call);
  return tuple(snapshotOf(call, actors), call.m.get(actors, "send"), actors);
});

/** XState 4 and 5. Which state a machine is in is not worked out, so an event takes every transition that it has. */
export const XSTATE: Library = {
  packages: "xstate @xstate/react",
  exports: {
    ...named(
      "Machine createMachine",
      model((call) => machineOf({ config: arg(call, 0), options: arg(call, 1) })),
    ),
    setup: model((made) =>
      record({ createMachine: model((call) => machineOf({ config: arg(call, 0), options: arg(made, 0) })) }),
    ),
    ...named("interpret createActor useInterpret useActorRef", model(started)),
    ...named("useMachine useActor useService", useMachine),
    useSelector: model((call) =>
      cellOf(
        STORED,
        run(call, arg(call, 1), [snapshotOf(call, arg(call, 0))]),
        snapshotOf(call, arg(call, 0)).map(() => undefined),
      ),
    ),
    ...named("fromPromise fromCallback", WRAPS),
    assign: model((made) => model((call) => void run(call, reachable(call.m, arg(made, 0), 1), [], STORED))),
    ...named("State log", VALUE),
  },
};
