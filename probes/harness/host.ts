import * as z from "zod";
import type { Host, HostTool, ProbeRequest } from "./adapter.ts";
import { writeLedger } from "./ledger.ts";
import type { Assignment } from "./protocol.ts";
import { marker, nextMove } from "./script.ts";

/** The model and the tools of one phase, with what they saw. */
export class World {
  readonly requests: ProbeRequest[] = [];
  readonly aborted: string[] = [];
  /** Whether a judging phase is loading, when nothing may run. */
  loading = false;
  /** Whether this phase builds the state for a death, in which gates hold. */
  readonly isDying: boolean;
  onQuestion: (text: string) => void = () => {};
  readonly #assignment: Assignment;
  readonly #gates: EventTarget | undefined;
  readonly #released = new Set<string>();

  constructor(assignment: Assignment, isDying: boolean) {
    this.isDying = isDying;
    this.#assignment = assignment;
    this.#gates = isDying ? new EventTarget() : undefined;
  }

  host(): Host {
    const { root, workspace, project } = this.#assignment;
    return {
      root,
      workspace,
      project,
      system: "You are a careful assistant.",
      model: (request, signal) => this.#reply(request, signal),
      tools: [this.#tool("write", false), this.#tool("look", true)],
      showQuestion: (text) => this.onQuestion(text),
    };
  }

  release(gate: string): void {
    this.#released.add(gate);
    this.#gates?.dispatchEvent(new Event(gate));
  }

  async #reply(request: ProbeRequest, signal: AbortSignal | undefined): ReturnType<Host["model"]> {
    writeLedger(this.#assignment.ledger, { type: "model", loading: this.loading });
    this.requests.push(request);
    const { wait, fail, text, calls } = nextMove(request);
    await this.#pass(wait, signal);
    if (fail) throw new Error("the model failed, as scripted");
    return { text, calls };
  }

  #tool(tool: string, readOnly: boolean): HostTool {
    return {
      name: tool,
      description: readOnly ? "Look at a file." : "Write a file.",
      input: z.object({ name: z.string(), wait: z.string().optional() }),
      readOnly,
      run: async ({ name, wait }, signal) => {
        writeLedger(this.#assignment.ledger, { type: "effect", name, loading: this.loading });
        await this.#pass(wait, signal);
        return marker("e", name);
      },
    };
  }

  async #pass(gate: string | undefined, signal: AbortSignal | undefined): Promise<void> {
    const gates = this.#gates;
    if (gate === undefined || !gates || this.#released.has(gate)) return;
    await new Promise((resolve) => {
      gates.addEventListener(gate, resolve);
      signal?.addEventListener("abort", resolve);
      if (signal?.aborted) resolve(undefined);
    });
    if (signal?.aborted) this.aborted.push(gate);
    signal?.throwIfAborted();
  }
}
