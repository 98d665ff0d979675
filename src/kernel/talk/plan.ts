import * as z from "zod";
import { KernelError } from "../errors.ts";
import type { Message } from "../messages.ts";
import type { Records } from "../store/store.ts";

export const stepSchema = z.object({
  id: z.string().min(1),
  text: z.string(),
  status: z.enum(["pending", "in_progress", "completed", "cancelled"]),
});

export const planSchema = z.object({ goal: z.string().nullable(), tasks: z.array(stepSchema) });

/** One step of the task list. */
export type Step = z.infer<typeof stepSchema>;

/** The goal and the task list. */
export type Plan = z.infer<typeof planSchema>;

export const SET_TASKS = "set_tasks";

/** The goal and the task list belong to the host, so no fold or rewind touches them. */
export class Planner {
  plan: Plan = { goal: null, tasks: [] };
  readonly #records: Records<Plan>;
  readonly #changed: (plan: Plan) => void;

  constructor(records: Records<Plan>, changed: (plan: Plan) => void) {
    this.#records = records;
    this.#changed = changed;
    records.replay((plan) => (this.plan = plan));
  }

  setGoal(goal: string | null): void {
    this.#store({ ...this.plan, goal });
  }

  setTasks(tasks: Step[]): void {
    const ids = new Set(tasks.map(({ id }) => id));
    if (ids.size < tasks.length) throw new KernelError("tasks.duplicate_id", "each step needs an id of its own");
    const dropped = this.plan.tasks.find(({ id, status }) => status === "in_progress" && !ids.has(id));
    if (dropped) {
      throw new KernelError("tasks.drops_active", `step ${dropped.id} is in progress; complete or cancel it first`);
    }
    this.#store({ ...this.plan, tasks });
  }

  listing(): string {
    const lines = this.plan.tasks.map(({ id, status, text }) => `- ${id} (${status}): ${text}`);
    return ["Task list:", ...lines].join("\n");
  }

  /** The note that a request needs: none while the last list that the view shows is the current one. */
  notes(view: Message[]): Message[] {
    if (this.plan.tasks.length === 0) return [];
    const text = this.listing();
    const shown = view.findLast((message) => message.role === "tool" && message.name === SET_TASKS && !message.code);
    return shown?.text === text ? [] : [{ role: "user", note: "tasks", text }];
  }

  #store(plan: Plan): void {
    this.plan = this.#records.append(plan);
    this.#changed(this.plan);
  }
}
