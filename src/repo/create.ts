import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";

/** Writes a file that must not be there yet. If it does not fit the disk, no part of it stays to block the next try. */
export function createFile(path: string, text: string, mode?: number): void {
  const file = openSync(path, "wx", mode);
  try {
    writeFileSync(file, text);
  } catch (error) {
    rmSync(path);
    throw error;
  } finally {
    closeSync(file);
  }
}
