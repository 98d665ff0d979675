import * as z from "zod";
import { checked, KernelError } from "../errors.ts";
import { failure, type Call, type ToolMessage } from "../messages.ts";
import type { ToolSpec } from "../providers/provider.ts";
import { allows, fromRoot, WHOLE_WORKSPACE, type Grant } from "./grant.ts";
import { defineTool, type Tool, type TurnFacts } from "./tool.ts";

/** A call that may run, or the reason why it may not. */
export type Prepared =
  | { tool: Tool; input: unknown; paths: string[] | undefined; command: string | undefined }
  | { refusal: ToolMessage };

const USE_CAPABILITY = "use_capability";
const capabilityInput = z.object({ name: z.string().optional(), input: z.unknown().optional() });
const knownSpecs = new WeakMap<Tool, ToolSpec>();

function specOf(tool: Tool): ToolSpec {
  if (!knownSpecs.has(tool)) {
    const parameters: Record<string, unknown> = {
      ...z.toJSONSchema(tool.input, { io: "input", unrepresentable: "any" }),
    };
    delete parameters.$schema;
    knownSpecs.set(tool, { name: tool.name, description: tool.description, parameters });
  }
  return knownSpecs.get(tool)!;
}

function parsed<T>(schema: z.ZodType<T>, input: unknown): T {
  return checked(schema, input ?? {}, "tool.invalid_input");
}

/** The tools of one conversation: which of them a request lists, and whether a call may run. */
export class Toolbox {
  readonly #tools = new Map<string, Tool>();
  readonly #workspace: string;
  /** Absent for the session's own turn, which no claim confines. */
  readonly #grant: Grant | undefined;

  constructor(tools: Tool[], workspace: string, grant?: Grant) {
    this.#workspace = workspace;
    this.#grant = grant;
    const hidden = tools.filter((tool) => tool.hidden && this.#isGranted(tool));
    const gateway = defineTool({
      name: USE_CAPABILITY,
      description: "Run a tool that is not listed here. Without a name, list those tools and their inputs.",
      input: capabilityInput,
      readOnly: true,
      run: () => JSON.stringify(hidden.map(specOf)),
    });
    for (const tool of hidden.length > 0 ? [gateway, ...tools] : tools) {
      if (this.#tools.has(tool.name)) throw new KernelError("tool.duplicate_name", `two tools are named ${tool.name}`);
      this.#tools.set(tool.name, tool);
    }
  }

  /** Stable tools come first, so that a cached prefix outlasts a change among the contextual ones. */
  specs(facts: TurnFacts): ToolSpec[] {
    const listed = [...this.#tools.values()].filter((tool) => !tool.hidden && this.#isGranted(tool));
    return [...listed.filter((tool) => !tool.admit), ...listed.filter((tool) => tool.admit?.(facts))].map(specOf);
  }

  prepare(call: Call, facts: TurnFacts): Prepared {
    try {
      const [tool, given] = this.#target(call);
      if (tool.admit?.(facts) === false) throw new KernelError("tool.not_admitted", `this turn has no ${tool.name}`);
      if (!this.#isGranted(tool)) throw new KernelError("tool.read_only", `${tool.name} writes, and this run may not`);
      const input = parsed(tool.input, given);
      return { tool, input, paths: this.#writtenPaths(tool, input), command: tool.command?.(input) };
    } catch (error) {
      return { refusal: failure(call, error) };
    }
  }

  #isGranted(tool: Tool): boolean {
    return tool.readOnly === true || this.#grant?.length !== 0;
  }

  #target({ name, input }: Call): [Tool, unknown] {
    const tool = this.#tools.get(name);
    if (!tool) throw new KernelError("tool.unknown", `there is no tool ${name}`);
    if (tool.hidden) throw new KernelError("tool.hidden", `call ${name} through ${USE_CAPABILITY}`);
    const inner = tool.input === capabilityInput ? parsed(capabilityInput, input) : {};
    if (inner.name === undefined) return [tool, input];
    const reached = this.#tools.get(inner.name);
    if (!reached?.hidden) throw new KernelError("tool.unknown", `there is no capability ${inner.name}`);
    return [reached, inner.input];
  }

  #writtenPaths(tool: Tool, input: unknown): string[] | undefined {
    if (tool.readOnly) return undefined;
    const paths = tool.paths?.(input).map((path) => fromRoot(this.#workspace, path));
    if (this.#grant && !allows(this.#grant, paths ?? WHOLE_WORKSPACE)) {
      throw new KernelError("tool.outside_claim", `this run may write only ${this.#grant.join(", ")}`);
    }
    return paths;
  }
}
