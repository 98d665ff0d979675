import { KernelError } from "../errors.ts";
import { estimateTokens, tokensOf } from "../messages.ts";
import type { ModelReply, ModelRequest, Provider, Usage } from "../providers/provider.ts";
import { foldThreshold, newestWithin, type Folds } from "./folds.ts";

const MOST_OVERFLOWS = 3;
const GROWTH_AFTER_OVERFLOW = 1.5;
const SHARE_KEPT = 0.25;
const GROWTH_BEFORE_RETRY = 1.1;

/** What a conversation's model reports. */
interface Watcher {
  used(purpose: ModelRequest["purpose"], usage: Usage): void;
  folded(): void;
}

function sizeOf({ system, tools, messages }: ModelRequest): number {
  return estimateTokens(system) + estimateTokens(JSON.stringify(tools)) + tokensOf(messages);
}

/** The provider of one conversation, which folds the history before a request outgrows the window. */
export class Model {
  readonly #provider: Provider;
  readonly #folds: Folds;
  readonly #watcher: Watcher;
  /** How far the provider's last count was above the estimate. */
  #scale = 1;
  /** After a refused fold, the size that is worth another try. */
  #retryAt = 0;

  constructor(provider: Provider, folds: Folds, watcher: Watcher) {
    this.#provider = provider;
    this.#folds = folds;
    this.#watcher = watcher;
  }

  /** A request that is refused as too long shows that the estimate is low, so it is raised until a fold is due. */
  async reply(build: () => ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    for (let overflows = 0; ; overflows++) {
      try {
        return await this.#replyOnce(build, signal);
      } catch (error) {
        const isTooLong = error instanceof KernelError && error.code === "provider.too_long";
        if (!isTooLong || overflows === MOST_OVERFLOWS) throw error;
        this.#scale = Math.max(GROWTH_AFTER_OVERFLOW ** (overflows + 1), this.#provider.window / sizeOf(build()));
        this.#retryAt = 0;
      }
    }
  }

  async #replyOnce(build: () => ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    let request = build();
    let size = sizeOf(request);
    if (size >= this.#threshold() && size >= this.#retryAt) {
      await this.#tryFold(size, signal);
      request = build();
      size = sizeOf(request);
    }
    const reply = await this.#complete(request, signal);
    if (reply.usage?.input) this.#scale = Math.max(1, reply.usage.input / size);
    return reply;
  }

  async fold(signal: AbortSignal, keep?: number): Promise<void> {
    const kept = keep ?? newestWithin(this.#folds.view(), this.#threshold() * SHARE_KEPT);
    await this.#folds.fold(kept, this.#threshold(), async (request) => (await this.#complete(request, signal)).text);
    this.#retryAt = 0;
    this.#watcher.folded();
  }

  #threshold(): number {
    return foldThreshold(this.#provider.window) / this.#scale;
  }

  async #tryFold(size: number, signal: AbortSignal): Promise<void> {
    try {
      await this.fold(signal);
    } catch (error) {
      if (!(error instanceof KernelError && error.code.startsWith("fold."))) throw error;
      if (error.code !== "fold.no_cut") this.#retryAt = size * GROWTH_BEFORE_RETRY;
    }
  }

  async #complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    signal.throwIfAborted();
    const reply = await this.#provider.complete(request, signal);
    if (reply.usage) this.#watcher.used(request.purpose, reply.usage);
    return reply;
  }
}
