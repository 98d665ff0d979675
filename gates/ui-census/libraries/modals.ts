import { renderEach, renderForeign } from "../flow/elements.ts";
import { arg, byName, INERT, model, orElse, present, record, VALUE } from "../flow/kit.ts";
import { cellOf, type Call, type Cell, type Machine, type Native, type Value } from "../flow/model.ts";
import { stateOf } from "../flow/state.ts";
import type { Library } from "./library.ts";

/** Mounts a component with some props, to which the library adds its own. */
function show(call: Call, modal: Cell, given: Cell): Value {
  stateOf(call.m, call.site).set(call);
  const props = byName((key, m) => orElse(m.get(given, key), () => VALUE));
  renderEach(call, modal, cellOf(props));
  call.from.whenReached(() =>
    present(modal).each(
      ({ kind }) =>
        (kind === "text" || kind === "data") &&
        call.from.open({ kind: "dynamic-call", detail: "a modal that is shown by its id" }, call.site),
    ),
  );
  return VALUE;
}

const exports = {
  create: model((call) => arg(call, 0)),
  show: model((call) => show(call, arg(call, 0), arg(call, 1))),
  useModal: model((hook) =>
    record({ show: model((call) => show(call, arg(hook, 0), cellOf(arg(hook, 1), arg(call, 0)))) }, VALUE),
  ),
};

/** Mantine's registered modals are not told apart, so each may get the `innerProps` of any. */
const innerProps = (m: Machine): Cell => m.heap(innerProps, "all");
const openContextModal = model((call) => {
  if (call.frame.depth === 0) innerProps(call.m).from(call.m.get(call.args.at(-1) ?? cellOf(), "innerProps"));
  INERT.call!(call);
});
const modals = record({ openContextModal }, INERT);
const ModalsProvider: Native = {
  kind: "native",
  render: (call) => renderForeign(call, record({ innerProps: cellOf(VALUE, innerProps(call.m)) }, VALUE)),
};

/** Packages that show a component when a function is called. */
export const MODALS: Library[] = [
  { packages: "@ebay/nice-modal-react ez-modal-react", exports, other: VALUE },
  {
    packages: "@mantine/modals",
    exports: { modals, openContextModal, ModalsProvider, useModals: model(() => modals) },
    other: INERT,
  },
];
