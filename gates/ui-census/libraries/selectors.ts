import type * as t from "@babel/types";
import { Cell, cellOf, DATA, type Machine, type Value } from "../flow/model.ts";
import { isMember, keyOf, marks } from "../flow/syntax.ts";

function nameOf(m: Machine, node: t.Node): Value {
  const key = keyOf(node);
  return key === undefined ? DATA : m.text(key);
}

function fieldsOfPattern(m: Machine, pattern: t.Node): Cell {
  if (pattern.type === "ObjectPattern") return cellOf(...pattern.properties.map((each) => nameOf(m, each)));
  const reads = marks(pattern).variable?.reads;
  return reads ? cellOf(...reads.map((read) => fieldsOf(m, read))) : cellOf(DATA);
}

/** The names of the fields that the code around an expression reads of it. Plain data stands for all of them. */
export function fieldsOf(m: Machine, node: t.Node): Cell {
  const { up, within } = marks(node);
  return m.once(
    node,
    fieldsOf,
    () =>
      new Cell((cell) => {
        if (isMember(up) && up.object === node) cell.add(nameOf(m, up));
        else if (up.type === "VariableDeclarator") cell.from(fieldsOfPattern(m, up.id));
        else if (up.type === "CallExpression" && up.arguments[0] === node)
          cell.from(fieldsRead(m, m.evaluate(up.callee, m.general(within))));
        else cell.add(DATA);
      }),
  );
}

/** The names of the fields that selectors read of the state that they are given. */
export function fieldsRead(m: Machine, selectors: Cell): Cell {
  return selectors.map((selector) => {
    if (selector.kind === "native") return m.member(selector, "\0fields");
    if (selector.kind === "absent") return undefined;
    const [state] = selector.kind === "function" ? (selector.node as t.Function).params : [];
    return state ? fieldsOfPattern(m, state) : DATA;
  });
}
