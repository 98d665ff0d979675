import * as z from "zod";
import { messageOf, PawlError } from "../../src/errors.ts";
import { DECLARATIONS, type About, type Adapter, type Host, type Runtime } from "./adapter.ts";

const REQUIRED = ["send", "inspect"] as const;
const OPTIONAL = ["answer", "continue", "compact", "rewind", "edit", "setState", "fleetCall"] as const;

const messages = z.array(
  z.object({
    role: z.enum(["user", "assistant", "tool"]),
    text: z.string(),
    calls: z.array(z.object({ id: z.string(), name: z.string() })).optional(),
    callId: z.string().optional(),
  }),
);

const requestSchema = z.object({ system: z.string(), messages });

const inspectionSchema = z.object({
  messages,
  turn: z.enum(["idle", "running", "asking", "interrupted", "resumable"]),
  question: z.object({ text: z.string(), state: z.enum(["open", "interrupted"]) }).optional(),
  covered: z.number().optional(),
  liveChildren: z.array(z.string()).optional(),
});

export const aboutSchema = z.object({
  versions: z.record(z.string(), z.string()).optional(),
  options: z.record(z.string(), z.json()).optional(),
  storage: z.string().optional(),
});

function shapeFault(schema: z.ZodType, value: unknown): string | undefined {
  const [issue] = schema.safeParse(value, { jitless: true }).error?.issues ?? [];
  return issue && [z.core.toDotPath(issue.path), issue.message].filter(Boolean).join(": ");
}

/** What keeps a value from being an adapter. */
export function adapterFault(adapter: Partial<Adapter> | undefined): string | undefined {
  if (typeof adapter?.open !== "function") return "it has no method open(host)";
  if (typeof adapter.name !== "string" || adapter.name === "") return "it has no name";
  const { declares = [] } = adapter;
  const isKnown = Array.isArray(declares) && declares.every((each) => DECLARATIONS.includes(each));
  return isKnown ? undefined : `declares must be a list of ${DECLARATIONS.join(", ")}`;
}

/** What an adapter says of its runtime. */
export async function aboutOf(adapter: Adapter, project: string): Promise<About> {
  let about: unknown;
  try {
    about = (await adapter.about?.(project)) ?? {};
  } catch (error) {
    throw new PawlError("usage", `${adapter.name}'s about() threw: ${messageOf(error)}`);
  }
  const fault = shapeFault(aboutSchema, about);
  if (fault) throw new PawlError("usage", `${adapter.name}'s about() returned the wrong shape: ${fault}`);
  return aboutSchema.parse(about);
}

async function calling<T>(method: string, call: () => T | Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    throw new Error(`${method}() threw: ${messageOf(error)}`, { cause: error });
  }
}

/**
 * Opens a runtime whose errors name their method. A wrong shape is the adapter's fault and not the runtime's,
 * so it goes to `broken` and is never thrown.
 */
export async function openChecked(adapter: Adapter, host: Host, broken: (why: string) => never): Promise<Runtime> {
  const check = <T>(schema: z.ZodType, value: T, what: string): T => {
    const fault = shapeFault(schema, value);
    return fault ? broken(`the adapter's ${what} the wrong shape: ${fault}`) : value;
  };
  const model: Host["model"] = (request, signal) =>
    host.model(check(requestSchema, request, "call of host.model() has"), signal);
  const opened = (await calling("open", () => adapter.open({ ...host, model }))) as Partial<Runtime> | undefined;
  const methods = [...REQUIRED, ...OPTIONAL.filter((name) => opened?.[name] !== undefined)].map((name) => {
    const method: unknown = opened?.[name];
    if (typeof method !== "function") broken(`the adapter's open() returned no method ${name}()`);
    return [name, (...args: unknown[]) => calling(name, () => Reflect.apply(method, opened, args))];
  });
  const runtime = Object.fromEntries(methods) as Runtime;
  return { ...runtime, inspect: async () => check(inspectionSchema, await runtime.inspect(), "inspect() returned") };
}
