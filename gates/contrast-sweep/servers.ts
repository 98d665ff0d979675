import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import sirv from "sirv";
import { PawlError } from "../../src/errors.ts";
import { outputTail, runCommand } from "../../src/repo/command.ts";

/** Something that answers until it is closed. */
export interface Server {
  url: string;
  close(): Promise<unknown>;
}

const HIDDEN = /(?:^|\/|%2f|%5c)(?:\.|%2e)/i;
const PRINTED = /https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\]):\d+[^\s"']*(?=\s)/;

function isFolder(folder: string, path: string): boolean {
  try {
    return statSync(join(folder, decodeURIComponent(path), "index.html")).isFile();
  } catch {
    return false;
  }
}

/** Serves a folder on loopback, without its dot files. A single-page app answers every other page with its index. */
export async function serveFolder(folder: string, isSinglePage = false): Promise<Server> {
  const files = sirv(folder, { dev: true, etag: true, single: isSinglePage });
  const server = createServer((request, response) => {
    const [path = "", query] = request.url!.split("?");
    // Another Host is a site that had its name point here.
    if (HIDDEN.test(path) || !/^(?:127\.0\.0\.1|localhost):\d+$/.test(request.headers.host ?? ""))
      response.writeHead(404).end();
    else if (!path.endsWith("/") && isFolder(folder, path))
      response.writeHead(302, { location: `${path}/${query ? `?${query}` : ""}` }).end();
    else files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => new Promise((done) => server.close(done).closeAllConnections()),
  };
}

async function answers(url: string): Promise<boolean> {
  const response = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(2000) }).catch(() => undefined);
  await response?.body?.cancel();
  return response !== undefined;
}

/** Starts an app, and waits until it answers at its URL or, with none given, at the first that it prints. */
export async function startApp(
  command: string[],
  url: string | undefined,
  root: string,
  seconds: number,
): Promise<Server> {
  const name = `\`${command.join(" ")}\``;
  if (url && (await answers(url)))
    throw new PawlError(
      "measurement",
      `something answers at ${url} before ${name} has started; stop it, or drop "command"`,
    );
  const stop = new AbortController();
  let printed = "";
  let failure: unknown;
  const onOutput = (chunk: string): unknown => (printed = (printed + chunk).slice(-32_000));
  const ended = runCommand({ command, timeout: 86_400 }, root, { signal: stop.signal, onOutput }).then(
    (finished) =>
      (failure = new PawlError("measurement", `${name} ended with exit code ${finished.code}${outputTail(finished)}`)),
    (error: unknown) => (failure = error),
  );
  const close = (): Promise<unknown> => (stop.abort(), ended);
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(50)) {
    if (failure) throw failure;
    const address = url ?? PRINTED.exec(stripVTControlCharacters(printed))?.[0];
    if (address && (await answers(address))) return { url: address, close };
  }
  await close();
  const missed = url ? `did not answer at ${url}` : 'printed no address that answers, and there is no "url",';
  throw new PawlError(
    "measurement",
    `${name} ${missed} within ${seconds} s${outputTail({ stdout: printed, stderr: "" })}`,
  );
}
