import { matchGlobs } from "../../../src/config/globs.ts";
import { groupBy } from "../../../src/groups.ts";
import { ignoreTest } from "../../../src/repo/ignores.ts";
import { isGo } from "../../../src/source/dialect.ts";
import { GoModules } from "../../../src/source/resolve/go-modules.ts";
import { folderOf, joinPath } from "../../../src/source/resolve/paths.ts";
import { foreignByName, isTest } from "../../../src/source/roles.ts";
import type { Contract, ContractHit } from "../contract.ts";
import { listInputs } from "../inputs.ts";
import type { Sources } from "./sources.ts";

const LEFTOVER = /\.(?:orig|rej)$|[._](?:BACKUP|BASE|LOCAL|REMOTE)[._]\d+(?:\.\w+)?$/;
const OUTPUT_FOLDER =
  /^(?:.*?\/)??(?:node_modules|__pycache__|\.(?:next|nuxt|svelte-kit|turbo|parcel-cache|nyc_output))\//;
// These are names for source folders too, so they count only at the top of a package.
const PACKAGE_OUTPUT = /(?<=^|\/)(?:dist|coverage\/lcov-report|storybook-static)\//g;
const OUTPUT_FILE =
  /\.(?:tsbuildinfo|exe|dll|dylib|so|o|a|pyc|class|coverprofile|[cm]?js\.map|css\.map)$|(?:^|\/)(?:\.eslintcache|lcov\.info|cover(?:age)?\.out)$/;
const PLACEHOLDER = /(?:^|\/)\.(?:gitignore|gitkeep|keep)$/;
const NO_EXTENSION = /(?:^|\/)[^./]+(?:\.test)?$/;
const EXECUTABLE = /^(?:7f454c46|c[ef]faedfe|cafebabe)$/;

const isSample = (path: string): boolean => /(?:^|\/)(?:testdata|_*fixtures_*)\//.test(path);

/** The folder of output that a file lies in, with a slash at its end. */
function outputFolderOf(path: string, packages: Set<string>): string | undefined {
  const inPackage = [...path.matchAll(PACKAGE_OUTPUT)].find(({ index }) =>
    packages.has(folderOf(path.slice(0, index))),
  );
  return OUTPUT_FOLDER.exec(path)?.[0] ?? (inPackage && path.slice(0, inPackage.index) + inPackage[0]);
}

async function committed(outputs: string[], sources: Sources): Promise<ContractHit[]> {
  const packages = new Set([
    "",
    ...sources.list((path) => /(?:^|\/)(?:package\.json|go\.mod)$/.test(path)).map(folderOf),
  ]);
  const files = sources.list(
    (path) => !PLACEHOLDER.test(path) && !isSample(path) && foreignByName(path) !== "vendored",
  );
  const binaries = await sources.scan(
    files.filter((path) => NO_EXTENSION.test(path)),
    {
      name: "binaries",
      answer: ({ path, bytes }) => (EXECUTABLE.test(Buffer.from(bytes.subarray(0, 4)).toString("hex")) ? [path] : []),
    },
  );
  const isDeclared = matchGlobs(outputs);
  const suspects = files.filter(
    (path) => LEFTOVER.test(path) || OUTPUT_FILE.test(path) || isDeclared(path) || outputFolderOf(path, packages),
  );
  const all = [...new Set([...suspects, ...binaries])];
  const planted = await Promise.all(all.map((path) => sources.isPlanted(path)));
  const tracked = [...(sources.tracked(all) ?? all), ...all.filter((_, at) => planted[at])];
  return [...groupBy(tracked, (path) => outputFolderOf(path, packages) ?? path)].map(([subject, inside]) => {
    const what = LEFTOVER.test(subject) ? "a leftover of a merge or a patch" : "build output";
    return {
      file: subject.replace(/\/$/, ""),
      line: 1,
      subject,
      value: new Set(inside).size,
      message: `git tracks ${subject}, which is ${what}`,
    };
  });
}

/** `go build` leaves the binary where it is run: in the command's folder, or at the top of its module. */
async function unignoredCommands(sources: Sources): Promise<ContractHit[]> {
  const mains = await sources.scan(
    sources.own((path) => isGo(path) && !isTest(path) && !isSample(path)),
    {
      name: "commands",
      wants: (text) => /\bfunc\s+main\b/.test(text),
      parse: "facts",
      answer: ({ path, facts }) => (facts?.links.program === "command" ? [path] : []),
    },
  );
  const go = new GoModules(sources, [], listInputs(sources).manifests);
  const isIgnored = ignoreTest(sources);
  const isFolder = (path: string): boolean => sources.list((each) => each.startsWith(`${path}/`)).length > 0;
  return [...groupBy(mains, folderOf)].flatMap(([folder, [file]]) => {
    const { root, path } = go.locate(folder);
    const name = path.replace(/\/v(?:[2-9]|[1-9]\d+)$/, "").replace(/^.*\//, "");
    const places = [...new Set([joinPath(folder, name), joinPath(root, name)])];
    const open = places.filter((place) => !isIgnored(place) && !isFolder(place)).map((place) => `/${place}`);
    const message = `git would track the binary of the command ${name}; add ${open.join(" and ")} to .gitignore`;
    return open.length > 0 ? [{ file: file!, line: 1, subject: `command ${name}`, names: [name], message }] : [];
  });
}

export const buildArtifact: Contract<{ outputs?: string[] | undefined }> = {
  async check({ outputs = [] }, sources) {
    const hits = [...(await committed(outputs, sources)), ...(await unignoredCommands(sources))];
    return { hits, examined: { files: sources.list(() => true).length } };
  },
  faults: async (_, __, hosts) =>
    hosts
      .slice(0, 4)
      .map((host) => ({ fault: `a merge leftover beside ${host}`, files: { [`${host}.orig`]: "planted\n" } })),
};
