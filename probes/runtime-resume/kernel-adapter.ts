import manifest from "../../package.json" with { type: "json" };
import {
  defineTool,
  openSession,
  scriptedProvider,
  type Session,
  type SessionOptions,
} from "../../src/kernel/index.ts";
import type { Adapter, Host, Inspection } from "../harness/adapter.ts";

/** A session of the kernel on the harness's model and tools. */
export function openKernel(host: Host, options: Partial<SessionOptions> = {}): Session {
  return openSession({
    dir: host.root,
    workspace: host.workspace,
    system: host.system,
    provider: scriptedProvider(async (request, signal) => host.model(request, signal)),
    tools: host.tools.map((tool) =>
      defineTool({ ...tool, paths: ({ name }) => [name], run: (input, { signal }) => tool.run(input, signal) }),
    ),
    ...options,
  });
}

function inspect(session: Session): Inspection {
  const { messages, turn, questions, covered, plan, graph } = session.snapshot();
  const [question] = questions.flatMap(({ text, state }) =>
    state === "open" || state === "interrupted" ? [{ text, state }] : [],
  );
  const liveChildren = graph.nodes
    .filter(({ state }) => ["pending", "queued", "running"].includes(state))
    .map(({ id }) => id);
  return { messages, turn, question, covered: covered ?? undefined, state: plan, liveChildren };
}

/** Pawl's own kernel. */
export const kernel: Adapter = {
  name: "kernel",
  declares: ["fold-keeps-first-prompt", "refold-keeps-coverage", "question-notice"],
  about: () => ({ versions: { [manifest.name]: manifest.version } }),
  open(host) {
    const session = openKernel(host);
    session.subscribe((event) => {
      if (event.type === "question" && event.question.state === "open") host.showQuestion(event.question.text);
    });
    return {
      send: (text) => session.send(text),
      inspect: () => inspect(session),
      answer: (text) => session.answer(session.snapshot().questions.at(-1)?.id ?? "", text),
      continue: () => session.resume(),
      compact: (keep) => session.compact({ keep }),
      rewind: (length) => session.rewind(length),
      edit: (index, text) => session.edit(index, text),
      fleetCall(prompts) {
        // A chain of writers runs beside a chain of readers.
        const items = prompts.map((prompt, at) => ({
          id: `item-${at}`,
          prompt,
          readOnly: at % 2 === 1,
          dependsOn: at < 2 ? [] : [`item-${at - 2}`],
        }));
        return { name: "fleet", input: { items } };
      },
      setState({ goal, tasks }) {
        session.setGoal(goal);
        session.setTasks(tasks);
      },
    };
  },
};
