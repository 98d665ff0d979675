// Reports and built files are usually ignored by git, so a snapshot does not have them.
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";

/** Whether a path from the root is a file, or a link to one. */
export function isFile(root: string, path: string): boolean {
  try {
    return statSync(resolve(root, path), { throwIfNoEntry: false })?.isFile() === true;
  } catch {
    return false;
  }
}

/** A text with its accents composed, as it is, and decomposed. */
function formsOf(text: string): string[] {
  return [...new Set([text.normalize(), text, text.normalize("NFD")])];
}

/** A path with its accents composed, as git lists them on macOS, unless the disk has it only in another form. */
export function spellingOnDisk(root: string, path: string): string {
  const forms = formsOf(path);
  return (forms.length > 1 && forms.find((form) => existsSync(resolve(root, form)))) || forms[0]!;
}

/** The files that a glob of the config names, links to files included. It does not search through linked folders. */
export async function filesOnDisk(root: string, glob: string, exclude: string[]): Promise<string[]> {
  const { globby } = await import("globby");
  const ignore = [...exclude.flatMap(formsOf), "**/.git/**"];
  const options = { cwd: root, dot: true, ignore, followSymbolicLinks: false, onlyFiles: false };
  const paths = (await globby(formsOf(glob), options)).filter((path) => isFile(root, path));
  // Where the disk takes both forms for one name, both find the same file.
  return [...new Set(paths.map((path) => spellingOnDisk(root, path.replace(/^\.\//, ""))))];
}
