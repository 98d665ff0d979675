import { blobId, type Content, type Snapshot } from "./snapshot.ts";

/** Files to write over a tree. `null` deletes one. */
export type Edits = Record<string, string | Uint8Array | null>;

/** A snapshot with some files changed, in memory only. */
export function overlay(under: Snapshot, edits: Edits): Snapshot {
  const contents = new Map<string, Content>();
  for (const [path, content] of Object.entries(edits)) {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    contents.set(path, bytes ? { path, id: blobId(bytes), bytes } : { path, error: "it is deleted" });
  }
  const written = [...contents.values()].filter((content) => "id" in content);
  return {
    list: (wanted) => [
      ...under.list((path) => wanted(path) && !contents.has(path)),
      ...written.map(({ path }) => path).filter(wanted),
    ],
    id: (path) => (contents.has(path) ? written.find((content) => content.path === path)?.id : under.id(path)),
    unlisted: (path) => (contents.has(path) ? undefined : under.unlisted?.(path)),
    read: (paths) => under.read(paths).map((content) => contents.get(content.path) ?? content),
  };
}
