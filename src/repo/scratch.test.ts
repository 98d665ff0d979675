import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { project, scratch } from "../../test/project.ts";

test.skipIf(process.platform === "win32")(
  "a signal ends a command in a scratch copy, and removes the copy",
  async () => {
    const [temporary, socket] = [scratch(), join(scratch(), "s")];
    const server = createServer().listen(socket);
    onTestFinished(() => void server.close());
    const command = [process.execPath, "-e", `net.connect(${JSON.stringify(socket)})`];
    const repo = project({
      "a.ts": "",
      "a.patch": "",
      "pawl.json": { selfcheck: { guards: [{ name: "g", patch: "a.patch", command }] } },
    });
    repo.env.TMPDIR = temporary;
    const { child, ended } = repo.start("pawl selfcheck");
    const [connection] = await once(server, "connection");
    expect(readdirSync(temporary).filter((name) => name.startsWith("pawl-"))).toHaveLength(1);
    child.kill("SIGTERM");
    await Promise.all([ended, once(connection.resume(), "close")]);
    expect([child.signalCode, ...readdirSync(temporary).filter((name) => name.startsWith("pawl-"))]).toEqual([
      "SIGTERM",
    ]);
  },
);
