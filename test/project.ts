import { execFileSync, spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const CHECKOUT = resolve(import.meta.dirname, "..");

/** The built entry of a command. */
export const script = (name) => join(CHECKOUT, "dist", `${name}.cjs`);

/** A folder that is removed when the test ends. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pawl-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** The environment without what a CI service, a hook or a package manager adds, and with git's defaults. */
function cleanEnvironment(home) {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(?:GIT|CI|npm_|NODE_EXTRA|FORCE_COLOR|VITEST)/.test(name),
  );
  return {
    ...Object.fromEntries(kept),
    XDG_CACHE_HOME: home,
    GIT_CONFIG_GLOBAL: process.platform === "win32" ? "NUL" : devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };
}

/** A temporary repository in which the built commands run. */
export class Project {
  constructor(root = scratch()) {
    this.root = root;
    this.env = cleanEnvironment(scratch());
  }

  path(file) {
    return join(this.root, file);
  }

  /** Writes files. An object is written as JSON, and `null` deletes. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      const isText = typeof content === "string" || content instanceof Uint8Array;
      if (content === null) rmSync(this.path(file), { recursive: true });
      else writeFileSync(this.path(file), isText ? content : JSON.stringify(content, null, 2));
    }
    return this;
  }

  edit(file, change) {
    return this.write({ [file]: change(this.read(file)) });
  }

  move(from, to) {
    mkdirSync(dirname(this.path(to)), { recursive: true });
    renameSync(this.path(from), this.path(to));
    return this;
  }

  read(file) {
    return readFileSync(this.path(file), "utf8");
  }

  has(file) {
    return existsSync(this.path(file));
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.root, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  commit(message = "work") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this.git("rev-parse", "HEAD");
  }

  /** Runs any program. */
  exec(program, args, { cwd = ".", env = {}, input = "" } = {}) {
    const options = {
      cwd: resolve(this.root, cwd),
      env: { ...this.env, ...env },
      input,
      encoding: "utf8",
      maxBuffer: Infinity,
    };
    const { status, stdout, stderr } = spawnSync(program, args, options);
    return { code: status, stdout, stderr, output: stdout + stderr };
  }

  /** Runs a built command, given as words or as one string that is split at spaces. */
  run(command, options = {}) {
    const [name, ...args] = typeof command === "string" ? command.split(" ") : command;
    return this.exec(process.execPath, [script(name), ...args], options);
  }

  /** Runs a command with `--json`, and gives what it printed with the exit code beside it. */
  json(command, options = {}) {
    const { code, stdout, output } = this.run(
      [...(typeof command === "string" ? command.split(" ") : command), "--json"],
      options,
    );
    if (!stdout.startsWith("{")) throw new Error(`no JSON, exit ${code}: ${output}`);
    return { code, ...JSON.parse(stdout) };
  }

  /** Starts a built command without waiting for it. */
  start(command) {
    const [name, ...args] = command.split(" ");
    const child = spawn(process.execPath, [script(name), ...args], { cwd: this.root, env: this.env });
    return { child, ended: new Promise((done) => child.on("close", done)) };
  }

  baseline(gate = "repolint") {
    return JSON.parse(this.read(`baselines/${gate}.json`));
  }
}

/** A new repository holding these files, with nothing committed. */
export function project(files = {}) {
  const made = new Project().write(files);
  made.git("init", "-q", "-b", "main");
  return made;
}

/** A repository in which `pawl init` has run and everything is committed. */
export function initialised(files) {
  const made = project(files);
  const { code, output } = made.run("pawl init");
  if (code !== 0) throw new Error(`pawl init failed: ${output}`);
  made.commit("start");
  return made;
}

/** A bare repository that holds this one's branches, and becomes its `origin`. */
export function withRemote(repo) {
  const remote = new Project();
  remote.git("init", "-q", "--bare", "-b", "main");
  repo.git("remote", "add", "origin", remote.root);
  repo.git("push", "-q", "--all", "-u", "origin");
  return remote;
}

/** A full clone. */
export function cloneOf(remote) {
  const clone = new Project();
  clone.git("clone", "-q", remote.root, ".");
  return clone;
}

/** The rows of a report that block, as `since` gives them. */
export const blocking = (report) => since({ since: report.since.filter(({ blocks }) => blocks) });

/** A report's rows of `since`, as "change rule file subject". */
export const since = (report) =>
  report.since.map(
    ({ change, rule, file, subject }) => `${change} ${rule} ${file}${subject === file ? "" : ` ${subject}`}`,
  );
