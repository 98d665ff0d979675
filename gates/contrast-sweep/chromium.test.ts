import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { Project } from "../../test/project.ts";
import { findChromium, launchChromium } from "./chromium.ts";

test.skipIf(process.platform !== "linux")("a setting comes before the PATH, and that before Playwright's cache", () => {
  const [old, cached] = [999, 1200].map((build) => `cache/chromium-${build}/chrome-linux64/chrome`);
  const files = ["own/browser", "bin/chromium", old, cached];
  const home = new Project().write(Object.fromEntries(files.map((file) => [file, ""])));
  for (const file of files) chmodSync(home.path(file), 0o755);
  const env = { PATH: home.path("bin"), PLAYWRIGHT_BROWSERS_PATH: home.path("cache") };
  expect(findChromium(home.path("own/browser"), env)).toBe(home.path("own/browser"));
  expect(findChromium(undefined, env)).toBe(home.path("bin/chromium"));
  expect(findChromium(undefined, { ...env, PATH: "" })).toBe(home.path(cached));
  expect(() => findChromium(undefined, { ...env, PAWL_CHROMIUM: "absent" })).toThrow("found no Chromium at absent");
  expect(() => findChromium(undefined, { PLAYWRIGHT_BROWSERS_PATH: home.root })).toThrow("apt-get install chromium");
});

test("a program that is no browser is named in the error", async () => {
  await expect(launchChromium({ executable: process.execPath })).rejects.toThrow(`cannot start ${process.execPath}`);
});
