import { renderForeign } from "../flow/elements.ts";
import {
  allArgs,
  arg,
  functions,
  model,
  named,
  option,
  reachable,
  react,
  record,
  run,
  tuple,
  VALUE,
  WRAPS,
} from "../flow/kit.ts";
import { made, propertiesOf } from "../flow/members.ts";
import { Providers } from "../flow/providers.ts";
import { keyOf, marks, textOf } from "../flow/syntax.ts";
import { stateOf, type State } from "../flow/state.ts";
import { cellOf, DATA, type Call, type Cell, type Machine, type Native, type Value } from "../flow/model.ts";
import type { Library } from "./library.ts";
import { validate } from "./schemas.ts";

/** The forms of one library, for the hooks that find theirs through a context. */
function forms(m: Machine, library: string): Providers {
  return m.once(forms, library, () => new Providers(m));
}

const formOf = (library: string): Native => model((call) => forms(call.m, library).read(call));

function changes(state: State): Native {
  return model((call) => state.set(call));
}

function hookForm(state: State, resolver: Cell): Value {
  const change = changes(state);
  const check = model((call) => (run(call, resolver), state.set(call)));
  const field = record({ ...named("onChange onBlur", check), ref: VALUE, value: state.value }, DATA);
  const watch = model((call) => {
    run(react(call, [state.value]), cellOf(functions(arg(call, 0)), functions(option(call, 0, "callback"))));
    return cellOf(state.value, record({ unsubscribe: VALUE }));
  });
  const register = model((call) => {
    const handler = (name: string): Native =>
      model((event) => {
        run(event, resolver);
        run(event, reachable(call.m, option(call, 1, "validate"), 1));
        state.set(event, run(event, option(call, 1, name)));
      });
    return record({ onChange: handler("onChange"), onBlur: handler("onBlur"), ref: VALUE });
  });
  return record({
    handleSubmit: model((call) =>
      model((event) => (state.set(event), void run(event, cellOf(allArgs(call), resolver)))),
    ),
    register,
    formState: state.value,
    control: record({ "\0field": record({ field }), "\0value": state.value, "\0change": change }),
    ...named("watch subscribe", watch),
    ...named("reset resetField setError clearErrors unregister", change),
    setValue: model((call) => (call.args[2] ? check : change).call!(call)),
    trigger: check,
    ...named(
      "getValues getFieldState setFocus",
      model(() => DATA),
    ),
  });
}

const useForm = model((call) => {
  const state = stateOf(call.m, call.site);
  state.value.add(DATA);
  // Its defaults are read once. Only `values` is followed, and options that are not written here may have it.
  if (!/\bvalues\b|\.\.\.|\(\s*\w+\s*\)$/.test(textOf(call.site))) call.result.pinnedBy = [state.value];
  return call.m.once(state, useForm, () => {
    const form = hookForm(state, functions(option(call, 0, "resolver")));
    forms(call.m, "hook").offer(form);
    return form;
  });
});

function controlled(call: Call, key: string): Cell {
  const any = call.m.get(forms(call.m, "hook").read(call), "control");
  return call.m.get(
    option(call, 0, "control").map((value) => (value.kind === "absent" ? any : value)),
    key,
  );
}

/** A wrapper merges the props of all its uses, so a `render` is paired with the `control` that is written beside it. */
function beside(call: Call, render: Value): Call {
  if (render.kind !== "function") return call;
  const attribute = marks(marks(render.node).up).up;
  const element = attribute.type === "JSXAttribute" ? marks(attribute).up : undefined;
  if (!element || !propertiesOf(element).some((each) => keyOf(each) === "control")) return call;
  return { ...call, args: [cellOf(made(call.m, "object", element, render.frame))] };
}

function formik(call: Call): Value {
  const state = stateOf(call.m, call.site);
  const check = (event: Call): void =>
    validate(event, cellOf(option(call, 0, "validate"), option(call, 0, "validationSchema")));
  const change = model((event) => {
    check(event);
    state.set(event);
  });
  const helpers = {
    ...named("values errors touched dirty isValid", state.value.add(DATA)),
    ...named(
      "handleChange handleBlur handleReset resetForm setValues setFieldValue setFieldTouched setTouched setErrors setFieldError setStatus setSubmitting validateForm validateField",
      change,
    ),
    getFieldProps: model(() => record(named("onChange onBlur", change))),
  };
  const submit = model((event) => {
    check(event);
    run(event, option(call, 0, "onSubmit"), [DATA, record(helpers)]);
  });
  const form = record({ ...helpers, ...named("handleSubmit submitForm", submit) });
  if (call.frame.depth === 0) forms(call.m, "formik").offer(form);
  if (call.site.type === "JSXOpeningElement") forms(call.m, "formik").provide(call, form);
  return form;
}

function formikField(call: Call): { field: Value; form: Cell } {
  const { m } = call;
  const form = forms(m, "formik").read(call);
  return {
    field: record({
      ...named("onChange onBlur setValue setTouched", m.get(form, "handleChange")),
      value: m.get(form, "values"),
    }),
    form,
  };
}

const component = (given: (call: Call) => Value): Native => ({
  kind: "native",
  render: (call) => renderForeign(call, given(call)),
});

const mantineForm = model((call) => {
  const state = stateOf(call.m, call.site);
  const change = model((event) => {
    run(event, cellOf(reachable(call.m, option(call, 0, "validate"), 1), option(call, 0, "onValuesChange")));
    state.set(event);
  });
  const value = state.value.add(DATA);
  return record(
    {
      ...named("values errors", value),
      ...named(
        "getValues key isDirty isTouched",
        model(() => value),
      ),
      onSubmit: model((given) => model((event) => void run(event, cellOf(allArgs(given), change)))),
      getInputProps: model(() => record(named("onChange onBlur onFocus", change), value)),
      watch: model((given) => void run(react(given, [value]), arg(given, 1))),
    },
    change,
  );
});

/** A form of TanStack's. Its options hold validators and listeners, which run as a field changes. */
const tanstackForm = model((call) => {
  const { m } = call;
  const state = stateOf(m, call.site);
  const value = state.value.add(DATA);
  const checks = (options: Cell): Cell =>
    reachable(m, cellOf(m.get(options, "validators"), m.get(options, "listeners")), 1);
  const fieldChecks = m.heap(call.site, "checks").from(checks(arg(call, 0)));
  const changing = (own: Cell): Native =>
    model((event) => (state.set(event), void run(event, own, [], record({ formApi: self }))));
  const change = changing(fieldChecks);
  const submit = model((event) => {
    change.call!(event);
    run(
      event,
      functions(cellOf(option(call, 0, "onSubmit"), option(call, 0, "onSubmitInvalid"))),
      [],
      record({ formApi: self }),
    );
  });
  const Field = component((element) => {
    fieldChecks.from(checks(arg(element, 0)));
    return record({ state: value, name: DATA, form: self }, changing(checks(cellOf(arg(element, 0), arg(call, 0)))));
  });
  const self: Native = record(
    {
      ...named("Field AppField", Field),
      Subscribe: component(() => record({}, value)),
      ...named("state store", value),
      ...named(
        "getFieldValue getFieldMeta",
        model(() => value),
      ),
      handleSubmit: submit,
    },
    change,
  );
  return self;
});

/** A form of Final Form's, which hands itself to what it renders. */
function finalForm(call: Call): Value {
  const state = stateOf(call.m, call.site);
  const change = model((event) => (state.set(event), void run(event, functions(option(call, 0, "validate")))));
  const submit = model((event) => (change.call!(event), void run(event, option(call, 0, "onSubmit"), [DATA, form])));
  const form: Native = record({ submit, getState: model(() => state.value) }, change);
  forms(call.m, "final").offer(form);
  forms(call.m, "final").provide(call, form);
  return record({ handleSubmit: submit, form }, state.value.add(DATA));
}

const finalField = (call: Call): Value =>
  record({ input: record(named("onChange onBlur onFocus", call.m.get(forms(call.m, "final").read(call), "change"))) });

/** The form libraries. */
export const FORMS: Library[] = [
  {
    packages: "react-hook-form",
    exports: {
      useForm,
      useFormContext: formOf("hook"),
      useController: model((call) => controlled(call, "\0field")),
      ...named(
        "useWatch useFormState",
        model((call) => controlled(call, "\0value")),
      ),
      useFieldArray: model((call) => record({ fields: controlled(call, "\0value") }, controlled(call, "\0change"))),
      Controller: {
        kind: "native",
        render: (call) =>
          option(call, 0, "render").each((each) =>
            run(call, cellOf(each), [controlled(beside(call, each), "\0field")]),
          ),
      },
      FormProvider: { kind: "native", render: (call) => forms(call.m, "hook").provide(call, arg(call, 0)) },
    },
  },
  { packages: "@mantine/form", exports: { useForm: mantineForm, zodResolver: VALUE } },
  {
    packages: "@tanstack/react-form",
    exports: {
      useForm: tanstackForm,
      formOptions: WRAPS,
      useStore: model((call) => cellOf(arg(call, 0), run(call, functions(arg(call, 1)), [arg(call, 0)]))),
    },
  },
  {
    packages: "react-final-form",
    exports: {
      Form: component(finalForm),
      Field: component(finalField),
      useField: model(finalField),
      useForm: formOf("final"),
    },
  },
  {
    packages: "formik",
    exports: {
      useFormik: model(formik),
      useFormikContext: formOf("formik"),
      useField: model((call) => tuple(formikField(call).field, DATA, formikField(call).field)),
      Formik: component(formik),
      FormikProvider: component((call) => (forms(call.m, "formik").provide(call, option(call, 0, "value")), VALUE)),
      ...named(
        "Field FastField",
        component((call) => record(formikField(call))),
      ),
      ...named("Form ErrorMessage FieldArray getIn setIn yupToFormErrors prepareDataForValidation", VALUE),
    },
  },
];
