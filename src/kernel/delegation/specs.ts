import * as z from "zod";

const name = z.string().regex(/^[\w.-]+$/, "an id is letters, digits, dots, dashes and underscores");

const work = {
  prompt: z.string().min(1),
  readOnly: z.boolean().optional(),
  writes: z.array(z.string()).optional().describe("Files and folders that it may write. Default: everything"),
  model: z.string().min(1).optional(),
  effort: z.string().min(1).optional(),
};

export const taskSchema = z.strictObject({
  ...work,
  ephemeral: z.boolean().optional().describe("Keep no record of it. It must be read-only"),
});

const MOST_ITEMS = 1000;

const itemSchema = z
  .strictObject({
    id: name,
    ...work,
    prompt: work.prompt.optional(),
    dependsOn: z.array(name).optional(),
    context: z.boolean().optional().describe("false: wait for the dependencies, but do not get their answers"),
    adopt: z.string().optional().describe("In place of all else: the id of a completed run whose answer this takes"),
  })
  .refine(
    (item) => (item.adopt === undefined ? item.prompt !== undefined : Object.keys(item).length === 2),
    "an item has a prompt, or else only an id and adopt",
  );

export const fleetSchema = z.strictObject({ items: z.array(itemSchema).min(1).max(MOST_ITEMS) });

export const skillRunSchema = z.strictObject({ skill: z.string(), prompt: work.prompt });

/** One piece of work for a child. */
export type TaskSpec = z.infer<typeof taskSchema>;

/** Several pieces of work, with what each waits for. */
export type FleetSpec = z.infer<typeof fleetSchema>;

/** A run of a named skill. */
export type SkillSpec = z.infer<typeof skillRunSchema>;

/** Instructions and a grant, under a name. */
export interface Skill extends Omit<TaskSpec, "prompt"> {
  name: string;
  description: string;
  instructions: string;
}
