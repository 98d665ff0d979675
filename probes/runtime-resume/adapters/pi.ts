import { join } from "node:path";
import * as z from "zod";
import type { Adapter, EffectInput, Host, Inspection } from "../../harness/adapter.ts";
import { importIn, packageIn, versionsIn } from "../../harness/packages.ts";
import { probeMessage, providerOf, SCRIPTED, type Message } from "./pi-provider.ts";

const PACKAGE = "@earendil-works/pi-coding-agent";
const SETTINGS = { compaction: { enabled: false }, retry: { enabled: false } };
const NO_RESOURCES = {
  noExtensions: true,
  noSkills: true,
  noPromptTemplates: true,
  noThemes: true,
  noContextFiles: true,
};

// The runtime is no dependency, so these types hold only what is used of it.
type Entry = { id: string; type: string; message?: Message };

interface Session {
  isStreaming: boolean;
  sessionManager: { getBranch(): Entry[] };
  settingsManager: { applyOverrides(settings: object): void };
  prompt(text: string): Promise<void>;
  compact(): Promise<unknown>;
  navigateTree(id: string): Promise<unknown>;
}

interface Pi {
  AuthStorage: { inMemory(): unknown };
  ModelRegistry: {
    inMemory(auth: unknown): {
      registerProvider(name: string, provider: object): void;
      find(provider: string, id: string): unknown;
    };
  };
  SettingsManager: { inMemory(settings: object): unknown };
  SessionManager: { continueRecent(cwd: string, folder: string): unknown };
  DefaultResourceLoader: new (options: object) => { reload(): Promise<void> };
  createAgentSession(options: object): Promise<{ session: Session }>;
  estimateTokens(message: Message): number;
}

/** Nothing of the user's own pi set-up is read: not its keys, its settings or its extensions. */
async function openSession(library: Pi, host: Host): Promise<Session> {
  const authStorage = library.AuthStorage.inMemory();
  const modelRegistry = library.ModelRegistry.inMemory(authStorage);
  modelRegistry.registerProvider(SCRIPTED, await providerOf(host, packageIn(host.project, PACKAGE)));
  const shared = {
    cwd: host.workspace,
    agentDir: join(host.workspace, "pi"),
    settingsManager: library.SettingsManager.inMemory(SETTINGS),
  };
  const resourceLoader = new library.DefaultResourceLoader({ ...shared, ...NO_RESOURCES, systemPrompt: host.system });
  await resourceLoader.reload();
  const customTools = host.tools.map(({ name, description, input, run }) => ({
    name,
    label: name,
    description,
    parameters: { ...z.toJSONSchema(input) },
    execute: async (_id: string, given: EffectInput) => ({
      content: [{ type: "text", text: await run(given) }],
      details: {},
    }),
  }));
  const { session } = await library.createAgentSession({
    ...shared,
    authStorage,
    modelRegistry,
    resourceLoader,
    customTools,
    tools: host.tools.map(({ name }) => name),
    model: modelRegistry.find(SCRIPTED, SCRIPTED),
    sessionManager: library.SessionManager.continueRecent(host.workspace, host.root),
  });
  return session;
}

const messagesIn = (entries: Entry[]): Message[] => entries.flatMap(({ message }) => message ?? []);

function inspect(session: Session): Inspection {
  const branch = session.sessionManager.getBranch();
  const messages = messagesIn(branch);
  const fold = branch.findLastIndex(({ type }) => type === "compaction");
  const isFinished = messages.length === 0 || messages.at(-1)!.stopReason === "stop";
  return {
    messages: messages.map(probeMessage),
    turn: session.isStreaming ? "running" : isFinished ? "idle" : "interrupted",
    covered: fold < 0 ? undefined : messagesIn(branch.slice(0, fold)).length,
  };
}

/** The pi coding agent, on its own session files. */
export const pi: Adapter = {
  name: "pi",
  about: (project) => ({ versions: versionsIn(project, PACKAGE), options: SETTINGS }),
  async open(host) {
    Object.assign(process.env, { PI_OFFLINE: "1", PI_TELEMETRY: "0" });
    const library = await importIn<Pi>(host.project, PACKAGE);
    const session = await openSession(library, host);
    const entries = (): Entry[] => session.sessionManager.getBranch().filter(({ message }) => message);
    return {
      async send(text) {
        await session.prompt(text);
        // pi stores a turn's messages from a queue that `prompt` does not wait for.
        await new Promise(setImmediate);
      },
      inspect: () => inspect(session),
      compact(keep) {
        const keepRecentTokens = messagesIn(entries().slice(-keep)).reduce(
          (sum, each) => sum + library.estimateTokens(each),
          0,
        );
        session.settingsManager.applyOverrides({ compaction: { keepRecentTokens } });
        return session.compact();
      },
      rewind: (length) => session.navigateTree(entries()[length]!.id),
    };
  },
};
