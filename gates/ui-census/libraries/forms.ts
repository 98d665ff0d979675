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
} from "../flow/kit.ts";
import { made, propertiesOf } from "../flow/members.ts";
import { keyOf, marks } from "../flow/syntax.ts";
import { stateOf, type State } from "../flow/state.ts";
import { cellOf, DATA, type Call, type Cell, type Machine, type Native, type Value } from "../flow/model.ts";
import type { Library } from "./library.ts";
import { validate } from "./schemas.ts";

/** Every form of one library, for the hooks that find theirs through a context. */
function forms(m: Machine, library: string): Cell {
  return m.heap(forms, library);
}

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
  return call.m.once(state, useForm, () => {
    const form = hookForm(state, functions(option(call, 0, "resolver")));
    forms(call.m, "hook").add(form);
    return form;
  });
});

function controlled(call: Call, key: string): Cell {
  const any = call.m.get(forms(call.m, "hook"), "control");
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
  if (call.frame.depth === 0) forms(call.m, "formik").add(form);
  return form;
}

function formikField({ m }: Call): { field: Value; form: Cell } {
  const form = forms(m, "formik");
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

/** react-hook-form, Formik and Mantine's forms. */
export const FORMS: Library[] = [
  {
    packages: "react-hook-form",
    exports: {
      useForm,
      useFormContext: model((call) => forms(call.m, "hook")),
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
      FormProvider: { kind: "native", render: () => {} },
    },
  },
  { packages: "@mantine/form", exports: { useForm: mantineForm, zodResolver: VALUE } },
  {
    packages: "formik",
    exports: {
      useFormik: model(formik),
      useFormikContext: model((call) => forms(call.m, "formik")),
      useField: model((call) => tuple(formikField(call).field, DATA, formikField(call).field)),
      Formik: component(formik),
      ...named(
        "Field FastField",
        component((call) => record(formikField(call))),
      ),
      ...named(
        "Form ErrorMessage FieldArray FormikProvider getIn setIn yupToFormErrors prepareDataForValidation",
        VALUE,
      ),
    },
  },
];
