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
  const { messages, turn, questions, covered, plan } = session.snapshot();
  const [question] = questions.flatMap(({ text, state }) =>
    state === "open" || state === "interrupted" ? [{ text, state }] : [],
  );
  return { messages, turn, question, covered: covered ?? undefined, state: plan };
}

/** Pawl's own kernel. */
export const kernel: Adapter = {
  name: "kernel",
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
      setState({ goal, tasks }) {
        session.setGoal(goal);
        session.setTasks(tasks);
      },
    };
  },
};
