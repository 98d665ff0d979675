import { allArgs, arg, byName, functions, itemsIn, model, passive, run, VALUE } from "../flow/kit.ts";
import { Cell, cellOf, DATA, type Call, type Machine, type Native } from "../flow/model.ts";
import type { Library } from "./library.ts";

const VALIDATES = /^(?:(?:safeP|p)arse(?:Async)?|spa|validate(?:Sync)?(?:At)?|isValid(?:Sync)?|cast)$/;

/** The app's functions that validating with some schemas runs. */
function checksOf(m: Machine, schemas: Cell): Cell {
  return schemas.map((value) =>
    value.kind === "native"
      ? functions(cellOf(m.member(value, "\0checks")))
      : value.kind === "function"
        ? value
        : undefined,
  );
}

/** Runs the refinements of some schemas. A function among them may give a further schema. */
export function validate(call: Call, schemas: Cell): void {
  run(call, functions(call.m.get(run(call, checksOf(call.m, schemas), [], VALUE), "\0checks")), [], VALUE);
}

/** A schema keeps the functions that it is given, and those of the schemas that it is made from. */
function schema(checks: Cell | undefined): Native {
  const validates = model(
    (call) => (
      validate(
        call,
        cellOf(
          checks ?? DATA,
          arg(call, 0).map((value) => (value.kind === "native" ? value : undefined)),
        ),
      ),
      DATA
    ),
  );
  const self: Native = passive({
    ...byName((key) => (key === "\0checks" ? (checks ?? DATA) : VALIDATES.test(key) ? validates : self)),
    call(call) {
      const { m, site } = call;
      const held = m.heap(site, "checks");
      if (call.frame.depth === 0) {
        const given = allArgs(call);
        held.from(new Cell((cell) => cell.from(checks ?? DATA).from(checksOf(m, cellOf(given, itemsIn(m, given))))));
      }
      call.result.add(m.once(site, schema, () => schema(held)));
    },
  });
  return self;
}

/** Validators, and what turns one into a form's resolver. */
export const SCHEMAS: Library[] = [
  { packages: "zod yup valibot joi superstruct", other: schema(undefined) },
  {
    packages: "@hookform/resolvers zod-formik-adapter",
    other: byName(() => model((made) => model((call) => validate(call, arg(made, 0))))),
  },
];
